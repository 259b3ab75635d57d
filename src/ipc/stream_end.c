/* The calls on an end of a stream: their arguments, their waiting, and what is the same for both roles. */
#include "ipc/stream_end.h"

struct yoke_end yoke_ends[YOKE_ENDS];

void yoke_end_watch(struct yoke_end *end, uint32_t level, uint32_t *channels)
{
    if (yoke_peek(&end->own->signal.wanted)) /* another thread may be asleep for less */
        level = yoke_least(level, yoke_peek(&end->own->wake_level));
    yoke_poke(&end->own->wake_level, level);
    yoke_release();
    yoke_signal_watch(&end->own->signal, channels);
}

void yoke_end_wake_peer(struct yoke_end *end, uint32_t level)
{
    yoke_port_fence(); /* the caller's change of state before the peer's wishes */
    if (!yoke_load(&end->peer->signal.wanted) || level < yoke_peek(&end->peer->wake_level))
        return;
    yoke_signal_wake_owner(&end->peer->signal, &end->stream->owners[!yoke_end_role(end->handle)],
                           YOKE_STREAM_OWNED);
}

void yoke_end_wake_all(struct yoke_end *end)
{
    if (yoke_signal_needs_wake(&end->peer->signal))
        yoke_end_wake_peer(end, UINT32_MAX);
    yoke_signal_notify(&end->own->signal, yoke_local.member);
}

static int attempt(void *context, uint32_t *channels)
{
    struct yoke_end_call *call = context;
    call->channels = channels;
    yoke_waiting_for(channels, call->handle);
    return yoke_end_visit(call, call->action);
}

static int run(struct yoke_end_call *call)
{
    return attempt(call, NULL);
}

static int run_until(struct yoke_end_call *call, yoke_time deadline)
{
    return yoke_wait_for(attempt, call, NULL, deadline);
}

/* Whatever exceeds 32 bits exceeds every stream too. */
YOKE_HOT uint32_t narrow(size_t size)
{
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

int yoke_stream_acquire(yoke_stream_end end, size_t least, size_t most, yoke_time deadline,
                        yoke_stream_span *span)
{
    if (YOKE_UNLIKELY(!span))
        return YOKE_ERROR_ARGUMENT;
    struct yoke_end_call call = {.handle = end,
                                 .action = yoke_end_role(end) ? yoke_writer_acquire : yoke_reader_acquire,
                                 .least = narrow(least),
                                 .most = narrow(most),
                                 .output = span};
    int result = least - 1 < most ? yoke_end_visit(&call, call.action) : YOKE_ERROR_ARGUMENT;
    if (YOKE_LIKELY(result == YOKE_OK))
        return YOKE_OK;
    *span = (yoke_stream_span){0};
    if (result != YOKE_ERROR_TIMEOUT || (deadline == YOKE_NO_WAIT && !yoke_port_failure()))
        return result; /* a poll needs no second look */
    return run_until(&call, deadline);
}

int yoke_stream_release(yoke_stream_end end, size_t size)
{
    return yoke_end_visit(&(struct yoke_end_call){.handle = end, .most = narrow(size)},
                          yoke_end_role(end) ? yoke_writer_release : yoke_reader_release);
}

int yoke_stream_cancel(yoke_stream_end end)
{
    return run(&(struct yoke_end_call){
        .handle = end, .action = yoke_end_role(end) ? yoke_writer_cancel : yoke_reader_cancel});
}

int yoke_stream_finish(yoke_stream_end writer)
{
    if (yoke_end_role(writer) != YOKE_STREAM_WRITER)
        return YOKE_ERROR_BAD_HANDLE;
    return run(&(struct yoke_end_call){.handle = writer, .action = yoke_writer_finish});
}

int yoke_stream_put_attribute(yoke_stream_end writer, const yoke_stream_attribute *attribute,
                              const void *payload, yoke_time deadline)
{
    if (!attribute || (attribute->size && !payload))
        return YOKE_ERROR_ARGUMENT;
    if (yoke_end_role(writer) != YOKE_STREAM_WRITER)
        return YOKE_ERROR_BAD_HANDLE;
    struct yoke_end_call call = {
        .handle = writer, .action = yoke_writer_put_attribute, .input = attribute, .payload_in = payload};
    return run_until(&call, deadline);
}

int yoke_stream_take_attribute(yoke_stream_end reader, yoke_time deadline, yoke_stream_attribute *attribute,
                               void *payload, size_t capacity)
{
    if (!attribute || (capacity && !payload))
        return YOKE_ERROR_ARGUMENT;
    if (yoke_end_role(reader) != YOKE_STREAM_READER)
        return YOKE_ERROR_BAD_HANDLE;
    struct yoke_end_call call = {.handle = reader,
                                 .action = yoke_reader_take_attribute,
                                 .most = narrow(capacity),
                                 .output = attribute,
                                 .payload_out = payload};
    return run_until(&call, deadline);
}

int yoke_stream_flush(yoke_stream_end end, yoke_stream_flush_mode mode, yoke_time deadline,
                      yoke_stream_flushed *flushed)
{
    if ((unsigned)mode > YOKE_STREAM_FLUSH_AT_ATTRIBUTE)
        return YOKE_ERROR_ARGUMENT;
    yoke_stream_flushed outcome = {0};
    struct yoke_end_call call = {.handle = end,
                                 .action = yoke_end_role(end) ? yoke_writer_flush : yoke_reader_flush,
                                 .most = mode,
                                 .output = &outcome};
    int result = run_until(&call, deadline);
    if (flushed)
        *flushed = outcome;
    return result;
}

static int set_watermark(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->most > end->shape.capacity)
        return YOKE_ERROR_TOO_BIG;
    end->watermark = call->most;
    yoke_signal_notify(&end->own->signal, yoke_local.member);
    return YOKE_OK;
}

int yoke_stream_set_watermark(yoke_stream_end end, size_t bytes)
{
    return run(&(struct yoke_end_call){.handle = end, .action = set_watermark, .most = narrow(bytes)});
}

static int peer_core(const struct yoke_end *end)
{
    uint32_t owner = yoke_end_peer_owner(end);
    if (owner < YOKE_STREAM_OWNED)
        return owner == YOKE_STREAM_GONE ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_NOT_FOUND;
    uint32_t member = owner - YOKE_STREAM_OWNED;
    uint32_t core = member < yoke_local.layout.members ? yoke_peek(&yoke_member(member)->core) : UINT32_MAX;
    return core < yoke_local.layout.cores ? (int)core : YOKE_ERROR_CORRUPT;
}

static int find_peer(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->channels)
        yoke_end_watch(end, UINT32_MAX, call->channels);
    int core = peer_core(end);
    return core >= 0 || core == YOKE_ERROR_CORRUPT ? core : YOKE_ERROR_TIMEOUT;
}

int yoke_stream_await_peer(yoke_stream_end end, yoke_time deadline)
{
    return run_until(&(struct yoke_end_call){.handle = end, .action = find_peer}, deadline);
}

/* Words that are read while the peer changes them may not fit together. */
static uint32_t plausible(uint32_t value, uint32_t limit)
{
    return value <= limit ? value : 0;
}

static int describe(struct yoke_end *end, const struct yoke_end_call *call)
{
    const struct yoke_wire_stream_end *reader = &end->stream->ends[YOKE_STREAM_READER];
    const struct yoke_wire_stream_end *writer = &end->stream->ends[YOKE_STREAM_WRITER];
    uint32_t capacity = end->shape.capacity;
    uint32_t area = end->shape.attribute_area;
    uint32_t read = yoke_load(&reader->released);
    uint32_t claimed = yoke_load(&reader->acquired);
    uint32_t taken = yoke_load(&reader->acquired_index);
    uint32_t reserved = yoke_load(&writer->acquired);
    uint32_t lap = yoke_load(&writer->lap);
    uint32_t previous_lap = yoke_load(&writer->previous_lap);
    uint32_t used =
        yoke_records_between(end, yoke_load(&reader->released_index), yoke_load(&writer->acquired_index));

    uint32_t stranded = end->own == reader ? end->reader.stranded : 0;
    uint32_t first = stranded ? end->reader.oldest : end->released;
    uint32_t offset = first - (yoke_stream_before(first, lap) ? previous_lap : lap);
    int peer = peer_core(end);
    *(yoke_stream_status *)call->output = (yoke_stream_status){
        .capacity = capacity,
        .data = plausible(yoke_load(&writer->released) - claimed, capacity),
        .room = plausible(yoke_end_room(end, reserved, read, lap, previous_lap), capacity),
        .attribute_data =
            plausible(yoke_records_between(end, taken, yoke_load(&writer->released_index)), area),
        .attribute_room = area - yoke_least(used, area),
        .held = stranded + (end->acquired - end->released),
        .offset = read == reserved && !used ? 0 : plausible(offset, capacity - 1),
        .watermark = end->watermark,
        .peer = peer,
        .finished = yoke_load(&writer->finished),
    };
    return peer == YOKE_ERROR_CORRUPT ? peer : YOKE_OK;
}

int yoke_stream_describe(yoke_stream_end end, yoke_stream_status *status)
{
    if (!status)
        return YOKE_ERROR_ARGUMENT;
    return run(&(struct yoke_end_call){.handle = end, .action = describe, .output = status});
}

YOKE_HOT int exchange_note(struct yoke_end *end, const struct yoke_end_call *call)
{
    if (call->least >= YOKE_STREAM_NOTES)
        return YOKE_ERROR_ARGUMENT;
    if (call->output)
        *(uint32_t *)call->output = yoke_load(&end->peer->notes[call->least]);
    else
        yoke_store(&end->own->notes[call->least], call->most);
    return YOKE_OK;
}

int yoke_stream_set_note(yoke_stream_end end, unsigned index, uint32_t value)
{
    return yoke_end_visit(&(struct yoke_end_call){.handle = end, .least = index, .most = value},
                          exchange_note);
}

int yoke_stream_peer_note(yoke_stream_end end, unsigned index, uint32_t *value)
{
    if (!value)
        return YOKE_ERROR_ARGUMENT;
    return yoke_end_visit(&(struct yoke_end_call){.handle = end, .least = index, .output = value},
                          exchange_note);
}
