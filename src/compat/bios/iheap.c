#include "compat/bios/iheap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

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

#ifdef __linux__
/* This heap has no end, so the figures are those of one that 32-bit programs can count. */
static struct yoke_iheap_stats default_stats(void)
{
    struct mallinfo2 info = mallinfo2();
    size_t used = info.uordblks + info.hblkhd;
    size_t free_bytes = used < INT32_MAX ? INT32_MAX - used : 0;
    return (struct yoke_iheap_stats){INT32_MAX, free_bytes, free_bytes};
}
#else
static struct yoke_iheap_stats default_stats(void)
{
    extern char __heap_start[], __heap_end[];
    size_t untouched = (size_t)(__heap_end - (char *)sbrk(0));
    return (struct yoke_iheap_stats){(size_t)(__heap_end - __heap_start), untouched + mallinfo().fordblks,
                                     untouched};
}
#endif

struct yoke_iheap_stats yoke_iheap_stats(struct yoke_iheap *heap)
{
    if (!heap)
        return default_stats();
    struct yoke_iheap_stats stats = {0};
    heap->functions->stats(heap, &stats);
    return stats;
}

bool yoke_iheap_is_blocking(const struct yoke_iheap *heap)
{
    return !heap || heap->functions->blocking;
}
