/* The calls on the header of a frame, which need no FrameQ. */
#include "compat/ti/frame_q.h"

Ptr FrameQ_getExtendedHeaderPtr(FrameQ_Frame frame)
{
    return frame ? (char *)frame + frame->baseHeaderSize : NULL;
}

UInt32 FrameQ_getNumFrameBuffers(FrameQ_Frame frame)
{
    return frame ? frame->numFrameBuffers : 0;
}

static inline bool has_buffer(FrameQ_Frame frame, UInt32 index)
{
    return frame && index < frame->numFrameBuffers && index < FrameQBufMgr_MAX_FRAMEBUFS;
}

Ptr FrameQ_getFrameBuffer(FrameQ_Frame frame, UInt32 index)
{
    return has_buffer(frame, index) ? (Ptr)(uintptr_t)yoke_ti_buffer_info(frame, index)->bufPtr : NULL;
}

UInt32 FrameQ_getFrameBufSize(FrameQ_Frame frame, UInt32 index)
{
    return has_buffer(frame, index) ? yoke_ti_buffer_info(frame, index)->bufSize : 0;
}

UInt32 FrameQ_getFrameBufValidSize(FrameQ_Frame frame, UInt32 index)
{
    return has_buffer(frame, index) ? yoke_ti_buffer_info(frame, index)->validSize : 0;
}

UInt32 FrameQ_getFrameBufDataStartOffset(FrameQ_Frame frame, UInt32 index)
{
    return has_buffer(frame, index) ? yoke_ti_buffer_info(frame, index)->startOffset : 0;
}

static Int32 set_extent(FrameQ_Frame frame, UInt32 index, UInt32 offset, UInt32 size)
{
    if (!has_buffer(frame, index) || (uint64_t)offset + size > FrameQ_getFrameBufSize(frame, index))
        return FrameQ_E_INVALIDARG;
    yoke_ti_buffer_info(frame, index)->startOffset = offset;
    yoke_ti_buffer_info(frame, index)->validSize = size;
    return FrameQ_S_SUCCESS;
}

Int32 FrameQ_setFrameBufValidSize(FrameQ_Frame frame, UInt32 index, UInt32 size)
{
    return set_extent(frame, index, FrameQ_getFrameBufDataStartOffset(frame, index), size);
}

Int32 FrameQ_setFrameBufDataStartOffset(FrameQ_Frame frame, UInt32 index, UInt32 offset)
{
    return set_extent(frame, index, offset, FrameQ_getFrameBufValidSize(frame, index));
}
