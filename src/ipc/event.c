/* Events. Each pair of members has a slot per event: the sender counts what it has written, and the listener
 * what it has taken, so an event is pending while the two differ. */
#include <yoke/event.h>

#include "base/counter_hooks.h"
#include "base/wait.h"
#include "ipc/event.h"

static struct {
    yoke_listener *listeners; /* by ascending id */
    yoke_listener *running;
    yoke_lock listening;
    yoke_lock sending;
} events;

static const struct yoke_module module = {.table = &events, .size = sizeof events};

struct delivery {
    yoke_listener listener; /* a copy, since the callback may free the original */
    uint32_t payload;
};

/* Takes the payload if one is pending and whole. A sender that is in the middle of writing will wake us
 * again. */
static bool take(const yoke_listener *listener, uint32_t member, uint32_t *payload)
{
    struct yoke_wire_events *pair = yoke_events_between(member, yoke_local.member);
    uint32_t count = yoke_load(&pair->sent[listener->id].count);
    if (count % 2 || count == yoke_peek(&pair->taken[listener->id]))
        return false;
    *payload = yoke_load(&pair->sent[listener->id].payload);
    if (yoke_peek(&pair->sent[listener->id].count) != count)
        return false;
    if (YOKE_PORT_FAST_PATHS) {
        /* An answer needs these two lines, which can be on their way during the fence below. */
        struct yoke_wire_events *back = yoke_events_between(yoke_local.member, member);
        __builtin_prefetch((const void *)&back->taken[listener->id]);
        yoke_port_prefetch(&back->sent[listener->id]);
    }
    YOKE_TRACE(YOKE_TRACE_EVENT_TAKE, yoke_trace_event(member, yoke_local.member, listener->id), count);
    yoke_store(&pair->taken[listener->id], count);
    yoke_member_wake(member);
    return true;
}

static int take_lowest(void *context, uint32_t *channels)
{
    struct delivery *delivery = context;
    (void)channels;
    if (yoke_port_failure() == YOKE_ERROR_NOT_ATTACHED)
        return YOKE_ERROR_NOT_ATTACHED; /* or a steady stream of events would keep a detach waiting */
    yoke_port_key key = yoke_lock_enter(&events.listening, YOKE_LOCK_OBJECT);
    yoke_listener *found = NULL;
    for (yoke_listener *listener = events.listeners; listener && !found; listener = listener->next) {
        uint32_t member = listener->sender;
        do {
            if (!listener->masked && take(listener, member, &delivery->payload))
                found = listener;
        } while (!found && (member = yoke_next_member(listener->sender, member)));
    }
    if (found) {
        delivery->listener = *found;
        __atomic_store_n(&events.running, found, __ATOMIC_RELAXED);
    }
    yoke_lock_leave(&events.listening, YOKE_LOCK_OBJECT, key);
    return found ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

static void deliver(yoke_time deadline)
{
    struct yoke_wire_signal *signal = &yoke_local.self->events;
    struct delivery delivery;
    uint32_t channels = 0;
    if (!YOKE_PORT_THREADS && yoke_counters_serve)
        yoke_counters_serve(); /* they share the doorbell */
    if (deadline == YOKE_NO_WAIT)
        yoke_signal_watch(signal, &channels); /* so that the next event interrupts again */
    if (!YOKE_PORT_THREADS)
        yoke_local.delivering = true;
    while (yoke_wait_for(take_lowest, &delivery, signal, deadline) == YOKE_OK) {
        const yoke_listener *listener = &delivery.listener;
        listener->callback(listener->sender, listener->id, delivery.payload, listener->context);
        if (YOKE_PORT_THREADS) {
            __atomic_store_n(&events.running, NULL, __ATOMIC_RELEASE);
            yoke_member_wake(yoke_local.member);
        }
    }
    if (!YOKE_PORT_THREADS)
        yoke_local.delivering = false;
}

void yoke_events_handler(yoke_time deadline) __attribute__((weak, alias("deliver")));

bool yoke_events_are_heard(void)
{
    return __atomic_load_n(&events.listeners, __ATOMIC_RELAXED) != NULL;
}

bool yoke_events_run_next(void)
{
    struct delivery delivery;
    if (take_lowest(&delivery, NULL) != YOKE_OK)
        return false;
    __atomic_store_n(&events.running, NULL, __ATOMIC_RELAXED); /* no task can run until it has returned */
    const yoke_listener *listener = &delivery.listener;
    yoke_local.delivering = true;
    listener->callback(listener->sender, listener->id, delivery.payload, listener->context);
    yoke_local.delivering = false;
    return true;
}

static int add_listener(yoke_listener *listener, const yoke_listener *wanted)
{
    yoke_listener **place = &events.listeners;
    for (yoke_listener *other = *place; other; other = other->next) {
        if (other == listener || (other->sender == wanted->sender && other->id == wanted->id))
            return YOKE_ERROR_EXISTS;
        if (other->id <= wanted->id)
            place = &other->next;
    }
    int result = yoke_port_serve(yoke_events_handler);
    if (result < 0)
        return result;
    *listener = *wanted;
    listener->next = *place;
    *place = listener;

    /* Drop what was sent to an earlier listener. */
    uint32_t member = listener->sender;
    do {
        struct yoke_wire_events *pair = yoke_events_between(member, yoke_local.member);
        yoke_poke(&pair->taken[listener->id], yoke_peek(&pair->sent[listener->id].count) & ~1u);
    } while ((member = yoke_next_member(listener->sender, member)));

    uint32_t channels = 0;
    yoke_signal_watch(&yoke_local.self->events, &channels);
    yoke_word *listens = &yoke_local.self->listens[listener->sender];
    yoke_store(listens, yoke_peek(listens) | 1u << listener->id);
    yoke_members_wake();
    return YOKE_OK;
}

static bool in_range(int core, unsigned id)
{
    return (uint32_t)core < yoke_local.layout.cores && id < YOKE_EVENTS;
}

__attribute__((always_inline)) static inline int start_listening(yoke_listener *listener, int sender,
                                                                 unsigned id, yoke_event_callback *callback,
                                                                 void *context)
{
    yoke_local.modules[YOKE_MODULE_EVENTS] = &module;
    yoke_listener wanted = {
        .callback = callback, .context = context, .sender = (uint8_t)sender, .id = (uint8_t)id};
    yoke_port_key key = yoke_lock_enter(&events.listening, YOKE_LOCK_OBJECT);
    int result = add_listener(listener, &wanted);
    yoke_lock_leave(&events.listening, YOKE_LOCK_OBJECT, key);
    return result;
}

int yoke_event_listen(yoke_listener *listener, int sender, unsigned id, yoke_event_callback *callback,
                      void *context)
{
    if (!listener || !callback || !in_range(sender, id))
        return YOKE_ERROR_ARGUMENT;
    return start_listening(listener, sender, id, callback, context);
}

int yoke_events_hear_supervisor(yoke_listener *listener, unsigned id, yoke_event_callback *callback)
{
    return start_listening(listener, (int)yoke_local.layout.cores, id, callback, NULL);
}

int yoke_events_listen_to_supervisor(yoke_listener *listener, unsigned id, yoke_event_callback *callback,
                                     void *context)
{
    uint32_t supervisor = yoke_local.layout.cores;
    int result = start_listening(listener, (int)supervisor, id, callback, context);
    if (result < 0)
        return result;
    /* No count is odd for long, so this makes the event pending. */
    yoke_poke(&yoke_events_between(supervisor, yoke_local.member)->taken[id], 1);
    yoke_signal_wake(&yoke_local.self->events, yoke_local.member);
    return YOKE_OK;
}

enum change {
    MASK,
    UNMASK,
    REMOVE
};

static inline yoke_listener **place_of(const yoke_listener *listener)
{
    yoke_listener **place = &events.listeners;
    while (*place && *place != listener)
        place = &(*place)->next;
    return place;
}

static int change_listener(yoke_listener *listener, enum change change)
{
    yoke_port_key key = yoke_lock_enter(&events.listening, YOKE_LOCK_OBJECT);
    yoke_listener **place = place_of(listener);
    int result = *place ? YOKE_OK : YOKE_ERROR_NOT_FOUND;
    if (*place && change == REMOVE) {
        yoke_word *listens = &yoke_local.self->listens[listener->sender];
        yoke_poke(listens, yoke_peek(listens) & ~(1u << listener->id));
        *place = listener->next;
        yoke_members_wake(); /* a sender may have been waiting for this member alone */
    } else if (*place) {
        listener->masked = change == MASK;
        if (change == UNMASK)
            yoke_signal_wake(&yoke_local.self->events, yoke_local.member);
    }
    yoke_lock_leave(&events.listening, YOKE_LOCK_OBJECT, key);
    return result;
}

int yoke_event_mask(yoke_listener *listener)
{
    return change_listener(listener, MASK);
}

int yoke_event_unmask(yoke_listener *listener)
{
    return change_listener(listener, UNMASK);
}

int yoke_event_refuse(yoke_listener *listener, bool refuse)
{
    yoke_port_key key = yoke_lock_enter(&events.listening, YOKE_LOCK_OBJECT);
    bool found = *place_of(listener);
    if (found) {
        yoke_word *listens = &yoke_local.self->listens[listener->sender];
        uint32_t bit = 1u << listener->id;
        yoke_poke(listens, refuse ? yoke_peek(listens) & ~bit : yoke_peek(listens) | bit);
        yoke_members_wake();
    }
    yoke_lock_leave(&events.listening, YOKE_LOCK_OBJECT, key);
    return found ? YOKE_OK : YOKE_ERROR_NOT_FOUND;
}

static int has_returned(void *listener, uint32_t *channels)
{
    (void)channels;
    return __atomic_load_n(&events.running, __ATOMIC_ACQUIRE) == listener ? YOKE_ERROR_TIMEOUT : YOKE_OK;
}

int yoke_event_unlisten(yoke_listener *listener)
{
    int result = change_listener(listener, REMOVE);
    if (result == YOKE_OK && YOKE_PORT_THREADS && !yoke_port_on_handler_thread()) {
        while (yoke_wait_for(has_returned, listener, &yoke_local.self->general, YOKE_FOREVER) < 0)
            continue; /* the promise holds even without a supervisor */
    }
    return result;
}

struct sending {
    uint32_t core;
    uint32_t id;
    uint32_t payload;
    bool lossless;
    bool heard;      /* some member listens */
    uint32_t deaths; /* the core's with bit 0 set, as of this wait's last sleep; 0 before the first */
};

/* Goes through the members that listen, and writes the payload or, if not `write`, checks that all have room.
 */
static bool offer(struct sending *sending, bool write)
{
    uint32_t member = sending->core;
    sending->heard = false;
    do {
        struct yoke_wire_member *peer = yoke_member(member);
        if (!(yoke_load(&peer->listens[yoke_local.core]) >> sending->id & 1))
            continue;
        sending->heard = true;
        struct yoke_wire_events *pair = yoke_events_between(yoke_local.member, member);
        uint32_t count = yoke_peek(&pair->sent[sending->id].count);
        if (write) {
            YOKE_TRACE(YOKE_TRACE_EVENT_SEND, yoke_trace_event(yoke_local.member, member, sending->id),
                       (count | 1) + 1);
            yoke_poke(&pair->sent[sending->id].count, count | 1);
            yoke_store(&pair->sent[sending->id].payload, sending->payload);
            yoke_store(&pair->sent[sending->id].count, (count | 1) + 1);
            yoke_signal_wake(&peer->events, member);
        } else if (yoke_load(&pair->taken[sending->id]) != count) {
            return false;
        }
    } while ((member = yoke_next_member(sending->core, member)));
    return sending->heard;
}

/* Whether a listener of the core is dead, or has died since the wait first slept. */
static bool listener_died(struct sending *sending)
{
    uint32_t expected = yoke_peek(&yoke_member(sending->core)->deaths) + 1;
    bool died = expected % 2 == 0 || (sending->deaths && sending->deaths != expected);
    sending->deaths = expected | 1;
    return died && !sending->heard;
}

static int try_send(void *context, uint32_t *channels)
{
    struct sending *sending = context;
    yoke_port_key key = yoke_lock_enter(&events.sending, YOKE_LOCK_ROUTE);
    bool sent = !yoke_port_failure() && (!sending->lossless || offer(sending, false)) && offer(sending, true);
    yoke_lock_leave(&events.sending, YOKE_LOCK_ROUTE, key);
    if (sent)
        return YOKE_OK;
    yoke_waiting_for(channels, YOKE_WAIT_EVENT + sending->core * YOKE_EVENTS + sending->id);
    return channels && listener_died(sending) ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_TIMEOUT;
}

static int try_send_while_heard(void *context, uint32_t *channels)
{
    const struct sending *sending = context;
    int result = try_send(context, channels);
    return result < 0 && !sending->heard && !yoke_port_failure() ? YOKE_ERROR_NO_LISTENER : result;
}

static int send_event(yoke_attempt *attempt, struct sending *sending, yoke_time deadline)
{
    if (!in_range((int)sending->core, sending->id))
        return YOKE_ERROR_ARGUMENT;
    yoke_local.modules[YOKE_MODULE_EVENTS] = &module;
    int result = yoke_wait_for(attempt, sending, &yoke_local.self->general, deadline);
    return result == YOKE_ERROR_TIMEOUT && !sending->heard ? YOKE_ERROR_NO_LISTENER : result;
}

int yoke_event_send(int core, unsigned id, uint32_t payload, yoke_time deadline)
{
    return send_event(try_send, &(struct sending){(uint32_t)core, id, payload, true, false, 0}, deadline);
}

int yoke_event_offer(int core, unsigned id, uint32_t payload, yoke_time deadline)
{
    return send_event(try_send_while_heard, &(struct sending){(uint32_t)core, id, payload, true, false, 0},
                      deadline);
}

int yoke_event_post(int core, unsigned id, uint32_t payload)
{
    return send_event(try_send, &(struct sending){(uint32_t)core, id, payload, false, false, 0},
                      YOKE_NO_WAIT);
}
