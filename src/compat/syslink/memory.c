#include "compat/ti/state.h"

#include <ti/syslink/utils/Memory.h>

Ptr IHeap_alloc(IHeap_Handle heap, SizeT size, SizeT align)
{
    return yoke_iheap_alloc(heap, size, align);
}

Void IHeap_free(IHeap_Handle heap, Ptr block, SizeT size)
{
    yoke_iheap_free(heap, block, size);
}

Void IHeap_getStats(IHeap_Handle heap, Memory_Stats *stats)
{
    struct yoke_iheap_stats found = yoke_iheap_stats(heap);
    if (stats)
        *stats = (Memory_Stats){(UInt32)found.total, (UInt32)found.free, (UInt32)found.largest_free};
}

Bool IHeap_isBlocking(IHeap_Handle heap)
{
    return yoke_iheap_is_blocking(heap);
}

Ptr Memory_alloc(IHeap_Handle heap, SizeT size, SizeT align, Ptr eb)
{
    (void)eb;
    return IHeap_alloc(heap, size, align);
}

Ptr Memory_valloc(IHeap_Handle heap, SizeT size, SizeT align, Char value, Ptr eb)
{
    Ptr block = Memory_alloc(heap, size, align, eb);
    return block ? memset(block, value, size) : NULL;
}

Ptr Memory_calloc(IHeap_Handle heap, SizeT size, SizeT align, Ptr eb)
{
    return Memory_valloc(heap, size, align, 0, eb);
}

Void Memory_free(IHeap_Handle heap, Ptr block, SizeT size)
{
    IHeap_free(heap, block, size);
}

Void Memory_getStats(IHeap_Handle heap, Memory_Stats *stats)
{
    IHeap_getStats(heap, stats);
}

Bool Memory_query(IHeap_Handle heap, Int quality)
{
    return quality == Memory_Q_BLOCKING && IHeap_isBlocking(heap);
}

SizeT Memory_getMaxDefaultTypeAlign(Void)
{
    return _Alignof(max_align_t);
}
