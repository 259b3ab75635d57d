/* The supervisor's part in streams: their memory, who has each end, and making an end fit for its next owner.
 */
#include <stdlib.h>
#include <string.h>

#include "host/directory/internal.h"
#include "ipc/stream_wire.h"

struct stream {
    struct yoke_wire_stream_shape shape;
    uint32_t owners[2];             /* members, by role */
    yoke_pointer attribute_storage; /* from storage_take(), or YOKE_NULL_POINTER */
};

static uint32_t region_of(yoke_pointer pointer)
{
    return pointer >> yoke_local.layout.region_shift;
}

static bool overlap(yoke_pointer start, uint32_t size, yoke_pointer other, uint32_t other_size)
{
    return size && other_size && (start - other < other_size || other - start < size);
}

static bool overlaps_a_stream(yoke_pointer start, uint32_t size)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        const struct stream *stream = object->kind == &stream_kind ? object->data : NULL;
        if (stream &&
            (overlap(start, size, stream->shape.ring, stream->shape.capacity + stream->shape.foot) ||
             overlap(start, size, stream->shape.attributes, stream->shape.attribute_area)))
            return true;
    }
    return false;
}

/* Checks the caller's memory at *start, or takes some and notes it in *storage too. */
static int find_room(const struct request *request, uint32_t region, uint32_t size, yoke_pointer *start,
                     yoke_pointer *storage)
{
    if (*start == YOKE_NULL_POINTER) {
        if (!member_sees(request->member, region))
            return YOKE_ERROR_UNREACHABLE;
        int result = storage_take(region, size, directory.layout.regions[region].line, storage);
        *start = *storage;
        return result;
    }
    if (region_of(*start) >= yoke_local.layout.regions || !yoke_bytes_at(*start, size))
        return YOKE_ERROR_FOREIGN;
    if (yoke_region_at(*start)->cached && *start % directory.layout.regions[region_of(*start)].line)
        return YOKE_ERROR_ARGUMENT;
    return overlaps_a_stream(*start, size) ? YOKE_ERROR_EXISTS : YOKE_OK;
}

static int create(struct object *object, struct request *request)
{
    struct yoke_wire_stream_shape shape;
    memcpy(&shape, request->data, sizeof shape);
    if (request->size != sizeof shape || shape.region >= yoke_local.layout.regions)
        return YOKE_ERROR_ARGUMENT;
    int result = yoke_stream_check_sizes(&shape);
    if (result < 0)
        return result;
    struct stream *stream = object->data = malloc(sizeof *stream);
    if (!stream)
        return YOKE_ERROR_SYSTEM;
    *stream = (struct stream){.owners = {NO_MEMBER, NO_MEMBER}, .attribute_storage = YOKE_NULL_POINTER};

    result = find_room(request, shape.region, shape.capacity + shape.foot, &shape.ring, &object->storage);
    if (result < 0)
        return result;
    object->region = region_of(shape.ring);
    stream->shape = shape;
    stream->shape.attribute_area = 0; /* the ring is taken now, and the area not yet */
    if (shape.attribute_area)
        result = find_room(request, shape.region, shape.attribute_area, &shape.attributes,
                           &stream->attribute_storage);
    stream->shape = shape;
    return result < 0 ? result : object_take_state(object, sizeof(struct yoke_wire_stream));
}

static void destroy(struct object *object)
{
    const struct stream *stream = object->data;
    if (stream) /* the ring may be the program's own memory */
        YOKE_CHECK(yoke_check_released(yoke_bytes_at(stream->shape.ring, 0), stream->shape.capacity));
    if (stream && stream->attribute_storage != YOKE_NULL_POINTER)
        storage_give(stream->attribute_storage);
}

/* Rings whether or not the signal is wanted: a dead peer may have cleared it without ringing. */
static void announce_owner(struct object *object, uint32_t role, uint32_t owner)
{
    const struct stream *stream = object->data;
    struct yoke_wire_stream *wire = object->state;
    yoke_store(&wire->owners[role], owner);
    if (stream->owners[!role] != NO_MEMBER)
        yoke_port_ring(stream->owners[!role], UINT32_MAX);
}

static int occupy(struct object *object, struct request *request, uint32_t role)
{
    struct stream *stream = object->data;
    struct yoke_wire_stream *wire = object->state;
    uint32_t member = request->member;
    if (!member_sees(member, object->region) ||
        (stream->shape.attribute_area && !member_sees(member, region_of(stream->shape.attributes))))
        return YOKE_ERROR_UNREACHABLE;
    if (stream->owners[role] != NO_MEMBER)
        return YOKE_ERROR_EXISTS;

    /* Firmware has no heavy fence, so its peer must use real ones from now on. */
    bool firmware = member_is_firmware(member);
    yoke_poke(&wire->ends[role].signal.fenced, firmware);
    if (role == YOKE_STREAM_WRITER)
        yoke_poke(&wire->firmware_writes, firmware);
    if (firmware)
        yoke_port_heavy_fence();
    stream->owners[role] = member;
    announce_owner(object, role, YOKE_STREAM_OWNED + member);
    object_hold(object);
    memcpy(request->data, &stream->shape, sizeof stream->shape);
    return sizeof stream->shape;
}

/* Finishes a release or flush that was under way, and cancels what was held. */
static void settle_writer(struct yoke_wire_stream *wire)
{
    struct yoke_wire_stream_end *writer = &wire->ends[YOKE_STREAM_WRITER];
    if (yoke_peek(&writer->planned))
        yoke_stream_follow_plan(writer, yoke_peek(&writer->plan), yoke_peek(&writer->plan_index));
    if (yoke_stream_lap_is_void(yoke_peek(&writer->lap), yoke_peek(&writer->released),
                                yoke_peek(&wire->ends[YOKE_STREAM_READER].released)))
        yoke_store(&writer->lap, yoke_peek(&writer->previous_lap));
    uint32_t flushes = yoke_peek(&writer->flushes);
    yoke_store(&writer->flushes, flushes + flushes % 2);
}

/* The same for the reader. */
static void settle_reader(struct yoke_wire_stream_end *reader)
{
    bool planned = yoke_peek(&reader->planned);
    if (planned)
        yoke_store(&reader->resume, yoke_peek(&reader->plan));
    yoke_store(&reader->released, yoke_peek(&reader->resume));
    if (planned)
        yoke_store(&reader->released_index, yoke_peek(&reader->plan_index));
    yoke_store(&reader->planned, 0);
}

static void vacate(struct object *object, uint32_t role)
{
    struct stream *stream = object->data;
    struct yoke_wire_stream *wire = object->state;
    struct yoke_wire_stream_end *end = &wire->ends[role];
    if (role == YOKE_STREAM_WRITER)
        settle_writer(wire);
    else
        settle_reader(end);
    yoke_poke(&end->acquired, yoke_peek(&end->released));
    yoke_poke(&end->acquired_index, yoke_peek(&end->released_index));
    for (uint32_t note = 0; note < YOKE_STREAM_NOTES; note++)
        yoke_poke(&end->notes[note], 0);
    yoke_poke(&end->signal.wanted, 0);
    stream->owners[role] = NO_MEMBER;
    announce_owner(object, role, YOKE_STREAM_GONE);
    object_drop(object);
}

static int command(struct object *object, struct request *request)
{
    const struct stream *stream = object->data;
    struct yoke_wire_stream_command wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    if (request->size != sizeof wanted || wanted.role > YOKE_STREAM_WRITER)
        return YOKE_ERROR_ARGUMENT;
    if (wanted.action == YOKE_STREAM_OCCUPY)
        return occupy(object, request, wanted.role);
    if (wanted.action != YOKE_STREAM_VACATE || stream->owners[wanted.role] != request->member)
        return YOKE_ERROR_BAD_HANDLE;
    vacate(object, wanted.role);
    objects_reclaim();
    return YOKE_OK;
}

static void take_over(struct object *object, uint32_t member)
{
    const struct stream *stream = object->data;
    for (uint32_t role = 0; role < 2; role++) {
        if (stream->owners[role] == member)
            vacate(object, role);
    }
}

static uint32_t traffic(struct object *object, uint32_t member)
{
    const struct stream *stream = object->data;
    const struct yoke_wire_stream *wire = object->state;
    uint32_t sum = 0;
    for (uint32_t role = 0; role < 2; role++) {
        if (stream->owners[role] == member)
            sum += yoke_peek(&wire->ends[role].released) + yoke_peek(&wire->ends[role].released_index);
    }
    return sum;
}

static void describe(struct object *object, json_t *row)
{
    const struct stream *stream = object->data;
    const struct yoke_wire_stream *wire = object->state;
    uint32_t read = yoke_load(&wire->ends[YOKE_STREAM_READER].resume);
    uint32_t unread = yoke_load(&wire->ends[YOKE_STREAM_WRITER].released) - read;
    json_object_update_new(
        row,
        json_pack("{so sI sI ss ss}", "region", json_text(directory.system->regions[object->region].name),
                  "capacity", (json_int_t)stream->shape.capacity, "unread",
                  (json_int_t)(unread < stream->shape.capacity ? unread : stream->shape.capacity), "writer",
                  member_core_name(stream->owners[YOKE_STREAM_WRITER]), "reader",
                  member_core_name(stream->owners[YOKE_STREAM_READER])));
}

const struct kind stream_kind = {
    .title = "streams",
    .create = create,
    .command = command,
    .take_over = take_over,
    .destroy = destroy,
    .traffic = traffic,
    .describe = describe,
};
