#include "compat/bios/iheap.h"

#include <malloc.h>
#include <stdlib.h>

void *yoke_iheap_alloc(struct yoke_iheap *heap, size_t size, size_t align)
{
    if (align & (align - 1))
        return NULL;
    if (heap)
        return heap->functions->alloc(heap, size, align);
    return align > _Alignof(max_align_t) ? memalign(align, size) : malloc(size);
}

void yoke_iheap_free(struct yoke_iheap *heap, void *block, size_t size)
{
    if (!heap)
        free(block);
    else if (block)
        heap->functions->free(heap, block, size);
}

struct yoke_iheap_stats yoke_iheap_stats(struct yoke_iheap *heap)
{
    struct yoke_iheap_stats stats = {0};
    if (heap)
        heap->functions->stats(heap, &stats);
    return stats;
}

bool yoke_iheap_is_blocking(const struct yoke_iheap *heap)
{
    return !heap || heap->functions->blocking;
}
