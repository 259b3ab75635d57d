/* Notify over native events. The callbacks of one event share a native listener. A notice tells each peer
 * which events are disabled, and it looks there only once a send has found no listener. */
#include "compat/ti/handshake.h"

#include <stdlib.h>
#include <string.h>
#include <ti/ipc/Notify.h>

#include "base/local.h"

#if YOKE_TI_BIOS
#include <ti/sysbios/hal/Hwi.h>
#endif

#define RESERVED_EVENTS 5

struct callback {
    struct callback *next;
    yoke_listener *listener;
    Notify_FnNotifyCbck function;
    UArg argument;
    uint32_t number; /* rises with each registration */
    UInt16 sender;
    bool single;
};

static struct {
    yoke_lock lock;
    uint32_t registrations;
    uint32_t running; /* the number of the callback that the library's thread is in */
    struct callback *callbacks[Notify_MAXEVENTS]; /* oldest first */
    uint32_t disabled[YOKE_CORES_MAX];            /* a bit per event */
    UInt16 line_disables[YOKE_CORES_MAX];
} notify;

/* Native event calls take locks of this level themselves, so none is made inside. */
#define lock() yoke_lock_enter(&notify.lock, YOKE_LOCK_OBJECT)
#define unlock(key) yoke_lock_leave(&notify.lock, YOKE_LOCK_OBJECT, key)

static struct callback *first_from(struct callback *callback, UInt16 sender)
{
    while (callback && callback->sender != sender)
        callback = callback->next;
    return callback;
}

/* A program that also attached through the native API is still a member here. */
static void forget_callbacks(void)
{
    for (unsigned id = 0; id < Notify_MAXEVENTS; id++) {
        for (struct callback *callback = notify.callbacks[id]; callback; callback = callback->next)
            yoke_event_unlisten(callback->listener);
    }
    for (UInt16 peer = 0; peer < yoke_ti.processors; peer++)
        yoke_notice_post(peer, YOKE_TI_NOTICE_DISABLED_EVENTS, 0);
    for (unsigned id = 0; id < Notify_MAXEVENTS; id++) {
        for (struct callback *callback = notify.callbacks[id], *next; callback; callback = next) {
            next = callback->next;
            if (!first_from(next, callback->sender))
                free(callback->listener);
            free(callback);
        }
    }
    memset(&notify, 0, sizeof notify);
}

static struct yoke_ti_reset reset = {.run = forget_callbacks};

static Int check_line(UInt16 procId, UInt16 lineId)
{
    if (!yoke_ti_is_processor(procId))
        return yoke_ti_ready() ? Notify_E_INVALIDARG : Notify_E_INVALIDSTATE;
    if (lineId == 0)
        return Notify_S_SUCCESS;
    return lineId < Notify_MAX_INTLINES ? Notify_E_DRIVERNOTREGISTERED : Notify_E_INVALIDARG;
}

/* Gives the event's id without the key, or a failure. */
static inline Int check_event(UInt16 procId, UInt16 lineId, UInt32 eventId)
{
    if (YOKE_LIKELY(procId < yoke_ti.processors && !lineId &&
                    eventId - RESERVED_EVENTS < Notify_MAXEVENTS - RESERVED_EVENTS))
        return (Int)eventId;
    Int status = check_line(procId, lineId);
    Int id = (Int)(eventId & 0xFFFF);
    if (status < 0)
        return status;
    if (id >= Notify_MAXEVENTS)
        return Notify_E_EVTNOTREGISTERED;
    return id < RESERVED_EVENTS && eventId >> 16 != Notify_SYSTEMKEY ? Notify_E_EVTRESERVED : id;
}

/* A callback may register and unregister, so each round looks for the next one anew. */
static void dispatch(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)context;
    uint32_t done = 0;
    for (bool more = true; more;) {
        yoke_port_key key = lock();
        struct callback *callback = notify.callbacks[id];
        while (callback && (callback->sender != sender || callback->number <= done))
            callback = callback->next;
        if (!callback) {
            unlock(key);
            break;
        }
        Notify_FnNotifyCbck function = callback->function;
        UArg argument = callback->argument;
        more = callback->next;
        __atomic_store_n(&notify.running, done = callback->number, __ATOMIC_RELAXED);
        unlock(key);
        function((UInt16)sender, 0, id, argument, payload);
        __atomic_store_n(&notify.running, 0, __ATOMIC_RELEASE);
    }
}

static yoke_listener *listener_of(UInt16 sender, Int id)
{
    yoke_port_key key = lock();
    const struct callback *callback = first_from(notify.callbacks[id], sender);
    yoke_listener *listener = callback ? callback->listener : NULL;
    unlock(key);
    return listener;
}

static bool is_disabled(UInt16 sender, Int id)
{
    return notify.disabled[sender] >> id & 1;
}

static int listen_to(yoke_listener *listener, UInt16 sender, Int id)
{
    int result = yoke_event_listen(listener, sender, (unsigned)id, dispatch, NULL);
    if (result == YOKE_OK && notify.line_disables[sender])
        yoke_event_mask(listener);
    if (result == YOKE_OK && is_disabled(sender, id))
        yoke_event_refuse(listener, true);
    return result;
}

static Int remove_callback(UInt16 sender, Int id, const struct callback *wanted)
{
    yoke_port_key key = lock();
    struct callback **place = &notify.callbacks[id], *callback;
    for (; (callback = *place); place = &callback->next) {
        if (callback->sender == sender &&
            (wanted ? callback->function == wanted->function && callback->argument == wanted->argument
                    : callback->single))
            break;
    }
    if (callback)
        *place = callback->next;
    bool was_last = !first_from(notify.callbacks[id], sender);
    unlock(key);
    if (!callback)
        return wanted ? Notify_E_NOTFOUND : Notify_E_FAIL;

    if (was_last) {
        yoke_event_unlisten(callback->listener);
        free(callback->listener);
    }
    /* The caller may go on to free what the callback uses. */
    while (!YOKE_TI_BIOS && !yoke_port_on_handler_thread() &&
           __atomic_load_n(&notify.running, __ATOMIC_ACQUIRE) == callback->number)
        yoke_ti_rest();
    free(callback);
    return Notify_S_SUCCESS;
}

static Int add_callback(Int id, struct callback wanted)
{
    if (id < 0 || !wanted.function)
        return id < 0 ? id : Notify_E_INVALIDARG;
    struct callback *callback = malloc(sizeof *callback);
    yoke_listener *listener = malloc(sizeof *listener);
    Int status = callback && listener ? Notify_S_SUCCESS : Notify_E_MEMORY;
    yoke_ti_on_reset(&reset);

    yoke_port_key key = lock();
    const struct callback *other = first_from(notify.callbacks[id], wanted.sender);
    if (other && (other->single || wanted.single))
        status = Notify_E_ALREADYEXISTS;
    if (status == Notify_S_SUCCESS) {
        wanted.listener = other ? other->listener : listener;
        wanted.number = ++notify.registrations;
        *callback = wanted;
        struct callback **end = &notify.callbacks[id];
        while (*end)
            end = &(*end)->next;
        *end = callback;
    }
    unlock(key);

    if (status < 0)
        free(callback);
    if (status < 0 || other) {
        free(listener);
        return status;
    }
    status = yoke_ti_status(listen_to(listener, wanted.sender, id));
    if (status < 0)
        remove_callback(wanted.sender, id, &wanted);
    return status;
}

Int Notify_registerEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback, UArg arg)
{
    return add_callback(check_event(procId, lineId, eventId),
                        (struct callback){.function = callback, .argument = arg, .sender = procId});
}

Int Notify_registerEventSingle(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback,
                               UArg arg)
{
    return add_callback(
        check_event(procId, lineId, eventId),
        (struct callback){.function = callback, .argument = arg, .sender = procId, .single = true});
}

Int Notify_unregisterEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback,
                           UArg arg)
{
    Int id = check_event(procId, lineId, eventId);
    return id < 0 ? id
                  : remove_callback(procId, id, &(struct callback){.function = callback, .argument = arg});
}

Int Notify_unregisterEventSingle(UInt16 procId, UInt16 lineId, UInt32 eventId)
{
    Int id = check_event(procId, lineId, eventId);
    return id < 0 ? id : remove_callback(procId, id, NULL);
}

#if YOKE_TI_BIOS
static Int send_to_self(Int id, UInt32 payload)
{
    UInt key = Hwi_disable();
    Int status = Notify_S_SUCCESS;
    if (!listener_of(yoke_ti.self, id))
        status = Notify_E_EVTNOTREGISTERED;
    else if (notify.line_disables[yoke_ti.self])
        status = Notify_E_FAIL;
    else if (is_disabled(yoke_ti.self, id))
        status = Notify_E_EVTDISABLED;
    else
        dispatch(yoke_ti.self, (unsigned)id, payload, NULL);
    Hwi_restore(key);
    return status;
}
#endif

static __attribute__((noinline)) Int explain(int result, UInt16 peer, Int id)
{
    if (result != YOKE_ERROR_NO_LISTENER)
        return yoke_ti_status(result);
    uint32_t disabled = 0;
    for (uint32_t cursor = 0, notice;
         (notice = yoke_notice_next(peer, YOKE_TI_NOTICE_DISABLED_EVENTS, &cursor));)
        disabled |= notice;
    /* A slave that is attached to the host keeps trying until the next host program is there. */
    bool is_up = peer == yoke_ti.self || yoke_ti_peer_is_up(peer) ||
                 (YOKE_TI_BIOS && yoke_ti_peers[peer].attaches && peer == yoke_core_id("HOST"));
    yoke_ti_rest();
    if (disabled >> id & 1)
        return Notify_E_EVTDISABLED;
    return is_up ? Notify_E_EVTNOTREGISTERED : Notify_E_NOTINITIALIZED;
}

Int Notify_sendEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, UInt32 payload, Bool waitClear)
{
    Int id = check_event(procId, lineId, eventId);
    if (YOKE_UNLIKELY(id < 0))
        return id;
#if YOKE_TI_BIOS
    if (procId == yoke_ti.self)
        return send_to_self(id, payload);
#endif
    int result = waitClear ? yoke_event_offer(procId, (unsigned)id, payload, YOKE_FOREVER)
                           : yoke_event_post(procId, (unsigned)id, payload);
    return YOKE_LIKELY(result == YOKE_OK) ? Notify_S_SUCCESS : explain(result, procId, id);
}

/* The notice says "disabled" for all the time that the listener refuses. */
static void set_disabled(UInt16 sender, Int id, bool disabled)
{
    if (id < 0)
        return;
    yoke_ti_on_reset(&reset);
    yoke_port_key key = lock();
    notify.disabled[sender] = (notify.disabled[sender] & ~(1u << id)) | (uint32_t)disabled << id;
    unlock(key);
    if (!disabled)
        yoke_event_refuse(listener_of(sender, id), false);
    yoke_notice_post(sender, YOKE_TI_NOTICE_DISABLED_EVENTS, notify.disabled[sender]);
    if (disabled)
        yoke_event_refuse(listener_of(sender, id), true);
}

Void Notify_disableEvent(UInt16 procId, UInt16 lineId, UInt32 eventId)
{
    set_disabled(procId, check_event(procId, lineId, eventId), true);
}

Void Notify_enableEvent(UInt16 procId, UInt16 lineId, UInt32 eventId)
{
    set_disabled(procId, check_event(procId, lineId, eventId), false);
}

static void mask_line(UInt16 sender, int (*change)(yoke_listener *))
{
    for (Int id = 0; id < Notify_MAXEVENTS; id++) {
        yoke_listener *listener = listener_of(sender, id);
        if (listener)
            change(listener);
    }
}

UInt Notify_disable(UInt16 procId, UInt16 lineId)
{
    if (check_line(procId, lineId) < 0)
        return 0;
    yoke_ti_on_reset(&reset);
    yoke_port_key key = lock();
    UInt depth = ++notify.line_disables[procId];
    unlock(key);
    if (depth == 1)
        mask_line(procId, yoke_event_mask);
    return depth;
}

Void Notify_restore(UInt16 procId, UInt16 lineId, UInt key)
{
    if (check_line(procId, lineId) < 0 || !key)
        return;
    yoke_port_key held = lock();
    bool ends = notify.line_disables[procId] && --notify.line_disables[procId] == 0;
    unlock(held);
    if (ends)
        mask_line(procId, yoke_event_unmask);
}

Bool Notify_eventAvailable(UInt16 procId, UInt16 lineId, UInt32 eventId)
{
    Int id = check_event(procId, lineId, eventId);
    return id >= 0 && !listener_of(procId, id);
}

Bool Notify_intLineRegistered(UInt16 procId, UInt16 lineId)
{
    return check_line(procId, lineId) == Notify_S_SUCCESS &&
           (procId == yoke_ti.self || yoke_ti_peers[procId].joined);
}

UInt16 Notify_numIntLines(UInt16 procId)
{
    return yoke_ti_is_processor(procId);
}

Int Notify_attach(UInt16 remoteProcId, Ptr sharedAddr)
{
    (void)sharedAddr;
    Int status = yoke_ti_check_peer(remoteProcId);
    if (status == Notify_S_SUCCESS && !yoke_ti_peers[remoteProcId].joined)
        yoke_ti_join_unasked(remoteProcId);
    return status;
}

SizeT Notify_sharedMemReq(UInt16 procId, Ptr sharedAddr)
{
    (void)procId, (void)sharedAddr;
    return 0;
}
