#include "compat/ti/notifier.h"

#include <string.h>

#include "base/local.h"

#define TOKEN_MASK 0xFFFF0000u
#define SLOTS 256u
#define PATIENCE_MICROSECONDS 1000

/* A token is the member's number and a slot. Slots rotate, so that a late event seldom finds a new owner. */
static struct {
    bool taken[SLOTS];
    uint8_t last;
} slots;

static void forget_slots(void)
{
    memset(&slots, 0, sizeof slots);
}

static struct yoke_ti_reset reset = {.run = forget_slots};

/* Slot 0 stays unused, so that no wish is 0. */
static uint32_t take_token(void)
{
    uint32_t token = 0;
    yoke_ti_on_reset(&reset);
    uintptr_t key = yoke_ti_lock();
    for (unsigned tries = 0; !token && tries < SLOTS; tries++) {
        if (++slots.last && !slots.taken[slots.last]) {
            slots.taken[slots.last] = true;
            token = yoke_local.member << 24 | (uint32_t)slots.last << 16;
        }
    }
    yoke_ti_unlock(key);
    return token;
}

static UInt32 with_key(UInt32 event)
{
    return event == YOKE_TI_EVENT_RING_IO ? event : event | (UInt32)Notify_SYSTEMKEY << 16;
}

void yoke_ti_unlisten(UInt32 event, Notify_FnNotifyCbck callback, void *argument)
{
    for (UInt16 sender = 0; sender < yoke_ti.processors; sender++)
        Notify_unregisterEvent(sender, 0, with_key(event), callback, (UArg)argument);
}

Int yoke_ti_listen(UInt32 event, Notify_FnNotifyCbck callback, void *argument)
{
    Int status = yoke_ti_ready() ? Notify_S_SUCCESS : Notify_E_INVALIDSTATE;
    for (UInt16 sender = 0; status >= 0 && sender < yoke_ti.processors; sender++)
        status = Notify_registerEvent(sender, 0, with_key(event), callback, (UArg)argument);
    if (status < 0)
        yoke_ti_unlisten(event, callback, argument);
    return status;
}

static Void deliver(UInt16 sender, UInt16 line, UInt32 event, UArg argument, UInt32 payload)
{
    (void)sender, (void)line, (void)event;
    struct yoke_ti_notifier *notifier = (void *)argument;
    if (!((__atomic_load_n(&notifier->wish, __ATOMIC_RELAXED) ^ payload) & TOKEN_MASK))
        notifier->run(notifier, (UInt16)payload);
}

static Void overflow(UInt16 sender, UInt16 line, UInt32 event, UArg argument, UInt32 payload)
{
    (void)sender, (void)line, (void)event, (void)payload;
    struct yoke_ti_notifier *notifier = (void *)argument;
    uint32_t wish = __atomic_load_n(&notifier->wish, __ATOMIC_RELAXED);
    if ((wish & YOKE_TI_WISH_ONCE) && (wish & YOKE_TI_WISH_ARMED))
        notifier->run(notifier, 0);
}

static void give_token_back(struct yoke_ti_notifier *notifier)
{
    uintptr_t key = yoke_ti_lock();
    slots.taken[(notifier->wish >> 16) % SLOTS] = false;
    yoke_ti_unlock(key);
    notifier->wish = 0;
    notifier->type = SysLink_NOTIFICATION_NONE;
}

bool yoke_ti_notifier_start(struct yoke_ti_notifier *notifier)
{
    notifier->wish = take_token();
    if (notifier->wish && (yoke_ti_listen(notifier->event, deliver, notifier) < 0 ||
                           yoke_ti_listen(YOKE_TI_EVENT_OVERFLOW, overflow, notifier) < 0))
        yoke_ti_notifier_stop(notifier);
    return notifier->wish;
}

void yoke_ti_notifier_stop(struct yoke_ti_notifier *notifier)
{
    yoke_ti_unlisten(notifier->event, deliver, notifier);
    yoke_ti_unlisten(YOKE_TI_EVENT_OVERFLOW, overflow, notifier);
    give_token_back(notifier);
}

void yoke_ti_notifier_set_type(struct yoke_ti_notifier *notifier, UInt32 type)
{
    uint32_t wish = notifier->wish & ~(uint32_t)(YOKE_TI_WISH_ARMED | YOKE_TI_WISH_ONCE);
    if (type == SysLink_NOTIFICATION_HDWRFIFO_ALWAYS)
        wish |= YOKE_TI_WISH_ARMED;
    if (yoke_ti_fires_once(type))
        wish |= YOKE_TI_WISH_ONCE;
    notifier->type = type;
    __atomic_store_n(&notifier->wish, wish, __ATOMIC_RELAXED);
}

bool yoke_ti_notifier_arm(struct yoke_ti_notifier *notifier, uint32_t echo)
{
    if (notifier->type == SysLink_NOTIFICATION_NONE || yoke_ti_wish_is_armed(notifier->wish, echo))
        return false;
    uint32_t wish = notifier->wish | YOKE_TI_WISH_ARMED;
    if (wish == echo)
        wish = (wish & TOKEN_MASK) | ((wish + YOKE_TI_WISH_ROUND) & ~TOKEN_MASK);
    __atomic_store_n(&notifier->wish, wish, __ATOMIC_RELAXED);
    return true;
}

bool yoke_ti_notifier_send(int core, UInt32 event, uint32_t wish, UInt16 message)
{
    return wish && core >= 0 &&
           Notify_sendEvent((UInt16)core, 0, with_key(event), (wish & TOKEN_MASK) | message, TRUE) >= 0;
}

void yoke_ti_notifier_fire(int core, UInt32 event, uint32_t wish)
{
    if (!(wish & YOKE_TI_WISH_ONCE))
        yoke_ti_notifier_send(core, event, wish, 0);
    else if (yoke_event_offer(core, event, wish & TOKEN_MASK, YOKE_NO_WAIT) == YOKE_ERROR_TIMEOUT &&
             yoke_event_offer(core, event, wish & TOKEN_MASK, yoke_after_us(PATIENCE_MICROSECONDS)) ==
                 YOKE_ERROR_TIMEOUT)
        yoke_event_post(core, YOKE_TI_EVENT_OVERFLOW, 0);
}
