/* Deaths in pools and heaps. */
#include <string.h>

#include "memory/pool_wire.h"
#include "scenario.h"

#define FEW 4u
#define HEAP_BYTES 8192u

static yoke_pool pool;
static yoke_heap heap;
static void *held[1024];
static uint32_t held_count;

static void create_pool(uint32_t blocks)
{
    MUST(yoke_pool_create("pool", sizeof(uint32_t), blocks, &pool));
    audit_closes(pool);
}

/* HOST keeps every block in its own share, so that the others have to raid it. */
static void hoard(uint32_t blocks)
{
    create_pool(blocks);
    audit_pool(pool);
}

static void build_fresh(void)
{
    create_pool(64);
}

static void build_hoarded(void)
{
    hoard(64);
}

static void build_small(void)
{
    hoard(FEW);
}

static void build_large(void)
{
    create_pool(3 * yoke_local.layout.lane_slots);
}

static void open_pool(void)
{
    MUST(yoke_pool_open_handle(pool));
}

static void take(uint32_t count)
{
    REQUIRE(held_count + count <= COUNT_OF(held));
    for (; count; count--, held_count++) {
        MUST(yoke_pool_alloc(pool, sizeof(uint32_t), PATIENTLY, &held[held_count]));
        *(uint32_t *)held[held_count] = seat << 16 | held_count;
    }
}

static void give(uint32_t count)
{
    for (; count; count--) {
        held_count--;
        REQUIRE(*(uint32_t *)held[held_count] == (seat << 16 | held_count));
        MUST(yoke_message_free(held[held_count]));
    }
}

static void take_and_give(void)
{
    take(2);
    give(2);
    take(1);
}

static void nearly_fill_share(void)
{
    uint32_t size;
    struct yoke_wire_shelf *shelf = yoke_object_state(pool, YOKE_KIND_POOL, &size);
    struct yoke_wire_share *share = yoke_shelf_share(shelf, shelf->shape.share_bytes, yoke_local.member);
    open_pool();
    take(shelf->shape.share_mask + FEW);
    while (share->tail - share->head < shelf->shape.share_mask)
        give(1);
}

static void overflow_share(void)
{
    give(3);
}

static void take_all(void)
{
    open_pool();
    take(FEW);
}

static void give_one(void)
{
    give(1);
}

static void await_block(void)
{
    void *block;
    yoke_time deadline = sleep_deadline();
    int result = yoke_pool_alloc(pool, 1, deadline, &block);
    if (deadline == YOKE_NO_WAIT && result == YOKE_ERROR_TIMEOUT)
        return;
    MUST(result);
    REQUIRE(deadline == YOKE_NO_WAIT || yoke_now() < deadline);
    MUST(yoke_message_free(block));
}

static void check_pool(void)
{
    audit_pool(pool);
}

/* Raw blocks outlive their member. The ledger has all, but for one that it was allocating or freeing. */
struct raw_blocks {
    struct {
        yoke_pointer pointer;
        uint32_t size;
    } known[16];
    uint32_t count;
    uint32_t in_doubt;
};
#define RAW ((struct raw_blocks *)ledger)

static void build_heap(void)
{
    MUST(yoke_heap_create("heap", HEAP_BYTES, &heap));
    audit_closes(heap);
}

static uint32_t take_raw(uint32_t size, uint32_t alignment)
{
    void *block;
    uint32_t entry = RAW->count++;
    REQUIRE(entry < COUNT_OF(RAW->known));
    RAW->in_doubt++;
    MUST(yoke_heap_alloc(heap, size, alignment, &block));
    RAW->in_doubt--;
    RAW->known[entry].pointer = yoke_pointer_from(memset(block, (int)entry, size));
    RAW->known[entry].size = size;
    return entry;
}

static void give_raw(uint32_t entry)
{
    uint8_t *block = yoke_pointer_address(RAW->known[entry].pointer);
    for (uint32_t *size = &RAW->known[entry].size; *size;)
        REQUIRE(block[--*size] == entry);
    RAW->in_doubt++;
    MUST(yoke_heap_free(heap, block));
    RAW->in_doubt--;
}

/* Splits blocks at both ends, and merges with each neighbour and with both. */
static void use_heap(void)
{
    void *message;
    uint32_t low = take_raw(100, 0);
    MUST(yoke_heap_alloc_message(heap, 200, &message));
    uint32_t high = take_raw(64, 256);
    give_raw(low);
    give_raw(high);
    MUST(yoke_message_free(message));
}

static void check_heap(void)
{
    yoke_heap_stats stats;
    MUST(yoke_heap_check(heap));
    for (uint32_t entry = 0; entry < RAW->count; entry++) {
        if (RAW->known[entry].size)
            give_raw(entry);
    }
    MUST(yoke_heap_describe(heap, &stats));
    uint32_t unknown = 0;
    for (uint32_t offset = 0; offset < HEAP_BYTES; offset += 64)
        unknown += yoke_heap_free(heap, (char *)stats.memory + offset) == YOKE_OK;
    REQUIRE(unknown <= RAW->in_doubt);
    audit_heap(heap);
}

static const struct part allocator = {.name = "allocator", .prepare = open_pool, .act = take_and_give},
                         overflower = {.name = "freer", .prepare = nearly_fill_share, .act = overflow_share},
                         holder = {.name = "holder", .prepare = take_all, .act = give_one},
                         waiter = {.name = "waiter",
                                   .prepare = open_pool,
                                   .act = await_block,
                                   .sleeps = true},
                         heap_user = {.name = "user", .act = use_heap};

const struct scenario memory_scenarios[] = {
    {"refill", build_fresh, {&allocator, &allocator}, check_pool, ALONE},
    {"raid", build_hoarded, {&allocator, &allocator}, check_pool, ALONE},
    {"small-pool", build_small, {&allocator, &allocator}, check_pool, ALONE},
    {"overflow", build_large, {&overflower, &overflower}, check_pool, ALONE},
    {"last-block", build_small, {&holder, &waiter}, check_pool, ALONE},
    {"heap", build_heap, {&heap_user, &heap_user}, check_heap, ALONE},
    {0},
};
