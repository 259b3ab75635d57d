/* MessageQ's queues, names and heaps. message.c has the messages. */
#include "compat/ti/message_queue.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/wire.h"

#define SPACE "MessageQ"
#define RESERVED_SPACE "MessageQ index"
#define ANY_INDEX 0xFFFF
#define REMEMBERED 16
#define START_UP_MILLISECONDS 2000

static MessageQ_Handle queues;

static struct {
    MessageQ_QueueId id;
    yoke_queue queue;
} reserved[REMEMBERED];

static void destroy(MessageQ_Handle object);

static void forget_queues(void)
{
    for (MessageQ_Handle next; queues; queues = next) {
        next = queues->next;
        destroy(queues);
    }
    memset(reserved, 0, sizeof reserved);
}

static struct yoke_ti_reset reset = {.run = forget_queues};

struct number {
    char text[8];
};

static struct number index_name(MessageQ_QueueId id)
{
    struct number name;
    snprintf(name.text, sizeof name.text, "%u", (unsigned)(UInt16)id);
    return name;
}

static bool is_reserved(MessageQ_QueueId id)
{
    return (UInt16)id >= YOKE_TI_FIRST_RESERVED && (UInt16)id < YOKE_TI_FIRST_NATIVE;
}

yoke_queue yoke_ti_reserved_queue(MessageQ_QueueId id)
{
    if (!is_reserved(id))
        return YOKE_NO_HANDLE;
    unsigned place = (id + (id >> 16) * 3) % REMEMBERED;
    uintptr_t key = yoke_ti_lock();
    yoke_queue queue = reserved[place].id == id ? reserved[place].queue : YOKE_NO_HANDLE;
    yoke_ti_unlock(key);
    if (yoke_queue_core(queue) >= 0)
        return queue;
    if (yoke_ti_find_on(MessageQ_getProcId(id), RESERVED_SPACE, index_name(id).text, &queue, sizeof queue) <
        0)
        return YOKE_NO_HANDLE;
    yoke_ti_on_reset(&reset);
    key = yoke_ti_lock();
    reserved[place].id = id;
    reserved[place].queue = queue;
    yoke_ti_unlock(key);
    return queue;
}

/* MessageQ_INVALIDMESSAGEQ if the index has no room in an id. */
static MessageQ_QueueId id_of(yoke_queue queue)
{
    uint32_t index = yoke_handle_index(queue) + YOKE_TI_FIRST_NATIVE;
    int core = yoke_queue_core(queue);
    return core < 0 || index >= MessageQ_INVALIDMESSAGEQ ? MessageQ_INVALIDMESSAGEQ
                                                         : (uint32_t)core << 16 | index;
}

static Int add_name(MessageQ_Handle object, const char *name)
{
    char *slot = object->names[*object->names[0] != '\0'];
    if (!*name || !yoke_ti_name_fits(name))
        return MessageQ_E_INVALIDARG;
    Int status = *slot ? MessageQ_E_MAXREACHED : yoke_ti_publish(SPACE, name, &object->id, sizeof object->id);
    if (status == MessageQ_S_SUCCESS)
        memcpy(slot, name, strlen(name) + 1);
    return status;
}

static void destroy(MessageQ_Handle object)
{
    for (size_t i = 0; i < 2; i++) {
        if (*object->names[i])
            yoke_ti_withdraw(SPACE, object->names[i]);
    }
    if (is_reserved(object->id))
        yoke_ti_withdraw(RESERVED_SPACE, index_name(object->id).text);
    yoke_queue_delete(object->queue);
    free(object);
}

static bool identify(MessageQ_Handle object, UInt16 index)
{
    MessageQ_QueueId id = index == ANY_INDEX ? id_of(object->queue)
                                             : (UInt32)yoke_ti.self << 16 | (index + YOKE_TI_FIRST_RESERVED);
    if (id == MessageQ_INVALIDMESSAGEQ ||
        (is_reserved(id) &&
         yoke_ti_publish(RESERVED_SPACE, index_name(id).text, &object->queue, sizeof object->queue) < 0))
        return false;
    object->id = id;
    return true;
}

static MessageQ_Handle create(const char *name, const void *synchronizer, UInt16 index)
{
    if (name && !*name)
        name = NULL;
    if (!yoke_ti_ready() || synchronizer || !yoke_ti_name_fits(name) ||
        (index != ANY_INDEX && index >= YOKE_TI_FIRST_NATIVE - YOKE_TI_FIRST_RESERVED))
        return NULL;
    MessageQ_Handle object = calloc(1, sizeof *object);
    if (!object)
        return NULL;
    /* The native name is for native programs and for `yoke status`. Another processor may have it. */
    int result = yoke_queue_create(name, &object->queue);
    if (result == YOKE_ERROR_EXISTS)
        result = yoke_queue_create(NULL, &object->queue);
    if (result < 0 || !identify(object, index) || (name && add_name(object, name) < 0)) {
        destroy(object);
        return NULL;
    }
    yoke_ti_on_reset(&reset);
    uintptr_t key = yoke_ti_lock();
    object->next = queues;
    queues = object;
    yoke_ti_unlock(key);
    return object;
}

Int MessageQ_delete(MessageQ_Handle *handle)
{
    if (!yoke_ti_ready())
        return MessageQ_E_INVALIDSTATE;
    uintptr_t key = yoke_ti_lock();
    MessageQ_Handle *place = &queues;
    while (*place && !(handle && *place == *handle))
        place = &(*place)->next;
    MessageQ_Handle object = *place;
    if (object)
        *place = object->next;
    yoke_ti_unlock(key);
    if (!object)
        return MessageQ_E_INVALIDARG;
    destroy(object);
    *handle = NULL;
    return MessageQ_S_SUCCESS;
}

Int MessageQ_open(String name, MessageQ_QueueId *queueId)
{
    if (!YOKE_TI_BIOS && queueId)
        *queueId = MessageQ_INVALIDMESSAGEQ;
    if (!yoke_ti_ready())
        return MessageQ_E_INVALIDSTATE;
    if (!name || !queueId)
        return MessageQ_E_INVALIDARG;
    Int status = yoke_ti_find(NULL, SPACE, name, queueId, sizeof *queueId);
    if (status < 0)
        return status;
    /* The supervisor goes by who has opened a queue to tell whose gets a death ends. */
    yoke_queue queue;
    yoke_queue_open(name, YOKE_NO_WAIT, &queue);
    return MessageQ_S_SUCCESS;
}

Int MessageQ_close(MessageQ_QueueId *queueId)
{
    if (!yoke_ti_ready())
        return MessageQ_E_INVALIDSTATE;
    if (!queueId)
        return MessageQ_E_INVALIDARG;
    *queueId = MessageQ_INVALIDMESSAGEQ;
    return MessageQ_S_SUCCESS;
}

MessageQ_QueueId MessageQ_getQueueId(MessageQ_Handle handle)
{
    return handle ? handle->id : MessageQ_INVALIDMESSAGEQ;
}

Int MessageQ_count(MessageQ_Handle handle)
{
    if (YOKE_TI_IPC3_LINUX)
        return -1;
    int count = handle ? yoke_queue_count(handle->queue) : YOKE_ERROR_ARGUMENT;
    return count < 0 ? yoke_ti_status(count) : count;
}

static void unblock(MessageQ_Handle handle, Int status)
{
    if (!handle)
        return;
    __atomic_store_n(&handle->unblocked, status, __ATOMIC_RELEASE);
    yoke_queue_unblock(handle->queue);
}

Void MessageQ_unblock(MessageQ_Handle handle)
{
    unblock(handle, MessageQ_E_UNBLOCKED);
}

static Int check_heap_id(UInt16 id)
{
    if (!yoke_ti_ready())
        return MessageQ_E_INVALIDSTATE;
    return id < YOKE_TI_MESSAGE_HEAPS ? MessageQ_S_SUCCESS : MessageQ_E_INVALIDHEAPID;
}

Int MessageQ_registerHeap(Ptr heap, UInt16 heapId)
{
    Int status = check_heap_id(heapId);
    if (status < 0)
        return status;
    if (!heap && YOKE_TI_SYSLINK_LINUX)
        return MessageQ_E_INVALIDARG;
    /* IPC 3's Linux side has no heaps to pass, and ignores the pointer. */
    struct yoke_ti_message_heap entry = {.heap = YOKE_TI_IPC3_LINUX ? NULL : heap, .registered = true};
    if (entry.heap && entry.heap->functions->pool)
        entry.pool = entry.heap->functions->pool(entry.heap);
    uintptr_t key = yoke_ti_lock();
    if (yoke_ti.message_heaps[heapId].registered)
        status = MessageQ_E_ALREADYEXISTS;
    else
        yoke_ti.message_heaps[heapId] = entry;
    yoke_ti_unlock(key);
    return status;
}

Int MessageQ_unregisterHeap(UInt16 heapId)
{
    Int status = check_heap_id(heapId);
    if (status == MessageQ_S_SUCCESS)
        yoke_ti.message_heaps[heapId] = (struct yoke_ti_message_heap){0};
    return status;
}

#if !YOKE_TI_IPC3
Void MessageQ_Params_init(MessageQ_Params *params)
{
    if (params)
        *params = (MessageQ_Params){0};
}

MessageQ_Handle MessageQ_create(String name, const MessageQ_Params *params)
{
    return create(name, params ? params->synchronizer : NULL, ANY_INDEX);
}
#else
Void MessageQ_Params_init(MessageQ_Params *params)
{
    if (params)
        *params = (MessageQ_Params){.queueIndex = MessageQ_ANY};
}

Void MessageQ_Params2_init(MessageQ_Params2 *params)
{
    if (params)
        *params = (MessageQ_Params2){.queueIndex = MessageQ_ANY};
}

MessageQ_Handle MessageQ_create(String name, const MessageQ_Params *params)
{
    return params ? create(name, params->synchronizer, params->queueIndex) : create(name, NULL, ANY_INDEX);
}

MessageQ_Handle MessageQ_create2(String name, const MessageQ_Params2 *params)
{
    return params ? create(name, params->synchronizer, params->queueIndex) : create(name, NULL, ANY_INDEX);
}

MessageQ_QueueId MessageQ_openQueueId(UInt16 queueIndex, UInt16 procId)
{
    if (!yoke_ti_is_processor(procId) || queueIndex >= MessageQ_INVALIDMESSAGEQ - MessageQ_PORTOFFSET)
        return MessageQ_INVALIDMESSAGEQ;
    MessageQ_QueueId id = (UInt32)procId << 16 | (queueIndex + YOKE_TI_FIRST_RESERVED);
    /* On a board the slaves are up long before a Linux program starts, so it puts at once and never retries.
     */
    if (!YOKE_TI_BIOS && is_reserved(id) && procId != yoke_ti.self) {
        for (yoke_time end = yoke_after_ms(START_UP_MILLISECONDS);
             !yoke_ti_reserved_queue(id) && yoke_now() < end;)
            yoke_ti_rest();
    }
    return id;
}

MessageQ_Handle MessageQ_getLocalHandle(MessageQ_QueueId queueId)
{
    uintptr_t key = yoke_ti_lock();
    MessageQ_Handle object = queues;
    while (object && object->id != queueId)
        object = object->next;
    yoke_ti_unlock(key);
    return object;
}

Int MessageQ_announce(String name, MessageQ_Handle *handle)
{
    return name && handle && *handle ? add_name(*handle, name) : MessageQ_E_INVALIDARG;
}

Void MessageQ_shutdown(MessageQ_Handle handle)
{
    unblock(handle, MessageQ_E_SHUTDOWN);
}
#endif
