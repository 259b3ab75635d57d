/* The program's own entries on the timeline of `yoke trace`.
 *
 * No call fails or waits, and all are interrupt-safe, though not for Linux signal handlers. They do nothing
 * unless the member is attached and a trace is being recorded. A name is copied, up to YOKE_TRACE_NAME_MAX
 * bytes of it, and should be UTF-8; NULL stands for an empty one. */
#ifndef YOKE_TRACE_H
#define YOKE_TRACE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_TRACE_NAME_MAX 120

/* A span of the calling thread or task. Spans nest, and an end closes the innermost. */
void yoke_trace_begin(const char *name);
void yoke_trace_end(void);

/* A moment, with a number of the program's choice. */
void yoke_trace_mark(const char *name, uint32_t value);

/* A new value of a quantity, which the timeline plots for each core. */
void yoke_trace_value(const char *name, int32_t value);

/* Whether the calls above record anything now, so that a program can skip composing a name. */
bool yoke_trace_is_on(void);

YOKE_END_DECLARATIONS

#endif
