/* What a member knows privately about an end of a stream, and what the stream's files share. Every function
 * that takes an end runs under its lock. */
#ifndef YOKE_IPC_STREAM_END_H
#define YOKE_IPC_STREAM_END_H

#include "ipc/stream_wire.h"

struct yoke_end {
    yoke_handle handle;
    yoke_lock lock;
    /* Opening the end sets all that follows. */
    struct yoke_wire_stream *stream;
    struct yoke_wire_stream_end *own;
    struct yoke_wire_stream_end *peer;
    uint8_t *ring;
    uint8_t *attributes;
    struct yoke_wire_stream_shape shape;
    bool cached; /* the ring */
    bool broken;
    uint8_t releases; /* wraps when it is time to relax the signal */
    uint32_t watermark;
    uint32_t released; /* positions and indexes; this end holds what lies between each pair */
    uint32_t acquired;
    uint32_t released_index;
    uint32_t acquired_index;
    union {
        struct {
            uint32_t lap;
            uint32_t previous_lap;
            uint32_t read; /* the reader's `released`, as last seen and checked */
            bool finished;
        } writer;
        struct {
            /* Bytes that were held during a flush, and still are. They lie before
             * `released`, which the flush moved on; `oldest` is at or before the first of them. */
            uint32_t stranded;
            uint32_t oldest;
            /* The positions that it holds as copies in a skipped tail; equal if there are none. */
            uint32_t pin_start;
            uint32_t pin_end;
        } reader;
    };
};

/* One call on an end. `channels` is that of a yoke_attempt. */
struct yoke_end_call {
    yoke_handle handle;
    int (*action)(struct yoke_end *end, const struct yoke_end_call *call);
    uint32_t *channels;
    uint32_t least;
    uint32_t most;
    const void *input;
    void *output;
    union {
        const void *payload_in;
        void *payload_out;
    };
};
typedef int yoke_end_action(struct yoke_end *end, const struct yoke_end_call *call);

#define YOKE_ENDS (2 * YOKE_PORT_OBJECTS)
extern struct yoke_end yoke_ends[YOKE_ENDS] __attribute__((visibility("hidden")));

/* An end's handle is its stream's, with another kind. */
YOKE_HOT yoke_handle yoke_end_handle(yoke_handle handle, uint32_t kind)
{
    return handle ^ (yoke_handle_kind(handle) ^ kind) << 28;
}

YOKE_HOT uint32_t yoke_end_role(yoke_handle handle)
{
    return yoke_handle_kind(handle) == YOKE_KIND_STREAM_WRITER;
}

/* Where the search for a handle's end starts. Its lock guards the end that is found. */
YOKE_HOT struct yoke_end *yoke_end_home(yoke_handle handle)
{
    return &yoke_ends[(handle * 2 + yoke_end_role(handle)) % YOKE_ENDS];
}

/* The end with the handle `wanted`; a table that is smaller than the indexes has to be searched. */
YOKE_HOT struct yoke_end *yoke_end_search(yoke_handle handle, yoke_handle wanted)
{
    for (uint32_t probe = 0;
         handle && probe < (YOKE_PORT_OBJECTS < YOKE_WIRE_INDEXES ? YOKE_PORT_OBJECTS : 1); probe++) {
        struct yoke_end *end = yoke_end_home(yoke_end_handle(handle + probe, yoke_handle_kind(handle)));
        if (end->handle == wanted)
            return end;
    }
    return NULL;
}

/* Runs an action under the end's lock. */
YOKE_HOT int yoke_end_visit(const struct yoke_end_call *call, yoke_end_action *action)
{
    yoke_lock *lock = &yoke_end_home(call->handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct yoke_end *end = yoke_end_search(call->handle, call->handle);
    int result = YOKE_ERROR_BAD_HANDLE;
    if (YOKE_LIKELY(end)) {
        result = YOKE_UNLIKELY(end->broken) ? YOKE_ERROR_CORRUPT : action(end, call);
        if (YOKE_UNLIKELY(result == YOKE_ERROR_CORRUPT))
            end->broken = true;
    }
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    return result;
}

YOKE_HOT uint32_t yoke_least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

YOKE_HOT uint32_t yoke_end_peer_owner(const struct yoke_end *end)
{
    return yoke_load(&end->stream->owners[!yoke_end_role(end->handle)]);
}

/* What to return when only the peer can help. Look at its owner before its words: it may release, then leave.
 */
YOKE_HOT int yoke_end_not_yet(uint32_t owner)
{
    return owner == YOKE_STREAM_GONE ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_TIMEOUT;
}

/* The writer's room, given a position that it has acquired up to and one that the reader has released up to.
 */
YOKE_HOT uint32_t yoke_end_room(const struct yoke_end *end, uint32_t acquired, uint32_t read, uint32_t lap,
                                uint32_t previous_lap)
{
    uint32_t usable = yoke_stream_before(read, lap) ? lap - previous_lap : end->shape.capacity;
    return usable - (acquired - read);
}

/* stream_end.c */

/* Before the last look ahead of a sleep: asks to be woken from this level of data or room. */
void yoke_end_watch(struct yoke_end *end, uint32_t level, uint32_t *channels);

/* Wakes the peer if it sleeps and needs no more than `level`. */
void yoke_end_wake_peer(struct yoke_end *end, uint32_t level);

/* Wakes the peer, and this member's other threads, whatever they wait for. */
void yoke_end_wake_all(struct yoke_end *end);

/* Follows each release. */
YOKE_HOT bool yoke_end_peer_may_sleep(struct yoke_end *end)
{
    if (YOKE_PORT_HAS_HEAVY_FENCE && YOKE_UNLIKELY(!++end->releases))
        yoke_signal_relax(&end->own->signal);
    return yoke_signal_needs_wake(&end->peer->signal);
}

/* stream_records.c: the attribute area. */

/* The bytes from one index to another; above the area's size if they cannot both be right. */
uint32_t yoke_records_between(const struct yoke_end *end, uint32_t from, uint32_t to);

/* The index after the record that is at `index`. */
uint32_t yoke_record_next(const struct yoke_end *end, uint32_t index,
                          const struct yoke_wire_stream_record *record);

/* Copies the record at `index`, which must end by `limit`. Fails with YOKE_ERROR_CORRUPT. */
int yoke_record_fetch(const struct yoke_end *end, uint32_t index, uint32_t limit,
                      struct yoke_wire_stream_record *record);
void yoke_record_fetch_payload(const struct yoke_end *end, uint32_t index, void *payload, uint32_t size);
void yoke_record_store(const struct yoke_end *end, uint32_t index,
                       const struct yoke_wire_stream_record *record, const void *payload);

/* stream_writer.c and stream_reader.c: the public calls of the same names, for each role. */
int yoke_writer_open(struct yoke_end *end);
int yoke_reader_open(struct yoke_end *end);
yoke_end_action yoke_writer_acquire, yoke_writer_release, yoke_writer_cancel, yoke_writer_flush,
    yoke_writer_ready, yoke_writer_finish, yoke_writer_put_attribute;
yoke_end_action yoke_reader_acquire, yoke_reader_release, yoke_reader_cancel, yoke_reader_flush,
    yoke_reader_ready, yoke_reader_take_attribute;

#endif
