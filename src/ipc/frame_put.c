/* The writing end of a frame queue.
 *
 * A put first does all that can fail: it checks the frames, finds room in every reader's lane and makes the
 * duplicates. Only then does it publish. */
#include "base/ask.h"
#include "ipc/frame_end.h"
#include "ipc/pace.h"

/* The seats that a put goes to, as they were when it began. */
struct audience {
    uint32_t count;
    uint32_t regions; /* that all of them see */
    struct {
        uint32_t seat;
        uint32_t ticket;
    } readers[YOKE_FRAME_READERS_MAX];
};

YOKE_HOT void find_audience(const struct frame_end *end, struct audience *audience)
{
    audience->count = 0;
    audience->regions = UINT32_MAX;
    uint32_t seat = 0;
    do {
        const struct yoke_wire_frame_seat *wire = &end->queue->readers[seat];
        uint32_t status = yoke_load(&wire->status);
        /* Unless a reader turns up, the frames wait in the first seat, which is the next to be given out. */
        if (seat == 0 || (status & YOKE_SEAT_OPEN)) {
            audience->readers[audience->count].seat = seat;
            audience->readers[audience->count].ticket = status & ~YOKE_SEAT_OPEN;
        }
        if (status & YOKE_SEAT_OPEN) {
            audience->regions &= yoke_peek(&wire->regions);
            audience->count++;
        }
    } while (++seat < end->shape.readers);
    if (!audience->count)
        audience->count = 1;
}

/* Frames may be waiting in the first seat, so a reader that took it during the search must not be left out.
 */
YOKE_HOT void settle_audience(const struct frame_end *end, struct audience *audience)
{
    do
        find_audience(end, audience);
    while (YOKE_UNLIKELY(audience->readers[0].seat &&
                         (yoke_peek(&end->queue->readers[0].status) & YOKE_SEAT_OPEN)));
}

/* Reads the reader's line only when the last look at it no longer shows enough room. */
YOKE_HOT int find_room(const struct frame_end *end, struct yoke_wire_frame_lane *lane, uint32_t needed)
{
    uint32_t tail = yoke_peek(&lane->tail);
    if (YOKE_LIKELY((uint64_t)(tail - lane->seen_head) + needed <= end->shape.depth))
        return YOKE_OK;
    uint32_t head = yoke_load(&lane->head);
    if (tail - head > end->shape.depth)
        return YOKE_ERROR_CORRUPT;
    yoke_poke(&lane->seen_head, head);
    return tail - head + needed <= end->shape.depth ? YOKE_OK : YOKE_ERROR_LIMIT;
}

/* Checks a frame and readies its bytes. Nothing here changes whose it is. */
YOKE_HOT int wrap(const struct frame_end *end, const struct audience *audience, const yoke_frame *frame,
                  yoke_pointer *hint)
{
    struct frame_visit visit;
    int result = frame_enter(&visit, frame);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    const struct yoke_wire_frame_pool_shape *shape = &visit.pool->shape;
    for (uint32_t plane = 0; plane < shape->planes; plane++) {
        if (!frame_extent_fits(frame->planes[plane].offset, frame->planes[plane].length,
                               shape->plane[plane].size))
            result = YOKE_ERROR_TOO_BIG;
    }
    if (!(audience->regions >> (visit.pointer >> yoke_local.layout.region_shift) & 1))
        result = YOKE_ERROR_UNREACHABLE;
    *hint = shape->start + frame_original(visit.pool, visit.index) * shape->buffer_stride +
            frame->planes[0].offset;
    YOKE_UPKEEP(frame_keep_up(visit.pool, visit.index, yoke_peek(&end->wire->untouched), true));
    frame_leave(&visit);
    return result;
}

/* Duplicates that are waiting to be published, linked through their ledgers to spare firmware's stack. */
struct pile {
    yoke_pointer top;
    uint32_t count;
};

static int push_duplicate(struct pile *pile, yoke_frame *frame)
{
    yoke_frame *duplicate;
    struct frame_visit visit;
    int result = yoke_frame_duplicate(frame, &duplicate);
    if (result < 0 || (result = frame_enter(&visit, duplicate)) < 0)
        return result;
    YOKE_UPKEEP(frame_keep_up(visit.pool, visit.index, UINT32_MAX, true));
    yoke_ledger_of(duplicate)->position = pile->top;
    *pile = (struct pile){visit.pointer, pile->count + 1};
    frame_leave(&visit);
    return YOKE_OK;
}

/* NULL if the pile is empty, or a stray write has broken it. */
static yoke_frame *pop_duplicate(struct pile *pile)
{
    struct frame_visit visit;
    if (!pile->count || frame_enter(&visit, yoke_bytes_at(pile->top, 0)) < 0)
        return NULL;
    *pile = (struct pile){yoke_ledger_of(visit.frame)->position, pile->count - 1};
    frame_leave(&visit);
    return visit.frame;
}

/* Makes `each` duplicates of every frame, with those of the first on top, or else none. */
YOKE_COLD int pile_up(struct pile *pile, yoke_frame *const *frames, size_t count, uint32_t each)
{
    int result = YOKE_OK;
    for (size_t left = count * each; result == YOKE_OK && left--;)
        result = push_duplicate(pile, frames[left / each]);
    for (yoke_frame *duplicate; result < 0 && (duplicate = pop_duplicate(pile));)
        yoke_frame_free(duplicate);
    return result;
}

__attribute__((unused)) static void tell_checker_of_sending(const yoke_frame *frame)
{
    struct frame_visit visit;
    if (frame_enter(&visit, frame) < 0)
        return;
    YOKE_CHECK(yoke_frame_tell_checker(visit.pool, visit.index, yoke_check_sent));
    frame_leave(&visit);
}

YOKE_HOT void publish(const struct frame_end *end, uint32_t seat, uint32_t ticket, uint32_t channel,
                      yoke_frame *frame, yoke_pointer hint)
{
    struct yoke_wire_frame_lane *lane = frame_lane(end, seat, channel);
    uint32_t tail = yoke_peek(&lane->tail);
    struct yoke_wire_frame_slot *slot = yoke_frame_slot(lane, end->shape.slots, tail);
    yoke_pointer pointer = yoke_pointer_to(frame);
    YOKE_CHECK(tell_checker_of_sending(frame));
    YOKE_TRACE(YOKE_TRACE_PUT, end->handle, yoke_trace_journey(pointer, tail));
    frame_seal(frame, pointer, YOKE_FRAME_QUEUED, ticket, channel, tail);
    yoke_area_invalidate(slot, sizeof *slot); /* an earlier writer may have filled its neighbours */
    slot->ticket = ticket;
    slot->frame = pointer;
    slot->hint = hint;
    yoke_store(&slot->stamp, tail + 1);
    yoke_store(&lane->tail, tail + 1);
    if (YOKE_PORT_FAST_PATHS)
        yoke_pace.next_slot = yoke_frame_slot(lane, end->shape.slots, tail + 1);
}

/* Wakes a reader. If it closed during the put, the supervisor may have missed the frames. */
YOKE_HOT void announce(struct yoke_wire_frame_seat *seat, uint32_t ticket)
{
    if (yoke_signal_needs_wake(&seat->signal))
        yoke_signal_wake_owner(&seat->signal, &seat->member, 0);
    if (YOKE_UNLIKELY((yoke_peek(&seat->status) & ~YOKE_SEAT_OPEN) != ticket))
        yoke_ask_for_sweep();
}

YOKE_HOT int put_entered(const struct frame_end *end, const uint32_t *channels, yoke_frame *const *frames,
                         size_t count)
{
    struct audience audience;
    settle_audience(end, &audience);
    yoke_pointer hint = 0; /* for a vector, the last frame's has to do */
    int result = yoke_port_failure();
    for (size_t i = 0; result == YOKE_OK && i < count; i++) {
        uint32_t channel = frame_channel(channels, i);
        result = channel < end->shape.channels ? wrap(end, &audience, frames[i], &hint) : YOKE_ERROR_ARGUMENT;
        for (uint32_t reader = 0; result == YOKE_OK && reader < audience.count; reader++)
            result = find_room(end, frame_lane(end, audience.readers[reader].seat, channel),
                               frame_occurrences(channels, i));
    }
    struct pile pile = {0};
    if (result == YOKE_OK && audience.count > 1)
        result = pile_up(&pile, frames, count, audience.count - 1);
    if (YOKE_UNLIKELY(result < 0))
        return result;

    for (size_t i = 0; i < count; i++) {
        for (uint32_t reader = 0; reader < audience.count; reader++) {
            yoke_frame *frame = reader ? pop_duplicate(&pile) : frames[i];
            if (YOKE_LIKELY(frame))
                publish(end, audience.readers[reader].seat, audience.readers[reader].ticket,
                        frame_channel(channels, i), frame, hint);
            else
                result = YOKE_ERROR_CORRUPT;
        }
    }
    for (uint32_t reader = 0; reader < audience.count; reader++)
        announce(&end->queue->readers[audience.readers[reader].seat], audience.readers[reader].ticket);
    return result;
}

YOKE_HOT int put(yoke_frame_end writer, const uint32_t *channels, yoke_frame *const *frames, size_t count)
{
    struct frame_end *end = frame_end_for(writer);
    yoke_port_key key;
    int result = frame_enter_end(end, writer, FRAME_WRITER, &key);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    result = put_entered(end, channels, frames, count);
    frame_leave_end(end, key);
    return result;
}

int yoke_frame_put(yoke_frame_end writer, unsigned channel, yoke_frame *frame)
{
    return put(writer, &(uint32_t){channel}, &frame, 1);
}

int yoke_frame_put_many(yoke_frame_end writer, const uint32_t *channels, yoke_frame *const *frames,
                        size_t count)
{
    int result = frame_check_vector(frames, count, true);
    return result < 0 ? result : put(writer, channels, frames, count);
}
