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

static void own_memory_is_cut_to_lines_and_not_shared(void)
{
    yoke_heap heap;
    yoke_heap other;
    void *block;
    yoke_region_info board;
    if (role != A)
        return;
    yoke_heap_config config = {.size = 4096, .region = 1, .memory = (char *)scratch() + 1};
    CHECK_OK(yoke_region_describe(config.region, &board));
    CHECK_OK(yoke_heap_create_with(NULL, &config, &heap));
    CHECK_FAILS(yoke_heap_create_with(NULL, &config, &other), EXISTS);
    CHECK_OK(yoke_heap_alloc(heap, 4096 - board.line, 0, &block));
    CHECK(block == (char *)scratch() + board.line);
    CHECK_FAILS(yoke_heap_alloc(heap, 1, 0, &block), NO_MEMORY);
    CHECK_OK(yoke_heap_close(heap));
    config.region = 0;
    CHECK_FAILS(yoke_heap_create_with(NULL, &config, &other), ARGUMENT);
}

static void the_users_gate_makes_several_calls_one_step(void)
{
    yoke_heap heap = YOKE_NO_HANDLE;
    yoke_gate gate;
    yoke_gate_info info;
    void *block = NULL;
    if (role == A) {
        CHECK_OK(yoke_gate_create(NULL, &gate));
        CHECK_OK(yoke_heap_create_with(NULL, &(yoke_heap_config){.size = SIZE, .gate = gate}, &heap));
        CHECK_OK(yoke_gate_close(gate)); /* the heap keeps it */
        after_case(close_empty_heap, heap);
        CHECK_OK(yoke_gate_enter(gate, patiently()));
        CHECK_OK(yoke_heap_alloc(heap, SIZE, 0, &block));
    }
    heap = share(A, heap);
    gate = yoke_heap_gate(heap);
    if (role == A) {
        AWAIT(yoke_gate_describe(gate, &info) == YOKE_OK && info.waiting == 1);
        CHECK_OK(yoke_heap_free(heap, block));
        CHECK_OK(yoke_gate_leave(gate));
    }
    if (role == B) {
        CHECK_OK(yoke_heap_alloc(heap, SIZE, 0, &block));
        CHECK_OK(yoke_heap_free(heap, block));
    }
}

CASES(CASE(random_blocks_never_overlap), CASE(bad_frees_are_refused), CASE(messages_travel_and_come_back),
      CASE(own_memory_is_cut_to_lines_and_not_shared), CASE(the_users_gate_makes_several_calls_one_step))
