/* How long a channel's journeys took. */
#ifndef YOKE_HOST_TRACE_LATENCY_H
#define YOKE_HOST_TRACE_LATENCY_H

#include <jansson.h>

#include "host/trace/journeys.h"

void latency_add(const struct journey *journey);

/* A new object with the channel's count, percentiles and worst journey, in nanoseconds. The channel must have
 * had a journey. */
json_t *latency_describe(const struct recording *recording, const struct channel *channel);

#endif
