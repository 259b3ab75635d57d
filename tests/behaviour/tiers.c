/* Tier heaps, in two memories that this program declares for itself. */
#include <stdlib.h>

#include "harness/harness.h"

#define KIB ((size_t)1024)

static char large[128 * KIB + 3], small[8 * KIB];
#define MEMORY(number, bytes, skip)                                                             \
    {                                                                                           \
        .name = #bytes, .index = (number), .start = (bytes), .end = (bytes) + sizeof(bytes),    \
        .free_start = (bytes) + (skip), .free_end = (bytes) + sizeof(bytes), .holds_data = true \
    }
static const yoke_memory memories[] = {MEMORY(0, large, 3), MEMORY(5, small, 100)};
const struct yoke_memory_table yoke_memory_table = {.memories = memories, .count = 2};
static const yoke_memory *const big = &memories[0], *const little = &memories[1];

static yoke_tier_stats check_empty(const yoke_memory *memory)
{
    yoke_tier_stats stats;
    CHECK_OK(yoke_tier_check(memory));
    CHECK_OK(yoke_tier_get_stats(memory, &stats));
    CHECK(stats.free == stats.capacity && stats.largest_free == stats.capacity);
    return stats;
}

static int lines;

static int count_line(const char *format, ...)
{
    return lines += format != NULL;
}

static void a_tier_gives_nearly_all_it_has_and_no_more(void)
{
    uint32_t failures = check_empty(big).failures;
    CHECK_OK(yoke_tier_free(yoke_tier_alloc(big, 100)));
    char *block = yoke_tier_calloc(big, 120, KIB);
    CHECK(block && yoke_memory_of(block) == big && (uintptr_t)block % 16 == 0 && !block[0]);
    CHECK(!yoke_tier_alloc(big, 4 * KIB) && !yoke_tier_alloc(big, SIZE_MAX) && !yoke_tier_alloc(NULL, 1));
    CHECK(!yoke_tier_calloc(big, SIZE_MAX / 2 + 2, 2) && !yoke_tier_alloc(big, 0));
    lines = 0;
    CHECK_OK(yoke_tier_dump(big, count_line));
    CHECK_EQUAL(lines, 3);
    CHECK_OK(yoke_tier_free(block));
    yoke_tier_stats stats = check_empty(big);
    CHECK(stats.least_free <= stats.capacity - 120 * KIB && stats.failures == failures + 3);
}

static void bad_frees_are_refused(void)
{
    char *block = yoke_tier_alloc_aligned(big, 40, 256);
    CHECK(block && (uintptr_t)block % 256 == 0);
    CHECK_FAILS(yoke_tier_free(block + 240), FOREIGN);
    CHECK_FAILS(yoke_tier_free(small), FOREIGN);
    CHECK_FAILS(yoke_tier_free(scratch()), FOREIGN);
    CHECK_OK(yoke_tier_free(block));
    CHECK_FAILS(yoke_tier_free(block), NOT_OWNER);
    CHECK(!yoke_tier_realloc(big, block, 8));
    CHECK_OK(yoke_tier_free(NULL));
    check_empty(big);
}

static void realloc_moves_only_when_it_must(void)
{
    void *block = malloc(100);
    CHECK(block);
    fill_pattern(block, 100, 1);
    block = yoke_tier_realloc(little, block, 200);
    CHECK(yoke_memory_of(block) == little && !yoke_tier_realloc(little, block, 8 * KIB));
    block = yoke_tier_realloc(big, block, 100 * KIB);
    CHECK(yoke_memory_of(block) == big && yoke_tier_realloc(big, block, 120 * KIB) == block);
    CHECK(has_pattern(block, 100, 1));
    CHECK_OK(yoke_tier_free(block));
    check_empty(big);
    check_empty(little);
}

static void random_use_loses_nothing(void)
{
    void *blocks[64] = {0};
    size_t sizes[64] = {0};
    uint32_t seed = (uint32_t)role + 1;
    for (int step = 0; step < 3000; step++) {
        uint32_t slot = random_below(&seed, 64);
        size_t size = 1 + random_below(&seed, 32U << random_below(&seed, 10));
        CHECK(has_pattern(blocks[slot], sizes[slot], slot));
        if (step % 2) {
            CHECK_OK(yoke_tier_free(blocks[slot]));
            blocks[slot] = NULL;
            sizes[slot] = 0;
        }
        void *block = yoke_tier_realloc(big, blocks[slot], size);
        if (block) {
            CHECK(has_pattern(block, size < sizes[slot] ? size : sizes[slot], slot));
            fill_pattern(blocks[slot] = block, sizes[slot] = size, slot);
        }
        if (step % 100 == 0)
            CHECK_OK(yoke_tier_check(big));
    }
    for (size_t slot = 0; slot < 64; slot++)
        CHECK_OK(yoke_tier_free(blocks[slot]));
    check_empty(big);
}

enum {
    INTERRUPTIONS = 100
};

static yoke_dma *dma;
static uint32_t interruptions;

static void free_source(int result, void *source)
{
    CHECK_OK(result);
    CHECK_OK(yoke_tier_free(source));
    __atomic_store_n(&interruptions, interruptions + 1, __ATOMIC_RELEASE);
}

static char mail[INTERRUPTIONS][64];

static void post_a_block(int sender, unsigned event, uint32_t number, void *argument)
{
    (void)sender, (void)event, (void)argument;
    static yoke_dma_copy copies[INTERRUPTIONS];
    static yoke_dma_task tasks[INTERRUPTIONS];
    void *block = yoke_tier_alloc(big, sizeof *mail);
    CHECK(block);
    fill_pattern(block, sizeof *mail, number);
    copies[number] = (yoke_dma_copy){.to = mail[number], .from = block, .size = sizeof *mail};
    tasks[number] = (yoke_dma_task){
        .copies = &copies[number], .count = 1, .options = {.callback = free_source, .argument = block}};
    CHECK_OK(yoke_dma_start(dma, &tasks[number]));
}

static void copy_within_the_heap(uint32_t seed)
{
    size_t size = 1 + random_below(&seed, 5000);
    char *block = yoke_tier_alloc(big, 2 * size);
    CHECK(block);
    fill_pattern(block, size, seed);
    yoke_dma_task task = {.copies = &(yoke_dma_copy){.to = block + size, .from = block, .size = size},
                          .count = 1};
    CHECK_OK(yoke_dma_wait(dma, yoke_dma_start(dma, &task), patiently()));
    CHECK(has_pattern(block + size, size, seed));
    CHECK_OK(yoke_tier_free(block));
}

static void interrupts_share_the_heap_and_a_channel(void)
{
    yoke_listener listener;
    if (role == B) {
        interruptions = 0;
        CHECK_OK(yoke_dma_open(NULL, &dma));
        CHECK_OK(yoke_event_listen(&listener, core_of(A), 0, post_a_block, NULL));
    }
    meet();
    for (uint32_t number = 0; role == A && number < INTERRUPTIONS; number++)
        CHECK_OK(yoke_event_send(core_of(B), 0, number, patiently()));
    if (role != B)
        return;
    yoke_time deadline = patiently();
    for (uint32_t seed = 1; __atomic_load_n(&interruptions, __ATOMIC_ACQUIRE) < INTERRUPTIONS; seed++) {
        CHECK(yoke_now() < deadline);
        copy_within_the_heap(seed);
    }
    CHECK_OK(yoke_event_unlisten(&listener));
    CHECK_OK(yoke_dma_close(dma));
    for (uint32_t number = 0; number < INTERRUPTIONS; number++)
        CHECK(has_pattern(mail[number], sizeof *mail, number));
    check_empty(big);
}

CASES(CASE(a_tier_gives_nearly_all_it_has_and_no_more), CASE(bad_frees_are_refused),
      CASE(realloc_moves_only_when_it_must), CASE(random_use_loses_nothing),
      CASE(interrupts_share_the_heap_and_a_channel))
