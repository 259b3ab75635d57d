/* Pairs each put with its get. Either may come first: until firmware's clock is settled it can be ahead. */
#ifndef YOKE_HOST_TRACE_JOURNEYS_H
#define YOKE_HOST_TRACE_JOURNEYS_H

#include "host/trace/channels.h"
#include "host/trace/merge.h"

/* Ends that wait for their other end. Beyond this many, old ones are given up. */
#define JOURNEYS_OPEN_MAX (1u << 19)

#define JOURNEY_NEVER INT64_MIN

struct journey_end {
    int64_t time;
    uint64_t stamp;
    /* Of a put, when its doorbell rang; of a get, when its writer last woke up. Else JOURNEY_NEVER. */
    int64_t bell;
    uint32_t writer;
    uint32_t task;
    uint32_t rung; /* the member that a put's doorbell was for */
};

struct journey {
    struct channel *channel;
    struct journey_end put, get;
};

typedef void journey_handler(void *context, const struct journey *journey);

struct journeys;

struct journeys *journeys_open(const struct recording *recording, struct channels *channels,
                               journey_handler *handler, void *context);

/* Takes every record, in order. Calls the handler for each journey that this one completes. */
void journeys_see(struct journeys *journeys, const struct trace_record *record);

void journeys_close(struct journeys *journeys);

#endif
