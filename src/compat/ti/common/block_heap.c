/* Heaps of fixed blocks. Each bucket is a native pool, since buckets may differ in alignment. */
#include "compat/ti/object.h"

#include <stdio.h>

static yoke_pool_config config_of(const struct yoke_ti_blocks *blocks, int region, void *memory)
{
    return (yoke_pool_config){.blocks = {{(uint32_t)blocks->size, blocks->count}},
                              .region = region,
                              .alignment = (uint32_t)blocks->alignment,
                              .memory = memory};
}

static bool comes_before(const struct yoke_ti_blocks *a, const struct yoke_ti_blocks *b)
{
    return a->size != b->size ? a->size < b->size : a->alignment < b->alignment;
}

static void add_bucket(struct yoke_ti_block_plan *plan, struct yoke_ti_blocks blocks)
{
    uint32_t at = 0;
    while (at < plan->count && comes_before(&plan->buckets[at], &blocks))
        at++;
    if (at < plan->count && !comes_before(&blocks, &plan->buckets[at])) {
        plan->buckets[at].count += blocks.count;
        return;
    }
    for (uint32_t later = plan->count++; later > at; later--)
        plan->buckets[later] = plan->buckets[later - 1];
    plan->buckets[at] = blocks;
}

size_t yoke_ti_blocks_plan(struct yoke_ti_block_plan *plan, UInt16 region, void *address)
{
    struct yoke_ti_place place;
    uint32_t line = yoke_ti_line(region, address);
    if (!line || yoke_ti_place(region, address, 0, &place) < 0)
        return 0;
    uint32_t given = plan->count;
    uint64_t total = 0;
    plan->count = 0;
    for (uint32_t i = 0; i < given; i++) {
        struct yoke_ti_blocks blocks = plan->buckets[i];
        if (blocks.size > INT32_MAX || blocks.alignment > INT32_MAX ||
            (blocks.alignment & (blocks.alignment - 1)))
            return 0;
        blocks.alignment = blocks.alignment > line ? blocks.alignment : line;
        blocks.size = (blocks.size + blocks.alignment - 1) & -blocks.alignment;
        yoke_pool_config config = config_of(&blocks, place.region, NULL);
        int bytes = yoke_pool_bytes(&config);
        if (bytes < 0)
            return 0;
        total += ((uint32_t)bytes + line - 1) & -line;
        add_bucket(plan, blocks);
    }
    return total <= INT32_MAX ? (size_t)total : 0;
}

static void close_pools(const struct yoke_ti_record *record, uint32_t count)
{
    while (count--)
        yoke_pool_close(record->buckets[count].pool);
}

int yoke_ti_blocks_create(struct yoke_ti_object *heap, const char *native_name, const void *argument)
{
    const struct yoke_ti_block_plan *plan = argument;
    struct yoke_ti_record *record = &heap->record;
    char *memory = heap->place.memory;
    record->exact = plan->exact;
    record->bucket_count = plan->count;
    for (uint32_t i = 0; i < plan->count; i++) {
        char name[YOKE_NAME_MAX + 1];
        if (native_name)
            snprintf(name, sizeof name, i ? "%s bucket %u" : "%s", native_name, (unsigned)i);
        yoke_pool_config config = config_of(&plan->buckets[i], heap->place.region, memory);
        record->buckets[i] =
            (struct yoke_ti_bucket){.size = config.blocks[0].size, .alignment = config.alignment};
        int result = yoke_pool_create_with(native_name ? name : NULL, &config, &record->buckets[i].pool);
        if (result < 0) {
            close_pools(record, i);
            return result;
        }
        if (memory)
            memory += yoke_pool_bytes(&config);
    }
    return YOKE_OK;
}

int yoke_ti_blocks_open(struct yoke_ti_object *heap)
{
    for (uint32_t i = 0; i < heap->record.bucket_count; i++) {
        int result = yoke_pool_open_handle(heap->record.buckets[i].pool);
        if (result < 0) {
            close_pools(&heap->record, i);
            return result;
        }
    }
    return YOKE_OK;
}

void yoke_ti_blocks_close(struct yoke_ti_object *heap)
{
    close_pools(&heap->record, heap->record.bucket_count);
}

static void *take(struct yoke_iheap *heap, size_t size, size_t align)
{
    const struct yoke_ti_record *record = &yoke_ti_object(heap)->record;
    for (uint32_t i = 0; i < record->bucket_count; i++) {
        const struct yoke_ti_bucket *bucket = &record->buckets[i];
        if (size > bucket->size || align > bucket->alignment)
            continue;
        void *block = NULL;
        yoke_pool_stats stats;
        if (!record->exact || size == bucket->size)
            yoke_pool_alloc(bucket->pool, size, YOKE_NO_WAIT, &block);
        yoke_pool_describe(bucket->pool, 0, &stats); /* which keeps the peak */
        return block;
    }
    return NULL;
}

static void *alloc_block(struct yoke_iheap *heap, size_t size, size_t align)
{
    void *block = take(heap, size, align);
    if (block)
        yoke_message_share(block);
    return block;
}

static void *alloc_message(struct yoke_iheap *heap, size_t size)
{
    return take(heap, size, 0);
}

static void free_block(struct yoke_iheap *heap, void *block, size_t size)
{
    (void)heap, (void)size;
    yoke_message_free(block);
}

static void describe(struct yoke_iheap *heap, struct yoke_iheap_stats *stats)
{
    const struct yoke_ti_record *record = &yoke_ti_object(heap)->record;
    for (uint32_t i = 0; i < record->bucket_count; i++) {
        yoke_pool_stats pool = {0};
        yoke_pool_describe(record->buckets[i].pool, 0, &pool);
        stats->total += (size_t)pool.size * pool.count;
        stats->free += (size_t)pool.size * pool.free;
        if (pool.free)
            stats->largest_free = pool.size;
    }
}

static uint32_t plain_pool(struct yoke_iheap *heap)
{
    const struct yoke_ti_record *record = &yoke_ti_object(heap)->record;
    bool plain =
        record->bucket_count == 1 && !record->exact && !yoke_ti_setting("HeapBufMP.trackAllocs", false);
    return plain ? record->buckets[0].pool : YOKE_NO_HANDLE;
}

const struct yoke_iheap_functions yoke_ti_blocks_functions = {.alloc = alloc_block,
                                                              .free = free_block,
                                                              .stats = describe,
                                                              .alloc_message = alloc_message,
                                                              .pool = plain_pool};
