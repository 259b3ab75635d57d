/* A reading end of a frame queue. A channel is the frames that were put back, and then the lane's slots. */
#include "ipc/frame_end.h"
#include "ipc/pace.h"

#define GETS_PER_RELAX 256u

YOKE_HOT struct yoke_wire_signal *signal_of(const struct frame_end *end)
{
    return &end->queue->readers[end->seat].signal;
}

/* Succeeds if the channel has `needed` frames. It leaves the writer's line alone. */
YOKE_HOT int look_for(const struct frame_end *end, uint32_t channel, uint32_t needed)
{
    struct yoke_wire_frame_lane *lane = frame_own_lane(end, channel);
    uint32_t put_back = yoke_peek(&lane->put_back);
    if (YOKE_UNLIKELY(put_back >= needed))
        return YOKE_OK;
    if (YOKE_UNLIKELY(needed > 1 && needed - put_back > end->shape.depth))
        return YOKE_ERROR_TOO_BIG;
    int filled = yoke_frame_lane_settle(lane, end->shape.slots, end->ticket);
    if (filled <= 0)
        return filled < 0 ? filled : YOKE_ERROR_TIMEOUT;
    uint32_t last = lane->head + (needed - put_back) - 1;
    return needed == 1 || yoke_load(&yoke_frame_slot(lane, end->shape.slots, last)->stamp) == last + 1
               ? YOKE_OK
               : YOKE_ERROR_TIMEOUT;
}

/* What a shortage comes to. Ask before looking at the lanes: a writer's last puts come before its going. */
YOKE_HOT int prospects(const struct frame_end *end)
{
    uint32_t status = yoke_load(&end->queue->writer.status);
    if (YOKE_LIKELY(status <= YOKE_SEAT_OPEN))
        return YOKE_ERROR_TIMEOUT;
    return status == YOKE_SEAT_CLOSED      ? YOKE_ERROR_END
           : status == YOKE_SEAT_ABANDONED ? YOKE_ERROR_PEER_GONE
                                           : YOKE_ERROR_CORRUPT;
}

/* Checks that a frame was queued for this reader, and makes this member its holder. */
YOKE_HOT int accept(const struct frame_end *end, yoke_pointer pointer, uint32_t phase, yoke_frame **frame)
{
    struct frame_visit visit;
    const yoke_frame *header = yoke_bytes_at(pointer, 0);
    if (YOKE_UNLIKELY(!header || frame_enter_at(&visit, header, pointer) < 0)) {
        bool hidden = pointer >> yoke_local.layout.region_shift < yoke_local.layout.regions &&
                      !yoke_region_at(pointer)->size;
        return hidden ? YOKE_ERROR_UNREACHABLE : YOKE_ERROR_CORRUPT;
    }
    struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(visit.frame);
    int result = YOKE_ERROR_CORRUPT;
    if (YOKE_LIKELY(yoke_frame_phase(ledger->state) == phase && ledger->destination == end->ticket)) {
        yoke_ledger_set_state(ledger, pointer, YOKE_FRAME_HELD + yoke_local.member);
        YOKE_UPKEEP(frame_keep_up(visit.pool, visit.index, yoke_peek(&end->wire->untouched), false));
        YOKE_CHECK(yoke_frame_tell_checker(visit.pool, visit.index, yoke_check_received));
        *frame = visit.frame;
        result = YOKE_OK;
    }
    frame_leave(&visit);
    return result;
}

/* Without a frame's ledger, those that were put back behind it are out of reach until the end closes. */
YOKE_COLD int take_put_back(const struct frame_end *end, struct yoke_wire_frame_lane *lane,
                            yoke_frame **frame)
{
    int result = accept(end, lane->front, YOKE_FRAME_PUT_BACK, frame);
    if (result == YOKE_OK)
        lane->front = yoke_ledger_of(*frame)->position;
    yoke_poke(&lane->put_back, result == YOKE_OK ? lane->put_back - 1 : 0);
    return result;
}

YOKE_HOT void *unchecked_address(yoke_pointer pointer)
{
    return (void *)((uintptr_t)yoke_region_at(pointer)->base + (pointer & yoke_local.offset_mask));
}

/* Takes the frame that look_for() has found. */
YOKE_HOT int take(const struct frame_end *end, uint32_t channel, yoke_frame **frame)
{
    struct yoke_wire_frame_lane *lane = frame_own_lane(end, channel);
    if (YOKE_UNLIKELY(lane->put_back))
        return take_put_back(end, lane, frame);
    uint32_t head = lane->head;
    const struct yoke_wire_frame_slot *slot = yoke_frame_slot(lane, end->shape.slots, head);
    yoke_pointer pointer = yoke_peek(&slot->frame);
    if (YOKE_PORT_FAST_PATHS) {
        struct pace_lines lines = {unchecked_address(pointer - YOKE_FRAME_LEDGER), unchecked_address(pointer),
                                   unchecked_address(slot->hint), 0};
        yoke_port_prefetch(lines.header);
        __builtin_prefetch(lines.plane); /* only to read: other readers share the planes */
        pace_received(lines);
    }
    YOKE_TRACE(YOKE_TRACE_GET, end->handle, yoke_trace_journey(pointer, head));
    int result = accept(end, pointer, YOKE_FRAME_QUEUED, frame);
    yoke_store(&lane->head, head + 1);
    if (YOKE_PORT_HAS_HEAVY_FENCE && YOKE_UNLIKELY(head % GETS_PER_RELAX == 0))
        yoke_signal_relax(signal_of(end));
    return result;
}

static int put_in_front(const struct frame_end *end, uint32_t channel, yoke_frame *frame)
{
    struct frame_visit visit;
    int result = channel < end->shape.channels ? frame_enter(&visit, frame) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    struct yoke_wire_frame_lane *lane = frame_own_lane(end, channel);
    YOKE_UPKEEP(frame_keep_up(visit.pool, visit.index, yoke_peek(&end->wire->untouched), true));
    frame_seal(frame, visit.pointer, YOKE_FRAME_PUT_BACK, end->ticket, channel, yoke_peek(&lane->front));
    lane->front = visit.pointer;
    yoke_poke(&lane->put_back, lane->put_back + 1);
    frame_leave(&visit);
    return YOKE_OK;
}

int yoke_frame_put_back(yoke_frame_end reader, unsigned channel, yoke_frame *frame)
{
    struct frame_end *end = frame_end_for(reader);
    yoke_port_key key;
    int result = frame_enter_end(end, reader, FRAME_READER, &key);
    if (result < 0)
        return result;
    result = put_in_front(end, channel, frame);
    yoke_signal_notify(signal_of(end), yoke_local.member); /* another thread may be waiting */
    frame_leave_end(end, key);
    return result;
}

struct order {
    yoke_frame_end reader;
    const uint32_t *channels;
    yoke_frame **frames;
    size_t count;
    bool will_spin;
};

YOKE_HOT int get_entered(const struct frame_end *end, const struct order *order)
{
    int shortage = prospects(end);
    int result = YOKE_OK;
    for (size_t i = 0; i < order->count; i++) {
        uint32_t channel = frame_channel(order->channels, i);
        if (YOKE_UNLIKELY(channel >= end->shape.channels))
            return YOKE_ERROR_ARGUMENT;
        if (result != YOKE_OK && result != YOKE_ERROR_TIMEOUT)
            continue;
        int found = look_for(end, channel, frame_occurrences(order->channels, i));
        if (found < 0)
            result = found; /* an error outweighs a shortage */
    }
    if (result < 0)
        return result == YOKE_ERROR_TIMEOUT ? shortage : result;

    size_t taken = 0;
    while (taken < order->count &&
           (result = take(end, frame_channel(order->channels, taken), &order->frames[taken])) == YOKE_OK)
        taken++;
    while (YOKE_UNLIKELY(result < 0) && taken--) {
        put_in_front(end, frame_channel(order->channels, taken), order->frames[taken]);
        order->frames[taken] = NULL;
    }
    return result;
}

YOKE_HOT int get_now(const struct order *order, uint32_t *doorbell_channels)
{
    struct frame_end *end = frame_end_for(order->reader);
    yoke_port_key key;
    int result = frame_enter_end(end, order->reader, FRAME_READER, &key);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    if (doorbell_channels)
        yoke_signal_watch(signal_of(end), doorbell_channels);
    result = get_entered(end, order);
    frame_leave_end(end, key);
    return result;
}

static int try_get(void *context, uint32_t *doorbell_channels)
{
    yoke_waiting_for(doorbell_channels, ((const struct order *)context)->reader);
    return get_now(context, doorbell_channels);
}

/* The same for one frame, which lets the compiler drop the loops. */
YOKE_HOT int look(const struct order *order, uint32_t *doorbell_channels)
{
    pace_before_look();
    int result =
        get_now(&(struct order){order->reader, &(uint32_t){*order->channels}, order->frames, 1, false},
                doorbell_channels);
    if (result == YOKE_ERROR_TIMEOUT)
        pace_found_empty(order->will_spin);
    return result;
}

static int try_get_one(void *context, uint32_t *doorbell_channels)
{
    yoke_waiting_for(doorbell_channels, ((const struct order *)context)->reader);
    return look(context, doorbell_channels);
}

int yoke_frame_get_many(yoke_frame_end reader, const uint32_t *channels, yoke_time deadline,
                        yoke_frame **frames, size_t count)
{
    int result = frame_check_vector(frames, count, false);
    if (result < 0)
        return result;
    frame_clear_vector(frames, count);
    return yoke_wait_for(try_get, &(struct order){reader, channels, frames, count, false}, NULL, deadline);
}

int yoke_frame_get(yoke_frame_end reader, unsigned channel, yoke_time deadline, yoke_frame **frame)
{
    if (!frame)
        return YOKE_ERROR_ARGUMENT;
    *frame = NULL;
    /* A caller that polls is paced too: for frames that is one pause, of a fraction of a microsecond, per
     * answer. */
    struct order order = {reader, &(uint32_t){channel}, frame, 1, yoke_may_spin()};
    /* The look that pacing aims at an answer is made here, from where the way back is shortest. */
    for (int looks = 0; YOKE_PORT_FAST_PATHS && order.will_spin && looks < 2; looks++) {
        int result = look(&order, NULL);
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
    }
    return yoke_wait_for(YOKE_PORT_FAST_PATHS ? try_get_one : try_get, &order, NULL, deadline);
}

int yoke_frame_reader_ready(yoke_handle handle, uint32_t *channels)
{
    struct frame_end *end = frame_end_for(handle);
    yoke_port_key key;
    int result = frame_enter_end(end, handle, FRAME_READER, &key);
    if (result < 0)
        return result;
    if (channels)
        yoke_signal_watch(signal_of(end), channels);
    uint32_t watermark = yoke_peek(&end->wire->watermark);
    result = prospects(end) == YOKE_ERROR_TIMEOUT ? YOKE_ERROR_TIMEOUT : YOKE_OK;
    for (uint32_t channel = 0; result == YOKE_ERROR_TIMEOUT && channel < end->shape.channels; channel++)
        result = look_for(end, channel, watermark ? watermark : 1);
    frame_leave_end(end, key);
    return result;
}
