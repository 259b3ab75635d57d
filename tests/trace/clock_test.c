/* Firmware's clock, as a board would have it: with its own zero and pace, and seen late. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

#include "host/trace/clock.h"

#define SECOND INT64_C(1000000000)

static int64_t host_time(int64_t stamp, int parts_per_million)
{
    return 7 * SECOND + stamp + stamp / 1000000 * parts_per_million;
}

static void follows_a_drifting_clock(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int drift = -200; drift <= 200; drift += 100) {
        struct foreign_clock clock = {0};
        /* The probes' sightings are close, and the others up to a millisecond late. */
        for (int64_t stamp = 0; stamp <= 20 * SECOND; stamp += SECOND / 1000) {
            int lateness = stamp % (SECOND / 10) ? 1000000 : 500;
            foreign_clock_bound(&clock, (uint64_t)stamp, host_time(stamp, drift) + rand_r(&seed) % lateness);
        }
        foreign_clock_settle(&clock);
        for (int64_t stamp = 0; stamp <= 20 * SECOND; stamp += SECOND / 8)
            assert_true(llabs(foreign_clock_convert(&clock, (uint64_t)stamp) - host_time(stamp, drift)) <
                        2500);
        foreign_clock_free(&clock);
    }
}

static void ignores_late_sightings_at_the_ends(void **state)
{
    (void)state;
    struct foreign_clock clock = {0};
    foreign_clock_bound(&clock, 3 * SECOND, 3 * SECOND + 9000000);
    foreign_clock_bound(&clock, 2 * SECOND, 2 * SECOND + 100);
    foreign_clock_bound(&clock, SECOND, SECOND + 9000000);
    foreign_clock_settle(&clock);
    for (int64_t stamp = 0; stamp < 4 * SECOND; stamp += SECOND)
        assert_int_equal(foreign_clock_convert(&clock, (uint64_t)stamp), stamp + 100);
    foreign_clock_free(&clock);
}

static void never_puts_a_stamp_after_its_sighting(void **state)
{
    (void)state;
    /* The second is dropped for the third, and lies below the edge from the first to the third. */
    const int64_t sightings[][2] = {{0, 4000}, {11000000, 500}, {19000000, 400}};
    struct foreign_clock clock = {0};
    for (int i = 0; i < 3; i++)
        foreign_clock_bound(&clock, (uint64_t)sightings[i][0], sightings[i][0] + sightings[i][1]);
    foreign_clock_settle(&clock);
    for (int i = 0; i < 3; i++)
        assert_true(foreign_clock_convert(&clock, (uint64_t)sightings[i][0]) <=
                    sightings[i][0] + sightings[i][1]);
    foreign_clock_free(&clock);
}

static void bridges_the_wrap_of_a_stamp(void **state)
{
    (void)state;
    struct host_clock clock = {.first_stamp = (UINT64_C(3) << 56) - 10, .scale = 0.5};
    assert_int_equal(host_clock_convert(&clock, 30), 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_a_drifting_clock),
        cmocka_unit_test(ignores_late_sightings_at_the_ends),
        cmocka_unit_test(never_puts_a_stamp_after_its_sighting),
        cmocka_unit_test(bridges_the_wrap_of_a_stamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
