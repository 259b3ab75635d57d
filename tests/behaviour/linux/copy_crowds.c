/* Several threads on one tier heap and one DMA channel, with callbacks that free, and a fork. */
#include <pthread.h>
#include <stdatomic.h>

#include "harness/harness.h"

enum {
    THREADS = 4,
    EACH = 60,
    LARGE = 40000 /* the channel's thread copies this many bytes */
};

static char bytes[1 << 20];
static const yoke_memory memory = {.name = "NEAR",
                                   .start = bytes,
                                   .end = bytes + sizeof bytes,
                                   .free_start = bytes,
                                   .free_end = bytes + sizeof bytes,
                                   .holds_data = true};
const struct yoke_memory_table yoke_memory_table = {.memories = &memory, .count = 1};

static yoke_dma *dma;
static _Atomic uint32_t next_seed, callbacks;

static void free_source(int result, void *source)
{
    CHECK_OK(result);
    CHECK_OK(yoke_tier_free(source));
    callbacks++;
}

static void copy_a_block(size_t size, uint32_t seed)
{
    void *from = yoke_tier_alloc(&memory, size), *to = yoke_tier_alloc(&memory, size);
    CHECK(from && to);
    fill_pattern(from, size, seed);
    yoke_dma_options options = {.callback = free_source, .argument = from};
    int number =
        yoke_dma_push(dma, &(yoke_dma_copy){.to = to, .from = from, .size = size}, &options, patiently());
    CHECK_OK(yoke_dma_wait(dma, number, patiently()));
    CHECK(has_pattern(to, size, seed));
    CHECK_OK(yoke_tier_free(to));
}

static void *copy_blocks(void *unused)
{
    uint32_t seed = ++next_seed;
    for (int round = 0; round < EACH; round++)
        copy_a_block(round % 4 ? 1 + random_below(&seed, 500) : LARGE, seed);
    return unused;
}

static void open_channel(void)
{
    static yoke_dma_slot ring[THREADS / 2];
    CHECK_OK(yoke_dma_open(&(yoke_dma_config){.ring = ring, .ring_slots = COUNT_OF(ring)}, &dma));
}

static void threads_share_a_heap_and_a_channel(void)
{
    if (role != A)
        return;
    pthread_t threads[THREADS];
    callbacks = 0;
    open_channel();
    for (int index = 0; index < THREADS; index++)
        CHECK_EQUAL(pthread_create(&threads[index], NULL, copy_blocks, NULL), 0);
    for (int index = 0; index < THREADS; index++)
        CHECK_EQUAL(pthread_join(threads[index], NULL), 0);
    CHECK_EQUAL(callbacks, THREADS * EACH);
    CHECK_OK(yoke_dma_close(dma));
    yoke_tier_stats stats;
    CHECK_OK(yoke_tier_check(&memory));
    CHECK_OK(yoke_tier_get_stats(&memory, &stats));
    CHECK_EQUAL(stats.free, stats.capacity);
}

static void copy_variables(uint32_t seed)
{
    static char from[LARGE], to[LARGE];
    fill_pattern(from, LARGE, seed);
    int number =
        yoke_dma_push(dma, &(yoke_dma_copy){.to = to, .from = from, .size = LARGE}, NULL, patiently());
    CHECK_OK(yoke_dma_wait(dma, number, patiently()));
    CHECK(has_pattern(to, LARGE, seed));
}

static void a_child_uses_its_parents_idle_channel(void)
{
    for (uint32_t round = 0; role == A && round < 5; round++) {
        open_channel();
        copy_variables(1);
        finish_child(start_member(copy_variables, 2));
        copy_variables(3);
        CHECK_OK(yoke_dma_close(dma));
    }
}

CASES(CASE(threads_share_a_heap_and_a_channel), CASE(a_child_uses_its_parents_idle_channel))
