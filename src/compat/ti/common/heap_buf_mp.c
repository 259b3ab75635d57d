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

YOKE_TI_BLOCK_HEAP(HeapBufMP, make_plan)

Void HeapBufMP_getExtendedStats(HeapBufMP_Handle handle, HeapBufMP_ExtendedStats *stats)
{
    yoke_pool_stats pool = {0};
    if (handle)
        yoke_pool_describe(yoke_ti_object(handle)->record.buckets[0].pool, 0, &pool);
    if (stats)
        *stats = (HeapBufMP_ExtendedStats){pool.peak, pool.count - pool.free};
}
