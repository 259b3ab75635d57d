/* The calls on an open end of a RingIO. */
#include "compat/ti/ring_io.h"

#include "base/local.h"

#define PAUSE_TURNS 64u

enum {
    NOTE_WISH,
    NOTE_WATERMARK,
    NOTE_ECHO
};

/* For the native results that have no special meaning to the call. */
static Int failure(int result)
{
    return result == YOKE_ERROR_ARGUMENT     ? RingIO_E_INVALIDARG
           : result == YOKE_ERROR_BAD_HANDLE ? RingIO_E_INVALIDSTATE
                                             : RingIO_E_FAIL;
}

/* All zero for a broken end. */
static yoke_stream_status describe(RingIO_Handle ring)
{
    yoke_stream_status status = {.peer = YOKE_ERROR_NOT_FOUND};
    yoke_stream_describe(ring->end, &status);
    return status;
}

/* Notification. While an end has a wish, its peer runs a real fence between a release and its look at the
 * notes. The first wish has a heavy fence for that; a release towards firmware, or on it, has a real one
 * anyway. */

static uint32_t peer_note(RingIO_Handle ring, unsigned index)
{
    uint32_t value = 0;
    yoke_stream_peer_note(ring->end, index, &value);
    return value;
}

static void publish(RingIO_Handle ring)
{
    yoke_stream_set_note(ring->end, NOTE_WATERMARK, ring->watermark);
    yoke_stream_set_note(ring->end, NOTE_WISH, ring->notifier.wish);
    yoke_port_fence(); /* the wish before the next look at the level */
}

static bool arm(RingIO_Handle ring)
{
    if (ring->notifier.type == RingIO_NOTIFICATION_NONE ||
        !yoke_ti_notifier_arm(&ring->notifier, peer_note(ring, NOTE_ECHO)))
        return false;
    publish(ring);
    return true;
}

/* Arms after a call that saw `level` and cannot be repeated. A release in between found nothing armed. */
static void arm_and_catch_up(RingIO_Handle ring, uint32_t level)
{
    if (!arm(ring))
        return;
    yoke_stream_status status = describe(ring);
    uint32_t now = ring->writes ? status.room : status.data;
    if (now > level && now >= ring->watermark)
        yoke_ti_notifier_fire(yoke_ti.self, YOKE_TI_EVENT_RING_IO, ring->notifier.wish);
}

static __attribute__((noinline)) void notify_if_due(RingIO_Handle ring)
{
    yoke_port_fence();
    uint32_t wish = peer_note(ring, NOTE_WISH);
    if (!yoke_ti_wish_is_armed(wish, ring->echo))
        return;
    yoke_stream_status status = describe(ring);
    if ((ring->writes ? status.data : status.room) < peer_note(ring, NOTE_WATERMARK))
        return;
    if (wish & YOKE_TI_WISH_ONCE)
        yoke_stream_set_note(ring->end, NOTE_ECHO, ring->echo = wish);
    yoke_ti_notifier_fire(status.peer, YOKE_TI_EVENT_RING_IO, wish);
}

static void run_callback(struct yoke_ti_notifier *notifier, UInt16 message)
{
    RingIO_Handle ring = (RingIO_Handle)notifier;
    ring->function(ring, ring->context, message);
}

Int RingIO_setNotifyType(RingIO_Handle handle, RingIO_NotifyType type)
{
    Int status = yoke_ti_is_notify_type(type) ? yoke_ti_ring_check(handle) : RingIO_E_INVALIDARG;
    if (status < 0 || !handle->notifier.wish)
        return status;
    yoke_ti_notifier_set_type(&handle->notifier, type);
    if (type == RingIO_NOTIFICATION_HDWRFIFO_ONCE)
        yoke_ti_notifier_arm(&handle->notifier, peer_note(handle, NOTE_ECHO));
    publish(handle);
    return RingIO_S_SUCCESS;
}

Int RingIO_setWaterMark(RingIO_Handle handle, UInt32 watermark)
{
    Int status = yoke_ti_ring_check(handle);
    if (status == RingIO_S_SUCCESS) {
        handle->watermark = watermark;
        publish(handle);
    }
    return status;
}

Int RingIO_registerNotifier(RingIO_Handle handle, RingIO_NotifyType type, UInt32 watermark,
                            RingIO_NotifyFxn function, Ptr context)
{
    Int status = function && yoke_ti_is_notify_type(type) ? yoke_ti_ring_check(handle) : RingIO_E_INVALIDARG;
    if (status < 0 || handle->notifier.wish)
        return status < 0 ? status : RingIO_E_FAIL;
    handle->function = function;
    handle->context = context;
    handle->notifier = (struct yoke_ti_notifier){.run = run_callback, .event = YOKE_TI_EVENT_RING_IO};
    if (!yoke_ti_notifier_start(&handle->notifier))
        return RingIO_E_FAIL;
    handle->watermark = watermark;
    RingIO_setNotifyType(handle, type);
    yoke_port_heavy_fence();
    return RingIO_S_SUCCESS;
}

Int RingIO_unregisterNotifier(RingIO_Handle handle)
{
    Int status = yoke_ti_ring_check(handle);
    if (status < 0 || !handle->notifier.wish)
        return status < 0 ? status : RingIO_E_FAIL;
    yoke_stream_set_note(handle->end, NOTE_WISH, 0);
    yoke_ti_notifier_stop(&handle->notifier);
    handle->watermark = 0;
    return RingIO_S_SUCCESS;
}

Int RingIO_sendNotify(RingIO_Handle handle, RingIO_NotifyMsg msg)
{
    Int status = yoke_ti_ring_check(handle);
    if (status < 0 || yoke_ti_notifier_send(describe(handle).peer, YOKE_TI_EVENT_RING_IO,
                                            peer_note(handle, NOTE_WISH), msg))
        return status;
    yoke_ti_rest();
    return RingIO_E_NOTIFYFAIL;
}

/* Data */

static inline int take(RingIO_Handle ring, UInt32 request, yoke_stream_span *span)
{
    return yoke_stream_acquire(ring->end, ring->exact ? request : 1, request, YOKE_NO_WAIT, span);
}

static Int status_of_grant(RingIO_Handle ring, UInt32 request, const yoke_stream_span *span)
{
    if (span->cut == YOKE_STREAM_WHOLE)
        return RingIO_S_SUCCESS;
    if (ring->writes)
        return span->size + span->level >= request ? RingIO_E_BUFWRAP : RingIO_E_BUFFULL;
    return span->cut == YOKE_STREAM_ATTRIBUTE ? RingIO_S_PENDINGATTRIBUTE : RingIO_S_NOTCONTIGUOUSDATA;
}

/* Tells an exact request that is too large from one that found nothing. The level is read first and the
 * request repeated, so that data which arrives in between does not turn "empty" into a failure. */
static Int explain_exact(RingIO_Handle ring, UInt32 request, yoke_stream_span *span)
{
    yoke_stream_status status = describe(ring);
    if (ring->writes ? !status.room : !status.data && !status.attribute_data)
        return ring->writes ? RingIO_E_BUFFULL : RingIO_E_BUFEMPTY;
    int result = take(ring, request, span);
    if (result == YOKE_OK)
        return RingIO_S_SUCCESS;
    return result == YOKE_ERROR_ATTRIBUTE || (!ring->writes && !status.data && result == YOKE_ERROR_TOO_BIG)
               ? RingIO_E_PENDINGATTRIBUTE
               : RingIO_E_FAIL;
}

static Int status_of(RingIO_Handle ring, int result, UInt32 request, yoke_stream_span *span)
{
    switch (result) {
    case YOKE_OK:
        return status_of_grant(ring, request, span);
    case YOKE_ERROR_ATTRIBUTE:
        return RingIO_E_PENDINGATTRIBUTE;
    case YOKE_ERROR_TIMEOUT:
    case YOKE_ERROR_PEER_GONE:
    case YOKE_ERROR_TOO_BIG:
        if (ring->exact)
            return explain_exact(ring, request, span);
        return ring->writes ? RingIO_E_BUFFULL : RingIO_E_BUFEMPTY;
    default:
        return failure(result);
    }
}

static bool is_shortage(Int status)
{
    return status == RingIO_E_BUFEMPTY || status == RingIO_E_BUFFULL || status == RingIO_E_FAIL;
}

/* Each look at an empty or full ring takes cache lines from the peer. After a burst, staying away lets the
 * next one gather; a conversation has no bursts and loses nothing. */
static bool pause_after_burst(RingIO_Handle ring)
{
    if (!YOKE_PORT_FAST_PATHS || !ring->in_burst)
        return false;
    ring->in_burst = false;
    for (unsigned turn = 0; turn < PAUSE_TURNS; turn++)
        yoke_port_relax();
    return true;
}

/* All of an acquire that is not a whole grant to an end without a notifier. */
static __attribute__((noinline)) Int finish_acquire(RingIO_Handle ring, int result, UInt32 request,
                                                    yoke_stream_span *span)
{
    if (result == YOKE_ERROR_TIMEOUT && pause_after_burst(ring))
        result = take(ring, request, span);
    Int status = status_of(ring, result, request, span);
    if (!span->size && is_shortage(status) && arm(ring))
        status = status_of(ring, take(ring, request, span), request, span);
    if (!span->size)
        return status;

    bool is_below = span->level < ring->watermark;
    if (is_shortage(status) || (is_below && ring->notifier.type == RingIO_NOTIFICATION_HDWRFIFO_ONCE)) {
        arm_and_catch_up(ring, span->level);
    } else if (is_below && span->level + span->size >= ring->watermark &&
               ring->notifier.type == RingIO_NOTIFICATION_ALWAYS) {
        yoke_ti_notifier_set_type(&ring->notifier, RingIO_NOTIFICATION_ALWAYS);
        publish(ring);
    }
    return status;
}

Int RingIO_acquire(RingIO_Handle handle, RingIO_BufPtr *data, UInt32 *size)
{
    Int status = data && size ? yoke_ti_ring_check(handle) : RingIO_E_INVALIDARG;
    if (YOKE_UNLIKELY(status < 0))
        return status;
    yoke_stream_span span;
    int result = take(handle, *size, &span);
    if (result < 0 || span.cut != YOKE_STREAM_WHOLE || handle->notifier.type != RingIO_NOTIFICATION_NONE)
        status = finish_acquire(handle, result, *size, &span);
    handle->in_burst |= span.level != 0;
    *data = span.bytes;
    *size = span.size;
    return status;
}

Int RingIO_release(RingIO_Handle handle, UInt32 size)
{
    Int status = yoke_ti_ring_check(handle);
    if (YOKE_UNLIKELY(status < 0))
        return status;
    int result = yoke_stream_release(handle->end, size);
    if (YOKE_UNLIKELY(result < 0))
        return failure(result);
    yoke_port_light_fence();
    if (peer_note(handle, NOTE_WISH))
        notify_if_due(handle);
    return RingIO_S_SUCCESS;
}

Int RingIO_cancel(RingIO_Handle handle)
{
    Int status = yoke_ti_ring_check(handle);
    if (status < 0)
        return status;
    int result = yoke_stream_cancel(handle->end);
    return result > 0 ? RingIO_S_SUCCESS : failure(result);
}

Int RingIO_flush(RingIO_Handle handle, Bool hardFlush, UInt16 *type, UInt32 *param, UInt32 *bytesFlushed)
{
    Int status = type && param && bytesFlushed ? yoke_ti_ring_check(handle) : RingIO_E_INVALIDARG;
    if (status < 0)
        return status;
    yoke_stream_flushed flushed;
    int result =
        yoke_stream_flush(handle->end, hardFlush ? YOKE_STREAM_FLUSH_ALL : YOKE_STREAM_FLUSH_AT_ATTRIBUTE,
                          YOKE_FOREVER, &flushed);
    if (result < 0)
        return failure(result);
    *type = flushed.found ? (UInt16)flushed.attribute.type : RingIO_INVALID_ATTR;
    *param = flushed.attribute.value;
    *bytesFlushed = flushed.size;
    /* A reader's flush makes room. A writer's hides the data that it keeps for a moment, which may have armed
     * the reader. */
    if (handle->writes ? describe(handle).data : flushed.size)
        notify_if_due(handle);
    return RingIO_S_SUCCESS;
}

/* Attributes */

Int RingIO_setvAttribute(RingIO_Handle handle, UInt16 type, UInt32 param, RingIO_BufPtr data, UInt32 size,
                         Bool sendNotification)
{
    Int status = data || !size ? yoke_ti_ring_check(handle) : RingIO_E_INVALIDARG;
    if (status < 0 || !handle->writes)
        return status < 0 ? status : RingIO_E_INVALIDSTATE;
    yoke_stream_status levels = describe(handle);
    if (levels.attribute_room && !levels.room && !levels.held)
        return RingIO_E_WRONGSTATE;
    int result = yoke_stream_put_attribute(handle->end, &(yoke_stream_attribute){type, param, size}, data,
                                           YOKE_NO_WAIT);
    if (result < 0)
        return failure(result);
    return sendNotification ? RingIO_sendNotify(handle, 0) : RingIO_S_SUCCESS;
}

Int RingIO_setAttribute(RingIO_Handle handle, UInt16 type, UInt32 param, Bool sendNotification)
{
    return RingIO_setvAttribute(handle, type, param, NULL, 0, sendNotification);
}

/* `too_big` is the status for a payload that exceeds *size. */
static Int get_attribute(RingIO_Handle ring, UInt16 *type, UInt32 *param, void *buffer, UInt32 *size,
                         Int too_big)
{
    Int status = type && param && size ? yoke_ti_ring_check(ring) : RingIO_E_INVALIDARG;
    if (status < 0 || ring->writes)
        return status < 0 ? status : RingIO_E_INVALIDSTATE;
    yoke_stream_attribute attribute;
    int result = yoke_stream_take_attribute(ring->end, YOKE_NO_WAIT, &attribute, buffer, buffer ? *size : 0);
    if (result == YOKE_ERROR_STATE && describe(ring).attribute_data)
        return RingIO_E_PENDINGDATA;
    if (result < 0 && result != YOKE_ERROR_TOO_BIG)
        return failure(result);
    *type = (UInt16)attribute.type;
    *param = attribute.value;
    *size = attribute.size;
    return result < 0 ? too_big : result ? RingIO_S_PENDINGATTRIBUTE : RingIO_S_SUCCESS;
}

Int RingIO_getAttribute(RingIO_Handle handle, UInt16 *type, UInt32 *param)
{
    return get_attribute(handle, type, param, NULL, &(UInt32){0}, RingIO_E_VARIABLEATTRIBUTE);
}

Int RingIO_getvAttribute(RingIO_Handle handle, UInt16 *type, UInt32 *param, RingIO_BufPtr buffer,
                         UInt32 *size)
{
    return get_attribute(handle, type, param, buffer, size, RingIO_E_FAIL);
}

#define GETTER(name, value)                                                                          \
    UInt RingIO_get##name(RingIO_Handle handle)                                                      \
    {                                                                                                \
        yoke_stream_status status;                                                                   \
        return handle && yoke_stream_describe(handle->end, &status) == YOKE_OK ? (value) : (UInt)-1; \
    }

GETTER(ValidSize, status.data)
GETTER(EmptySize, status.room)
GETTER(ValidAttrSize, status.attribute_data)
GETTER(EmptyAttrSize, status.attribute_room)
GETTER(AcquiredOffset, status.offset)
GETTER(AcquiredSize, status.held)
GETTER(WaterMark, handle->watermark)
