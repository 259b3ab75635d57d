/* A member's view of its end of a frame queue. */
#ifndef YOKE_IPC_FRAME_END_H
#define YOKE_IPC_FRAME_END_H

#include "ipc/frame_pool.h"

/* It is only a cache of shared state, so it can be dropped whenever its lock is free. */
struct frame_end {
    yoke_handle handle;
    uint32_t seat;
    uint32_t ticket; /* a reader's */
    struct yoke_wire_frame_end *wire;
    struct yoke_wire_frame_queue *queue;
    char *lanes; /* a reader's own */
    struct yoke_wire_frame_queue_shape shape;
    yoke_lock lock;
};

extern struct frame_end yoke_frame_ends[YOKE_PORT_OBJECTS] __attribute__((visibility("hidden")));

enum frame_role {
    FRAME_READER,
    FRAME_WRITER,
    FRAME_EITHER
};

int yoke_frame_end_load(struct frame_end *end, yoke_handle handle);

/* For yoke_wait_any(). */
int yoke_frame_reader_ready(yoke_handle handle, uint32_t *channels);

YOKE_HOT void frame_leave_end(struct frame_end *end, yoke_port_key key)
{
    yoke_lock_leave(&end->lock, YOKE_LOCK_OBJECT, key);
}

YOKE_HOT struct frame_end *frame_end_for(yoke_handle handle)
{
    struct frame_end *end = &yoke_frame_ends[handle % YOKE_PORT_OBJECTS];
    yoke_port_pin(end);
    return end;
}

/* Locks `end`, which is frame_end_for(handle), and makes it show that end, or fails and leaves nothing
 * locked. An end goes only with its member or when that closes it, so a view stays good until then. */
YOKE_HOT int frame_enter_end(struct frame_end *end, yoke_handle handle, enum frame_role role,
                             yoke_port_key *key)
{
    *key = yoke_lock_enter(&end->lock, YOKE_LOCK_OBJECT);
    int result = YOKE_LIKELY(end->handle == handle && handle) ? YOKE_OK : yoke_frame_end_load(end, handle);
    if (result == YOKE_OK && role != FRAME_EITHER &&
        (role == FRAME_WRITER) != (end->seat == YOKE_WRITER_SEAT))
        result = YOKE_ERROR_BAD_HANDLE;
    if (YOKE_UNLIKELY(result < 0))
        frame_leave_end(end, *key);
    return result;
}

YOKE_HOT struct yoke_wire_frame_lane *frame_lane(const struct frame_end *end, uint32_t seat, uint32_t channel)
{
    return yoke_frame_lane(end->queue, &end->shape, seat, channel);
}

YOKE_HOT struct yoke_wire_frame_lane *frame_own_lane(const struct frame_end *end, uint32_t channel)
{
    return (struct yoke_wire_frame_lane *)(end->lanes + (size_t)channel * end->shape.lane_bytes);
}

YOKE_HOT uint32_t frame_channel(const uint32_t *channels, size_t index)
{
    return channels ? channels[index] : 0;
}

/* Gives a frame up to a seat. The ledger then tells the supervisor where it is. */
YOKE_HOT void frame_seal(yoke_frame *frame, yoke_pointer pointer, uint32_t phase, uint32_t ticket,
                         uint32_t channel, uint32_t position)
{
    struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(frame);
    ledger->destination = ticket;
    ledger->position = position;
    yoke_ledger_set_state(ledger, pointer, phase + (channel << YOKE_FRAME_CHANNEL_SHIFT) + yoke_local.member);
}

#endif
