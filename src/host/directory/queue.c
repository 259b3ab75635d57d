/* The supervisor's part in queues: creating and deleting them, and dealing with the messages that are left.
 *
 * Nobody ever reads the lanes and chains of a deleted queue. A sweep finds its messages by their headers. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/queue.h"
#include "ipc/lane.h"

static struct handles handles;
static struct queue *queues;
static uint32_t indexes_used;

bool queues_open(void)
{
    queues = calloc(directory.layout.queues, sizeof *queues);
    return handles_open(&handles, directory.layout.queues) && queues;
}

void queues_close(void)
{
    free(queues);
    queues = NULL;
    indexes_used = 0;
    handles_close(&handles);
}

struct queue *queue_find(yoke_handle handle)
{
    uint32_t index = yoke_handle_index(handle);
    return handle && index < indexes_used && queues[index].handle == handle ? &queues[index] : NULL;
}

struct queue *queue_next(struct queue *queue)
{
    for (uint32_t index = queue ? (uint32_t)(queue - queues) + 1 : 0; index < indexes_used; index++) {
        if (queues[index].handle)
            return &queues[index];
    }
    return NULL;
}

static struct yoke_wire_queue *wire_of(yoke_handle handle)
{
    return yoke_queue_at(yoke_handle_index(handle));
}

/* Generations wrap round, and an outlet keeps its stamp until its member next puts to that index. A new queue
 * with that handle would inherit the old one's chain, and a lane that may now serve another queue. */
static bool is_stamped(yoke_handle handle)
{
    for (uint32_t member = 0; member < directory.members_used; member++) {
        if (yoke_peek(&yoke_outlet(member, handle)->queue) == handle)
            return true;
    }
    return false;
}

static int create(struct request *request)
{
    if (names_find(YOKE_KIND_QUEUE, request->name))
        return YOKE_ERROR_EXISTS;
    yoke_handle handle = handles_take(&handles, YOKE_KIND_QUEUE);
    if (!handle)
        return YOKE_ERROR_LIMIT;
    for (uint32_t skips = 0; skips < directory.members_used && is_stamped(handle); skips++)
        handle = handles_successor(handle);
    int result = names_add(YOKE_KIND_QUEUE, request->name, handle);
    if (result < 0) {
        handles_give(&handles, handle);
        return result;
    }
    uint32_t index = yoke_handle_index(handle);
    indexes_used = index < indexes_used ? indexes_used : index + 1;
    queues[index] = (struct queue){
        .handle = handle, .reader = request->member, .core = directory.members[request->member].core};
    memcpy(queues[index].name, request->name, sizeof queues[index].name);

    struct yoke_wire_queue *wire = wire_of(handle);
    yoke_poke(&wire->reader, request->member);
    yoke_poke(&wire->core, directory.members[request->member].core);
    yoke_poke(&wire->regions, member_regions(request->member));
    yoke_poke(&wire->lanes, !member_is_firmware(request->member));
    yoke_poke(&wire->signal.fenced, member_is_firmware(request->member));
    yoke_poke(&wire->signal.wanted, 0);
    yoke_poke(&wire->attention, 0);
    yoke_poke(&wire->listed, 0);
    yoke_poke(&wire->loss, 0);
    for (uint32_t member = 0; member < yoke_local.layout.members; member++)
        yoke_poke(&wire->inlets[member].taken, 0);
    tracing_note_queue(&queues[index]);
    yoke_store(&wire->handle, handle);
    request->handle = handle;
    return YOKE_OK;
}

static void delete_queue(struct queue *queue)
{
    yoke_store(&wire_of(queue->handle)->untraced, YOKE_NO_HANDLE);
    yoke_store(&wire_of(queue->handle)->handle, YOKE_NO_HANDLE);
    names_remove(YOKE_KIND_QUEUE, queue->name);
    handles_give(&handles, queue->handle);
    queue->handle = YOKE_NO_HANDLE;
}

/* The lane of a member that has put to the queue, or NULL. */
static struct yoke_wire_lane *lane_from(uint32_t member, yoke_handle handle)
{
    const struct yoke_wire_outlet *outlet = yoke_outlet(member, handle);
    return yoke_load(&outlet->queue) == handle ? yoke_lane(yoke_peek(&outlet->lane)) : NULL;
}

static uint32_t waiting_in(yoke_handle handle)
{
    uint32_t waiting = yoke_peek(&wire_of(handle)->listed);
    for (uint32_t member = 0; member < directory.members_used; member++) {
        const struct yoke_wire_outlet *outlet = yoke_outlet(member, handle);
        if (yoke_load(&outlet->queue) != handle)
            continue;
        uint32_t taken = yoke_load(&wire_of(handle)->inlets[member].taken);
        int32_t chained = (int32_t)(yoke_peek(&outlet->count) - taken);
        waiting += chained > 0 ? (uint32_t)chained / YOKE_SEQUENCE_STEP : 0;
        struct yoke_wire_lane *lane = lane_from(member, handle);
        if (lane) {
            uint32_t head = yoke_load(&lane->head);
            waiting += yoke_lane_tail(lane) - head;
        }
    }
    return waiting;
}

/* Whether a sender has given the deleted queue's lane to another, and with it hidden what was in there. */
static bool lost_a_lane(yoke_handle handle)
{
    yoke_acquire();
    for (uint32_t member = 0; member < directory.members_used; member++) {
        const struct yoke_wire_lane *lane = lane_from(member, handle);
        if (lane && yoke_peek(&lane->queue) != handle)
            return true;
    }
    return false;
}

static int delete_for(const struct request *request)
{
    struct queue *queue = queue_find(request->handle);
    if (!queue || queue->reader != request->member)
        return YOKE_ERROR_BAD_HANDLE;
    delete_queue(queue);
    yoke_port_heavy_fence(); /* `handle` before the lanes: a put that we miss will see it, and report a stray
                              */
    if (waiting_in(request->handle) || lost_a_lane(request->handle))
        objects_sweep(NO_MEMBER);
    return YOKE_OK;
}

int queues_answer(struct request *request)
{
    switch (request->operation) {
    case YOKE_ASK_CREATE:
        return create(request);
    case YOKE_ASK_OPEN:
        if (!*request->name)
            return YOKE_ERROR_ARGUMENT;
        request->handle = names_find(YOKE_KIND_QUEUE, request->name);
        if (!request->handle)
            return YOKE_ERROR_NOT_FOUND;
        peers_note_open(queue_find(request->handle), request->member);
        return YOKE_OK;
    case YOKE_ASK_COMMAND:
        return peers_tie(queue_find(request->handle), request);
    case YOKE_ASK_CLOSE:
        return delete_for(request);
    default:
        return YOKE_ERROR_ARGUMENT;
    }
}

void queues_delete_those_of(uint32_t member)
{
    for (uint32_t index = 0; index < indexes_used; index++) {
        if (queues[index].handle && queues[index].reader == member)
            delete_queue(&queues[index]);
    }
}

/* Publishes a message that a departed sender sealed, if its sequence is the one that was to come next. */
static void finish_put(uint32_t sender, yoke_handle handle, uint32_t state, uint32_t sequence,
                       yoke_pointer pointer)
{
    struct yoke_wire_outlet *outlet = yoke_outlet(sender, handle);
    struct yoke_wire_lane *lane = lane_from(sender, handle);
    if (state == YOKE_MESSAGE_IN_LANE + sender && lane) {
        uint32_t position = sequence / YOKE_SEQUENCE_STEP;
        uint32_t head = yoke_load(&lane->head);
        /* Most such messages were published long ago, and are told apart without a walk to the tail. */
        bool passed = (int32_t)((position - head) * YOKE_SEQUENCE_STEP) < 0;
        if (passed || yoke_lane_filled(yoke_peek(yoke_lane_slot(lane, position)), position))
            return;
        uint32_t tail = yoke_lane_tail(lane);
        if (sequence == tail * YOKE_SEQUENCE_STEP)
            yoke_store(yoke_lane_slot(lane, tail), pointer | yoke_lane_lap(tail));
    } else if (state == YOKE_MESSAGE_IN_CHAIN + sender && yoke_peek(&outlet->queue) == handle) {
        uint32_t count = yoke_peek(&outlet->count) + YOKE_SEQUENCE_STEP;
        if ((sequence & -YOKE_SEQUENCE_STEP) == count) {
            yoke_store(&outlet->last, pointer);
            yoke_store(&outlet->count, count);
        }
    }
}

static void count_undelivered(yoke_handle destination)
{
    directory.undelivered++;
    if (yoke_handle_index(destination) >= indexes_used)
        return;
    uint32_t core = queues[yoke_handle_index(destination)].core;
    yoke_poke(&yoke_core_at(core)->undelivered, ++directory.cores[core].undelivered);
}

struct yoke_wire_message *message_header_now(yoke_pointer pointer)
{
    struct yoke_wire_message *header = yoke_bytes_at(pointer - YOKE_MESSAGE_HEADER, YOKE_MESSAGE_HEADER);
    yoke_region_invalidate(pointer - YOKE_MESSAGE_HEADER, header, sizeof *header);
    return header;
}

bool message_is_abandoned(struct yoke_wire_message *header, yoke_pointer pointer, uint32_t departed)
{
    uint32_t state = header->state;
    uint32_t member = state & YOKE_MESSAGE_MEMBER;
    uint32_t phase = state - member;
    bool abandoned = phase == YOKE_MESSAGE_HELD && (member == departed || member == yoke_local.member);
    uint32_t holder = phase == YOKE_MESSAGE_HELD ? member : NO_MEMBER;
    if (phase == YOKE_MESSAGE_IN_LANE || phase == YOKE_MESSAGE_IN_CHAIN) {
        yoke_acquire();
        yoke_handle destination = header->destination;
        uint32_t sequence = header->envelope.sequence;
        yoke_acquire();
        if (message_header_now(pointer)->state != state)
            return false; /* it has moved on, and the words above may be of two different puts */
        const struct queue *queue = queue_find(destination);
        abandoned = !queue;
        if (abandoned)
            count_undelivered(destination);
        else
            holder = queue->reader;
        if (!abandoned && member == departed)
            finish_put(departed, destination, state, sequence, pointer);
    }
    if (!abandoned && holder != NO_MEMBER && departed != NO_MEMBER)
        peers_note_open_request(header->reply, holder);
    if (abandoned && member != yoke_local.member)
        peers_note_lost_request(header->reply, departed);
    if (abandoned)
        yoke_message_set_state(header, pointer, YOKE_MESSAGE_HELD + yoke_local.member);
    return abandoned;
}

/* A sender may die between `last` and `count`, and the reader goes by `last` once it has a reason to look. A
 * sweep has finished such a put, unless the message is static or the reader has it already. */
static void settle_count(struct yoke_wire_outlet *outlet, const yoke_word *inlet)
{
    uint32_t count = yoke_peek(&outlet->count);
    uint32_t last = yoke_peek(&outlet->last);
    const struct yoke_wire_envelope *envelope = yoke_bytes_at(last & ~YOKE_REFERENCE_FLAGS, sizeof *envelope);
    bool uncounted = false;
    if (envelope && (last & YOKE_REFERENCE_STATIC)) {
        yoke_region_invalidate(last, envelope, sizeof *envelope);
        uncounted = (envelope->sequence & -YOKE_SEQUENCE_STEP) == count + YOKE_SEQUENCE_STEP;
    }
    yoke_acquire(); /* the envelope before `taken`: it is the user's again once the reader has caught up */
    uint32_t taken = yoke_peek(inlet);
    if ((int32_t)(taken - count) > 0)
        yoke_store(&outlet->count, taken);
    else if (taken != count && uncounted)
        yoke_store(&outlet->count, count + YOKE_SEQUENCE_STEP);
}

void queues_settle_puts_of(uint32_t member)
{
    for (uint32_t index = 0; index < indexes_used; index++) {
        yoke_handle handle = queues[index].handle;
        struct yoke_wire_outlet *outlet = yoke_outlet(member, handle);
        if (!handle || yoke_peek(&outlet->queue) != handle)
            continue;
        settle_count(outlet, &wire_of(handle)->inlets[member].taken);
        yoke_store(&wire_of(handle)->attention, 1);
    }
}

json_t *queues_describe(void)
{
    json_t *rows = json_array();
    for (uint32_t index = 0; index < indexes_used; index++) {
        const struct queue *queue = &queues[index];
        if (!queue->handle)
            continue;
        json_int_t messages = waiting_in(queue->handle);
        json_array_append_new(rows, json_pack("{so ss sI}", "name", json_text(queue->name), "reader",
                                              member_core_name(queue->reader), "messages", messages));
    }
    return rows;
}
