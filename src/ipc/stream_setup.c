/* Creating streams, and opening and closing their ends. */
#include "base/ask.h"
#include "ipc/stream_end.h"

static int ready(yoke_handle handle, uint32_t *channels)
{
    return yoke_end_visit(&(struct yoke_end_call){.handle = handle, .channels = channels},
                          yoke_end_role(handle) ? yoke_writer_ready : yoke_reader_ready);
}

static const struct yoke_module module = {.table = yoke_ends, .size = sizeof yoke_ends, .ready = ready};

int yoke_stream_create(const char *name, const yoke_stream_config *config, yoke_stream *stream)
{
    if (!config || !stream)
        return YOKE_ERROR_ARGUMENT;
    *stream = YOKE_NO_HANDLE;
    struct yoke_wire_stream_shape shape = {.capacity = config->capacity,
                                           .foot = config->foot,
                                           .attribute_area = config->attribute_area,
                                           .region = (uint32_t)config->region,
                                           .ring = yoke_pointer_to(config->memory),
                                           .attributes = yoke_pointer_to(config->attribute_memory)};
    if ((config->memory && shape.ring == YOKE_NULL_POINTER) ||
        (config->attribute_memory && shape.attributes == YOKE_NULL_POINTER))
        return YOKE_ERROR_FOREIGN;
    return yoke_ask_create(YOKE_KIND_STREAM, name, &shape, sizeof shape, stream);
}

static int command(yoke_stream stream, uint32_t action, uint32_t role, struct yoke_wire_stream_shape *shape)
{
    struct yoke_wire_stream_command data = {action, role};
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_COMMAND,
                                       .kind = YOKE_KIND_STREAM,
                                       .handle = stream,
                                       .data = &data,
                                       .size = sizeof data,
                                       .reply = shape,
                                       .capacity = sizeof *shape});
}

static int set_up(struct yoke_end *end, yoke_stream stream, uint32_t role,
                  const struct yoke_wire_stream_shape *shape)
{
    __builtin_memset(&end->stream, 0, sizeof *end - offsetof(struct yoke_end, stream));
    uint32_t size;
    end->stream = yoke_object_state(stream, YOKE_KIND_STREAM, &size);
    end->shape = *shape;
    end->ring = yoke_bytes_at(shape->ring, shape->capacity + shape->foot);
    end->attributes = shape->attribute_area ? yoke_bytes_at(shape->attributes, shape->attribute_area) : NULL;
    if (!end->stream || size != sizeof *end->stream || yoke_stream_check_sizes(shape) < 0 || !end->ring ||
        (shape->attribute_area && !end->attributes))
        return YOKE_ERROR_CORRUPT;

    end->own = &end->stream->ends[role];
    end->peer = &end->stream->ends[!role];
    end->cached = yoke_region_at(shape->ring)->cached;
    end->watermark = 1;
    end->acquired_index = end->released_index = yoke_peek(&end->own->released_index);
    if (yoke_records_between(end, end->released_index, end->released_index))
        return YOKE_ERROR_CORRUPT;
    return role == YOKE_STREAM_WRITER ? yoke_writer_open(end) : yoke_reader_open(end);
}

int yoke_stream_open_handle(yoke_stream stream, yoke_stream_role role, yoke_stream_end *end)
{
    if (!end)
        return YOKE_ERROR_ARGUMENT;
    *end = YOKE_NO_HANDLE;
    struct yoke_wire_stream_shape shape = {0};
    int result = command(stream, YOKE_STREAM_OCCUPY, role, &shape);
    if (result < 0)
        return result;

    uint32_t kind = role == YOKE_STREAM_WRITER ? YOKE_KIND_STREAM_WRITER : YOKE_KIND_STREAM_READER;
    yoke_handle handle = yoke_end_handle(stream, kind);
    yoke_local.modules[kind] = &module;
    yoke_lock *lock = &yoke_end_home(handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct yoke_end *entry = yoke_end_search(handle, YOKE_NO_HANDLE);
    result = entry ? set_up(entry, stream, yoke_end_role(handle), &shape) : YOKE_ERROR_LIMIT;
    if (result == YOKE_OK)
        *end = entry->handle = handle;
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    if (result < 0)
        command(stream, YOKE_STREAM_VACATE, role, NULL);
    return result;
}

int yoke_stream_open(const char *name, yoke_stream_role role, yoke_time deadline, yoke_stream_end *end)
{
    if (!end)
        return YOKE_ERROR_ARGUMENT;
    *end = YOKE_NO_HANDLE;
    yoke_stream stream;
    int result = name ? yoke_ask_open(YOKE_KIND_STREAM, name, deadline, &stream) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    result = yoke_stream_open_handle(stream, role, end); /* an open end keeps the stream by itself */
    yoke_ask_close(YOKE_KIND_STREAM, stream);
    return result;
}

int yoke_stream_close(yoke_handle stream_or_end)
{
    yoke_handle handle = stream_or_end;
    if (yoke_handle_kind(handle) == YOKE_KIND_STREAM)
        return yoke_ask_close(YOKE_KIND_STREAM, handle);

    yoke_lock *lock = &yoke_end_home(handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct yoke_end *end = yoke_end_search(handle, handle);
    if (end) {
        if (yoke_end_role(handle) == YOKE_STREAM_WRITER)
            yoke_writer_cancel(end, NULL); /* for the cache; the supervisor does the rest, as after a death */
        end->handle = YOKE_NO_HANDLE;
        yoke_signal_wake(&end->own->signal, yoke_local.member);
    }
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    if (!end)
        return YOKE_ERROR_BAD_HANDLE;
    return command(yoke_end_handle(handle, YOKE_KIND_STREAM), YOKE_STREAM_VACATE, yoke_end_role(handle),
                   NULL);
}
