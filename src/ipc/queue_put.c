/* The sending end of a queue.
 *
 * A put stores the message's reference in this member's lane to the queue. If the lane is full or missing, or
 * the message has a priority, it goes on a chain instead, which runs backwards through the messages'
 * envelopes. Later messages then follow on the chain until the reader has taken it, which keeps their order.
 */
#include <yoke/queue.h>

#include "base/wait.h"
#include "ipc/lane.h"

/* This member's way to one queue. It is only a cache of shared state, so it can be dropped at any time. */
struct route {
    yoke_handle handle;
    uint32_t regions; /* that the reader sees */
    uint32_t tail;
    uint32_t limit; /* puts may use the lane until `tail` gets here */
    struct yoke_wire_lane *lane;
    struct yoke_wire_queue *queue;
    yoke_lock lock;
};

/* A checked message that is about to be put. */
struct parcel {
    struct yoke_wire_envelope *envelope;
    uint32_t reference;
    uint32_t priority;
};

static struct route routes[YOKE_PORT_ROUTES];
static const struct yoke_module module = {.table = routes, .size = sizeof routes};

struct yoke_wire_queue *yoke_queue_find(yoke_handle handle)
{
    if (!handle || yoke_handle_index(handle) >= yoke_local.layout.queues)
        return NULL;
    struct yoke_wire_queue *queue = yoke_queue_at(yoke_handle_index(handle));
    return yoke_load(&queue->handle) == handle ? queue : NULL;
}

uint32_t yoke_lane_tail(struct yoke_wire_lane *lane)
{
    uint32_t tail = yoke_load(&lane->head);
    for (uint32_t left = yoke_local.layout.lane_slots; left; left--, tail++) {
        if (!yoke_lane_filled(yoke_peek(yoke_lane_slot(lane, tail)), tail))
            break;
    }
    return tail;
}

YOKE_HOT struct route *route_for(yoke_handle handle)
{
    return &routes[handle % YOKE_PORT_ROUTES];
}

YOKE_HOT bool leads_to(const struct route *route, yoke_handle handle)
{
    return route->handle == handle && handle && yoke_peek(&route->queue->handle) == handle;
}

/* Finds a lane of this member whose queue is gone. The lock of that queue's route waits out a thread that is
 * still putting to it, so the caller must hold no route's lock. */
static uint32_t claim_lane(yoke_handle handle)
{
    uint32_t index = yoke_local.member * yoke_local.layout.lanes;
    for (uint32_t left = yoke_local.layout.lanes; left; left--, index++) {
        struct yoke_wire_lane *lane = yoke_lane(index);
        yoke_handle former = yoke_peek(&lane->queue);
        if (yoke_queue_find(former))
            continue;
        yoke_lock *lock = &route_for(former)->lock;
        yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_ROUTE);
        bool claimed = yoke_peek(&lane->queue) == former;
        if (claimed) {
            yoke_poke(&lane->queue, handle);
            yoke_store(&lane->head, yoke_lane_tail(lane));
        }
        yoke_lock_leave(lock, YOKE_LOCK_ROUTE, key);
        if (claimed)
            return index;
    }
    return YOKE_NO_LANE;
}

/* Makes this member's outlet serve the queue, on its first put to it. */
static void open_outlet(yoke_handle handle, struct yoke_wire_queue *queue)
{
    struct yoke_wire_outlet *outlet = yoke_outlet(yoke_local.member, handle);
    if (yoke_peek(&outlet->queue) == handle)
        return;
    uint32_t lane = claim_lane(handle);
    yoke_lock *lock = &route_for(handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_ROUTE);
    if (yoke_peek(&outlet->queue) != handle && yoke_peek(&queue->handle) == handle) {
        yoke_poke(&outlet->lane, lane);
        yoke_poke(&outlet->count, 0);
        yoke_store(&outlet->queue, handle);
        yoke_store(&queue->attention, 1);
    } else if (YOKE_PORT_THREADS && lane != YOKE_NO_LANE) {
        yoke_poke(&yoke_lane(lane)->queue, YOKE_NO_HANDLE); /* another thread came first */
    }
    yoke_lock_leave(lock, YOKE_LOCK_ROUTE, key);
}

static void load_route(struct route *route, yoke_handle handle, struct yoke_wire_queue *queue)
{
    route->handle = handle;
    route->queue = queue;
    route->regions = yoke_peek(&queue->regions);
    route->lane = yoke_lane(yoke_peek(&yoke_outlet(yoke_local.member, handle)->lane));
    route->tail = route->limit = route->lane ? yoke_lane_tail(route->lane) : 0;
}

YOKE_HOT bool reader_sees(const struct route *route, yoke_pointer pointer)
{
    return route->regions >> (pointer >> yoke_local.layout.region_shift) & 1;
}

/* Checks a message and readies its bytes. Nothing here changes whose it is. */
YOKE_HOT int wrap(void *message, struct parcel *parcel)
{
    int result = yoke_message_check(message, &parcel->reference);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    yoke_message_keep_up(message, parcel->reference, true);
    parcel->envelope = &yoke_header_of(message)->envelope;
    parcel->priority = parcel->envelope->sequence % YOKE_SEQUENCE_STEP;
    return YOKE_OK;
}

/* Gives the message up. Should this member die before it is published, the header lets the supervisor finish.
 */
YOKE_HOT void seal(const struct route *route, struct parcel parcel, uint32_t sequence, uint32_t state)
{
    parcel.envelope->sequence = sequence;
    if (parcel.reference & YOKE_REFERENCE_STATIC) {
        yoke_region_write_back(parcel.reference, parcel.envelope, sizeof *parcel.envelope);
        return;
    }
    struct yoke_wire_message *header = (struct yoke_wire_message *)parcel.envelope;
    header->destination = route->handle;
    yoke_message_set_state(header, parcel.reference, state + yoke_local.member);
}

YOKE_HOT void put_in_lane(struct route *route, struct parcel parcel)
{
    uint32_t position = route->tail++;
    seal(route, parcel, position * YOKE_SEQUENCE_STEP, YOKE_MESSAGE_IN_LANE);
    yoke_store(yoke_lane_slot(route->lane, position), parcel.reference | yoke_lane_lap(position));
}

YOKE_HOT int put_parcel(struct route *route, struct parcel parcel)
{
    if (YOKE_UNLIKELY(!reader_sees(route, parcel.reference)))
        return YOKE_ERROR_UNREACHABLE;
    struct yoke_wire_outlet *outlet = yoke_outlet(yoke_local.member, route->handle);
    if (route->tail == route->limit && route->lane &&
        yoke_load(&route->queue->inlets[yoke_local.member].taken) == yoke_peek(&outlet->count)) {
        uint32_t head = yoke_load(&route->lane->head);
        if (route->tail - head < yoke_local.layout.lane_slots)
            route->limit = head + yoke_local.layout.lane_slots;
    }
    if (YOKE_LIKELY(route->tail != route->limit && parcel.priority == YOKE_PRIORITY_NORMAL)) {
        put_in_lane(route, parcel);
        return YOKE_OK;
    }

    uint32_t count = yoke_peek(&outlet->count) + YOKE_SEQUENCE_STEP;
    route->limit = route->tail;
    parcel.envelope->link = yoke_peek(&outlet->last);
    seal(route, parcel, count + parcel.priority, YOKE_MESSAGE_IN_CHAIN);
    yoke_store(&outlet->last, parcel.reference);
    yoke_store(&outlet->count, count);
    yoke_store(&route->queue->attention, 1);
    return YOKE_OK;
}

/* Wakes the reader. If the queue was deleted during the put, the supervisor may have missed the message. */
YOKE_COLD int announce(yoke_handle handle, struct yoke_wire_queue *queue)
{
    yoke_signal_wake(&queue->signal, yoke_peek(&queue->reader));
    if (yoke_peek(&queue->handle) != handle) {
        yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
        yoke_store(&yoke_local.self->strays, yoke_peek(&yoke_local.self->strays) + 1);
        yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
        yoke_member_wake(yoke_local.layout.cores);
    }
    return YOKE_OK;
}

YOKE_HOT int finish(yoke_handle handle, struct yoke_wire_queue *queue)
{
    if (YOKE_UNLIKELY(yoke_signal_needs_wake(&queue->signal) || yoke_peek(&queue->handle) != handle))
        return announce(handle, queue);
    return YOKE_OK;
}

/* Puts `count` messages, or if `messages` is NULL the one `parcel`. Returns how many, or the first one's
 * error. */
YOKE_COLD int put_all(yoke_handle handle, void *const *messages, size_t count, struct parcel parcel)
{
    if (yoke_port_failure())
        return yoke_port_failure();
    struct yoke_wire_queue *queue = yoke_queue_find(handle);
    if (!queue)
        return YOKE_ERROR_BAD_HANDLE;
    yoke_local.modules[YOKE_MODULE_ROUTES] = &module;
    open_outlet(handle, queue);

    struct route *route = route_for(handle);
    yoke_port_key key = yoke_lock_enter(&route->lock, YOKE_LOCK_ROUTE);
    int result = yoke_peek(&queue->handle) == handle ? YOKE_OK : YOKE_ERROR_BAD_HANDLE;
    if (result == YOKE_OK && route->handle != handle)
        load_route(route, handle, queue);
    size_t done = 0;
    while (result == YOKE_OK && done < count) {
        if (messages)
            result = wrap(messages[done], &parcel);
        if (result == YOKE_OK)
            result = put_parcel(route, parcel);
        done += result == YOKE_OK;
    }
    yoke_lock_leave(&route->lock, YOKE_LOCK_ROUTE, key);
    if (!done)
        return result;
    finish(handle, queue);
    return (int)done;
}

int yoke_queue_put_many(yoke_queue queue, void *const *messages, size_t count)
{
    if (!messages || count > INT32_MAX)
        return YOKE_ERROR_ARGUMENT;
    return put_all(queue, messages, count, (struct parcel){0});
}

YOKE_COLD int put_one(yoke_queue queue, void *message)
{
    int result = yoke_queue_put_many(queue, &message, 1);
    return result < 0 ? result : YOKE_OK;
}

int yoke_queue_put(yoke_queue queue, void *message)
{
    struct route *route = route_for(queue);
    yoke_port_key key = yoke_lock_enter_favoured(&route->lock, YOKE_LOCK_ROUTE);
    if (YOKE_UNLIKELY(!key))
        return put_one(queue, message);
    struct parcel parcel;
    if (YOKE_UNLIKELY(!leads_to(route, queue) || route->tail == route->limit || yoke_port_failure() ||
                      wrap(message, &parcel) < 0 || parcel.priority != YOKE_PRIORITY_NORMAL ||
                      !reader_sees(route, parcel.reference))) {
        yoke_lock_leave_favoured(YOKE_LOCK_ROUTE, key);
        return put_one(queue, message);
    }
    struct yoke_wire_queue *wire = route->queue;
    put_in_lane(route, parcel);
    yoke_lock_leave_favoured(YOKE_LOCK_ROUTE, key);
    return finish(queue, wire);
}

int yoke_queue_put_static(yoke_queue queue, void *bytes, size_t size, yoke_priority priority)
{
    yoke_pointer pointer = yoke_pointer_to(bytes);
    if (size > INT32_MAX || !yoke_bytes_at(pointer, (uint32_t)size))
        return YOKE_ERROR_FOREIGN;
    if (pointer % 8 || size < sizeof(struct yoke_wire_envelope) || (uint32_t)priority > YOKE_PRIORITY_URGENT)
        return YOKE_ERROR_ARGUMENT;
    yoke_region_write_back(pointer, bytes, size);
    int result = put_all(queue, NULL, 1, (struct parcel){bytes, pointer | YOKE_REFERENCE_STATIC, priority});
    return result < 0 ? result : YOKE_OK;
}

int yoke_queue_core(yoke_queue queue)
{
    const struct yoke_wire_queue *wire = yoke_queue_find(queue);
    uint32_t core = wire ? yoke_peek(&wire->core) : UINT32_MAX;
    return core < yoke_local.layout.cores ? (int)core : YOKE_ERROR_BAD_HANDLE;
}
