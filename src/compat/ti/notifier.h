/* The notifiers of RingIO, FrameQ and FrameQBufMgr. They arrive as Notify events.
 *
 * An end shows its peer a *wish* and a watermark in the native notes, and the peer decides when to send. To
 * fire a ONCE type the peer echoes the wish in a note of its own, which disarms it until the owner counts the
 * wish's round up. So each word has one writer, and either side can die. */
#ifndef YOKE_COMPAT_TI_NOTIFIER_H
#define YOKE_COMPAT_TI_NOTIFIER_H

#include "compat/ti/state.h"

#include <ti/ipc/Notify.h>
#include <ti/syslink/SysLink.h>

enum {
    YOKE_TI_EVENT_FRAME_POOLS = 0,
    YOKE_TI_EVENT_FRAME_Q = 1,
    YOKE_TI_EVENT_OVERFLOW = 3, /* runs every ONCE notifier that has been armed */
    YOKE_TI_EVENT_RING_IO = 5,
};

/* A wish is 0 without a notifier. Its upper half is a token that tells the notifiers of a core apart. */
enum {
    YOKE_TI_WISH_ARMED = 1,
    YOKE_TI_WISH_ONCE = 2,
    YOKE_TI_WISH_ROUND = 4, /* the unit of a count in the rest of the lower half */
};

/* Registers or unregisters a callback for an event from every processor. Gives a Notify status. */
Int yoke_ti_listen(UInt32 event, Notify_FnNotifyCbck callback, void *argument);
void yoke_ti_unlisten(UInt32 event, Notify_FnNotifyCbck callback, void *argument);

static inline bool yoke_ti_is_notify_type(UInt32 type)
{
    return type <= SysLink_NOTIFICATION_HDWRFIFO_ONCE;
}

static inline bool yoke_ti_fires_once(UInt32 type)
{
    return type == SysLink_NOTIFICATION_ONCE || type == SysLink_NOTIFICATION_HDWRFIFO_ONCE;
}

struct yoke_ti_notifier {
    void (*run)(struct yoke_ti_notifier *notifier, UInt16 message);
    UInt32 event;
    UInt32 type;
    uint32_t wish;
};

/* Starts a notifier whose `run` and `event` are set, with the type NONE. The caller publishes the wish after
 * this and after each call below. */
bool yoke_ti_notifier_start(struct yoke_ti_notifier *notifier);

/* On return `run` is not running, unless it is the caller. */
void yoke_ti_notifier_stop(struct yoke_ti_notifier *notifier);

/* Leaves only HDWRFIFO_ALWAYS armed. */
void yoke_ti_notifier_set_type(struct yoke_ti_notifier *notifier, UInt32 type);

/* Returns whether the wish changed. If so, look at the level again once it is published. */
bool yoke_ti_notifier_arm(struct yoke_ti_notifier *notifier, uint32_t echo);

static inline bool yoke_ti_wish_is_armed(uint32_t wish, uint32_t echo)
{
    return (wish & YOKE_TI_WISH_ARMED) && wish != echo;
}

/* Runs the notifier with this wish. Waits, as Notify does, until the previous message has been taken. */
bool yoke_ti_notifier_send(int core, UInt32 event, uint32_t wish, UInt16 message);

/* The same for a level that has been reached. A ONCE type needs no count kept, so it never holds the caller
 * up for long. */
void yoke_ti_notifier_fire(int core, UInt32 event, uint32_t wish);

#endif
