/* Shared by MessageQ's two files. The BIOS library holds each of them twice, for SysLink and for IPC 3, so
 * what both copies use is in state.h. */
#ifndef YOKE_COMPAT_TI_MESSAGE_QUEUE_H
#define YOKE_COMPAT_TI_MESSAGE_QUEUE_H

#include "compat/ti/state.h"

#include <ti/ipc/MessageQ.h>

/* The low half of a queue id is a reserved index plus the first of these, or a native index plus the second.
 * The supervisor reuses native indexes last, which is what makes a stale id fail. */
#define YOKE_TI_FIRST_RESERVED 0x80u
#define YOKE_TI_FIRST_NATIVE 0x100u

struct MessageQ_Object {
    yoke_queue queue;
    MessageQ_QueueId id;
    Int unblocked; /* what a get then gives */
    MessageQ_Handle next;
    char names[2][YOKE_TI_NAME_BYTES]; /* from create and from announce */
};

/* The native queue that has a reserved id now, or YOKE_NO_HANDLE. It may ask the supervisor. */
#if YOKE_TI_IPC3
#define yoke_ti_reserved_queue YOKE_IPC3_NAME(reserved_queue)
#endif
yoke_queue yoke_ti_reserved_queue(MessageQ_QueueId id);

#endif
