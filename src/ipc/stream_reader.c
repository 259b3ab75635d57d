/* The reading end of a stream.
 *
 * The writer's flush can take back whatever the reader has not acquired. So the reader looks at the writer's
 * words, decides, publishes its claim, and only then learns whether a flush has made its view worthless. */
#include "ipc/stream_end.h"

/* A checked copy of the writer's words. */
struct view {
    uint32_t flushes;
    uint32_t owner;
    bool finished;
    uint32_t level;  /* bytes that have not been acquired */
    uint32_t index;  /* where the attributes end */
    bool attribute;  /* whether there is one to take; then: */
    uint32_t before; /* the bytes that come first */
    struct yoke_wire_stream_record record;
};

/* Notes the attribute at `index`, if any. */
static int view_attribute(const struct yoke_end *end, struct view *view, uint32_t index)
{
    view->attribute = index != view->index;
    if (!view->attribute)
        return YOKE_OK;
    if (yoke_record_fetch(end, index, view->index, &view->record) < 0)
        return YOKE_ERROR_CORRUPT;
    view->before = view->record.position - end->acquired;
    return view->before <= end->shape.capacity ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

/* Loads in the opposite order to the writer's stores. */
YOKE_HOT int look(const struct yoke_end *end, struct view *view)
{
    view->owner = yoke_end_peer_owner(end);
    view->flushes = yoke_load(&end->peer->flushes);
    view->finished = yoke_load(&end->peer->finished);
    view->level = yoke_load(&end->peer->released) - end->acquired;
    view->index = yoke_load(&end->peer->released_index);
    view->attribute = false;
    if (YOKE_UNLIKELY(view->level > end->shape.capacity - (end->acquired - end->released)))
        return YOKE_ERROR_CORRUPT;
    if (YOKE_LIKELY(view->index == end->acquired_index))
        return YOKE_OK;
    return view_attribute(end, view, end->acquired_index);
}

/* Whether no flush has touched what was seen. The writer wakes the reader after each. */
YOKE_HOT bool still_holds(const struct yoke_end *end, const struct view *view)
{
    yoke_acquire();
    return YOKE_LIKELY(yoke_peek(&end->peer->flushes) == view->flushes && view->flushes % 2 == 0);
}

YOKE_HOT int confirmed(const struct yoke_end *end, const struct view *view, int result)
{
    return still_holds(end, view) ? result : yoke_end_not_yet(view->owner);
}

YOKE_HOT void publish_acquired(const struct yoke_end *end, uint32_t position, uint32_t index)
{
    yoke_poke(&end->own->acquired, position);
    yoke_poke(&end->own->acquired_index, index);
}

/* Acquires up to a position and an index, unless a flush came between. */
YOKE_HOT bool claim(struct yoke_end *end, const struct view *view, uint32_t position, uint32_t index)
{
    publish_acquired(end, position, index);
    yoke_port_light_fence(); /* `acquired` before `flushes`; yoke_writer_flush() has the heavy side */
    if (YOKE_PORT_HAS_HEAVY_FENCE && YOKE_UNLIKELY(yoke_peek(&end->stream->firmware_writes)))
        yoke_port_fence();
    if (!still_holds(end, view)) {
        publish_acquired(end, end->acquired, end->acquired_index);
        return false;
    }
    end->acquired = position;
    end->acquired_index = index;
    return true;
}

YOKE_HOT int nothing_there(const struct view *view)
{
    return view->finished && !view->attribute ? YOKE_ERROR_END : yoke_end_not_yet(view->owner);
}

/* A writer that shares this cache keeps it up to date, and has dirty bytes that an invalidation would lose.
 */
YOKE_COLD void invalidate(const struct yoke_end *end, const yoke_stream_span *span)
{
    yoke_handle writer = yoke_end_handle(end->handle, YOKE_KIND_STREAM_WRITER);
    if (!yoke_end_search(writer, writer))
        yoke_port_invalidate(span->bytes, span->size);
}

/* Where the next byte is, and how the data goes on from there. */
struct place {
    uint32_t offset;
    uint32_t in_lap; /* bytes before the ring wraps; the level if it does not */
    uint32_t reach;  /* the most that a span from here can ever have */
};

YOKE_HOT int locate(const struct yoke_end *end, uint32_t level, struct place *place)
{
    uint32_t lap = yoke_load(&end->peer->lap);
    place->offset = end->acquired - lap;
    place->in_lap = level;
    if (yoke_stream_before(end->acquired, lap)) {
        place->offset = end->acquired - yoke_load(&end->peer->previous_lap);
        place->in_lap = yoke_least(level, lap - end->acquired);
    }
    bool wraps = place->in_lap < level;
    place->reach =
        wraps && !end->shape.foot ? place->in_lap : end->shape.capacity + end->shape.foot - place->offset;
    return place->offset <= end->shape.capacity - place->in_lap ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

/* If the ring ends before `least` bytes, the first byte already decides the call. */
YOKE_COLD void watch_for(struct yoke_end *end, uint32_t least, uint32_t *channels)
{
    struct place place;
    yoke_end_watch(end, locate(end, 0, &place) == YOKE_OK && least <= place.reach ? least : 1, channels);
}

int yoke_reader_acquire(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (YOKE_UNLIKELY(call->least > end->shape.capacity))
        return YOKE_ERROR_TOO_BIG;
    if (YOKE_UNLIKELY(call->channels))
        watch_for(end, call->least, call->channels);
    struct view view;
    struct place place;
    if (look(end, &view) < 0)
        return confirmed(end, &view, YOKE_ERROR_CORRUPT);
    if (YOKE_UNLIKELY(view.attribute && !view.before))
        return confirmed(end, &view, YOKE_ERROR_ATTRIBUTE);
    if (!view.level)
        return confirmed(end, &view, nothing_there(&view));
    if (locate(end, view.level, &place) < 0)
        return confirmed(end, &view, YOKE_ERROR_CORRUPT);

    uint32_t size = yoke_least(view.level, place.reach);
    yoke_stream_cut cut = size < view.level ? YOKE_STREAM_WRAP : YOKE_STREAM_LEVEL;
    if (YOKE_UNLIKELY(view.attribute && view.before <= size)) {
        size = view.before;
        cut = YOKE_STREAM_ATTRIBUTE;
    }
    if (YOKE_UNLIKELY(size < call->least)) {
        bool never = cut != YOKE_STREAM_LEVEL || view.finished || place.reach < call->least;
        return confirmed(end, &view, never ? YOKE_ERROR_TOO_BIG : yoke_end_not_yet(view.owner));
    }
    if (size >= call->most) {
        size = call->most;
        cut = YOKE_STREAM_WHOLE;
    }
    if (!claim(end, &view, end->acquired + size, end->acquired_index))
        return YOKE_ERROR_TIMEOUT;
    if (YOKE_UNLIKELY(size > place.in_lap) && place.offset + place.in_lap < end->shape.capacity) {
        end->reader.pin_start = end->acquired - (size - place.in_lap);
        end->reader.pin_end = end->acquired;
    }
    YOKE_TRACE(YOKE_TRACE_GET, end->handle, end->acquired);
    yoke_stream_span *span = call->output;
    *span = (yoke_stream_span){end->ring + place.offset, size, view.level - size, cut};
    YOKE_CHECK(yoke_check_received(span->bytes, size));
    if (YOKE_UNLIKELY(end->cached))
        invalidate(end, span);
    return YOKE_OK;
}

/* Tells the writer which bytes are free, and returns the position before which they lie. */
YOKE_HOT uint32_t publish_released(struct yoke_end *end)
{
    uint32_t position = YOKE_UNLIKELY(end->reader.stranded) ? end->reader.oldest : end->released;
    if (YOKE_UNLIKELY(end->reader.pin_start != end->reader.pin_end)) {
        if (!yoke_stream_before(position, end->reader.pin_end))
            end->reader.pin_start = end->reader.pin_end;
        else if (!yoke_stream_before(position, end->reader.pin_start))
            position = end->reader.pin_start - 1; /* the writer stays out of the tail until the lap is left */
    }
    yoke_store(&end->own->resume, end->released);
    yoke_store(&end->own->released, position);
    return position;
}

/* Frees the attributes before `index` too, in such a way that the supervisor can finish the job. */
static void publish_both(struct yoke_end *end, uint32_t index)
{
    yoke_stream_make_plan(end->own, end->released, index);
    publish_released(end);
    yoke_store(&end->own->released_index, end->released_index = index);
    yoke_store(&end->own->planned, 0);
    yoke_end_wake_all(end);
}

/* A release also frees the attributes that were taken and have no held byte before them. */
YOKE_COLD int release_with_attributes(struct yoke_end *end)
{
    uint32_t index = end->released_index;
    for (struct yoke_wire_stream_record record; index != end->acquired_index;
         index = yoke_record_next(end, index, &record)) {
        if (yoke_record_fetch(end, index, end->acquired_index, &record) < 0)
            return YOKE_ERROR_CORRUPT;
        if (yoke_stream_before(end->released, record.position))
            break;
    }
    publish_both(end, index);
    return YOKE_OK;
}

int yoke_reader_release(struct yoke_end *end, const struct yoke_end_call *call)
{
    uint32_t size = call->most;
    if (YOKE_UNLIKELY(size > end->reader.stranded + (end->acquired - end->released)))
        return YOKE_ERROR_NOT_OWNER;
    if (YOKE_UNLIKELY(end->reader.stranded)) {
        uint32_t stranded = yoke_least(size, end->reader.stranded);
        end->reader.stranded -= stranded;
        end->reader.oldest += stranded;
        size -= stranded;
    }
    end->released += size;
    if (YOKE_UNLIKELY(end->released_index != end->acquired_index))
        return release_with_attributes(end);
    uint32_t position = publish_released(end);
    /* The writer has at most this much room, whatever it holds, skips or is about to release. */
    if (yoke_end_peer_may_sleep(end)) {
        yoke_port_fence(); /* our `released` before the writer's, which a flush may move back */
        yoke_end_wake_peer(end, end->shape.capacity - (yoke_peek(&end->peer->released) - position));
    }
    return YOKE_OK;
}

int yoke_reader_cancel(struct yoke_end *end, const struct yoke_end_call *call)
{
    (void)call;
    uint32_t held = end->reader.stranded + (end->acquired - end->released);
    if (!held)
        return 0;
    end->reader.stranded = 0;
    end->reader.pin_start = end->reader.pin_end;
    end->acquired = end->released;
    end->acquired_index = end->released_index;
    yoke_release(); /* the caller's reads of the bytes before a flush may reuse them */
    publish_acquired(end, end->acquired, end->acquired_index);
    publish_released(end);
    yoke_end_wake_all(end);
    return (int)held;
}

int yoke_reader_take_attribute(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->channels)
        yoke_end_watch(end, 1, call->channels);
    struct view view;
    if (look(end, &view) < 0)
        return confirmed(end, &view, YOKE_ERROR_CORRUPT);
    if (!view.attribute || view.before)
        return confirmed(end, &view, view.level ? YOKE_ERROR_STATE : nothing_there(&view));
    yoke_stream_attribute attribute = *(yoke_stream_attribute *)call->output = view.record.attribute;
    if (attribute.size > call->most)
        return confirmed(end, &view, YOKE_ERROR_TOO_BIG);

    uint32_t index = end->acquired_index;
    uint32_t next = yoke_record_next(end, index, &view.record);
    if (view_attribute(end, &view, next) < 0)
        return confirmed(end, &view, YOKE_ERROR_CORRUPT);
    if (!claim(end, &view, end->acquired, next))
        return YOKE_ERROR_TIMEOUT;
    yoke_record_fetch_payload(end, index, call->payload_out, attribute.size);
    if (end->acquired == end->released) {
        yoke_store(&end->own->released_index, end->released_index = next);
        yoke_end_wake_all(end);
    }
    return view.attribute && !view.before;
}

/* Finds the index up to which a flush of everything drops attributes, and updates the view. An attribute
 * shows a moment before the data that is released with it, and must not go without that data. */
static int find_flushed_index(const struct yoke_end *end, struct view *view, uint32_t *index)
{
    uint32_t flushes = view->flushes;
    uint32_t settled = yoke_records_between(end, *index, view->index);
    if (yoke_load(&end->peer->planned))
        return yoke_end_not_yet(view->owner);
    int result = look(end, view);
    view->flushes = flushes;
    while (result == YOKE_OK && view->attribute &&
           (view->before < view->level || yoke_records_between(end, end->acquired_index, *index) < settled)) {
        *index = yoke_record_next(end, *index, &view->record);
        result = view_attribute(end, view, *index);
    }
    return result;
}

int yoke_reader_flush(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->channels)
        yoke_end_watch(end, 0, call->channels);
    bool all = call->most == YOKE_STREAM_FLUSH_ALL;
    uint32_t index = end->acquired_index;
    struct view view;
    int result = look(end, &view);
    if (result == YOKE_OK && all)
        result = find_flushed_index(end, &view, &index);
    if (result < 0)
        return confirmed(end, &view, result);

    bool found = !all && view.attribute && view.before <= view.level;
    uint32_t size = found ? view.before : view.level;
    uint32_t held = end->acquired - end->released;
    bool drops = size || index != end->acquired_index;
    if (!claim(end, &view, end->acquired + size, index))
        return yoke_end_not_yet(view.owner);
    yoke_stream_flushed *flushed = call->output;
    flushed->size = size;
    flushed->found = found;
    if (found)
        flushed->attribute = view.record.attribute;
    if (drops) {
        if (!end->reader.stranded)
            end->reader.oldest = end->released;
        end->reader.stranded += held;
        end->released = end->acquired;
        publish_both(end, index);
    }
    return YOKE_OK;
}

int yoke_reader_ready(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->channels)
        yoke_end_watch(end, end->watermark, call->channels);
    struct view view;
    int result = look(end, &view);
    if (result == YOKE_OK && view.level < end->watermark && !view.attribute && !view.finished &&
        view.owner != YOKE_STREAM_GONE)
        result = YOKE_ERROR_TIMEOUT;
    return confirmed(end, &view, result);
}

int yoke_reader_open(struct yoke_end *end)
{
    end->acquired = end->released = yoke_peek(&end->own->resume);
    return YOKE_OK;
}
