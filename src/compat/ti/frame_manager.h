/* What FrameQ uses of FrameQBufMgr. A manager is a native frame pool for each of its pools, and a Frame is a
 * native frame's extended header. */
#ifndef YOKE_COMPAT_TI_FRAME_MANAGER_H
#define YOKE_COMPAT_TI_FRAME_MANAGER_H

#include "compat/ti/notifier.h"
#include "compat/ti/object.h"

#include <ti/syslink/FrameQBufMgr_ShMem.h>

/* The creator publishes an array of these under the manager's id, which is its first pool's handle. */
struct yoke_ti_frame_pool {
    yoke_frame_pool handle;
    uint32_t headers; /* frames and spares */
    uint32_t header_bytes;
    uint32_t buffer_count;
    struct {
        uint32_t format, height, width;
    } buffers[FrameQBufMgr_MAX_FRAMEBUFS];
};

struct FrameQBufMgr_Object {
    uint32_t pool_count; /* that are open */
    struct yoke_ti_frame_pool *pools;
    struct FrameQBufMgr_Object *next; /* of those that FrameQBufMgr_getHandle() finds */
    /* The notifier. It watches the pools while it is armed, and judges the level itself. */
    FrameQBufMgr_NotifyParams notify;
    bool armed;
    /* The creator's. */
    bool created;
    struct yoke_ti_listing listing;
    struct yoke_ti_place place;
};

static inline yoke_frame *yoke_ti_native_frame(Frame frame)
{
    return frame ? (yoke_frame *)frame - 1 : NULL;
}

/* A header's array is declared with one element. */
static inline Frame_FrameBufInfo *yoke_ti_buffer_info(Frame frame, UInt32 index)
{
    return (Frame_FrameBufInfo *)((char *)frame + offsetof(Frame_FrameHeader, frameBufInfo)) + index;
}

/* Gives a frame that this member has just come to hold, with its buffers at this core's addresses. */
Frame yoke_ti_frame_arrive(yoke_frame *native);

/* Translates a vector, and checks that its frames are distinct and this member's. */
bool yoke_ti_native_frames(Frame frames[], UInt32 count, yoke_frame *natives[YOKE_FRAME_VECTOR_MAX]);

/* These give a common status. The first finds an id by name, or if there is none by address. */
Int yoke_ti_manager_find(const char *name, void *address, uint32_t *id);
Int yoke_ti_manager_open(uint32_t id, FrameQBufMgr_Handle *handle);

Int32 yoke_ti_manager_count_free(FrameQBufMgr_Handle manager, UInt32 pool, UInt32 *count);

/* The setup and destroy calls of both modules, each with its own count. */
Int32 yoke_ti_frames_setup(unsigned *setups);
Int32 yoke_ti_frames_destroy(unsigned *setups);

#endif
