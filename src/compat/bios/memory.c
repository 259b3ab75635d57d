#include <string.h>
#include <xdc/runtime/Memory.h>

#include "compat/bios/iheap.h"

Ptr Memory_alloc(IHeap_Handle heap, SizeT size, SizeT align, Error_Block *eb)
{
    Ptr block = yoke_iheap_alloc(heap, size, align);
    if (!block)
        Error_raiseX(eb, NULL, 0, Error_E_memory, (IArg)heap, (IArg)size);
    return block;
}

Ptr Memory_valloc(IHeap_Handle heap, SizeT size, SizeT align, Char value, Error_Block *eb)
{
    Ptr block = Memory_alloc(heap, size, align, eb);
    return block ? memset(block, value, size) : NULL;
}

Ptr Memory_calloc(IHeap_Handle heap, SizeT size, SizeT align, Error_Block *eb)
{
    return Memory_valloc(heap, size, align, 0, eb);
}

Void Memory_free(IHeap_Handle heap, Ptr block, SizeT size)
{
    yoke_iheap_free(heap, block, size);
}

Void Memory_getStats(IHeap_Handle heap, Memory_Stats *stats)
{
    struct yoke_iheap_stats found = yoke_iheap_stats(heap);
    if (stats)
        *stats = (Memory_Stats){found.total, found.free, found.largest_free};
}

Bool Memory_query(IHeap_Handle heap, Int quality)
{
    return quality == Memory_Q_BLOCKING && yoke_iheap_is_blocking(heap);
}

SizeT Memory_getMaxDefaultTypeAlign(Void)
{
    return _Alignof(max_align_t);
}
