/* Heaps: raw blocks and messages. */
#include "harness/harness.h"

enum {
    SIZE = 65536,
    SLOTS = 16
};

static yoke_heap_stats stats_of(yoke_heap heap)
{
    yoke_heap_stats stats;
    CHECK_OK(yoke_heap_describe(heap, &stats));
    return stats;
}

static void close_empty_heap(yoke_handle heap)
{
    CHECK_OK(yoke_heap_check(heap));
    CHECK_EQUAL(stats_of(heap).largest_free, SIZE);
    CHECK_OK(yoke_heap_close(heap));
}

/* Only C has it open. */
static yoke_heap shared_heap(void)
{
    yoke_heap heap = YOKE_NO_HANDLE;
    if (role == C) {
        CHECK_OK(yoke_heap_create(NULL, SIZE, &heap));
        after_case(close_empty_heap, heap);
    }
    return share(C, heap);
}

static void random_blocks_never_overlap(void)
{
    yoke_heap heap = shared_heap();
    void *blocks[SLOTS] = {0};
    uint32_t sizes[SLOTS] = {0};
    uint32_t seed = (uint32_t)role + 1;
    for (uint32_t step = 0; step < 1000 + SLOTS; step++) {
        uint32_t slot = step < 1000 ? random_below(&seed, SLOTS) : step - 1000;
        uint32_t pattern = slot * ROLES + (uint32_t)role;
        if (blocks[slot]) {
            CHECK(has_pattern(blocks[slot], sizes[slot], pattern));
            CHECK_OK(yoke_heap_free(heap, blocks[slot]));
            blocks[slot] = NULL;
        } else if (step < 1000) {
            uint32_t alignment = 1U << random_below(&seed, 9);
            sizes[slot] = 1 + random_below(&seed, 400);
            CHECK_OK(yoke_heap_alloc(heap, sizes[slot], alignment, &blocks[slot]));
            CHECK_EQUAL((uintptr_t)blocks[slot] % alignment, 0);
            fill_pattern(blocks[slot], sizes[slot], pattern);
        }
    }
}

static void bad_frees_are_refused(void)
{
    yoke_heap heap = shared_heap();
    void *block = NULL;
    if (role != A)
        return;
    CHECK_FAILS(yoke_heap_alloc(heap, SIZE + 1, 0, &block), NO_MEMORY);
    CHECK_OK(yoke_heap_alloc(heap, SIZE, 0, &block));
    CHECK_FAILS(yoke_heap_free(heap, (char *)block + 1024), FOREIGN);
    CHECK_FAILS(yoke_heap_free(heap, NULL), FOREIGN);
    CHECK_FAILS(yoke_heap_free(yoke_heap_of_region(0), block), FOREIGN);
    CHECK_FAILS(yoke_heap_reset(yoke_heap_of_region(0)), STATE);
    CHECK_OK(yoke_heap_free(heap, block));
    CHECK_FAILS(yoke_heap_free(heap, block), NOT_OWNER);
    CHECK_OK(yoke_heap_alloc(heap, 1, 0, &block));
    CHECK_OK(yoke_heap_reset(heap));
}

static void messages_travel_and_come_back(void)
{
    yoke_heap heap = shared_heap();
    yoke_queue queue = shared_queue(B);
    void *message = NULL;
    void *block = NULL;
    if (role == A) {
        CHECK_OK(yoke_heap_alloc_message(heap, 1000, &message));
        fill_pattern(message, 1000, 5);
        CHECK_OK(yoke_queue_put(queue, message));
        CHECK_OK(yoke_heap_alloc_message(heap, 3000, &message));
        CHECK_OK(yoke_heap_alloc(heap, 1024, 0, &block));
        yoke_pointer raw = yoke_pointer_from(block);
        leave_system();
        join_system();
        block = yoke_pointer_address(raw);
    }
    meet();
    if (role == B) {
        message = get_message(queue);
        CHECK(has_pattern(message, 1000, 5));
        CHECK_OK(yoke_message_free(message));
        CHECK_FAILS(yoke_message_free(message), NOT_OWNER);
    }
    meet();
    if (role == A) {
        AWAIT(stats_of(heap).in_use == 1024);
        CHECK_OK(yoke_heap_free(heap, block));
    }
}

CASES(CASE(random_blocks_never_overlap), CASE(bad_frees_are_refused), CASE(messages_travel_and_come_back))
