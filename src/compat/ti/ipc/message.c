/* MessageQ's messages. One is normally a native message, whose first bytes are the MsgHeader.
 *
 * IPC 3's header is SysLink's with 8 more reserved bytes in front. So each release can use a message of the
 * other through a pointer that is 8 bytes off, and a mark tells which kind it has. */
#include "compat/ti/message_queue.h"

#include <string.h>

#include "ipc/lane.h"

#if YOKE_TI_BIOS
#include "compat/bios/ticks.h"
#endif

#define STATIC_HEAP 0xFFFF
#define FLAG_TRACE 0x1000
#define FLAG_VERSION 0x2000

/* These stand 8 bytes into a native message, where SysLink has the size. */
#define MARK_IPC3 0xFFFFFFFFu
#define MARK_CARRIER 0xFFFFFFFEu
#define IPC3_EXTRA 8
#define OWN_EXTRA (YOKE_TI_IPC3 ? IPC3_EXTRA : 0)

/* Takes a message in private memory through a queue of this processor. */
struct carrier {
    uint32_t unused[2];
    uint32_t mark;
    const void *program; /* tells a real one from damaged bytes */
    MessageQ_Msg message;
};

/* dstId, dstProc, replyId, replyProc, srcProc, heapId, seqNum and a reserved field. */
typedef Bits16 header_end __attribute__((vector_size(16)));
_Static_assert(offsetof(MessageQ_MsgHeader, dstId) + sizeof(header_end) == sizeof(MessageQ_MsgHeader),
               "the header ends with these fields");

#if YOKE_TI_IPC3
static MessageQ_FreeHookFxn free_hook;
static MessageQ_PutHookFxn put_hook;

Void MessageQ_setFreeHookFxn(MessageQ_FreeHookFxn hook)
{
    free_hook = hook;
}

Void MessageQ_setPutHookFxn(MessageQ_PutHookFxn hook)
{
    put_hook = hook;
}
#endif

YOKE_HOT uint32_t word_at(const void *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word;
}

/* How far the native message starts behind the program's pointer: 0 unless the other release made it. */
YOKE_HOT int shift_of(MessageQ_Msg msg)
{
    return OWN_EXTRA - (word_at(msg, OWN_EXTRA) == MARK_IPC3 ? IPC3_EXTRA : 0);
}

YOKE_HOT MessageQ_Msg begin(MessageQ_Msg msg, UInt32 size, UInt16 heap)
{
    /* Threads may draw the same number, which only labels traces. */
    UInt16 sequence = __atomic_load_n(&yoke_ti.sequence, __ATOMIC_RELAXED);
    __atomic_store_n(&yoke_ti.sequence, (UInt16)(sequence + 1), __ATOMIC_RELAXED);
    /* The stores of a sender queue up behind lines that are on their way, so the fewer the faster. */
    header_end end = {MessageQ_INVALIDMESSAGEQ, 0, MessageQ_INVALIDMESSAGEQ, 0, yoke_ti.self, heap, sequence};
    *msg = (MessageQ_MsgHeader){.reserved1 = YOKE_TI_IPC3 ? MARK_IPC3 : 0,
                                .msgSize = size,
                                .flags = FLAG_VERSION,
                                .msgId = MessageQ_INVALIDMSGID};
    memcpy((char *)msg + offsetof(MessageQ_MsgHeader, dstId), &end, sizeof end);
    return msg;
}

static void *alloc_in_region_0(size_t size)
{
    void *message;
    yoke_heap_alloc_message(yoke_heap_of_region(0), size, &message);
    return message;
}

static bool is_usable(UInt16 heap)
{
    return yoke_ti.message_heaps[heap].registered || (YOKE_TI_IPC3 && heap == 0);
}

YOKE_COLD void *alloc_from_any_heap(UInt16 id, UInt32 size)
{
    struct yoke_iheap *heap = yoke_ti.message_heaps[id].heap;
    if (!yoke_ti_ready() || !is_usable(id))
        return NULL;
    if (yoke_ti.message_heaps[id].pool) {
        /* The pool has just refused. The first time that it is empty, a look at it records its peak. */
        yoke_pool_stats stats;
        if (!yoke_ti.message_heaps[id].has_run_empty &&
            yoke_pool_describe(yoke_ti.message_heaps[id].pool, 0, &stats) == YOKE_OK)
            yoke_ti.message_heaps[id].has_run_empty = size <= stats.size;
        return NULL;
    }
    if (!heap && YOKE_TI_IPC3)
        return alloc_in_region_0(size);
    return heap && heap->functions->alloc_message ? heap->functions->alloc_message(heap, size)
                                                  : yoke_iheap_alloc(heap, size, 0);
}

MessageQ_Msg MessageQ_alloc(UInt16 heapId, UInt32 size)
{
    if (YOKE_UNLIKELY(heapId >= YOKE_TI_MESSAGE_HEAPS || size < sizeof(MessageQ_MsgHeader)))
        return NULL;
    void *message;
    yoke_pool pool = yoke_ti.message_heaps[heapId].pool;
    if (YOKE_UNLIKELY(!pool || yoke_pool_alloc(pool, size, YOKE_NO_WAIT, &message) < 0)) {
        message = alloc_from_any_heap(heapId, size);
        if (!message)
            return NULL;
    }
    return begin(message, size, heapId);
}

Void MessageQ_staticMsgInit(MessageQ_Msg msg, UInt32 size)
{
    yoke_ti_ready();
    if (msg)
        begin(msg, size, STATIC_HEAP);
}

static Int message_status(int result)
{
    return result == YOKE_ERROR_NOT_OWNER ? MessageQ_E_NOTOWNER : yoke_ti_status(result);
}

/* On Linux, messages are not even mapped outside the set-up. */
YOKE_HOT bool is_set_up(void)
{
    return YOKE_LIKELY(yoke_ti.processors) || yoke_ti_ready();
}

YOKE_COLD Int free_any(MessageQ_Msg msg)
{
    struct yoke_iheap *heap = yoke_ti.message_heaps[msg->heapId].heap;
    int result = yoke_message_free((char *)msg + shift_of(msg));
    if (result != YOKE_ERROR_FOREIGN)
        return message_status(result);
    if (heap ? heap->functions->alloc_message != NULL : YOKE_TI_IPC3)
        return MessageQ_E_INVALIDMSG;
    yoke_iheap_free(heap, msg, msg->msgSize);
    return MessageQ_S_SUCCESS;
}

YOKE_HOT Int free_message(MessageQ_Msg msg)
{
    UInt16 heap = msg->heapId;
    if (YOKE_UNLIKELY(heap >= YOKE_TI_MESSAGE_HEAPS))
        return heap == STATIC_HEAP ? MessageQ_E_CANNOTFREESTATICMSG : MessageQ_E_INVALIDHEAPID;
    if (YOKE_UNLIKELY(!is_usable(heap) && !YOKE_TI_IPC3_LINUX))
        return MessageQ_E_UNREGISTEREDHEAPID;
    /* A branch, not a sum: an address that depended on the header would have to wait for its cache line. */
    if (YOKE_LIKELY(!shift_of(msg) && yoke_message_free(msg) == YOKE_OK))
        return MessageQ_S_SUCCESS;
    return free_any(msg);
}

Int MessageQ_free(MessageQ_Msg msg)
{
    if (!is_set_up())
        return MessageQ_E_INVALIDSTATE;
    if (YOKE_UNLIKELY(!msg))
        return MessageQ_E_INVALIDARG;
#if YOKE_TI_IPC3
    Bits16 heap = msg->heapId, id = msg->msgId;
    Int status = free_message(msg);
    if (free_hook && status == MessageQ_S_SUCCESS)
        free_hook(heap, id);
    return status;
#else
    return free_message(msg);
#endif
}

/* YOKE_NO_HANDLE for a reserved id too. */
YOKE_HOT yoke_queue queue_with_id(MessageQ_QueueId id)
{
    return yoke_queue_with_index((UInt16)id - YOKE_TI_FIRST_NATIVE, id >> 16);
}

static yoke_priority priority_of(MessageQ_Msg msg, MessageQ_QueueId id)
{
    unsigned priority = MessageQ_getMsgPri(msg);
    if (priority == MessageQ_NORMALPRI || (YOKE_TI_IPC3_LINUX && MessageQ_getProcId(id) == yoke_ti.self))
        return YOKE_PRIORITY_NORMAL;
    return priority == MessageQ_URGENTPRI ? YOKE_PRIORITY_URGENT : YOKE_PRIORITY_HIGH;
}

/* A native message has a priority only while it is queued, which saves a normal put from setting it. */
static int put_native(yoke_queue queue, void *message, yoke_priority priority)
{
    int result = yoke_message_set_priority(message, priority);
    if (result == YOKE_OK && (result = yoke_queue_put(queue, message)) < 0)
        yoke_message_set_priority(message, YOKE_PRIORITY_NORMAL);
    return result;
}

/* For a message outside the regions: a carrier if it stays here, else a copy, as IPC 3's transports make. */
static int put_private(yoke_queue queue, MessageQ_Msg msg, yoke_priority priority)
{
    bool stays = YOKE_TI_BIOS && msg->dstProc == yoke_ti.self;
    if (!stays && !YOKE_TI_IPC3)
        return YOKE_ERROR_FOREIGN;
    void *stand_in = alloc_in_region_0(stays ? sizeof(struct carrier) : msg->msgSize);
    if (!stand_in)
        return YOKE_ERROR_NO_MEMORY;
    if (stays) {
        *(struct carrier *)stand_in =
            (struct carrier){.mark = MARK_CARRIER, .program = &yoke_ti, .message = msg};
    } else {
        memcpy(stand_in, msg, msg->msgSize);
        ((MessageQ_Msg)stand_in)->heapId = 0;
        yoke_message_set_reply(stand_in, queue_with_id((UInt32)msg->replyProc << 16 | msg->replyId));
    }
    int result = put_native(queue, stand_in, priority);
    if (result < 0)
        yoke_message_free(stand_in);
    else if (!stays && msg->heapId != STATIC_HEAP)
        MessageQ_free(msg);
    return result;
}

YOKE_COLD Int put_any(MessageQ_QueueId id, MessageQ_Msg msg)
{
    if (MessageQ_getProcId(id) >= yoke_ti.processors)
        return MessageQ_E_INVALIDPROCID;
    if ((UInt16)id == MessageQ_INVALIDMESSAGEQ)
        return MessageQ_E_INVALIDARG;
    if (msg->msgSize < sizeof *msg)
        return MessageQ_E_INVALIDMSG;
    yoke_queue queue = queue_with_id(id);
    queue = queue ? queue : yoke_ti_reserved_queue(id);
    if (yoke_queue_core(queue) < 0)
        return MessageQ_E_NOTFOUND;
    yoke_priority priority = priority_of(msg, id);
    if (yoke_region_of(msg) < 0)
        return message_status(put_private(queue, msg, priority));

    int shift = shift_of(msg);
    void *message = (char *)msg + shift;
    msg->msgSize -= (UInt32)shift;
    int result = msg->heapId == STATIC_HEAP ? YOKE_ERROR_FOREIGN : put_native(queue, message, priority);
    if (result == YOKE_ERROR_FOREIGN)
        result = yoke_queue_put_static(queue, message, msg->msgSize, priority);
    if (result < 0)
        msg->msgSize += (UInt32)shift;
    return message_status(result);
}

Int MessageQ_put(MessageQ_QueueId queueId, MessageQ_Msg msg)
{
    if (!is_set_up())
        return MessageQ_E_INVALIDSTATE;
    if (YOKE_UNLIKELY(!msg))
        return MessageQ_E_INVALIDARG;
    msg->dstId = (UInt16)queueId;
    msg->dstProc = MessageQ_getProcId(queueId);
#if YOKE_TI_IPC3
    if (put_hook)
        put_hook(queueId, msg);
#endif
    if (YOKE_LIKELY(!MessageQ_getMsgPri(msg) && msg->heapId != STATIC_HEAP && !shift_of(msg) &&
                    yoke_queue_put(queue_with_id(queueId), msg) == YOKE_OK))
        return MessageQ_S_SUCCESS;
    return put_any(queueId, msg);
}

static yoke_time deadline_of(UInt timeout)
{
#if YOKE_TI_BIOS
    return yoke_bios_deadline(timeout);
#else
    return YOKE_TI_IPC3 ? yoke_after_us(timeout) : yoke_after_ms(timeout);
#endif
}

YOKE_COLD Int accept_any(void *message, MessageQ_Msg *msg)
{
    bool is_native = yoke_message_set_priority(message, YOKE_PRIORITY_NORMAL) == YOKE_OK;
    if (!is_native && yoke_cache_invalidate(message, sizeof(MessageQ_MsgHeader)) < 0)
        return MessageQ_E_INVALIDMSG;
    uint32_t mark = word_at(message, IPC3_EXTRA);
    const struct carrier *carrier = message;
    if (YOKE_TI_BIOS && is_native && mark == MARK_CARRIER && carrier->program == &yoke_ti) {
        *msg = carrier->message;
        yoke_message_free(message);
        return MessageQ_S_SUCCESS;
    }
    int shift = OWN_EXTRA - (mark == MARK_IPC3 ? IPC3_EXTRA : 0);
    *msg = (MessageQ_Msg)((char *)message - shift);
    if (!is_native)
        yoke_cache_invalidate(message, (*msg)->msgSize);
    if (shift)
        (*msg)->msgSize += (UInt32)shift;
    return MessageQ_S_SUCCESS;
}

YOKE_HOT Int accept(void *message, MessageQ_Msg *msg)
{
    if (YOKE_UNLIKELY(yoke_ti.has_cached_region))
        return accept_any(message, msg);
    uint32_t mark = word_at(message, IPC3_EXTRA);
    bool is_plain = YOKE_TI_IPC3 ? mark == MARK_IPC3 : mark < MARK_CARRIER;
    if (YOKE_UNLIKELY(!is_plain || MessageQ_getMsgPri(message)))
        return accept_any(message, msg);
    *msg = message;
    return MessageQ_S_SUCCESS;
}

YOKE_COLD Int get_later(MessageQ_Handle handle, MessageQ_Msg *msg, UInt timeout, int result)
{
    void *message = NULL;
    if (result == YOKE_ERROR_TIMEOUT && timeout)
        result = yoke_queue_get(handle->queue, deadline_of(timeout), &message);
    if (result == YOKE_OK)
        return accept_any(message, msg);
    return result == YOKE_ERROR_UNBLOCKED ? __atomic_load_n(&handle->unblocked, __ATOMIC_ACQUIRE)
                                          : yoke_ti_status(result);
}

Int MessageQ_get(MessageQ_Handle handle, MessageQ_Msg *msg, UInt timeout)
{
    if (msg)
        *msg = NULL;
    if (!is_set_up())
        return MessageQ_E_INVALIDSTATE;
    if (YOKE_UNLIKELY(!handle || !msg))
        return MessageQ_E_INVALIDARG;
    if (YOKE_TI_IPC3_LINUX && __atomic_load_n(&handle->unblocked, __ATOMIC_RELAXED))
        return handle->unblocked;
    /* A timeout costs a look at the clock, so that waits until the queue has proved empty. */
    void *message;
    int result = yoke_queue_get(handle->queue,
                                timeout == (UInt)MessageQ_FOREVER ? YOKE_FOREVER : YOKE_NO_WAIT, &message);
    return YOKE_LIKELY(result == YOKE_OK) ? accept(message, msg) : get_later(handle, msg, timeout, result);
}

Void MessageQ_setReplyQueue(MessageQ_Handle handle, MessageQ_Msg msg)
{
    if (!handle || !msg)
        return;
    msg->replyId = (UInt16)handle->id;
    msg->replyProc = MessageQ_getProcId(handle->id);
    /* This is how the supervisor knows whose get to end if the message is lost. A static one has no place for
     * it. */
    if (msg->heapId != STATIC_HEAP)
        yoke_message_set_reply((char *)msg + shift_of(msg), handle->queue);
}

Void MessageQ_setMsgTrace(MessageQ_Msg msg, Bool traceFlag)
{
    if (msg)
        msg->flags = (Bits16)(traceFlag ? msg->flags | FLAG_TRACE : msg->flags & ~FLAG_TRACE);
}
