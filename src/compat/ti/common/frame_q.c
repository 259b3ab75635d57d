/* The calls on an open end of a FrameQ. Statuses of the manager pass through where FrameQ has none of its
 * own. */
#include "compat/ti/frame_q.h"

#include "base/local.h"

/* A reader's notes. The writer's are its echoes, by reader. */
enum {
    NOTE_WISH,
    NOTE_WATERMARK
};

enum {
    WRITER = FrameQ_MODE_WRITER,
    READER = FrameQ_MODE_READER,
    EITHER = WRITER | READER
};

static inline Int32 check(FrameQ_Handle queue, unsigned modes, bool arguments_are_valid)
{
    if (YOKE_UNLIKELY(!queue || !arguments_are_valid))
        return FrameQ_E_INVALIDARG;
    return queue->mode & modes ? FrameQ_S_SUCCESS : FrameQ_E_ACCESSDENIED;
}

static Int32 status_of(int result)
{
    switch (result) {
    case YOKE_ERROR_ARGUMENT:
    case YOKE_ERROR_FOREIGN:
    case YOKE_ERROR_NOT_OWNER:
        return FrameQ_E_INVALIDARG;
    case YOKE_ERROR_TIMEOUT:
    case YOKE_ERROR_END:
    case YOKE_ERROR_PEER_GONE:
        return FrameQ_E_EMPTY;
    case YOKE_ERROR_NO_MEMORY:
        return FrameQBufMgr_E_INSUFFICIENT_HDRBUFS;
    default:
        return result < 0 ? FrameQ_E_FAIL : FrameQ_S_SUCCESS;
    }
}

/* Notification */

static bool arm(FrameQ_Handle reader)
{
    if (reader->notifier.type == FrameQ_NOTIFICATION_NONE)
        return false;
    yoke_frame_peer writer = {0};
    yoke_frame_describe_peer(reader->end, YOKE_FRAME_WRITER, 0, &writer);
    if (!yoke_ti_notifier_arm(&reader->notifier, writer.notes[reader->seat]))
        return false;
    yoke_frame_set_note(reader->end, NOTE_WISH, reader->notifier.wish);
    return true;
}

static void notify_if_due(FrameQ_Handle writer, unsigned seat, const UInt32 *channels, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        yoke_frame_peer reader;
        if (yoke_frame_describe_peer(writer->end, (int)seat, channels[i], &reader) < 0)
            return;
        uint32_t wish = reader.notes[NOTE_WISH];
        if (yoke_ti_wish_is_armed(wish, writer->echoes[seat]) &&
            reader.queued >= reader.notes[NOTE_WATERMARK]) {
            if (wish & YOKE_TI_WISH_ONCE)
                yoke_frame_set_note(writer->end, seat, writer->echoes[seat] = wish);
            yoke_ti_notifier_fire(reader.core, YOKE_TI_EVENT_FRAME_Q, wish);
            return;
        }
    }
}

static inline Int32 finish_put(FrameQ_Handle writer, int result, const UInt32 *channels, size_t count)
{
    if (YOKE_UNLIKELY(result < 0))
        return status_of(result);
    int noted = yoke_frame_noted_readers(writer->end);
    for (unsigned seat = 0; noted > 0 && seat < FrameQ_MAX_INST_READERS; seat++) {
        if (noted >> seat & 1)
            notify_if_due(writer, seat, channels, count);
    }
    return FrameQ_S_SUCCESS;
}

static void run_callback(struct yoke_ti_notifier *notifier, UInt16 message)
{
    const FrameQ_NotifyParams *params = &((FrameQ_Handle)notifier)->notify;
    params->cbFxnPtr(params->cbClientHandle, params->cbContext, message);
}

static void on_free(FrameQBufMgr_Handle client, Ptr writer, UInt32 message)
{
    (void)client;
    run_callback(writer, (UInt16)message);
}

static Int32 start_for_writer(FrameQ_Handle writer)
{
    FrameQBufMgr_NotifyParams params = {.notifyType = (SysLink_NotifyType)writer->notify.notifyType,
                                        .watermark = writer->notify.watermark,
                                        .cbFxnPtr = on_free,
                                        .cbContext = writer};
    return FrameQBufMgr_registerNotifier(writer->manager, &params) < 0 ? FrameQ_E_FRAMEQBUFMGRREGCLIENT
                                                                       : FrameQ_S_SUCCESS;
}

static Int32 start_for_reader(FrameQ_Handle reader)
{
    for (unsigned seat = 0; seat < FrameQ_MAX_INST_READERS; seat++) {
        yoke_frame_peer peer;
        if (yoke_frame_describe_peer(reader->end, (int)seat, 0, &peer) == YOKE_OK && peer.self)
            reader->seat = seat;
    }
    reader->notifier = (struct yoke_ti_notifier){.run = run_callback, .event = YOKE_TI_EVENT_FRAME_Q};
    if (!yoke_ti_notifier_start(&reader->notifier))
        return FrameQ_E_CLIENTNOTIFYMGRREGCLIENT;
    yoke_ti_notifier_set_type(&reader->notifier, reader->notify.notifyType);
    yoke_frame_set_note(reader->end, NOTE_WATERMARK, reader->notify.watermark);
    yoke_frame_set_note(reader->end, NOTE_WISH, reader->notifier.wish);
    return FrameQ_S_SUCCESS;
}

Int32 FrameQ_registerNotifier(FrameQ_Handle handle, FrameQ_NotifyParams *params)
{
    Int32 status =
        check(handle, EITHER, params && params->cbFxnPtr && yoke_ti_is_notify_type(params->notifyType));
    if (status < 0 || handle->notify.cbFxnPtr)
        return status < 0 ? status : FrameQ_E_ALREADYREGISTERED;
    handle->notify = *params;
    status = handle->mode == FrameQ_MODE_WRITER ? start_for_writer(handle) : start_for_reader(handle);
    if (status < 0)
        handle->notify.cbFxnPtr = NULL;
    return status;
}

Int32 FrameQ_unregisterNotifier(FrameQ_Handle handle)
{
    Int32 status = check(handle, EITHER, true);
    if (status < 0 || !handle->notify.cbFxnPtr)
        return status < 0 ? status : FrameQ_E_FAIL;
    if (handle->mode == FrameQ_MODE_WRITER) {
        FrameQBufMgr_unregisterNotifier(handle->manager);
    } else {
        yoke_frame_set_note(handle->end, NOTE_WISH, 0);
        yoke_frame_set_note(handle->end, NOTE_WATERMARK, 0);
        yoke_ti_notifier_stop(&handle->notifier);
    }
    handle->notify.cbFxnPtr = NULL;
    return FrameQ_S_SUCCESS;
}

Int32 FrameQ_sendNotify(FrameQ_Handle handle, UInt16 msg)
{
    Int32 status = check(handle, WRITER, true);
    if (status < 0)
        return status;
    bool sent = false;
    for (int seat = 0; seat < FrameQ_MAX_INST_READERS; seat++) {
        yoke_frame_peer reader;
        if (yoke_frame_describe_peer(handle->end, seat, 0, &reader) == YOKE_OK)
            sent |= yoke_ti_notifier_send(reader.core, YOKE_TI_EVENT_FRAME_Q, reader.notes[NOTE_WISH], msg);
    }
    if (!sent)
        yoke_ti_rest();
    return sent ? FrameQ_S_SUCCESS : FrameQ_E_FAIL;
}

/* Frames */

static inline Int32 status_of_alloc(Int32 status)
{
    return status == FrameQBufMgr_E_ALLOC_FRAME ? FrameQ_E_FAIL : status;
}

Int32 FrameQ_alloc(FrameQ_Handle handle, FrameQ_Frame *frame)
{
    Int32 status = check(handle, WRITER, true);
    return status < 0 ? status : status_of_alloc(FrameQBufMgr_alloc(handle->manager, frame));
}

Int32 FrameQ_allocv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 freeQId[], UInt8 *count)
{
    Int32 status = check(handle, WRITER, true);
    return status < 0 ? status
                      : status_of_alloc(FrameQBufMgr_allocv(handle->manager, frames, freeQId, count));
}

Int32 FrameQ_free(FrameQ_Handle handle, FrameQ_Frame frame)
{
    Int32 status = check(handle, EITHER, true);
    return status < 0 ? status : FrameQBufMgr_free(handle->manager, frame);
}

Int32 FrameQ_freev(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 count)
{
    Int32 status = check(handle, EITHER, true);
    return status < 0 ? status : FrameQBufMgr_freev(handle->manager, frames, count);
}

Int32 FrameQ_dup(FrameQ_Handle handle, FrameQ_Frame frame, FrameQ_Frame *copy)
{
    Int32 status = check(handle, EITHER, true);
    return status < 0 ? status : FrameQBufMgr_dup(handle->manager, frame, copy, 1);
}

Int32 FrameQ_put(FrameQ_Handle handle, FrameQ_Frame frame)
{
    Int32 status = check(handle, EITHER, frame);
    if (status < 0)
        return status;
    yoke_frame *native = yoke_ti_native_frame(frame);
    if (YOKE_UNLIKELY(handle->mode == FrameQ_MODE_READER))
        return status_of(yoke_frame_put_back(handle->end, 0, native));
    return finish_put(handle, yoke_frame_put(handle->end, 0, native), &(UInt32){0}, 1);
}

/* On firmware UInt32 and uint32_t are different types. There is at least one id. */
static const uint32_t *native_channels(const UInt32 *ids, size_t count,
                                       uint32_t channels[YOKE_FRAME_VECTOR_MAX])
{
    size_t i = 0;
    do
        channels[i] = ids[i];
    while (++i < count);
    return channels;
}

/* The last goes first, so that the frames keep their order. */
static Int32 put_back(FrameQ_Handle reader, yoke_frame **natives, const UInt32 *channels, size_t count)
{
    int result = YOKE_OK;
    for (size_t i = 0; i < count; i++) {
        if (channels[i] >= reader->queue_count)
            return FrameQ_E_INVALIDARG;
    }
    while (result == YOKE_OK && count--)
        result = yoke_frame_put_back(reader->end, channels[count], natives[count]);
    return status_of(result);
}

Int32 FrameQ_putv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 filledQueueId[], UInt8 count)
{
    yoke_frame *natives[YOKE_FRAME_VECTOR_MAX];
    Int32 status = check(handle, EITHER, filledQueueId && yoke_ti_native_frames(frames, count, natives));
    if (status < 0)
        return status;
    if (handle->mode == FrameQ_MODE_READER)
        return put_back(handle, natives, filledQueueId, count);
    uint32_t channels[YOKE_FRAME_VECTOR_MAX];
    int result =
        yoke_frame_put_many(handle->end, native_channels(filledQueueId, count, channels), natives, count);
    return finish_put(handle, result, filledQueueId, count);
}

Int32 FrameQ_get(FrameQ_Handle handle, FrameQ_Frame *frame)
{
    Int32 status = check(handle, READER, frame);
    if (status < 0)
        return status;
    yoke_frame *native;
    int result = yoke_frame_get(handle->end, 0, YOKE_NO_WAIT, &native);
    if (result < 0 && arm(handle))
        result = yoke_frame_get(handle->end, 0, YOKE_NO_WAIT, &native);
    *frame = result < 0 ? NULL : yoke_ti_frame_arrive(native);
    return result < 0 ? status_of(result) : FrameQ_S_SUCCESS;
}

Int32 FrameQ_getv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 filledQueueId[], UInt8 *count)
{
    Int32 status = check(handle, READER,
                         frames && filledQueueId && count && *count && *count <= FrameQ_MAX_FRAMESINVAPI);
    if (status < 0)
        return status;
    yoke_frame *natives[YOKE_FRAME_VECTOR_MAX];
    size_t wanted = *count;
    uint32_t channels[YOKE_FRAME_VECTOR_MAX];
    native_channels(filledQueueId, wanted, channels);
    status = status_of(yoke_frame_get_many(handle->end, channels, YOKE_NO_WAIT, natives, wanted));
    if (status == FrameQ_E_EMPTY && arm(handle))
        status = status_of(yoke_frame_get_many(handle->end, channels, YOKE_NO_WAIT, natives, wanted));
    for (size_t i = 0; i < wanted; i++)
        frames[i] = status < 0 ? NULL : yoke_ti_frame_arrive(natives[i]);
    if (status < 0)
        *count = 0;
    return status == FrameQ_E_EMPTY ? FrameQ_E_INSUFFICENT_FRAMES : status;
}

Int32 FrameQ_getvNumFrames(FrameQ_Handle handle, UInt32 counts[], UInt8 filledQId[], UInt8 count)
{
    Int32 status = check(handle, EITHER, counts && filledQId && count);
    for (UInt8 i = 0; status >= 0 && i < count; i++) {
        int result = yoke_frame_count(handle->end, filledQId[i]);
        counts[i] = result < 0 ? 0 : (UInt32)result;
        status = status_of(result);
    }
    return status;
}

Int32 FrameQ_getvNumFreeFrames(FrameQ_Handle handle, UInt32 counts[], UInt8 freeQId[], UInt8 count)
{
    Int32 status = counts && freeQId && count && handle ? FrameQ_S_SUCCESS : FrameQ_E_INVALIDARG;
    for (UInt8 i = 0; status >= 0 && i < count; i++)
        status = yoke_ti_manager_count_free(handle->manager, freeQId[i], &counts[i]);
    return status;
}

Int32 FrameQ_getNumFrames(FrameQ_Handle handle, UInt32 *count)
{
    return FrameQ_getvNumFrames(handle, count, &(UInt8){0}, 1);
}

Int32 FrameQ_getNumFreeFrames(FrameQ_Handle handle, UInt32 *count)
{
    return FrameQ_getvNumFreeFrames(handle, count, &(UInt8){0}, 1);
}

Int32 FrameQ_control(FrameQ_Handle handle, Int32 command, Ptr arg)
{
    (void)command, (void)arg;
    return handle ? FrameQ_E_NOTIMPLEMENTED : FrameQ_E_INVALIDARG;
}
