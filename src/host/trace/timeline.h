/* Writes records in the Chrome trace format. A core is a process there, and each of its threads, tasks and
 * boots of firmware a thread. */
#ifndef YOKE_HOST_TRACE_TIMELINE_H
#define YOKE_HOST_TRACE_TIMELINE_H

#include <jansson.h>

#include "host/trace/journeys.h"

struct timeline;

struct timeline *timeline_open(const struct recording *recording, struct channels *channels, FILE *file);
void timeline_add(struct timeline *timeline, const struct trace_record *record);
void timeline_add_arrow(struct timeline *timeline, const struct journey *journey);

/* Ends what is unfinished, and the document with `summary` under the key "yoke". */
void timeline_close(struct timeline *timeline, const json_t *summary);

#endif
