/* Pools. */
#include <string.h>

#include "harness/harness.h"

#ifdef __linux__
#include <signal.h>
#include <sys/wait.h>
#endif

enum {
    CACHED_BLOCKS = 2000,        /* enough for members to cache some */
    MOST_OF_A_REGION = 3u << 20, /* so that region 0 holds only one such block */
};

static void the_smallest_fitting_size_serves(void)
{
    /* More sizes than firmware keeps shelves for. */
    const yoke_pool_config config = {
        .blocks = {{1000, 1}, {128, 1}, {4096, 1}, {256, 1}, {512, 1}, {2048, 1}}};
    yoke_pool pool = shared_pool_with(A, &config);
    if (role != B)
        return;
    void *messages[6];
    void *none;
    yoke_pool_stats stats;
    for (unsigned index = 0; index < COUNT_OF(messages); index++) {
        uint32_t size = 128u << index;
        CHECK_OK(yoke_pool_alloc(pool, size / 2 + 1, YOKE_NO_WAIT, &messages[index]));
        CHECK_OK(yoke_message_resize(messages[index], size));
        fill_pattern(messages[index], size, index);
        CHECK_OK(yoke_pool_describe(pool, index, &stats));
        CHECK_EQUAL(stats.size, size);
        CHECK_EQUAL(stats.count, 1);
        CHECK_EQUAL(stats.free, 0);
        CHECK_FAILS(yoke_pool_alloc(pool, size, YOKE_NO_WAIT, &none), TIMEOUT);
    }
    CHECK_FAILS(yoke_pool_describe(pool, COUNT_OF(messages), &stats), NOT_FOUND);
    CHECK_FAILS(yoke_pool_alloc(pool, 4097, YOKE_FOREVER, &none), TOO_BIG);
    CHECK_FAILS(yoke_pool_alloc(pool, SIZE_MAX / 2 + 2, YOKE_FOREVER, &none), TOO_BIG);
    for (unsigned index = 0; index < COUNT_OF(messages); index++) {
        CHECK(has_pattern(messages[index], 128u << index, index));
        CHECK_OK(yoke_message_free(messages[index]));
    }
}

static void sizes_that_round_up_alike_are_merged(void)
{
    yoke_pool pool = shared_pool_with(A, &(yoke_pool_config){.blocks = {{64, 1}, {60, 2}, {64, 4}}});
    if (role == B)
        take_every_block(pool, 7);
}

static void blocks_are_aligned(void)
{
    static const uint32_t alignments[] = {0, 1, 256, 4096};
    yoke_region_info region;
    CHECK_OK(yoke_region_describe(yoke_region_id("CACHED"), &region));
    for (size_t index = 0; index < COUNT_OF(alignments); index++) {
        yoke_pool_config config = {
            .blocks = {{100, ROLES}}, .region = yoke_region_id("CACHED"), .alignment = alignments[index]};
        void *message = new_number(shared_pool_with(A, &config), 0);
        CHECK_EQUAL(yoke_region_of(message), config.region);
        CHECK_EQUAL((uintptr_t)message % (config.alignment > region.line ? config.alignment : region.line),
                    0);
        meet();
        CHECK_OK(yoke_message_free(message));
    }
}

static void a_pool_stays_inside_the_memory_it_is_given(void)
{
    enum {
        BLOCKS = 5,
        OFFSET = 1001,
        GUARD = 4096
    };
    char *memory = (char *)scratch() + OFFSET;
    yoke_pool_config config = {
        .blocks = {{256, BLOCKS}, {1024, 1}}, .region = yoke_region_id("BOARD"), .memory = memory};
    size_t bytes = (size_t)CHECK_OK(yoke_pool_bytes(&config));
    if (role == A) {
        fill_pattern(scratch(), OFFSET, 1);
        memset(memory, 0xFF, bytes);
        fill_pattern(memory + bytes, GUARD, 2);
    }
    yoke_pool pool = shared_pool_with(A, &config);
    if (role != B)
        return;
    void *messages[BLOCKS + 1];
    for (size_t index = 0; index < COUNT_OF(messages); index++) {
        size_t size = index < BLOCKS ? 256 : 1024;
        CHECK_OK(yoke_pool_alloc(pool, size, YOKE_NO_WAIT, &messages[index]));
        CHECK((char *)messages[index] > memory && (char *)messages[index] + size <= memory + bytes);
        memset(messages[index], 0, size);
    }
    for (size_t index = 0; index < COUNT_OF(messages); index++)
        CHECK_OK(yoke_message_free(messages[index]));
    CHECK(has_pattern(scratch(), OFFSET, 1));
    CHECK(has_pattern(memory + bytes, GUARD, 2));
}

static void bad_parameters_are_refused(void)
{
    const yoke_pool_config senseless[] = {
        {.blocks = {{0, 1}}},
        {.blocks = {{64, 0}}},
        {.blocks = {{64, 1}}, .alignment = 96},
        {.blocks = {{64, 1}}, .alignment = 8192},
        {.blocks = {{64, 1}}, .region = -1},
        {.blocks = {{64, 1}}, .region = yoke_region_count()},
    };
    yoke_pool pool;
    for (size_t index = 0; index < COUNT_OF(senseless); index++) {
        CHECK_FAILS(yoke_pool_create_with("bad", &senseless[index], &pool), ARGUMENT);
        CHECK_FAILS(yoke_pool_bytes(&senseless[index]), ARGUMENT);
    }
    CHECK_FAILS(yoke_pool_create_with("bad", NULL, &pool), ARGUMENT);
    CHECK_FAILS(yoke_pool_create("bad", 1 << 20, 4, &pool), NO_MEMORY);

    int board = yoke_region_id("BOARD");
    const yoke_pool_config unplaceable[] = {
        {.blocks = {{UINT32_MAX, 1}}},
        {.blocks = {{UINT32_MAX, UINT32_MAX}}},
        {.blocks = {{64, 1u << 25}}},
        {.blocks = {{64, 1}}, .region = board},
        {.blocks = {{64, 1}}, .memory = &pool},
        {.blocks = {{64, 1}}, .memory = scratch()},
        {.blocks = {{SCRATCH_BYTES, 1}}, .region = board, .memory = scratch()},
    };
    for (size_t index = 0; index < COUNT_OF(unplaceable); index++)
        CHECK(yoke_pool_create_with("bad", &unplaceable[index], &pool) < 0);
    for (size_t index = 0; index < 3; index++)
        CHECK_FAILS(yoke_pool_bytes(&unplaceable[index]), TOO_BIG);
    CHECK_FAILS(yoke_pool_open("bad", YOKE_NO_WAIT, &pool), NOT_FOUND);
}

/* A sends every block to B, which keeps them in its queue. */
static void exhaust(yoke_pool pool, uint32_t count, yoke_queue queue)
{
    for (uint32_t number = 0; role == A && number < count; number++)
        put_number(queue, pool, number);
    meet();
}

static void an_allocation_waits_for_a_free(void)
{
    static const uint32_t counts[] = {1, CACHED_BLOCKS};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        yoke_pool pool = shared_pool(C, 4, counts[index]);
        yoke_queue queue = shared_queue(B);
        exhaust(pool, counts[index], queue);
        void *message;
        yoke_time deadline = briefly();
        CHECK_FAILS(yoke_pool_alloc(pool, 4, deadline, &message), TIMEOUT);
        CHECK(yoke_now() >= deadline);
        meet();
        /* One block must serve both waiters in turn. */
        if (role == B) {
            linger();
            get_number(queue);
        } else {
            CHECK_OK(yoke_pool_alloc(pool, 4, YOKE_FOREVER, &message));
            CHECK_OK(yoke_message_free(message));
        }
        meet();
    }
}

static void freed_blocks_are_back_at_once(void)
{
    static const uint32_t counts[] = {1, 4, 33, CACHED_BLOCKS};
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        yoke_pool pool = shared_pool(A, 64, counts[index]);
        yoke_queue queue = shared_queue(B);
        for (int taker = A; taker < ROLES; taker++) {
            exhaust(pool, counts[index], queue);
            for (uint32_t number = 0; role == B && number < counts[index]; number++)
                CHECK_EQUAL(get_number(queue), number);
            meet();
            if (role == taker)
                take_every_block(pool, counts[index]);
            meet();
        }
    }
}

/* Leaves this member with blocks from both allocating and freeing in its cache. */
static void fill_cache(yoke_pool pool)
{
    take_every_block(pool, CACHED_BLOCKS);
    CHECK_OK(yoke_message_free(new_number(pool, 0)));
}

static void raid(void (*stay_away)(void))
{
    yoke_pool pool = shared_pool(C, 4, CACHED_BLOCKS);
    if (role == A) {
        fill_cache(pool);
        announce(1);
        stay_away();
        take_every_block(pool, CACHED_BLOCKS);
    }
    if (role == B) {
        AWAIT(announced(A));
        take_every_block(pool, CACHED_BLOCKS);
        announce(1);
    }
}

static void spin(void)
{
    while (!announced(B))
        continue;
}

static void doze(void)
{
    AWAIT(announced(B));
}

static void the_last_blocks_come_from_an_owner_that_spins(void)
{
    raid(spin);
}

static void the_last_blocks_come_from_an_owner_that_sleeps(void)
{
    raid(doze);
}

#ifdef __linux__
static void cache_and_stop(uint32_t unused)
{
    (void)unused;
    yoke_pool pool;
    CHECK_OK(yoke_pool_open("raided", patiently(), &pool));
    fill_cache(pool);
    raise(SIGSTOP);
    take_every_block(pool, CACHED_BLOCKS);
    CHECK_OK(yoke_detach());
}

static void keep_an_owner_stopped(void)
{
    int status;
    int child = start_member(cache_and_stop, 0);
    CHECK_EQUAL(waitpid(child, &status, WUNTRACED), child);
    CHECK(WIFSTOPPED(status));
    announce(1);
    AWAIT(announced(B));
    CHECK_OK(kill(child, SIGCONT));
    finish_child(child);
}
#endif

static void the_last_blocks_come_from_an_owner_that_is_stopped(void)
{
    if (role == A)
        ON_LINUX(keep_an_owner_stopped());
    if (role == B) {
        yoke_pool pool;
        CHECK_OK(yoke_pool_create("raided", 4, CACHED_BLOCKS, &pool));
        AWAIT(announced(A));
        take_every_block(pool, CACHED_BLOCKS);
        announce(1);
        CHECK_OK(yoke_pool_close(pool));
    }
}

#ifdef __linux__
static void allocate_and_free(uint32_t unused)
{
    (void)unused;
    yoke_pool pool;
    CHECK_OK(yoke_pool_open("frozen", patiently(), &pool));
    for (uint32_t turn = 1; !announced(B); turn++) {
        void *message = new_number(pool, UINT32_MAX);
        CHECK_OK(yoke_message_free(message));
        announce(turn);
    }
    CHECK_OK(yoke_detach());
}

static void freeze_an_owner(int rounds)
{
    int child = start_member(allocate_and_free, 0);
    for (int round = 0; round < rounds; round++) {
        /* Once it is through a whole turn it works from its cache, and so is not stopped inside the gate. */
        int status;
        uint32_t before = announced(A);
        AWAIT(announced(A) - before > 2);
        CHECK_OK(kill(child, SIGSTOP));
        CHECK_EQUAL(waitpid(child, &status, WUNTRACED), child);
        meet();
        meet();
        CHECK_OK(kill(child, SIGCONT));
        meet();
    }
    meet();
    finish_child(child);
}
#endif

static void an_owner_may_be_stopped_in_the_middle_of_a_call(void)
{
    enum {
        BLOCKS = 200,
        ROUNDS = 25
    };
    static void *taken[BLOCKS];
    yoke_pool pool = YOKE_NO_HANDLE;
    if (role == A) {
        ON_LINUX(freeze_an_owner(ROUNDS));
        meet();
        return;
    }
    if (role == B)
        CHECK_OK(yoke_pool_create("frozen", 4, BLOCKS, &pool));
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t count = 0;
        meet();
        if (role == B) {
            while (count < BLOCKS && yoke_pool_alloc(pool, 4, YOKE_NO_WAIT, &taken[count]) == YOKE_OK)
                *(uint32_t *)taken[count++] = 0;
            CHECK(count >= BLOCKS - 1);
        }
        meet();
        yoke_sleep_until(yoke_after_us(300)); /* the owner resumes while B holds what it took */
        while (count > 0) {
            CHECK_EQUAL(number_in(taken[--count]), 0);
            CHECK_OK(yoke_message_free(taken[count]));
        }
        meet();
    }
    announce(1);
    meet();
    meet();
    if (role == B) {
        take_every_block(pool, BLOCKS);
        CHECK_OK(yoke_pool_close(pool));
    }
}

static void raids_on_busy_owners_hand_out_no_block_twice(void)
{
    /* Together they want exactly what there is, so no allocation may fail. */
    enum {
        SHARE = 200,
        ROUNDS = 100
    };
    static uint32_t *held[SHARE];
    yoke_pool pool = shared_pool(A, 4, ROLES * SHARE);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        uint32_t mark = (round * ROLES + (uint32_t)role) * SHARE;
        for (uint32_t index = 0; index < SHARE; index++)
            held[index] = new_number(pool, mark + index);
        if (round % 10 == 0)
            meet();
        for (uint32_t index = 0; index < SHARE; index++) {
            CHECK_EQUAL(*held[index], mark + index);
            CHECK_OK(yoke_message_free(held[index]));
        }
    }
}

static void the_name_goes_with_the_last_close(void)
{
    yoke_pool pool = YOKE_NO_HANDLE;
    yoke_pool other;
    if (role == A)
        CHECK_OK(yoke_pool_create("counted", 4, 1, &pool));
    meet();
    CHECK_FAILS(yoke_pool_create("counted", 4, 1, &other), EXISTS);
    for (int opens = 0; role == B && opens < 2; opens++)
        CHECK_OK(yoke_pool_open("counted", YOKE_NO_WAIT, &pool));
    meet();
    if (role != C)
        CHECK_OK(yoke_pool_close(pool));
    meet();
    if (role == B) {
        take_every_block(pool, 1);
        CHECK_OK(yoke_pool_open("counted", YOKE_NO_WAIT, &other));
        CHECK_OK(yoke_pool_close(other));
        CHECK_OK(yoke_pool_close(pool));
    }
    meet();
    CHECK_FAILS(yoke_pool_open("counted", YOKE_NO_WAIT, &other), NOT_FOUND);
}

static void the_memory_goes_with_the_last_block(void)
{
    yoke_queue queue = shared_queue(B);
    yoke_pool pool;
    if (role == A) {
        CHECK_OK(yoke_pool_create("large", MOST_OF_A_REGION, 1, &pool));
        put_number(queue, pool, 99);
        CHECK_OK(yoke_pool_close(pool));
    }
    meet();
    CHECK_FAILS(yoke_pool_create("large", MOST_OF_A_REGION, 1, &pool), NO_MEMORY);
    meet();
    if (role == B)
        CHECK_EQUAL(get_number(queue), 99);
    meet();
    if (role == C) {
        CHECK_OK(yoke_pool_create("large", MOST_OF_A_REGION, 1, &pool));
        CHECK_OK(yoke_pool_close(pool));
    }
}

static void many_pools_are_in_use_at_once(void)
{
    enum {
        POOLS = 7,
        BLOCKS = 300
    };
    yoke_pool pools[POOLS];
    for (int index = 0; index < POOLS; index++)
        pools[index] = shared_pool(index % ROLES, 4, BLOCKS);
    yoke_queue queue = shared_queue(B);
    for (uint32_t number = 0; number < 2 * POOLS * BLOCKS; number++) {
        if (role == A)
            put_number(queue, pools[number % POOLS], number);
        if (role == B)
            CHECK_EQUAL(get_number(queue), number);
    }
    meet();
    for (int index = 0; role == C && index < POOLS; index++)
        take_every_block(pools[index], BLOCKS);
}

CASES(CASE(the_smallest_fitting_size_serves), CASE(sizes_that_round_up_alike_are_merged),
      CASE(blocks_are_aligned), CASE(a_pool_stays_inside_the_memory_it_is_given),
      CASE(bad_parameters_are_refused), CASE(an_allocation_waits_for_a_free),
      CASE(freed_blocks_are_back_at_once), CASE(the_last_blocks_come_from_an_owner_that_spins),
      CASE(the_last_blocks_come_from_an_owner_that_sleeps),
      LINUX_CASE(the_last_blocks_come_from_an_owner_that_is_stopped),
      LINUX_CASE(an_owner_may_be_stopped_in_the_middle_of_a_call),
      CASE(raids_on_busy_owners_hand_out_no_block_twice), CASE(the_name_goes_with_the_last_close),
      CASE(the_memory_goes_with_the_last_block), CASE(many_pools_are_in_use_at_once))
