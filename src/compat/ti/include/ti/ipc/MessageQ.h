/* Queues of messages, from any number of writers to one reader. */
#ifndef YOKE_TI_IPC_MESSAGEQ_H
#define YOKE_TI_IPC_MESSAGEQ_H

#include <ti/ipc/MultiProc.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define MessageQ_S_BUSY 2
#define MessageQ_S_ALREADYSETUP 1
#define MessageQ_S_SUCCESS 0
#define MessageQ_E_FAIL (-1)
#define MessageQ_E_INVALIDARG (-2)
#define MessageQ_E_MEMORY (-3)
#define MessageQ_E_ALREADYEXISTS (-4)
#define MessageQ_E_NOTFOUND (-5)
#define MessageQ_E_TIMEOUT (-6)
#define MessageQ_E_INVALIDSTATE (-7)
#define MessageQ_E_OSFAILURE (-8)
#define MessageQ_E_RESOURCE (-9)
#define MessageQ_E_RESTART (-10)
#define MessageQ_E_INVALIDMSG (-11)
#define MessageQ_E_NOTOWNER (-12)
#define MessageQ_E_REMOTEACTIVE (-13)
#define MessageQ_E_INVALIDHEAPID (-14)
#define MessageQ_E_INVALIDPROCID (-15)
#define MessageQ_E_MAXREACHED (-16)
#define MessageQ_E_UNREGISTEREDHEAPID (-17)
#define MessageQ_E_CANNOTFREESTATICMSG (-18)
#define MessageQ_E_UNBLOCKED (-19)
#define MessageQ_E_SHUTDOWN (-20)

#define MessageQ_FOREVER (~0)
#define MessageQ_INVALIDMSGID 0xFFFF
#define MessageQ_INVALIDMESSAGEQ 0xFFFF
#define MessageQ_PRIORITYMASK 3

typedef enum MessageQ_Priority {
    MessageQ_NORMALPRI,
    MessageQ_HIGHPRI,
    MessageQ_RESERVEDPRI,
    MessageQ_URGENTPRI
} MessageQ_Priority;

typedef UInt32 MessageQ_QueueId;
typedef UInt16 MessageQ_QueueIndex;
typedef struct MessageQ_Object *MessageQ_Handle;

typedef struct MessageQ_MsgHeader {
#if YOKE_TI_IPC3
    Bits64 reserved0, reserved1;
#else
    Bits32 reserved0, reserved1;
#endif
    Bits32 msgSize;
    Bits16 flags, msgId, dstId, dstProc, replyId, replyProc, srcProc, heapId, seqNum, reserved;
} MessageQ_MsgHeader;

typedef MessageQ_MsgHeader *MessageQ_Msg;

typedef struct MessageQ_Params {
#if YOKE_TI_IPC3
    Int __version;
#endif
    Void *synchronizer; /* must be NULL */
#if YOKE_TI_IPC3
    MessageQ_QueueIndex queueIndex;
#endif
} MessageQ_Params;

Void MessageQ_Params_init(MessageQ_Params *params);
MessageQ_Handle MessageQ_create(String name, const MessageQ_Params *params);
Int MessageQ_delete(MessageQ_Handle *handle);
Int MessageQ_open(String name, MessageQ_QueueId *queueId);
Int MessageQ_close(MessageQ_QueueId *queueId);
MessageQ_QueueId MessageQ_getQueueId(MessageQ_Handle handle);

Int MessageQ_registerHeap(Ptr heap, UInt16 heapId);
Int MessageQ_unregisterHeap(UInt16 heapId);
MessageQ_Msg MessageQ_alloc(UInt16 heapId, UInt32 size);
Int MessageQ_free(MessageQ_Msg msg);
Void MessageQ_staticMsgInit(MessageQ_Msg msg, UInt32 size);

Int MessageQ_put(MessageQ_QueueId queueId, MessageQ_Msg msg);

/* The timeout counts milliseconds on SysLink's Linux side, microseconds on IPC 3's, and ticks on BIOS. */
Int MessageQ_get(MessageQ_Handle handle, MessageQ_Msg *msg, UInt timeout);
Int MessageQ_count(MessageQ_Handle handle);
Void MessageQ_unblock(MessageQ_Handle handle);
Void MessageQ_setReplyQueue(MessageQ_Handle handle, MessageQ_Msg msg);
Void MessageQ_setMsgTrace(MessageQ_Msg msg, Bool traceFlag);

#define MessageQ_getMsgId(msg) (((MessageQ_Msg)(msg))->msgId)
#define MessageQ_setMsgId(msg, id) (((MessageQ_Msg)(msg))->msgId = (id))
#define MessageQ_getMsgSize(msg) (((MessageQ_Msg)(msg))->msgSize)
#define MessageQ_getMsgPri(msg) (((MessageQ_Msg)(msg))->flags & MessageQ_PRIORITYMASK)
#define MessageQ_getProcId(queueId) ((UInt16)((queueId) >> 16))
#define MessageQ_getReplyQueue(msg) \
    ((MessageQ_QueueId)((MessageQ_Msg)(msg))->replyProc << 16 | ((MessageQ_Msg)(msg))->replyId)

/* The queue that a message was put to, on processor `procId`. */
#define YOKE_TI_DESTINATION(msg, procId)                      \
    (((MessageQ_Msg)(msg))->dstId == MessageQ_INVALIDMESSAGEQ \
         ? (MessageQ_QueueId)MessageQ_INVALIDMESSAGEQ         \
         : (MessageQ_QueueId)(procId) << 16 | ((MessageQ_Msg)(msg))->dstId)

#if !YOKE_TI_IPC3
#define MessageQ_setMsgPri(msg, priority) \
    (((MessageQ_Msg)(msg))->flags = (Bits16)((priority)&MessageQ_PRIORITYMASK))
#define MessageQ_getDstQueue(msg) YOKE_TI_DESTINATION(msg, MultiProc_self())
#else
#define MessageQ_ANY 0xFFFF
#define MessageQ_PORTOFFSET 0x80

#define YOKE_TI_SET_FLAGS(msg, mask, bits) \
    (((MessageQ_Msg)(msg))->flags = (Bits16)((((MessageQ_Msg)(msg))->flags & ~(mask)) | ((bits) & (mask))))
#define MessageQ_setMsgPri(msg, priority) YOKE_TI_SET_FLAGS(msg, MessageQ_PRIORITYMASK, priority)
#define MessageQ_setTransportId(msg, id) YOKE_TI_SET_FLAGS(msg, 0x1C, (id) << 2)
#define MessageQ_getTransportId(msg) (((MessageQ_Msg)(msg))->flags >> 2 & 7)
#define MessageQ_getDstQueue(msg) YOKE_TI_DESTINATION(msg, ((MessageQ_Msg)(msg))->dstProc)
#define MessageQ_getQueueIndex(queueId) ((MessageQ_QueueIndex)(((queueId)&0xFFFF) - MessageQ_PORTOFFSET))

typedef struct MessageQ_Params2 {
    Void *synchronizer;
    MessageQ_QueueIndex queueIndex; /* MessageQ_ANY, or one of the 128 reserved indexes */
} MessageQ_Params2;

typedef Void (*MessageQ_FreeHookFxn)(Bits16 heapId, Bits16 msgId);
typedef Void (*MessageQ_PutHookFxn)(MessageQ_QueueId queueId, MessageQ_Msg msg);

Void MessageQ_Params2_init(MessageQ_Params2 *params);
MessageQ_Handle MessageQ_create2(String name, const MessageQ_Params2 *params);
MessageQ_QueueId MessageQ_openQueueId(UInt16 queueIndex, UInt16 procId);
MessageQ_Handle MessageQ_getLocalHandle(MessageQ_QueueId queueId);
Int MessageQ_announce(String name, MessageQ_Handle *handle);
Void MessageQ_shutdown(MessageQ_Handle handle);
Void MessageQ_setFreeHookFxn(MessageQ_FreeHookFxn hook);
Void MessageQ_setPutHookFxn(MessageQ_PutHookFxn hook);
#endif

YOKE_TI_END

#endif
