/* The writing end of a stream. It alone writes to the ring, the foot and the attribute area, so a cache line
 * in which the two ends' spans meet still has one writer. */
#include "ipc/stream_end.h"

/* The reader's position may only move forward, and not past what was released. */
YOKE_HOT int look_at_reader(struct yoke_end *end)
{
    uint32_t read = yoke_load(&end->peer->released);
    if (YOKE_UNLIKELY(read - end->writer.read > end->released - end->writer.read))
        return YOKE_ERROR_CORRUPT;
    end->writer.read = read;
    return YOKE_OK;
}

YOKE_HOT uint32_t room(const struct yoke_end *end)
{
    return yoke_end_room(end, end->acquired, end->writer.read, end->writer.lap, end->writer.previous_lap);
}

/* Puts the next byte at offset 0. The reader must have left the previous lap. */
YOKE_HOT void begin_lap(struct yoke_end *end)
{
    yoke_store(&end->own->previous_lap, end->writer.previous_lap = end->writer.lap);
    yoke_store(&end->own->lap, end->writer.lap = end->acquired);
}

YOKE_HOT void restart_if_empty(struct yoke_end *end)
{
    if (end->writer.read == end->acquired && end->acquired != end->writer.lap &&
        yoke_peek(&end->peer->released_index) == end->acquired_index)
        begin_lap(end);
}

/* The reader's cache has these lines. Only bytes that the caller insists on are sure to be written. */
YOKE_HOT void prefetch(const uint8_t *bytes, uint32_t size)
{
    enum {
        LINE = 64,
        AHEAD = 2048
    };
    for (uint32_t offset = 0; offset < yoke_least(size, AHEAD); offset += LINE)
        yoke_port_prefetch(bytes + offset);
}

int yoke_writer_acquire(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (YOKE_UNLIKELY(end->writer.finished))
        return YOKE_ERROR_END;
    if (YOKE_UNLIKELY(call->least > end->shape.capacity))
        return YOKE_ERROR_TOO_BIG;
    if (YOKE_UNLIKELY(call->channels))
        yoke_end_watch(end, call->least, call->channels);
    uint32_t owner = yoke_end_peer_owner(end);
    if (look_at_reader(end) < 0)
        return YOKE_ERROR_CORRUPT;
    restart_if_empty(end);

    uint32_t level = room(end);
    uint32_t size = yoke_least(level, end->shape.capacity - (end->acquired - end->writer.lap));
    if (size < call->least) {
        if (level - size < call->least)
            return yoke_end_not_yet(owner);
        begin_lap(end);
        size = level -= size;
    }
    yoke_stream_cut cut = size >= call->most ? YOKE_STREAM_WHOLE
                          : size < level     ? YOKE_STREAM_WRAP
                                             : YOKE_STREAM_LEVEL;
    size = yoke_least(size, call->most);
    *(yoke_stream_span *)call->output =
        (yoke_stream_span){end->ring + (end->acquired - end->writer.lap), size, level - size, cut};
    YOKE_CHECK(yoke_check_released(end->ring + (end->acquired - end->writer.lap), size));
    prefetch(end->ring + (end->acquired - end->writer.lap), call->least);
    yoke_poke(&end->own->acquired, end->acquired += size);
    return YOKE_OK;
}

/* How many of the first `size` held bytes belong to the previous lap. */
static uint32_t held_before_lap(const struct yoke_end *end, uint32_t size)
{
    return yoke_stream_before(end->released, end->writer.lap)
               ? yoke_least(size, end->writer.lap - end->released)
               : 0;
}

static void write_back(const struct yoke_end *end, uint32_t offset, uint32_t size)
{
    if (end->cached && size)
        yoke_port_write_back(end->ring + offset, size);
}

static void write_back_held(const struct yoke_end *end, uint32_t size)
{
    uint32_t older = held_before_lap(end, size);
    write_back(end, end->released - end->writer.previous_lap, older);
    write_back(end, end->released + older - end->writer.lap, size - older);
}

__attribute__((unused)) static void tell_checker_of_release(const struct yoke_end *end, uint32_t size)
{
    __attribute__((unused)) uint32_t older = held_before_lap(end, size);
    YOKE_CHECK(yoke_check_sent(end->ring + (end->released - end->writer.previous_lap), older));
    YOKE_CHECK(yoke_check_sent(end->ring + (end->released + older - end->writer.lap), size - older));
}

/* Repeats the lap's first bytes behind the previous lap's last, for a reader who has yet to get there. */
static void fill_foot(const struct yoke_end *end, uint32_t size)
{
    typedef volatile uint32_t __attribute__((may_alias)) any_word;
    uint32_t older = held_before_lap(end, size);
    uint32_t from = end->released + older - end->writer.lap;
    uint32_t to = end->writer.lap - end->writer.previous_lap + from;
    uint32_t limit = end->shape.capacity + end->shape.foot;
    if (size == older || to >= limit)
        return;
    size = yoke_least(size - older, limit - to);
    uint8_t *target = end->ring + to;
    const uint8_t *source = end->ring + from;
    uint32_t done = 0;
    if (((uintptr_t)target | (uintptr_t)source) % sizeof(any_word) == 0) {
        for (; size - done >= sizeof(any_word); done += sizeof(any_word))
            *(any_word *)(target + done) = *(const any_word *)(source + done);
    }
    yoke_copy(target + done, source + done, size - done);
    write_back(end, to, size);
}

/* Changes both released words, in such a way that the supervisor can finish the job. */
static void publish_both(struct yoke_end *end, uint32_t position, uint32_t index)
{
    yoke_stream_make_plan(end->own, end->released = position, end->released_index = index);
    yoke_stream_follow_plan(end->own, position, index);
}

/* An attribute or a skipped tail ends the reader's wait at any level. */
YOKE_COLD void wake_reader(struct yoke_end *end)
{
    bool skipped = yoke_stream_before(end->writer.read, end->writer.lap) &&
                   end->writer.lap - end->writer.previous_lap < end->shape.capacity;
    bool attributes = yoke_peek(&end->peer->released_index) != end->released_index;
    yoke_end_wake_peer(end, skipped || attributes ? UINT32_MAX : end->released - end->writer.read);
}

int yoke_writer_release(struct yoke_end *end, const struct yoke_end_call *call)
{
    uint32_t size = call->most;
    if (YOKE_UNLIKELY(size - 1 >= end->acquired - end->released))
        return size ? YOKE_ERROR_NOT_OWNER : YOKE_OK;
    YOKE_TRACE(YOKE_TRACE_PUT, end->handle, end->released + size);
    YOKE_CHECK(tell_checker_of_release(end, size));
    if (YOKE_UNLIKELY(end->cached))
        write_back_held(end, size);
    if (YOKE_UNLIKELY(end->shape.foot) && yoke_stream_before(end->writer.read, end->writer.lap))
        fill_foot(end, size);
    if (YOKE_UNLIKELY(end->released_index != end->acquired_index)) {
        publish_both(end, end->released + size, end->acquired_index);
        if (yoke_end_peer_may_sleep(end))
            yoke_end_wake_peer(end, UINT32_MAX);
        return YOKE_OK;
    }
    yoke_store(&end->own->released, end->released += size);
    if (yoke_end_peer_may_sleep(end))
        wake_reader(end);
    return YOKE_OK;
}

static void retreat_to_released(struct yoke_end *end)
{
    yoke_poke(&end->own->acquired, end->acquired = end->released);
    yoke_poke(&end->own->acquired_index, end->acquired_index = end->released_index);
    if (yoke_stream_lap_is_void(end->writer.lap, end->released, end->writer.read))
        yoke_store(&end->own->lap, end->writer.lap = end->writer.previous_lap);
}

int yoke_writer_cancel(struct yoke_end *end, const struct yoke_end_call *call)
{
    (void)call;
    uint32_t held = end->acquired - end->released;
    if (!held)
        return 0;
    write_back_held(end, held); /* or a dirty line could later be evicted over another writer's bytes */
    int result = look_at_reader(end);
    retreat_to_released(end);
    yoke_end_wake_all(end);
    return result < 0 ? result : (int)held;
}

int yoke_writer_put_attribute(struct yoke_end *end, const struct yoke_end_call *call)
{
    struct yoke_wire_stream_record record = {end->released, *(const yoke_stream_attribute *)call->input};
    uint32_t area = end->shape.attribute_area;
    uint32_t needed = YOKE_STREAM_ATTRIBUTE_BYTES + yoke_least(record.attribute.size, area);
    if (end->writer.finished)
        return YOKE_ERROR_END;
    if (needed > area - yoke_records_between(end, end->released_index, end->acquired_index))
        return YOKE_ERROR_TOO_BIG;
    if (call->channels)
        yoke_end_watch(end, UINT32_MAX, call->channels);
    uint32_t owner = yoke_end_peer_owner(end);
    uint32_t used = yoke_records_between(end, yoke_load(&end->peer->released_index), end->acquired_index);
    if (used > area || look_at_reader(end) < 0)
        return YOKE_ERROR_CORRUPT;
    if (needed > area - used)
        return yoke_end_not_yet(owner);

    restart_if_empty(end);
    yoke_record_store(end, end->acquired_index, &record, call->payload_in);
    yoke_poke(&end->own->acquired_index,
              end->acquired_index = yoke_record_next(end, end->acquired_index, &record));
    if (end->acquired == end->released) {
        yoke_store(&end->own->released_index, end->released_index = end->acquired_index);
        if (yoke_end_peer_may_sleep(end))
            yoke_end_wake_peer(end, UINT32_MAX);
    }
    return YOKE_OK;
}

/* Finds the first position and index that the reader has not acquired, and returns whether an attribute is at
 * that index. The reader's `acquired` words may be a claim that it is about to withdraw, so they only say how
 * much to keep: what they cover stays whole, data and attributes. */
static int find_unacquired(struct yoke_end *end, uint32_t *position, uint32_t *index,
                           struct yoke_wire_stream_record *record)
{
    uint32_t first = *index = yoke_load(&end->peer->released_index);
    if (look_at_reader(end) < 0)
        return YOKE_ERROR_CORRUPT;
    uint32_t read = end->writer.read;
    uint32_t taken = yoke_records_between(end, first, yoke_load(&end->peer->acquired_index));
    *position = read + yoke_least(yoke_load(&end->peer->acquired) - read, end->released - read);
    for (; *index != end->released_index; *index = yoke_record_next(end, *index, record)) {
        if (yoke_record_fetch(end, *index, end->released_index, record) < 0 ||
            end->released - record->position > 2 * end->shape.capacity)
            return YOKE_ERROR_CORRUPT;
        if (yoke_stream_before(record->position, *position))
            continue;
        if (yoke_records_between(end, first, *index) >= taken)
            return true;
        *position = record->position;
    }
    return false;
}

/* Takes back the newest data, so the room is free at once even if the reader is stopped. */
int yoke_writer_flush(struct yoke_end *end, const struct yoke_end_call *call)
{
    yoke_stream_flushed *flushed = call->output;
    bool all = call->most == YOKE_STREAM_FLUSH_ALL;
    uint32_t flushes = yoke_peek(&end->own->flushes) | 1;
    yoke_poke(&end->own->flushes, flushes);
    yoke_port_heavy_fence(); /* `flushes` before the reader's `acquired`; its claim() goes the other way */

    uint32_t position;
    uint32_t index;
    struct yoke_wire_stream_record record;
    int found = find_unacquired(end, &position, &index, &record);
    if (found > 0 && !all) {
        position = record.position;
        flushed->found = true;
        flushed->attribute = record.attribute;
    }
    if (found >= 0 && (found || all)) {
        flushed->size = end->released - position;
        write_back_held(end, end->acquired - end->released);
        publish_both(end, position, index);
        retreat_to_released(end);
    }
    yoke_store(&end->own->flushes, flushes + 1);
    yoke_end_wake_all(end);
    return found < 0 ? found : YOKE_OK;
}

int yoke_writer_finish(struct yoke_end *end, const struct yoke_end_call *call)
{
    (void)call;
    if (end->acquired != end->released)
        return YOKE_ERROR_STATE;
    yoke_store(&end->own->finished, end->writer.finished = true);
    yoke_end_wake_all(end);
    return YOKE_OK;
}

int yoke_writer_ready(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->channels)
        yoke_end_watch(end, end->watermark, call->channels);
    if (look_at_reader(end) < 0)
        return YOKE_ERROR_CORRUPT;
    bool over = end->writer.finished || yoke_end_peer_owner(end) == YOKE_STREAM_GONE;
    return over || room(end) >= end->watermark ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

/* From here on it trusts its private copies, so they have to fit together. */
int yoke_writer_open(struct yoke_end *end)
{
    uint32_t capacity = end->shape.capacity;
    uint32_t written = end->acquired = end->released = yoke_peek(&end->own->released);
    uint32_t lap = end->writer.lap = yoke_peek(&end->own->lap);
    uint32_t previous_lap = end->writer.previous_lap = yoke_peek(&end->own->previous_lap);
    uint32_t read = end->writer.read = yoke_load(&end->peer->released);
    end->writer.finished = yoke_peek(&end->own->finished);

    /* Writing back part of a line must not bring back stale neighbours. */
    yoke_region_invalidate(end->shape.ring, end->ring, capacity + end->shape.foot);
    if (end->attributes)
        yoke_region_invalidate(end->shape.attributes, end->attributes, end->shape.attribute_area);
    bool sound = written - lap <= capacity && lap - previous_lap <= capacity &&
                 written - read <= written - previous_lap && room(end) <= capacity;
    return sound ? YOKE_OK : YOKE_ERROR_CORRUPT;
}
