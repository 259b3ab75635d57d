/* What a FrameQ handle points to. An open one is an end of a native frame queue, and a handle of its manager.
 */
#ifndef YOKE_COMPAT_TI_FRAME_Q_H
#define YOKE_COMPAT_TI_FRAME_Q_H

#include "compat/ti/frame_manager.h"

#include <ti/syslink/FrameQ_ShMem.h>

struct FrameQ_Object {
    struct yoke_ti_notifier notifier; /* a reader's; first, for its callback */
    FrameQ_OpenMode mode;             /* NONE in the creator's handle */
    yoke_frame_end end;
    FrameQBufMgr_Handle manager;
    yoke_frame_queue queue;
    uint32_t queue_count;
    FrameQ_NotifyParams notify;
    unsigned seat;                            /* a notified reader's number */
    uint32_t echoes[FrameQ_MAX_INST_READERS]; /* the writer's notes */
    struct yoke_ti_listing listing;           /* the creator's */
};

#endif
