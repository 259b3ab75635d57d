/* The calls that all three heaps offer under their own names. */
#include "compat/ti/object.h"

#include <ti/syslink/utils/Memory.h>

void *yoke_ti_heap_alloc(void *heap, size_t size, size_t align)
{
    return heap ? yoke_iheap_alloc(heap, size, align) : NULL;
}

void yoke_ti_heap_free(void *heap, void *block, size_t size)
{
    if (heap)
        yoke_iheap_free(heap, block, size);
}

void yoke_ti_heap_stats(void *heap, void *memory_stats)
{
    Memory_getStats(heap, memory_stats);
}
