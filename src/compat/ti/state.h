/* The private state that hot paths read. All zero until the set-up, which makes their lookups fail. */
#ifndef YOKE_COMPAT_TI_STATE_H
#define YOKE_COMPAT_TI_STATE_H

#include "compat/bios/iheap.h"
#include "compat/ti/ti.h"

#define YOKE_TI_MESSAGE_HEAPS 8

/* The native notices that this layer uses. */
enum {
    YOKE_TI_NOTICE_IPC = YOKE_NOTICES - 2,
    YOKE_TI_NOTICE_DISABLED_EVENTS
};

/* What MessageQ_registerHeap() was given. */
struct yoke_ti_message_heap {
    struct yoke_iheap *heap;
    yoke_pool pool; /* a shortcut, if the heap is no more than this */
    bool registered;
    bool has_run_empty;
};

extern struct yoke_ti_state {
    UInt16 self;
    UInt16 processors;
    UInt16 sequence; /* of the next message */
    bool has_cached_region;
    struct yoke_ti_message_heap message_heaps[YOKE_TI_MESSAGE_HEAPS];
} yoke_ti __attribute__((visibility("hidden")));

static inline bool yoke_ti_is_processor(UInt16 id)
{
    return id < yoke_ti.processors || (yoke_ti_ready() && id < yoke_ti.processors);
}

#endif
