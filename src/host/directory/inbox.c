/* The supervisor's part in inboxes: who reads one, and which sender has which ring. A message is published by
 * a single store and taken by another, so a member's death leaves nothing to repair. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/internal.h"
#include "ipc/inbox_wire.h"

enum {
    DEFAULT_SIZE = 64,
    DEFAULT_DEPTH = 256,
    DEFAULT_SENDERS_MAX = 8
};

struct inbox {
    struct yoke_wire_inbox_shape shape;
    uint32_t reader;
    uint32_t rings_used;
    uint32_t senders[YOKE_WIRE_MEMBERS_MAX]; /* by ring */
};

static struct yoke_wire_inbox_ring *ring_at(const struct object *object, uint32_t index)
{
    const struct inbox *inbox = object->data;
    return yoke_inbox_ring(object->state, &inbox->shape, index);
}

/* The ring of `member`, which may be NO_MEMBER, or else `rings_used`. */
static uint32_t ring_of(const struct inbox *inbox, uint32_t member)
{
    uint32_t index = 0;
    while (index < inbox->rings_used && inbox->senders[index] != member)
        index++;
    return index;
}

/* Firmware has no heavy fence, so its peer must use real ones from now on. */
static void hand_over(struct yoke_wire_signal *signal, yoke_word *owner, uint32_t member)
{
    bool firmware = member_is_firmware(member);
    yoke_poke(&signal->fenced, firmware);
    yoke_poke(&signal->wanted, 0);
    yoke_store(owner, member + 1);
    if (firmware)
        yoke_port_heavy_fence();
}

static int plan(const yoke_inbox_config *config, struct yoke_wire_inbox_shape *shape, uint32_t *bytes)
{
    uint32_t cores = yoke_local.layout.cores;
    *shape = (struct yoke_wire_inbox_shape){
        .size = config->size ? config->size : DEFAULT_SIZE,
        .depth = config->depth ? 1 : DEFAULT_DEPTH,
        .senders = config->senders               ? config->senders
                   : cores < DEFAULT_SENDERS_MAX ? cores
                                                 : DEFAULT_SENDERS_MAX,
    };
    if (shape->size > YOKE_INBOX_SIZE_MAX || config->depth > YOKE_INBOX_DEPTH_MAX ||
        shape->senders > YOKE_WIRE_MEMBERS_MAX)
        return YOKE_ERROR_TOO_BIG;
    while (shape->depth < config->depth)
        shape->depth *= 2;
    shape->stamp_at = (shape->size + 3) / 4 * 4;
    uint32_t cells =
        (shape->depth * (shape->stamp_at + 4) + YOKE_WIRE_LINE - 1) / YOKE_WIRE_LINE * YOKE_WIRE_LINE;
    shape->ring_bytes = (uint32_t)sizeof(struct yoke_wire_inbox_ring) + cells;
    uint64_t total = sizeof(struct yoke_wire_inbox) + (uint64_t)shape->ring_bytes * shape->senders;
    *bytes = (uint32_t)total;
    shape->checksum = *bytes - yoke_wire_sum(shape, sizeof *shape);
    return total <= INT32_MAX ? YOKE_OK : YOKE_ERROR_LIMIT;
}

static int create(struct object *object, struct request *request)
{
    yoke_inbox_config config;
    memcpy(&config, request->data, sizeof config);
    if (request->size != sizeof config)
        return YOKE_ERROR_ARGUMENT;
    struct inbox *inbox = object->data = calloc(1, sizeof *inbox);
    if (!inbox)
        return YOKE_ERROR_SYSTEM;
    uint32_t bytes = 0;
    int result = plan(&config, &inbox->shape, &bytes);
    if (result == YOKE_OK)
        result = object_take_state(object, bytes);
    if (result < 0)
        return result;
    struct yoke_wire_inbox *wire = object->state;
    wire->shape = inbox->shape;
    inbox->reader = request->member;
    hand_over(&wire->signal, &wire->reader, request->member);
    return YOKE_OK;
}

static int open_inbox(struct object *object, struct request *request)
{
    struct inbox *inbox = object->data;
    struct yoke_wire_inbox *wire = object->state;
    if (request->operation == YOKE_ASK_CREATE) {
        inbox->reader = request->member;
        hand_over(&wire->signal, &wire->reader, request->member);
        return YOKE_OK;
    }
    if (ring_of(inbox, request->member) < inbox->rings_used)
        return YOKE_OK;
    uint32_t index = ring_of(inbox, NO_MEMBER);
    if (index == inbox->shape.senders)
        return YOKE_ERROR_LIMIT;
    inbox->senders[index] = request->member;
    inbox->rings_used += index == inbox->rings_used;
    hand_over(&ring_at(object, index)->room, &ring_at(object, index)->sender, request->member);
    yoke_store(&wire->rings_used, inbox->rings_used);
    return YOKE_OK;
}

/* Rings whether or not a signal is wanted: a dead member may have cleared it without ringing. */
static void close_inbox(struct object *object, uint32_t member)
{
    struct inbox *inbox = object->data;
    struct yoke_wire_inbox *wire = object->state;
    uint32_t index = ring_of(inbox, member);
    if (index < inbox->rings_used) {
        inbox->senders[index] = NO_MEMBER;
        yoke_store(&ring_at(object, index)->sender, 0);
    }
    if (inbox->reader != member) {
        if (inbox->reader != NO_MEMBER)
            yoke_port_ring(inbox->reader, UINT32_MAX);
        return;
    }
    inbox->reader = NO_MEMBER;
    yoke_store(&wire->reader, 0);
    for (index = 0; index < inbox->rings_used; index++) {
        if (inbox->senders[index] != NO_MEMBER)
            yoke_port_ring(inbox->senders[index], UINT32_MAX);
    }
}

static uint32_t traffic(struct object *object, uint32_t member)
{
    const struct inbox *inbox = object->data;
    uint32_t sum = 0;
    for (uint32_t index = 0; index < inbox->rings_used; index++) {
        if (inbox->reader == member)
            sum += yoke_peek(&ring_at(object, index)->head);
        if (inbox->senders[index] == member)
            sum += yoke_inbox_tail(ring_at(object, index), &inbox->shape);
    }
    return sum;
}

static void describe(struct object *object, json_t *row)
{
    const struct inbox *inbox = object->data;
    json_int_t senders = 0;
    json_int_t messages = 0;
    for (uint32_t index = 0; index < inbox->rings_used; index++) {
        uint32_t head = yoke_load(&ring_at(object, index)->head);
        uint32_t waiting = yoke_inbox_tail(ring_at(object, index), &inbox->shape) - head;
        messages += waiting < inbox->shape.depth ? waiting : inbox->shape.depth;
        senders += inbox->senders[index] != NO_MEMBER;
    }
    json_object_update_new(row, json_pack("{sI sI}", "senders", senders, "messages", messages));
}

const struct kind inbox_kind = {
    .title = "inboxes",
    .create = create,
    .open = open_inbox,
    .close = close_inbox,
    .traffic = traffic,
    .describe = describe,
};
