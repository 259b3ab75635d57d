#include "compat/ti/object.h"

#include <ti/ipc/HeapBufMP.h>

static size_t make_plan(const HeapBufMP_Params *params, struct yoke_ti_block_plan *plan)
{
    if (!params)
        return 0;
    *plan = (struct yoke_ti_block_plan){
        params->exact, 1, {{params->blockSize, params->align, params->numBlocks}}};
    return yoke_ti_blocks_plan(plan, params->regionId, params->sharedAddr);
}

static const struct yoke_ti_class class = {"HeapBufMP", &yoke_ti_blocks_functions, yoke_ti_blocks_create,
                                           yoke_ti_blocks_open, yoke_ti_blocks_close};
YOKE_TI_OBJECT_FUNCTIONS(HeapBufMP, class)

SizeT HeapBufMP_sharedMemReq(const HeapBufMP_Params *params)
{
    struct yoke_ti_block_plan plan;
    return (SizeT)make_plan(params, &plan);
}

HeapBufMP_Handle HeapBufMP_create(const HeapBufMP_Params *params)
{
    struct yoke_ti_block_plan plan;
    size_t bytes = make_plan(params, &plan);
    return bytes ? yoke_ti_object_create(&class, params->name, params->regionId, params->sharedAddr, bytes,
                                         &plan)
                 : NULL;
}

Void HeapBufMP_Params_init(HeapBufMP_Params *params)
{
    if (params)
        *params = (HeapBufMP_Params){0};
}

Void *HeapBufMP_alloc(HeapBufMP_Handle handle, SizeT size, SizeT align)
{
    return yoke_ti_heap_alloc(handle, size, align);
}

Void HeapBufMP_free(HeapBufMP_Handle handle, Ptr block, SizeT size)
{
    yoke_ti_heap_free(handle, block, size);
}

Void HeapBufMP_getStats(HeapBufMP_Handle handle, Ptr stats)
{
    yoke_ti_heap_stats(handle, stats);
}

Void HeapBufMP_getExtendedStats(HeapBufMP_Handle handle, HeapBufMP_ExtendedStats *stats)
{
    yoke_pool_stats pool = {0};
    if (handle)
        yoke_pool_describe(yoke_ti_object(handle)->record.buckets[0].pool, 0, &pool);
    if (stats)
        *stats = (HeapBufMP_ExtendedStats){pool.peak, pool.count - pool.free};
}
