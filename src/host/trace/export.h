/* Turns a recording into a timeline and a summary. Its memory grows with the number of channels and threads,
 * and not with that of records. */
#ifndef YOKE_HOST_TRACE_EXPORT_H
#define YOKE_HOST_TRACE_EXPORT_H

#include <jansson.h>

#include "host/trace/recorder.h"

/* Returns the summary, which docs/tracing.md describes, or NULL and errno. `progress` is called with each
 * whole percentage that is reached. */
json_t *export_trace(struct recording *recording, FILE *file, void (*progress)(int percent));

#endif
