/* Cuts each core's output into lines, and keeps the latest. Lines are numbered from 1, across all cores. */
#ifndef YOKE_HOST_SUPERVISOR_LOG_H
#define YOKE_HOST_SUPERVISOR_LOG_H

#include <stdio.h>

#include "host/system.h"

#define LOG_PREFIX "[%s] "

enum {
    LOG_LINE_BYTES = 64 * 1024,  /* a longer line is split */
    LOG_CORE_BYTES = 256 * 1024, /* kept for each core, bookkeeping included */
};

/* Gets each line of output, with its newline. */
typedef void log_listener(void *context, int core, const char *text, size_t size);

struct log *log_open(const struct system *system, log_listener *listener, void *context);
void log_close(struct log *log); /* accepts NULL */

void log_add(struct log *log, int core, const char *text, size_t size);

/* Completes a line that lacks its newline. */
void log_end_line(struct log *log, int core);

/* Keeps a whole line of our own about the core. */
void log_remark(struct log *log, int core, const char *text, size_t size);

/* Shows up to `count` of the core's own lines after number `seen`, newest first and without the newline. */
void log_visit_last(const struct log *log, int core, uint64_t seen, int count,
                    void (*visit)(void *context, const char *text, size_t size), void *context);

/* In these two, a negative `core` means all, whose lines are then written behind their names. */

/* The number of the latest line, or 0. */
uint64_t log_latest(const struct log *log, int core);

/* Writes the lines after number `seen`. Returns false if some of them are no longer kept. */
bool log_write(const struct log *log, int core, uint64_t seen, FILE *file);

#endif
