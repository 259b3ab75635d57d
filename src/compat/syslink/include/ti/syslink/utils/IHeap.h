/* Any heap's handle, after a cast. NULL is the C library's heap. */
#ifndef YOKE_TI_SYSLINK_UTILS_IHEAP_H
#define YOKE_TI_SYSLINK_UTILS_IHEAP_H

#include <ti/syslink/utils/Trace.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

typedef struct yoke_iheap *IHeap_Handle;

typedef struct Memory_Stats {
    UInt32 totalSize;
    UInt32 totalFreeSize;
    UInt32 largestFreeSize;
} Memory_Stats;

Ptr IHeap_alloc(IHeap_Handle heap, SizeT size, SizeT align);
Void IHeap_free(IHeap_Handle heap, Ptr block, SizeT size);
Void IHeap_getStats(IHeap_Handle heap, Memory_Stats *stats);
Bool IHeap_isBlocking(IHeap_Handle heap);

YOKE_TI_END

#endif
