/* The calls on an open FrameQBufMgr. */
#include "compat/ti/frame_manager.h"

#include "ipc/frame_pool.h"

static Int32 status_of(int result)
{
    switch (result) {
    case YOKE_OK:
        return FrameQBufMgr_S_SUCCESS;
    case YOKE_ERROR_ARGUMENT:
    case YOKE_ERROR_FOREIGN:
    case YOKE_ERROR_NOT_OWNER:
        return FrameQBufMgr_E_INVALIDARG;
    case YOKE_ERROR_TIMEOUT:
    case YOKE_ERROR_PEER_GONE:
    case YOKE_ERROR_TOO_BIG:
        return FrameQBufMgr_E_ALLOC_FRAME;
    case YOKE_ERROR_NO_MEMORY:
        return FrameQBufMgr_E_INSUFFICIENT_HDRBUFS;
    default:
        return FrameQBufMgr_E_FAIL;
    }
}

/* Notification */

/* Returns whether that was a change. */
static bool set_armed(FrameQBufMgr_Handle manager, bool armed)
{
    uintptr_t key = yoke_ti_lock();
    bool changes = manager->armed != armed;
    manager->armed = armed;
    yoke_ti_unlock(key);
    for (uint32_t pool = 0; changes && pool < manager->pool_count; pool++)
        yoke_frame_watch(manager->pools[pool].handle, YOKE_TI_EVENT_FRAME_POOLS, armed);
    return changes;
}

static bool arm(FrameQBufMgr_Handle manager)
{
    return manager->notify.notifyType != SysLink_NOTIFICATION_NONE && set_armed(manager, true);
}

static bool has_enough(FrameQBufMgr_Handle manager, yoke_frame_pool named)
{
    for (uint32_t pool = 0; pool < manager->pool_count; pool++) {
        UInt32 count;
        if ((!named || named == manager->pools[pool].handle) &&
            yoke_ti_manager_count_free(manager, pool, &count) >= 0 && count &&
            count >= manager->notify.watermark)
            return true;
    }
    return false;
}

static Void on_free(UInt16 sender, UInt16 line, UInt32 event, UArg argument, UInt32 pool)
{
    (void)sender, (void)line, (void)event;
    FrameQBufMgr_Handle manager = (void *)argument;
    if (__atomic_load_n(&manager->armed, __ATOMIC_RELAXED) && has_enough(manager, pool) &&
        (!yoke_ti_fires_once(manager->notify.notifyType) || set_armed(manager, false)))
        manager->notify.cbFxnPtr(manager->notify.cbClientHandle, manager->notify.cbContext, 0);
}

Int32 FrameQBufMgr_registerNotifier(FrameQBufMgr_Handle handle, FrameQBufMgr_NotifyParams *params)
{
    if (!handle || !params || !params->cbFxnPtr || !yoke_ti_is_notify_type(params->notifyType))
        return FrameQBufMgr_E_INVALIDARG;
    if (handle->notify.cbFxnPtr || yoke_ti_listen(YOKE_TI_EVENT_FRAME_POOLS, on_free, handle) < 0)
        return FrameQBufMgr_E_FAIL;
    handle->notify = *params;
    if (params->notifyType == SysLink_NOTIFICATION_HDWRFIFO_ALWAYS ||
        (params->notifyType == SysLink_NOTIFICATION_ALWAYS && params->watermark <= 1))
        arm(handle);
    return FrameQBufMgr_S_SUCCESS;
}

Int32 FrameQBufMgr_unregisterNotifier(FrameQBufMgr_Handle handle)
{
    if (!handle || !handle->notify.cbFxnPtr)
        return handle ? FrameQBufMgr_E_FAIL : FrameQBufMgr_E_INVALIDARG;
    yoke_ti_unlisten(YOKE_TI_EVENT_FRAME_POOLS, on_free, handle);
    set_armed(handle, false);
    handle->notify = (FrameQBufMgr_NotifyParams){0};
    return FrameQBufMgr_S_SUCCESS;
}

/* Frames */

Frame yoke_ti_frame_arrive(yoke_frame *native)
{
    Frame frame = yoke_frame_extension(native);
    struct frame_visit visit;
    if (YOKE_UNLIKELY(frame_enter(&visit, native) < 0))
        return frame;
    const struct frame_pool *pool = visit.pool;
    uint32_t original = frame_original(pool, visit.index);
    uint32_t planes = original < pool->shape.count ? pool->shape.planes : 0;
    for (uint32_t index = 0; index < planes && index < frame->numFrameBuffers; index++) {
        uintptr_t buffer = (uintptr_t)frame_plane_of(pool, original, index);
        /* A store would take the line from the other core, even if it changed nothing. */
        if (yoke_ti_buffer_info(frame, index)->bufPtr != buffer)
            yoke_ti_buffer_info(frame, index)->bufPtr = (UInt32)buffer;
    }
    frame_leave(&visit);
    return frame;
}

/* A pool's headers start out as zeros. Filling each in at its first alloc leaves those of an adopted pool
 * alone. */
static __attribute__((noinline)) void write_header(FrameQBufMgr_Handle manager, UInt32 number,
                                                   yoke_frame *native)
{
    const struct yoke_ti_frame_pool *pool = &manager->pools[number];
    Frame frame = yoke_frame_extension(native);
    UInt8 index = 0;
    for (yoke_frame_view view; yoke_frame_plane(native, index, &view) == YOKE_OK; index++)
        *yoke_ti_buffer_info(frame, index) = (Frame_FrameBufInfo){.bufSize = view.size,
                                                                  .pixelFormat = pool->buffers[index].format,
                                                                  .height = pool->buffers[index].height,
                                                                  .width = pool->buffers[index].width};
    frame->baseHeaderSize = (UInt16)FrameQBufMgr_getBaseHeaderSize(index);
    frame->headerSize = (UInt16)pool->header_bytes;
    frame->frmAllocaterId = FrameQBufMgr_getId(manager);
    frame->freeFrmQueueNo = (UInt8)number;
    frame->numFrameBuffers = index;
}

static inline Frame hand_out(FrameQBufMgr_Handle manager, UInt32 pool, yoke_frame *native)
{
    if (YOKE_UNLIKELY(!((Frame)yoke_frame_extension(native))->headerSize))
        write_header(manager, pool, native);
    return yoke_ti_frame_arrive(native);
}

Int32 FrameQBufMgr_alloc(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame *frame)
{
    if (YOKE_UNLIKELY(!handle || !frame))
        return FrameQBufMgr_E_INVALIDARG;
    yoke_frame *native;
    int result = yoke_frame_alloc(handle->pools[0].handle, YOKE_NO_WAIT, &native);
    if (YOKE_UNLIKELY(result < 0) && arm(handle))
        result = yoke_frame_alloc(handle->pools[0].handle, YOKE_NO_WAIT, &native);
    *frame = result < 0 ? NULL : hand_out(handle, 0, native);
    return status_of(result);
}

Int32 FrameQBufMgr_allocv(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], UInt32 freeQId[],
                          UInt8 *count)
{
    yoke_frame_pool pools[YOKE_FRAME_VECTOR_MAX];
    yoke_frame *natives[YOKE_FRAME_VECTOR_MAX];
    if (!handle || !frames || !freeQId || !count || !*count || *count > YOKE_FRAME_VECTOR_MAX)
        return FrameQBufMgr_E_INVALIDARG;
    size_t wanted = *count;
    for (size_t i = 0; i < wanted; i++) {
        if (freeQId[i] >= handle->pool_count)
            return FrameQBufMgr_E_INVALIDARG;
        pools[i] = handle->pools[freeQId[i]].handle;
    }
    int result = yoke_frame_alloc_many(pools, YOKE_NO_WAIT, natives, wanted);
    if (result < 0 && arm(handle))
        result = yoke_frame_alloc_many(pools, YOKE_NO_WAIT, natives, wanted);
    for (size_t i = 0; i < wanted; i++)
        frames[i] = result < 0 ? NULL : hand_out(handle, freeQId[i], natives[i]);
    if (result < 0)
        *count = 0;
    return status_of(result);
}

Int32 FrameQBufMgr_free(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame)
{
    return handle ? status_of(yoke_frame_free_and_tell(yoke_ti_native_frame(frame)))
                  : FrameQBufMgr_E_INVALIDARG;
}

bool yoke_ti_native_frames(Frame frames[], UInt32 count, yoke_frame *natives[YOKE_FRAME_VECTOR_MAX])
{
    if (!frames || !count || count > YOKE_FRAME_VECTOR_MAX)
        return false;
    for (UInt32 i = 0; i < count; i++) {
        natives[i] = yoke_ti_native_frame(frames[i]);
        for (UInt32 earlier = 0; earlier < i; earlier++) {
            if (natives[earlier] == natives[i])
                return false;
        }
        if (!yoke_frame_origin(natives[i]))
            return false;
    }
    return true;
}

Int32 FrameQBufMgr_freev(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], UInt32 count)
{
    yoke_frame *natives[YOKE_FRAME_VECTOR_MAX];
    int result = handle && yoke_ti_native_frames(frames, count, natives) ? YOKE_OK : YOKE_ERROR_ARGUMENT;
    for (UInt32 i = 0; result == YOKE_OK && i < count; i++)
        result = yoke_frame_free_and_tell(natives[i]);
    return status_of(result);
}

static void drop_copies(Frame copies[], UInt32 count)
{
    for (UInt32 i = 0; i < count; i++) {
        yoke_frame_free(yoke_ti_native_frame(copies[i]));
        copies[i] = NULL;
    }
}

Int32 FrameQBufMgr_dup(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame, FrameQBufMgr_Frame copies[],
                       UInt32 copyCount)
{
    if (!handle || !copies || !copyCount)
        return FrameQBufMgr_E_INVALIDARG;
    for (UInt32 made = 0; made < copyCount; made++) {
        yoke_frame *copy;
        int result = yoke_frame_duplicate(yoke_ti_native_frame(frame), &copy);
        copies[made] = result < 0 ? NULL : yoke_frame_extension(copy);
        if (result < 0) {
            drop_copies(copies, made);
            return status_of(result);
        }
    }
    return FrameQBufMgr_S_SUCCESS;
}

Int32 FrameQBufMgr_dupv(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], FrameQBufMgr_Frame **copies,
                        UInt32 copyCount, UInt32 frameCount)
{
    if (!frames || !copies || !frameCount)
        return FrameQBufMgr_E_INVALIDARG;
    for (UInt32 done = 0; done < frameCount; done++) {
        Int32 status = FrameQBufMgr_dup(handle, frames[done], copies[done], copyCount);
        if (status < 0) {
            while (done--)
                drop_copies(copies[done], copyCount);
            return status;
        }
    }
    return FrameQBufMgr_S_SUCCESS;
}

Int32 yoke_ti_manager_count_free(FrameQBufMgr_Handle manager, UInt32 pool, UInt32 *count)
{
    if (!manager || !count || pool >= manager->pool_count)
        return FrameQBufMgr_E_INVALIDARG;
    yoke_frame_pool_stats stats = {0};
    int result = yoke_frame_pool_describe(manager->pools[pool].handle, &stats);
    *count = stats.free;
    return status_of(result);
}

Int32 FrameQBufMgr_getNumFreeFrames(FrameQBufMgr_Handle handle, UInt32 *count)
{
    return yoke_ti_manager_count_free(handle, 0, count);
}

Int32 FrameQBufMgr_control(FrameQBufMgr_Handle handle, Int32 command, Ptr arg)
{
    (void)command, (void)arg;
    return handle ? FrameQBufMgr_E_NOTIMPLEMENTED : FrameQBufMgr_E_INVALIDARG;
}

Ptr FrameQBufMgr_add(FrameQBufMgr_Handle handle, UInt8 pool)
{
    (void)handle, (void)pool;
    return NULL;
}

Int32 FrameQBufMgr_remove(FrameQBufMgr_Handle handle, UInt8 pool, FrameQBufMgr_Frame frame)
{
    return FrameQBufMgr_control(handle, pool, frame);
}

/* Cache upkeep */

typedef int upkeep(const void *address, size_t size);

static Int32 keep_up_frame(FrameQBufMgr_Handle manager, Frame frame, upkeep *keep_up, bool with_buffers)
{
    yoke_frame *native = yoke_ti_native_frame(frame);
    yoke_frame_pool_stats stats;
    if (!manager || yoke_frame_pool_describe(yoke_frame_origin(native), &stats) < 0)
        return FrameQBufMgr_E_INVALIDARG;
    /* The header has no other writer, and it holds this core's addresses, so an invalidation must not drop
     * it. */
    yoke_cache_write_back(frame, stats.extension);
    int result = keep_up(frame, stats.extension);
    yoke_frame_view view;
    for (unsigned index = 0;
         with_buffers && result == YOKE_OK && yoke_frame_plane(native, index, &view) == YOKE_OK; index++)
        result = keep_up(view.buffer, view.size);
    return status_of(result);
}

#define UPKEEP(name, keep_up)                                                                             \
    Int32 FrameQBufMgr_##name(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame)                       \
    {                                                                                                     \
        return keep_up_frame(handle, frame, keep_up, true);                                               \
    }                                                                                                     \
    Int32 FrameQBufMgr_##name##HeaderBuf(FrameQBufMgr_Handle handle, Ptr header)                          \
    {                                                                                                     \
        return keep_up_frame(handle, header, keep_up, false);                                             \
    }                                                                                                     \
    Int32 FrameQBufMgr_##name##FrameBuf(FrameQBufMgr_Handle handle, Ptr buffer, UInt32 size, UInt8 index) \
    {                                                                                                     \
        return handle && index < FrameQBufMgr_MAX_FRAMEBUFS ? status_of(keep_up(buffer, size))            \
                                                            : FrameQBufMgr_E_INVALIDARG;                  \
    }

UPKEEP(writeBack, yoke_cache_write_back)
UPKEEP(invalidate, yoke_cache_invalidate)
