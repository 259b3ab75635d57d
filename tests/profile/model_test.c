/* The cache model against a slow and obvious one, and against counts worked out by hand. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "model/profile/step.h"

#define LINE UINT64_C(32)
#define MEMORY_LINES 48u

static struct hierarchy *begin(struct cache_shape first, struct cache_shape l2)
{
    struct hierarchy *hierarchy = yoke_profile_map_zeros(sizeof *hierarchy);
    yoke_hierarchy_begin(hierarchy, &(struct geometry){{first, first, l2}}, yoke_recording_open(NULL), 0);
    return hierarchy;
}

static void classifies_each_miss(void **state)
{
    (void)state;
    for (uint32_t ways = 1; ways <= 16; ways *= 2) {
        struct hierarchy *hierarchy =
            begin((struct cache_shape){16 * LINE, ways, LINE, false}, (struct cache_shape){0});
        struct recorded_site *site = yoke_recorder_site(&hierarchy->recorder, 1, STREAM_DATA, 0);
        uint32_t used[MEMORY_LINES] = {0}, random = ways, sets = 16 / ways;
        for (uint32_t now = 1; now < 150000; now++) {
            random = random * 1664525 + 1013904223;
            /* Long stretches within a few lines fill the history with stale entries. */
            uint32_t reach = now / 25000 % 2 ? 5 : 1 + now / 500 % MEMORY_LINES;
            uint32_t line = (random >> 16) % reach, newer = 0, newer_in_set = 0;
            for (uint32_t other = 0; other < MEMORY_LINES; other++) {
                newer += used[other] > used[line];
                newer_in_set += used[other] > used[line] && other % sets == line % sets;
            }
            uint64_t address =
                line * LINE + (uint64_t)(line % 3) * PAGE_BUCKETS * PAGE_BYTES; /* in one bucket */
            struct yoke_step step = hierarchy_step(hierarchy, site, YOKE_STEP_READ, address, 4);
            assert_int_equal(step.misses, !used[line] || newer_in_set >= ways);
            assert_int_equal(step.conflict_misses, used[line] && newer_in_set >= ways && newer < 16);
            used[line] = now;
        }
        assert_int_equal(site->counts.first.cold_misses, MEMORY_LINES);
    }
}

static void prefetches_straight_code(void **state)
{
    (void)state;
    struct hierarchy *hierarchy =
        begin((struct cache_shape){16 * LINE, 2, LINE, true}, (struct cache_shape){0});
    struct recorded_site *block =
        yoke_recorder_site(&hierarchy->recorder, LINE, STREAM_INSTRUCTION, 8 * LINE);
    for (int run = 0; run < 3; run++)
        hierarchy_fetch(hierarchy, block);
    assert_int_equal(block->counts.first.accesses, 24);
    assert_int_equal(block->counts.first.misses, 1);
    assert_int_equal(block->counts.first.prefetch_hits, 7);
    assert_int_equal(block->counts.bus_bytes, 9 * LINE);
}

static void loads_the_bus_with_fills_and_write_backs(void **state)
{
    (void)state;
    struct hierarchy *hierarchy = begin((struct cache_shape){4 * LINE, 1, 2 * LINE, false},
                                        (struct cache_shape){16 * LINE, 2, LINE, false});
    struct recorded_site *site = yoke_recorder_site(&hierarchy->recorder, 1, STREAM_DATA, 0);
    hierarchy_access(hierarchy, site, 0, 64 * LINE, true);
    assert_int_equal(site->counts.first.accesses, 64 * LINE / 8);
    assert_int_equal(site->counts.first.misses, 32);
    assert_int_equal(site->counts.l2.misses, 64);
    assert_int_equal(site->counts.bus_bytes, (64 + 48) * LINE); /* the last 16 lines stay in the L2 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(classifies_each_miss),
                                       cmocka_unit_test(prefetches_straight_code),
                                       cmocka_unit_test(loads_the_bus_with_fills_and_write_backs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
