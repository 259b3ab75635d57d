/* Each free block begins with the address of the next. */
#include <string.h>
#include <ti/sysbios/heaps/HeapBuf.h>

#include "compat/bios/iheap.h"
#include "compat/bios/module.h"

DEFINE_PARAMS(HeapBuf)

static void *take(struct yoke_iheap *object, size_t size, size_t align)
{
    HeapBuf_Handle heap = (HeapBuf_Handle)object;
    if (size > heap->block_size || align > heap->align)
        return NULL;
    bool was_held = yoke_tasks_hold();
    void *block = heap->first_free;
    if (block) {
        memcpy(&heap->first_free, block, sizeof block);
        heap->free_blocks--;
    }
    yoke_tasks_release(was_held);
    return block;
}

static void give(struct yoke_iheap *object, void *block, size_t size)
{
    (void)size;
    HeapBuf_Handle heap = (HeapBuf_Handle)object;
    bool was_held = yoke_tasks_hold();
    memcpy(block, &heap->first_free, sizeof block);
    heap->first_free = block;
    heap->free_blocks++;
    yoke_tasks_release(was_held);
}

static void count(struct yoke_iheap *object, struct yoke_iheap_stats *stats)
{
    HeapBuf_Handle heap = (HeapBuf_Handle)object;
    SizeT size = heap->block_size;
    UInt free_blocks = heap->free_blocks;
    *stats = (struct yoke_iheap_stats){heap->blocks * size, free_blocks * size, free_blocks ? size : 0};
}

static bool construct(HeapBuf_Struct *object, const HeapBuf_Params *params, Error_Block *eb)
{
    static const struct yoke_iheap_functions functions = {.alloc = take, .free = give, .stats = count};
    params = params_or_default(params);
    SizeT align = params->align ? params->align : 8; /* as on the DSPs that programs size their buffers for */
    SizeT size = (params->blockSize + align - 1) & ~(align - 1);
    *object = (HeapBuf_Struct){.functions = &functions, .block_size = size, .align = align};
    if (align & (align - 1) || !params->buf || (UArg)params->buf % align)
        return REFUSE(eb, "HeapBuf needs 'buf' to be aligned to 'align', a power of two");
    if (size < sizeof(Ptr) || params->numBlocks > params->bufSize / size)
        return REFUSE(eb, "HeapBuf needs blocks that can hold a pointer, and room for all in 'bufSize'");
    object->blocks = params->numBlocks;
    for (UInt block = object->blocks; block--;)
        give((struct yoke_iheap *)object, (Char *)params->buf + block * size, size);
    return true;
}

Void HeapBuf_construct(HeapBuf_Struct *object, const HeapBuf_Params *params, Error_Block *eb)
{
    REQUIRE_HANDLE(object);
    construct(object, params, eb);
}

HeapBuf_Handle HeapBuf_create(const HeapBuf_Params *params, Error_Block *eb)
{
    HeapBuf_Handle heap = NEW_OBJECT(HeapBuf, eb);
    return kept_if(heap && construct(heap, params, eb), heap);
}

Void HeapBuf_destruct(HeapBuf_Struct *object)
{
    REQUIRE_HANDLE(object);
    object->first_free = NULL;
    object->blocks = object->free_blocks = 0;
}

DEFINE_DELETE(HeapBuf)
