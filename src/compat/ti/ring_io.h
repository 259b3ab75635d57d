/* What a RingIO handle points to. An open one is an end of a native stream. */
#ifndef YOKE_COMPAT_TI_RING_IO_H
#define YOKE_COMPAT_TI_RING_IO_H

#include "compat/ti/notifier.h"
#include "compat/ti/object.h"

#include <ti/syslink/RingIOShm.h>

struct RingIO_Object {
    struct yoke_ti_notifier notifier; /* first, for its callback */
    yoke_stream_end end;              /* none in the creator's handle */
    bool writes;
    bool exact;
    bool in_burst; /* a grant has left some of the level over since the last shortage */
    UInt32 watermark;
    uint32_t echo;
    RingIO_NotifyFxn function;
    Ptr context;
    /* The creator's. */
    yoke_stream stream;
    struct yoke_ti_listing listing;
    struct yoke_ti_place data, attributes;
};

static inline Int yoke_ti_ring_check(RingIO_Handle ring)
{
    return !ring ? RingIO_E_INVALIDARG : ring->end ? RingIO_S_SUCCESS : RingIO_E_INVALIDCONTEXT;
}

#endif
