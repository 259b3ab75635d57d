/* What the handles in a trace stand for. A channel is a queue, a stream, a frame queue, an event or a gate.
 */
#ifndef YOKE_HOST_TRACE_CHANNELS_H
#define YOKE_HOST_TRACE_CHANNELS_H

#include "host/trace/recorder.h"

struct channel {
    yoke_handle handle; /* for an event, yoke_trace_event() */
    const char *kind;
    char *name;
    char *quoted;           /* the name as a JSON string, without the opening quote */
    struct channel_stream { /* journeys.c's */
        uint32_t first, last;
        uint32_t reader; /* a writer plus 1 */
        uint32_t released;
        bool has_released;
    } stream;
    uint64_t puts;
    struct latency *latency; /* NULL until a journey is complete */
    struct channel *next;    /* in the order of first use */
};

struct channels;

struct channels *channels_open(const struct recording *recording);

/* The channel of a record's subject. Both ends of a stream or frame queue give the same. */
struct channel *channels_find(struct channels *channels, uint32_t subject);

struct channel *channels_first(const struct channels *channels);
void channels_close(struct channels *channels);

static inline bool channel_is_stream(const struct channel *channel)
{
    return yoke_handle_kind(channel->handle) == YOKE_KIND_STREAM;
}

/* A new JSON string for any bytes, in ASCII. */
char *trace_quote(const char *text);

#endif
