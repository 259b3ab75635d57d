#include "compat/ti/object.h"

#include <ti/ipc/HeapMultiBufMP.h>

static size_t make_plan(const HeapMultiBufMP_Params *params, struct yoke_ti_block_plan *plan)
{
    if (!params || !params->bucketEntries || (UInt)params->numBuckets > HeapMultiBufMP_MAXBUCKETS)
        return 0;
    *plan = (struct yoke_ti_block_plan){.exact = params->exact, .count = (uint32_t)params->numBuckets};
    for (uint32_t i = 0; i < plan->count; i++) {
        const HeapMultiBufMP_Bucket *bucket = &params->bucketEntries[i];
        plan->buckets[i] = (struct yoke_ti_blocks){bucket->blockSize, bucket->align, bucket->numBlocks};
    }
    return yoke_ti_blocks_plan(plan, params->regionId, params->sharedAddr);
}

YOKE_TI_BLOCK_HEAP(HeapMultiBufMP, make_plan)

Void HeapMultiBufMP_getExtendedStats(HeapMultiBufMP_Handle handle, HeapMultiBufMP_ExtendedStats *stats)
{
    if (!stats)
        return;
    *stats = (HeapMultiBufMP_ExtendedStats){.numBuckets =
                                                handle ? yoke_ti_object(handle)->record.bucket_count : 0};
    for (UInt i = 0; i < stats->numBuckets; i++) {
        const struct yoke_ti_bucket *bucket = &yoke_ti_object(handle)->record.buckets[i];
        yoke_pool_stats pool = {0};
        yoke_pool_describe(bucket->pool, 0, &pool);
        stats->numBlocks[i] = pool.count;
        stats->blockSize[i] = bucket->size;
        stats->align[i] = bucket->alignment;
        stats->maxAllocatedBlocks[i] = pool.peak;
        stats->numAllocatedBlocks[i] = pool.count - pool.free;
    }
}
