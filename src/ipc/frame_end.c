/* What the writer and the readers of a frame queue have in common: opening, closing, settings and counts. */
#include "ipc/frame_end.h"

#include "base/ask.h"

struct frame_end yoke_frame_ends[YOKE_PORT_OBJECTS];
static const struct yoke_module module = {
    .table = yoke_frame_ends, .size = sizeof yoke_frame_ends, .ready = yoke_frame_reader_ready};

static int find_queue(yoke_handle handle, struct yoke_wire_frame_queue **queue,
                      struct yoke_wire_frame_queue_shape *shape)
{
    uint32_t size;
    *queue = yoke_object_state(handle, YOKE_KIND_FRAME_QUEUE, &size);
    if (!*queue || size < sizeof **queue)
        return YOKE_ERROR_BAD_HANDLE;
    yoke_fetch(shape, &(*queue)->shape, sizeof *shape);
    return yoke_wire_sum(shape, sizeof *shape) == size && shape->readers - 1 < YOKE_FRAME_READERS_MAX
               ? YOKE_OK
               : YOKE_ERROR_CORRUPT;
}

int yoke_frame_queue_describe(yoke_frame_queue queue, yoke_frame_queue_config *config)
{
    struct yoke_wire_frame_queue *wire;
    struct yoke_wire_frame_queue_shape shape;
    int result = config ? find_queue(queue, &wire, &shape) : YOKE_ERROR_ARGUMENT;
    if (result == YOKE_OK)
        *config = (yoke_frame_queue_config){shape.readers, shape.channels, shape.depth};
    return result;
}

int yoke_frame_end_load(struct frame_end *end, yoke_handle handle)
{
    uint32_t size;
    struct yoke_wire_frame_end *wire = yoke_object_state(handle, YOKE_KIND_FRAME_END, &size);
    if (!wire || size < sizeof *wire || yoke_peek(&wire->member) != yoke_local.member ||
        yoke_peek(&wire->closing))
        return YOKE_ERROR_BAD_HANDLE;
    yoke_local.modules[YOKE_KIND_FRAME_END] = &module;
    end->handle = YOKE_NO_HANDLE;
    end->wire = wire;
    end->seat = yoke_peek(&wire->seat);
    if (find_queue(yoke_peek(&wire->queue), &end->queue, &end->shape) < 0)
        return YOKE_ERROR_CORRUPT;
    if (end->seat != YOKE_WRITER_SEAT) {
        if (end->seat >= end->shape.readers)
            return YOKE_ERROR_CORRUPT;
        end->ticket = yoke_peek(&end->queue->readers[end->seat].status) & ~YOKE_SEAT_OPEN;
        end->lanes = (char *)frame_lane(end, end->seat, 0);
    }
    end->handle = handle;
    return YOKE_OK;
}

static struct yoke_wire_frame_seat *seat_of(const struct frame_end *end, uint32_t seat)
{
    return seat == YOKE_WRITER_SEAT ? &end->queue->writer : &end->queue->readers[seat];
}

static int open_end(yoke_frame_queue queue, bool reads, yoke_frame_end *end)
{
    struct yoke_wire_frame_end_request request = {queue, reads};
    int result = yoke_ask_create(YOKE_KIND_FRAME_END, NULL, &request, sizeof request, end);
    if (result == YOKE_OK)
        yoke_local.modules[YOKE_KIND_FRAME_END] = &module;
    return result;
}

int yoke_frame_open_writer(yoke_frame_queue queue, yoke_frame_end *writer)
{
    return open_end(queue, false, writer);
}

int yoke_frame_open_reader(yoke_frame_queue queue, yoke_frame_end *reader)
{
    return open_end(queue, true, reader);
}

int yoke_frame_close_end(yoke_frame_end end)
{
    struct frame_end *view = frame_end_for(end);
    yoke_port_key key;
    if (frame_enter_end(view, end, FRAME_EITHER, &key) == YOKE_OK) {
        yoke_poke(&view->wire->closing, true); /* keeps this member's other threads out from here on */
        view->handle = YOKE_NO_HANDLE;
        yoke_signal_wake(&seat_of(view, view->seat)->signal, yoke_local.member);
        frame_leave_end(view, key);
    }
    return yoke_ask_close(YOKE_KIND_FRAME_END, end);
}

int yoke_frame_lane_count(struct yoke_wire_frame_lane *lane, uint32_t slots)
{
    /* The head may pass a tail that was read before it, so only that order never counts too many. */
    uint32_t tail = yoke_frame_lane_tail(lane, slots);
    int32_t queued = (int32_t)(tail - yoke_peek(&lane->head));
    uint32_t put_back = yoke_peek(&lane->put_back);
    if (queued > (int32_t)slots || put_back > INT32_MAX - slots)
        return YOKE_ERROR_CORRUPT;
    return (queued < 0 ? 0 : queued) + (int)put_back;
}

static bool is_open(const struct frame_end *end, uint32_t seat)
{
    return yoke_load(&seat_of(end, seat)->status) & YOKE_SEAT_OPEN;
}

static int count_for(const struct frame_end *end, uint32_t seat, uint32_t channel)
{
    if (channel >= end->shape.channels)
        return YOKE_ERROR_ARGUMENT;
    struct yoke_wire_frame_lane *lane = frame_lane(end, seat, channel);
    if (seat == end->seat && yoke_frame_lane_settle(lane, end->shape.slots, end->ticket) < 0)
        return YOKE_ERROR_CORRUPT;
    return yoke_frame_lane_count(lane, end->shape.slots);
}

static uint32_t first_reader(const struct frame_end *end)
{
    for (uint32_t seat = 0; seat < end->shape.readers; seat++) {
        if (is_open(end, seat))
            return seat;
    }
    return 0;
}

int yoke_frame_count(yoke_frame_end end, unsigned channel)
{
    struct frame_end *view = frame_end_for(end);
    yoke_port_key key;
    int result = frame_enter_end(view, end, FRAME_EITHER, &key);
    if (result < 0)
        return result;
    result = count_for(view, view->seat == YOKE_WRITER_SEAT ? first_reader(view) : view->seat, channel);
    frame_leave_end(view, key);
    return result;
}

/* Peers fence for themselves once they see a note, so only the first one needs the heavy fence. */
YOKE_HOT bool has_notes(const struct yoke_wire_frame_seat *seat)
{
    uint32_t any = 0;
    for (uint32_t index = 0; index < YOKE_FRAME_NOTES; index++)
        any |= yoke_peek(&seat->notes[index]);
    return any;
}

/* Orders the caller's put or get before a look at a seat's notes, and tells whether there are any. */
YOKE_HOT bool fence_for_notes(const struct yoke_wire_frame_seat *seat)
{
    yoke_port_light_fence();
    /* Firmware's heavy fence does not reach this processor. */
    if (YOKE_PORT_HAS_HEAVY_FENCE && !yoke_peek(&seat->firmware) && !has_notes(seat))
        return false;
    yoke_port_fence();
    return has_notes(seat);
}

int yoke_frame_noted_readers(yoke_frame_end end)
{
    struct frame_end *view = frame_end_for(end);
    yoke_port_key key;
    int result = frame_enter_end(view, end, FRAME_EITHER, &key);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    for (uint32_t seat = 0; seat < view->shape.readers; seat++)
        result |= (int)fence_for_notes(&view->queue->readers[seat]) << seat;
    frame_leave_end(view, key);
    return result;
}

int yoke_frame_set_note(yoke_frame_end end, unsigned index, uint32_t value)
{
    struct frame_end *view = frame_end_for(end);
    yoke_port_key key;
    int result =
        index < YOKE_FRAME_NOTES ? frame_enter_end(view, end, FRAME_EITHER, &key) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    yoke_word *note = &seat_of(view, view->seat)->notes[index];
    if (yoke_peek(note) != value) {
        bool is_first = !has_notes(seat_of(view, view->seat));
        yoke_store(note, value);
        /* The note before the caller's look at the queue. */
        if (is_first)
            yoke_port_heavy_fence();
        else
            yoke_port_fence();
    }
    frame_leave_end(view, key);
    return YOKE_OK;
}

static int describe_seat(const struct frame_end *end, uint32_t seat, uint32_t channel, yoke_frame_peer *peer)
{
    if (seat != YOKE_WRITER_SEAT && seat >= end->shape.readers)
        return YOKE_ERROR_ARGUMENT;
    const struct yoke_wire_frame_seat *wire = seat_of(end, seat);
    fence_for_notes(wire);
    if (!is_open(end, seat))
        return YOKE_ERROR_NOT_FOUND;
    uint32_t core = yoke_peek(&wire->core);
    int queued = seat == YOKE_WRITER_SEAT ? 0 : count_for(end, seat, channel);
    if (queued < 0 || core >= yoke_local.layout.cores)
        return queued < 0 ? queued : YOKE_ERROR_CORRUPT;
    *peer = (yoke_frame_peer){.core = (int)core, .self = seat == end->seat, .queued = (uint32_t)queued};
    for (uint32_t index = 0; index < YOKE_FRAME_NOTES; index++)
        peer->notes[index] = yoke_load(&wire->notes[index]);
    return YOKE_OK;
}

int yoke_frame_describe_peer(yoke_frame_end end, int which, unsigned channel, yoke_frame_peer *peer)
{
    _Static_assert((uint32_t)YOKE_FRAME_WRITER == YOKE_WRITER_SEAT, "`which` is a seat");
    struct frame_end *view = frame_end_for(end);
    yoke_port_key key;
    int result = peer ? frame_enter_end(view, end, FRAME_EITHER, &key) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    result = describe_seat(view, (uint32_t)which, channel, peer);
    frame_leave_end(view, key);
    return result;
}

/* A thread that is asleep on the old watermark has to look again. */
static int set_watermark(yoke_word *watermark, uint32_t frames, uint32_t most,
                         struct yoke_wire_signal *signal)
{
    if (!frames || frames > most)
        return frames ? YOKE_ERROR_TOO_BIG : YOKE_ERROR_ARGUMENT;
    yoke_poke(watermark, frames);
    yoke_signal_wake(signal, yoke_local.member);
    return YOKE_OK;
}

int yoke_frame_set_watermark(yoke_handle reader_or_pool, uint32_t frames)
{
    struct frame_visit visit;
    int result = frame_enter_pool(&visit, reader_or_pool);
    if (result == YOKE_OK) {
        result = set_watermark(&visit.pool->own->watermark, frames, visit.pool->shape.count,
                               &yoke_local.self->general);
        frame_leave(&visit);
        return result;
    }
    struct frame_end *end = frame_end_for(reader_or_pool);
    yoke_port_key key;
    if (result == YOKE_ERROR_BAD_HANDLE &&
        (result = frame_enter_end(end, reader_or_pool, FRAME_READER, &key)) == YOKE_OK) {
        result =
            set_watermark(&end->wire->watermark, frames, end->shape.depth, &seat_of(end, end->seat)->signal);
        frame_leave_end(end, key);
    }
    return result;
}

int yoke_frame_set_touched(yoke_handle end_or_pool, uint32_t planes)
{
    struct frame_visit visit;
    int result = frame_enter_pool(&visit, end_or_pool);
    if (result == YOKE_OK) {
        yoke_poke(&visit.pool->own->untouched, ~planes);
        frame_leave(&visit);
    }
    struct frame_end *end = frame_end_for(end_or_pool);
    yoke_port_key key;
    if (result == YOKE_ERROR_BAD_HANDLE &&
        (result = frame_enter_end(end, end_or_pool, FRAME_EITHER, &key)) == YOKE_OK) {
        yoke_poke(&end->wire->untouched, ~planes);
        frame_leave_end(end, key);
    }
    return result;
}
