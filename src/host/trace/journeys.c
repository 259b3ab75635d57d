#include "host/trace/journeys.h"

#include <stdlib.h>

#include "host/allocated.h"

enum {
    BUCKET_BITS = 18
};

/* Nodes are numbered from 1, and 0 is none. */
struct node {
    struct journey_end end;
    struct channel *channel; /* NULL while it is unused */
    uint32_t detail;
    uint32_t next;  /* in its bucket, among its stream's puts, or among the unused */
    uint32_t older; /* its writer's put before, if nothing was recorded between them */
    bool is_put;
};

struct sender {
    uint32_t last_put; /* if its last record was one */
    int64_t woke;
    bool sleeps;
    bool has_woken;
};

struct journeys {
    const struct recording *recording;
    struct channels *channels;
    journey_handler *handler;
    void *context;
    struct sender *senders; /* by writer */
    uint32_t used, unused, victim;
    uint32_t buckets[1 << BUCKET_BITS];
    struct node nodes[JOURNEYS_OPEN_MAX + 1];
};

struct journeys *journeys_open(const struct recording *recording, struct channels *channels,
                               journey_handler *handler, void *context)
{
    struct journeys *journeys = allocated(calloc(1, sizeof *journeys));
    journeys->recording = recording;
    journeys->channels = channels;
    journeys->handler = handler;
    journeys->context = context;
    journeys->senders = allocated(calloc(recording->writer_count + 1, sizeof *journeys->senders));
    for (struct channel *channel = channels_first(channels); channel; channel = channel->next)
        channel->stream = (struct channel_stream){0};
    return journeys;
}

void journeys_close(struct journeys *journeys)
{
    free(journeys->senders);
    free(journeys);
}

static uint32_t *list_of(struct journeys *journeys, struct channel *channel, uint32_t detail)
{
    if (channel_is_stream(channel))
        return &channel->stream.first;
    return &journeys->buckets[(channel->handle * 0x85EBCA6Bu ^ detail) * 0x9E3779B1u >> (32 - BUCKET_BITS)];
}

static struct node take(struct journeys *journeys, uint32_t *link)
{
    uint32_t number = *link;
    struct node node = journeys->nodes[number];
    *link = node.next;
    journeys->nodes[number] = (struct node){.next = journeys->unused};
    journeys->unused = number;
    return node;
}

/* Gives up the first of some list, which costs no search. */
static void make_room(struct journeys *journeys)
{
    journeys->victim = journeys->victim % JOURNEYS_OPEN_MAX + 1;
    const struct node *victim = &journeys->nodes[journeys->victim];
    take(journeys, list_of(journeys, victim->channel, victim->detail));
}

static uint32_t keep(struct journeys *journeys, struct node node)
{
    if (!journeys->unused && journeys->used == JOURNEYS_OPEN_MAX)
        make_room(journeys);
    uint32_t number = journeys->unused ? journeys->unused : ++journeys->used;
    journeys->unused = journeys->nodes[number].next;
    uint32_t *list = list_of(journeys, node.channel, node.detail);
    if (channel_is_stream(node.channel)) {
        if (*list)
            list = &journeys->nodes[node.channel->stream.last].next;
        node.channel->stream.last = number;
    } else {
        node.next = *list;
    }
    journeys->nodes[number] = node;
    return *list = number;
}

static void complete(struct journeys *journeys, const struct node *one, const struct node *other)
{
    struct journey journey = {one->channel, (one->is_put ? one : other)->end,
                              (one->is_put ? other : one)->end};
    journeys->handler(journeys->context, &journey);
}

/* These two return the node if it has to wait. */

static uint32_t match_message(struct journeys *journeys, const struct node *node)
{
    for (uint32_t *link = list_of(journeys, node->channel, node->detail); *link;
         link = &journeys->nodes[*link].next) {
        const struct node *waiting = &journeys->nodes[*link];
        if (waiting->channel != node->channel || waiting->detail != node->detail)
            continue;
        struct node other = take(journeys, link);
        if (other.is_put == node->is_put)
            break; /* its other end was lost */
        complete(journeys, node, &other);
        return 0;
    }
    return keep(journeys, *node);
}

static bool reaches(uint32_t position, uint32_t other)
{
    return (int32_t)(position - other) >= 0;
}

/* A release arrives with the acquire that gets its last byte. The list holds only puts or only gets; gets
 * wait only while their bytes' put is still to come. */
static uint32_t match_stream(struct journeys *journeys, const struct node *node)
{
    struct channel_stream *stream = &node->channel->stream;
    if (node->is_put) {
        stream->released = node->detail;
        stream->has_released = true;
        while (stream->first && !journeys->nodes[stream->first].is_put) {
            if (reaches(journeys->nodes[stream->first].detail, node->detail)) {
                complete(journeys, node, &journeys->nodes[stream->first]);
                return 0;
            }
            take(journeys, &stream->first);
        }
        return keep(journeys, *node);
    }
    while (stream->first && journeys->nodes[stream->first].is_put &&
           reaches(node->detail, journeys->nodes[stream->first].detail)) {
        struct node put = take(journeys, &stream->first);
        complete(journeys, &put, node);
    }
    return stream->has_released && reaches(stream->released, node->detail) ? 0 : keep(journeys, *node);
}

/* Gaps leave a stream's puts without their gets, and a later get would pass for theirs. */
static void forget_streams(struct journeys *journeys, uint32_t reader)
{
    for (struct channel *channel = channels_first(journeys->channels); channel; channel = channel->next) {
        struct channel_stream *stream = &channel->stream;
        while (stream->first && stream->reader == reader + 1)
            take(journeys, &stream->first);
    }
}

/* One doorbell may follow a batch of puts. A node may have been used again since, but then is younger. */
static void note_doorbell(struct journeys *journeys, const struct trace_record *record, uint32_t number)
{
    for (int64_t before = record->time; number; number = journeys->nodes[number].older) {
        struct node *node = &journeys->nodes[number];
        if (!node->is_put || node->end.writer != record->writer || node->end.time >= before)
            return;
        node->end.bell = record->time;
        node->end.rung = record->subject;
        before = node->end.time;
    }
}

void journeys_see(struct journeys *journeys, const struct trace_record *record)
{
    struct sender *sender = &journeys->senders[record->writer];
    if (record->follows_gap) {
        *sender = (struct sender){0};
        forget_streams(journeys, record->writer);
    }
    /* Firmware's interrupt handler runs before its sleep has returned. */
    if (sender->sleeps || record->kind == YOKE_TRACE_WAKE) {
        sender->woke = record->time;
        sender->has_woken = true;
    }
    sender->sleeps = record->kind == YOKE_TRACE_SLEEP;
    uint32_t last_put = sender->last_put;
    sender->last_put = 0;
    if (record->kind == YOKE_TRACE_DOORBELL)
        note_doorbell(journeys, record, last_put);
    if (record->kind > YOKE_TRACE_EVENT_TAKE)
        return;

    bool is_put = record->kind == YOKE_TRACE_PUT || record->kind == YOKE_TRACE_EVENT_SEND;
    struct node node = {.end = {.time = record->time,
                                .stamp = record->stamp,
                                .bell = !is_put && sender->has_woken ? sender->woke : JOURNEY_NEVER,
                                .writer = record->writer,
                                .task = record->task},
                        .channel = channels_find(journeys->channels, record->subject),
                        .detail = record->detail,
                        .older = last_put,
                        .is_put = is_put};
    bool is_stream = channel_is_stream(node.channel);
    if (is_stream && !is_put)
        node.channel->stream.reader = record->writer + 1;
    uint32_t number = is_stream ? match_stream(journeys, &node) : match_message(journeys, &node);
    sender->last_put = is_put ? number : 0;
}
