/* The sending end of a queue.
 *
 * A put links the message into this member's chain to the queue, which runs backwards through the messages'
 * envelopes and so never fills. Between Linux processes there is a faster way: storing its reference in a
 * lane. Once a message has gone on the chain, because of its priority or a full lane, later ones follow it
 * there until the reader has taken the chain, which keeps their order. */
#include <yoke/queue.h>

#include "base/ask.h"
#include "ipc/lane.h"
#include "ipc/pace.h"

#define PREFETCH_SLOTS 48U /* the reader had this part of the lane last */

/* This member's lane to one queue. Its lock also guards the outlet. */
struct route {
    YOKE_TABLE_ENTRY yoke_lock lock;
    yoke_handle handle;
    uint32_t regions; /* that the reader sees */
    uint32_t tail;
    uint32_t limit; /* puts may use the lane until `tail` gets here, which is within the lap */
    uint32_t lap;
    yoke_word *slot; /* at `tail` */
    struct yoke_wire_lane *lane;
    struct yoke_wire_queue *queue;
};

/* A checked message that is about to be put. */
struct parcel {
    struct yoke_wire_envelope *envelope;
    uint32_t reference;
    uint32_t priority;
    bool is_static;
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
    struct route *route = &routes[handle % YOKE_PORT_ROUTES];
    yoke_port_pin(route);
    return route;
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
static void open_outlet(struct yoke_wire_outlet *outlet, yoke_handle handle, uint32_t lane)
{
    yoke_poke(&outlet->lane, lane);
    yoke_poke(&outlet->count, 0);
    yoke_store(&outlet->queue, handle);
}

/* Sets the route up, with the lane that this member's number already has to the queue or else a new one. */
static void open_route(struct route *route, yoke_handle handle, struct yoke_wire_queue *queue)
{
    struct yoke_wire_outlet *outlet = yoke_outlet(yoke_local.member, handle);
    bool wants_lane = yoke_peek(&outlet->queue) != handle && yoke_peek(&queue->lanes);
    uint32_t lane = wants_lane ? claim_lane(handle) : YOKE_NO_LANE;

    yoke_port_key key = yoke_lock_enter(&route->lock, YOKE_LOCK_ROUTE);
    bool alive = yoke_peek(&queue->handle) == handle;
    if (alive && yoke_peek(&outlet->queue) != handle) {
        open_outlet(outlet, handle, lane);
        yoke_store(&queue->attention, 1);
    } else if (lane != YOKE_NO_LANE) {
        yoke_poke(&yoke_lane(lane)->queue, YOKE_NO_HANDLE); /* another thread came first */
    }
    if (alive && route->handle != handle) {
        yoke_local.modules[YOKE_MODULE_ROUTES] = &module;
        route->queue = queue;
        route->regions = yoke_peek(&queue->regions);
        route->lane = yoke_lane(yoke_peek(&outlet->lane));
        route->tail = route->limit = route->lane ? yoke_lane_tail(route->lane) : 0;
        __atomic_store_n(&route->handle, handle, __ATOMIC_RELAXED);
    }
    yoke_lock_leave(&route->lock, YOKE_LOCK_ROUTE, key);
}

YOKE_HOT bool reader_sees(uint32_t regions, yoke_pointer pointer)
{
    return regions >> (pointer >> yoke_local.layout.region_shift) & 1;
}

/* Checks a message and readies its bytes. Nothing here changes whose it is. */
YOKE_HOT int wrap(void *message, bool is_static, struct parcel *parcel)
{
    if (is_static) {
        parcel->reference = yoke_pointer_to(message) | YOKE_REFERENCE_STATIC;
        parcel->envelope = message;
    } else {
        int result = yoke_message_check(message, &parcel->reference);
        if (YOKE_UNLIKELY(result < 0))
            return result;
        yoke_message_keep_up(yoke_port_write_back, message, parcel->reference);
        parcel->envelope = &yoke_header_of(message)->envelope;
    }
    parcel->is_static = is_static;
    parcel->priority = parcel->envelope->sequence % YOKE_SEQUENCE_STEP;
    return YOKE_OK;
}

/* Gives the message up. Should this member die before it is published, the header lets the supervisor finish.
 */
YOKE_HOT void seal(yoke_handle queue, struct parcel parcel, uint32_t sequence, uint32_t state)
{
    parcel.envelope->sequence = sequence;
    if (parcel.is_static) {
        yoke_region_write_back(parcel.reference, parcel.envelope, sizeof *parcel.envelope);
        return;
    }
    struct yoke_wire_message *header = (struct yoke_wire_message *)parcel.envelope;
    header->destination = queue;
    YOKE_CHECK(yoke_check_sent(header + 1, header->size));
    yoke_message_set_state(header, parcel.reference, state + yoke_local.member);
}

YOKE_HOT void trace_put(yoke_handle queue, struct parcel parcel, uint32_t sequence)
{
    YOKE_TRACE(YOKE_TRACE_PUT, queue, yoke_trace_journey(parcel.reference, sequence));
}

YOKE_HOT void put_in_lane(struct route *route, yoke_handle handle, struct parcel parcel)
{
    seal(handle, parcel, route->tail++ * YOKE_SEQUENCE_STEP, YOKE_MESSAGE_IN_LANE);
    yoke_store(route->slot++, parcel.reference | route->lap);
    yoke_pace.next_slot = route->slot;
    yoke_port_prefetch(route->slot + PREFETCH_SLOTS);
}

YOKE_HOT bool lane_has_room(struct route *route)
{
    if (YOKE_LIKELY(route->tail != route->limit))
        return true;
    uint32_t chained = yoke_peek(&yoke_outlet(yoke_local.member, route->handle)->count);
    if (!route->lane || yoke_load(&route->queue->inlets[yoke_local.member].taken) != chained)
        return false;
    uint32_t slots = yoke_local.layout.lane_slots;
    uint32_t queued = route->tail - yoke_load(&route->lane->head);
    if (queued >= slots)
        return false;
    uint32_t into_lap = route->tail & (slots - 1);
    route->limit = route->tail + slots - (queued > into_lap ? queued : into_lap);
    route->slot = yoke_lane_slot(route->lane, route->tail);
    route->lap = yoke_lane_lap(route->tail);
    return true;
}

YOKE_HOT void put_in_chain(yoke_handle handle, struct yoke_wire_queue *queue, struct parcel parcel)
{
    struct yoke_wire_outlet *outlet = yoke_outlet(yoke_local.member, handle);
    if (yoke_peek(&outlet->queue) != handle)
        open_outlet(outlet, handle, YOKE_NO_LANE);
    uint32_t count = yoke_peek(&outlet->count) + YOKE_SEQUENCE_STEP;
    parcel.envelope->link = yoke_peek(&outlet->last);
    trace_put(handle, parcel, count + parcel.priority);
    seal(handle, parcel, count + parcel.priority, YOKE_MESSAGE_IN_CHAIN);
    yoke_store(&outlet->last, parcel.reference);
    yoke_store(&outlet->count, count);
    yoke_store(&queue->attention, 1);
}

YOKE_HOT int put_parcel(yoke_handle handle, struct yoke_wire_queue *queue, struct parcel parcel)
{
    struct route *route = route_for(handle);
    if (YOKE_UNLIKELY(!reader_sees(yoke_peek(&queue->regions), parcel.reference)))
        return YOKE_ERROR_UNREACHABLE;
    if (YOKE_PORT_LANES && parcel.priority == YOKE_PRIORITY_NORMAL && lane_has_room(route)) {
        trace_put(handle, parcel, route->tail * YOKE_SEQUENCE_STEP);
        put_in_lane(route, handle, parcel);
        return YOKE_OK;
    }
    if (YOKE_PORT_LANES)
        route->limit = route->tail;
    put_in_chain(handle, queue, parcel);
    return YOKE_OK;
}

/* Wakes the reader. If the queue was deleted during the put, the supervisor may have missed the message. */
YOKE_COLD int announce(yoke_handle handle, struct yoke_wire_queue *queue)
{
    yoke_signal_wake(&queue->signal, yoke_peek(&queue->reader));
    if (yoke_peek(&queue->handle) != handle)
        yoke_ask_for_sweep();
    return YOKE_OK;
}

YOKE_HOT int finish(yoke_handle handle, struct yoke_wire_queue *queue)
{
    if (YOKE_UNLIKELY(yoke_signal_needs_wake(&queue->signal) || !yoke_equals(&queue->handle, handle)))
        return announce(handle, queue);
    return YOKE_OK;
}

/* Puts `count` messages. `is_static` makes them static ones, whose envelopes hold their priority.
 * Returns how many, or the first one's error. */
YOKE_COLD int put_all(yoke_handle handle, void *const *messages, size_t count, bool is_static)
{
    if (yoke_port_failure())
        return yoke_port_failure();
    struct route *route = route_for(handle);
    struct yoke_wire_queue *queue = YOKE_PORT_LANES ? yoke_queue_find(handle) : NULL;
    if (queue && __atomic_load_n(&route->handle, __ATOMIC_RELAXED) != handle)
        open_route(route, handle, queue);

    yoke_port_key key = yoke_lock_enter(&route->lock, YOKE_LOCK_ROUTE);
    queue = YOKE_PORT_LANES && route->handle != handle ? NULL : yoke_queue_find(handle);
    int result = queue ? YOKE_OK : YOKE_ERROR_BAD_HANDLE;
    size_t done = 0;
    while (result == YOKE_OK && done < count) {
        struct parcel parcel;
        result = wrap(messages[done], is_static, &parcel);
        if (result == YOKE_OK)
            result = put_parcel(handle, queue, parcel);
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
    return put_all(queue, messages, count, false);
}

YOKE_COLD int put_one(yoke_queue queue, void *message, bool is_static)
{
    int result = put_all(queue, &message, 1, is_static);
    return result < 0 ? result : YOKE_OK;
}

int yoke_queue_put(yoke_queue queue, void *message)
{
    struct route *route = route_for(queue);
    yoke_port_key key = yoke_lock_enter_favoured(&route->lock, YOKE_LOCK_ROUTE);
    if (YOKE_UNLIKELY(!key))
        return put_one(queue, message, false);
    struct parcel parcel;
    /* A route that was never opened has no room, so its queue is not looked at. */
    if (YOKE_UNLIKELY(route->tail == route->limit || route->handle != queue ||
                      !yoke_equals(&route->queue->untraced, queue) || yoke_port_failure() ||
                      wrap(message, false, &parcel) < 0 || parcel.priority != YOKE_PRIORITY_NORMAL ||
                      !reader_sees(route->regions, parcel.reference))) {
        yoke_lock_leave_favoured(YOKE_LOCK_ROUTE, key);
        return put_one(queue, message, false);
    }
    struct yoke_wire_queue *wire = route->queue;
    put_in_lane(route, queue, parcel);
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
    ((struct yoke_wire_envelope *)bytes)->sequence = priority;
    yoke_region_write_back(pointer, bytes, size);
    return put_one(queue, bytes, true);
}

int yoke_queue_core(yoke_queue queue)
{
    const struct yoke_wire_queue *wire = yoke_queue_find(queue);
    uint32_t core = wire ? yoke_peek(&wire->core) : UINT32_MAX;
    return core < yoke_local.layout.cores ? (int)core : YOKE_ERROR_BAD_HANDLE;
}
