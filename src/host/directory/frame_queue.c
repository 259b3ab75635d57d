/* The supervisor's part in frame queues: giving out their seats, and taking them back.
 *
 * An end is an object of its own that holds its queue. Nobody ever reads what was queued for a reader that
 * has gone: its seat gets a new ticket, and a sweep finds the frames with the old one by their ledgers. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "host/directory/frame.h"

struct frame_queue {
    struct yoke_wire_frame_queue_shape shape;
    struct yoke_wire_frame_queue *wire;
    uint32_t writer; /* a member, or NO_MEMBER, as are the readers */
    uint32_t readers[YOKE_FRAME_READERS_MAX];
    uint32_t tickets[YOKE_FRAME_READERS_MAX];
    uint32_t tickets_issued;
    yoke_handle handle;
};

struct frame_end {
    struct object *queue;
    uint32_t seat;
    uint32_t member;
    bool abandoned;
};

static yoke_handle by_index[YOKE_WIRE_INDEXES]; /* leads from a ticket to its queue */

static struct yoke_wire_frame_lane *lane_of(const struct frame_queue *queue, uint32_t seat, uint32_t channel)
{
    return yoke_frame_lane(queue->wire, &queue->shape, seat, channel);
}

static uint32_t seat_with(const struct frame_queue *queue, uint32_t ticket)
{
    uint32_t seat = 0;
    while (seat < queue->shape.readers && queue->tickets[seat] != ticket)
        seat++;
    return seat;
}

bool frame_can_arrive(uint32_t state, uint32_t ticket, uint32_t position, uint32_t departed)
{
    const struct object *object = object_find(by_index[ticket >> YOKE_TICKET_QUEUE_SHIFT]);
    const struct frame_queue *queue = object && object->kind == &frame_queue_kind ? object->data : NULL;
    uint32_t seat = queue ? seat_with(queue, ticket) : 0;
    uint32_t channel = (state - yoke_frame_phase(state)) >> YOKE_FRAME_CHANNEL_SHIFT;
    if (!queue || seat == queue->shape.readers || channel >= queue->shape.channels)
        return false;
    /* The writer may have died between sealing the frame and stamping its slot. */
    bool cut_short = yoke_frame_phase(state) == YOKE_FRAME_QUEUED &&
                     (state & YOKE_FRAME_MEMBER) == departed &&
                     position == yoke_frame_lane_tail(lane_of(queue, seat, channel), queue->shape.slots);
    return !cut_short;
}

static void vacate(struct frame_queue *queue, uint32_t seat)
{
    uint32_t ticket;
    do
        ticket = yoke_handle_index(queue->handle) << YOKE_TICKET_QUEUE_SHIFT |
                 (uint16_t)(++queue->tickets_issued * 2);
    while (seat_with(queue, ticket) < queue->shape.readers);
    queue->readers[seat] = NO_MEMBER;
    queue->tickets[seat] = ticket;
    yoke_store(&queue->wire->readers[seat].status, ticket);
    yoke_poke(&queue->wire->readers[seat].member, NO_MEMBER);
}

static int create_queue(struct object *object, struct request *request)
{
    yoke_frame_queue_config wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    if (request->size != sizeof wanted || !wanted.readers || !wanted.channels || !wanted.depth)
        return YOKE_ERROR_ARGUMENT;
    if (wanted.readers > YOKE_FRAME_READERS_MAX || wanted.channels > YOKE_FRAME_CHANNELS_MAX ||
        wanted.depth > YOKE_FRAME_DEPTH_MAX)
        return YOKE_ERROR_TOO_BIG;
    struct frame_queue *queue = object->data = calloc(1, sizeof *queue);
    if (!queue)
        return YOKE_ERROR_SYSTEM;
    uint32_t slots = YOKE_WIRE_LINE / sizeof(struct yoke_wire_frame_slot);
    while (slots < wanted.depth)
        slots *= 2;
    struct yoke_wire_frame_queue_shape *shape = &queue->shape;
    *shape = (struct yoke_wire_frame_queue_shape){
        .readers = wanted.readers,
        .channels = wanted.channels,
        .depth = wanted.depth,
        .slots = slots,
        .lane_bytes =
            (uint32_t)(sizeof(struct yoke_wire_frame_lane) + slots * sizeof(struct yoke_wire_frame_slot))};
    size_t seat_bytes = sizeof(struct yoke_wire_frame_seat) + shape->channels * shape->lane_bytes;
    int result = object_take_state(object, (uint32_t)(sizeof *queue->wire + shape->readers * seat_bytes));
    if (result < 0)
        return result;

    shape->checksum = object->state_size - yoke_wire_sum(shape, sizeof *shape);
    queue->wire = object->state;
    queue->wire->shape = *shape;
    queue->writer = NO_MEMBER;
    queue->handle = object->handle;
    for (uint32_t seat = 0; seat < shape->readers; seat++) {
        vacate(queue, seat);
        for (uint32_t channel = 0; channel < shape->channels; channel++) {
            for (uint32_t position = 0; position < slots; position++)
                lane_of(queue, seat, channel)->slots[position].stamp = position + 1 - slots;
        }
    }
    by_index[yoke_handle_index(object->handle)] = object->handle;
    return YOKE_OK;
}

/* Makes room in the lanes of vacant seats, where the supervisor stands in for the reader. */
static void sweep_queue(struct object *object, uint32_t departed)
{
    const struct frame_queue *queue = object->data;
    (void)departed;
    for (uint32_t seat = 0; seat < queue->shape.readers; seat++) {
        for (uint32_t channel = 0; queue->readers[seat] == NO_MEMBER && channel < queue->shape.channels;
             channel++) {
            yoke_frame_lane_settle(lane_of(queue, seat, channel), queue->shape.slots, queue->tickets[seat]);
            yoke_poke(&lane_of(queue, seat, channel)->put_back, 0);
        }
    }
}

static void destroy_queue(struct object *object)
{
    by_index[yoke_handle_index(object->handle)] = YOKE_NO_HANDLE;
    frame_pools_sweep();
}

static void describe_queue(struct object *object, json_t *row)
{
    const struct frame_queue *queue = object->data;
    json_t *readers = json_array();
    json_int_t frames = 0;
    for (uint32_t seat = 0; seat < queue->shape.readers; seat++) {
        if (queue->readers[seat] != NO_MEMBER)
            json_array_append_new(readers, json_string(member_core_name(queue->readers[seat])));
        for (uint32_t channel = 0; channel < queue->shape.channels; channel++) {
            int count = yoke_frame_lane_count(lane_of(queue, seat, channel), queue->shape.slots);
            frames += MAX(count, 0);
        }
    }
    json_object_update_new(row, json_pack("{ss so sI sI}", "writer", member_core_name(queue->writer),
                                          "readers", readers, "channels", (json_int_t)queue->shape.channels,
                                          "frames", frames));
}

const struct kind frame_queue_kind = {
    .title = "frame_queues",
    .create = create_queue,
    .sweep = sweep_queue,
    .destroy = destroy_queue,
    .describe = describe_queue,
};

static void occupy(struct yoke_wire_frame_seat *seat, uint32_t member, uint32_t ticket)
{
    uint32_t regions = 0;
    for (uint32_t region = 0; region < yoke_local.layout.regions; region++)
        regions |= (uint32_t)member_sees(member, region) << region;
    for (uint32_t note = 0; note < YOKE_FRAME_NOTES; note++)
        yoke_poke(&seat->notes[note], 0);
    yoke_poke(&seat->member, member);
    yoke_poke(&seat->core, directory.members[member].core);
    yoke_poke(&seat->firmware, member_is_firmware(member));
    yoke_poke(&seat->regions, regions);
    yoke_poke(&seat->signal.fenced, member_is_firmware(member));
    yoke_store(&seat->status, ticket | YOKE_SEAT_OPEN);
    if (member_is_firmware(member))
        yoke_port_heavy_fence(); /* `fenced` before the lanes, which firmware cannot arrange for itself */
}

static int create_end(struct object *object, struct request *request)
{
    struct yoke_wire_frame_end_request wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    if (request->size != sizeof wanted || *request->name)
        return YOKE_ERROR_ARGUMENT;
    struct object *owner = object_find(wanted.queue);
    if (!owner || owner->kind != &frame_queue_kind || !owner->holds)
        return YOKE_ERROR_BAD_HANDLE;
    struct frame_queue *queue = owner->data;
    uint32_t seat = wanted.reads ? 0 : YOKE_WRITER_SEAT;
    while (seat < queue->shape.readers && queue->readers[seat] != NO_MEMBER)
        seat++;
    if (wanted.reads ? seat == queue->shape.readers : queue->writer != NO_MEMBER)
        return wanted.reads ? YOKE_ERROR_LIMIT : YOKE_ERROR_EXISTS;
    struct frame_end *end = object->data = malloc(sizeof *end);
    int result = end ? object_take_state(object, sizeof(struct yoke_wire_frame_end)) : YOKE_ERROR_SYSTEM;
    if (result < 0)
        return result;

    *end = (struct frame_end){.queue = owner, .seat = seat, .member = request->member};
    *(struct yoke_wire_frame_end *)object->state =
        (struct yoke_wire_frame_end){.queue = owner->handle, .seat = seat, .member = request->member};
    object_hold(owner);
    if (wanted.reads) {
        queue->readers[seat] = request->member;
        yoke_store(&queue->wire->deserted, false);
        occupy(&queue->wire->readers[seat], request->member, queue->tickets[seat]);
    } else {
        queue->writer = request->member;
        occupy(&queue->wire->writer, request->member, 0);
    }
    return YOKE_OK;
}

static int refuse_open(struct object *object, struct request *request)
{
    (void)object;
    (void)request;
    return YOKE_ERROR_BAD_HANDLE;
}

static void take_over_end(struct object *object, uint32_t member)
{
    struct frame_end *end = object->data;
    end->abandoned |= end->member == member;
}

static void release_writer(struct frame_queue *queue, bool abandoned)
{
    for (uint32_t seat = 0; seat < queue->shape.readers; seat++) {
        for (uint32_t channel = 0; channel < queue->shape.channels; channel++) {
            struct yoke_wire_frame_lane *lane = lane_of(queue, seat, channel);
            yoke_poke(&lane->tail, yoke_frame_lane_tail(lane, queue->shape.slots));
        }
    }
    queue->writer = NO_MEMBER;
    yoke_store(&queue->wire->writer.status, abandoned ? YOKE_SEAT_ABANDONED : YOKE_SEAT_CLOSED);
    for (uint32_t seat = 0; seat < queue->shape.readers; seat++) {
        if (queue->readers[seat] != NO_MEMBER)
            yoke_signal_wake(&queue->wire->readers[seat].signal, queue->readers[seat]);
    }
}

static void release_reader(struct object *owner, uint32_t seat)
{
    struct frame_queue *queue = owner->data;
    vacate(queue, seat);
    yoke_port_heavy_fence(); /* the ticket before the ledgers: a put that we miss will see it, and ask for a
                                sweep */
    sweep_queue(owner, NO_MEMBER);
    frame_pools_sweep();
    bool deserted = true;
    for (uint32_t other = 0; other < queue->shape.readers; other++)
        deserted &= queue->readers[other] == NO_MEMBER;
    yoke_store(&queue->wire->deserted, deserted);
    yoke_members_wake(); /* those who wait for a frame */
}

static void close_end(struct object *object, uint32_t member)
{
    const struct frame_end *end = object->data;
    (void)member;
    if (end->seat == YOKE_WRITER_SEAT)
        release_writer(end->queue->data, end->abandoned);
    else
        release_reader(end->queue, end->seat);
    object_drop(end->queue);
}

static uint32_t traffic_of_end(struct object *object, uint32_t member)
{
    const struct frame_end *end = object->data;
    const struct frame_queue *queue = end->queue->data;
    uint32_t traffic = 0;
    for (uint32_t seat = 0; end->member == member && seat < queue->shape.readers; seat++) {
        for (uint32_t channel = 0; channel < queue->shape.channels; channel++) {
            const struct yoke_wire_frame_lane *lane = lane_of(queue, seat, channel);
            if (end->seat == YOKE_WRITER_SEAT || end->seat == seat)
                traffic += yoke_peek(end->seat == seat ? &lane->head : &lane->tail);
        }
    }
    return traffic;
}

static void describe_end(struct object *object, json_t *row)
{
    const struct frame_end *end = object->data;
    json_object_update_new(row, json_pack("{so ss}", "name", json_text(end->queue->name), "role",
                                          end->seat == YOKE_WRITER_SEAT ? "writer" : "reader"));
}

const struct kind frame_end_kind = {
    .title = "frame_ends",
    .create = create_end,
    .open = refuse_open,
    .close = close_end,
    .take_over = take_over_end,
    .traffic = traffic_of_end,
    .describe = describe_end,
};
