/* Messages between sides that have to wait for a wake-up, or for a CPU. */
#include "bench/messaging.h"

/* An instant reply can arrive while its receiver is still inside its own wake-up call, and then nobody
 * sleeps. */
enum {
    HOLD = 4000
};

BENCH_SCENARIO(.name = "asleep", .title = "64 B round trip, both sides asleep", .unit = "ns", .order = 50,
               .sides = 2, .size = BENCH_SMALL, .depth = 1, .length = 2, .trips = true, .hold = HOLD,
               .asleep = true, .targets = {{BENCH_AT_MOST, "yoke", "floor", 1.1}})

BENCH_SCENARIO(.name = "epoll", .title = "64 B round trip, both sides in epoll", .unit = "ns", .order = 60,
               .sides = 2, .size = BENCH_SMALL, .depth = 1, .length = 2, .trips = true, .hold = HOLD,
               .asleep = true)

/* These rounds span many of the scheduler's time slices. */
BENCH_SCENARIO(.name = "ring", .title = "ring of 8 cores on 2 CPUs", .unit = "ns per lap", .order = 70,
               .sides = 8, .size = BENCH_SMALL, .depth = 1, .length = 4, .trips = true,
               .targets = {{BENCH_FASTER, "yoke", "yoke-sleep", 4}})

BENCH_SCENARIO(.name = "ring-busy", .title = "the same ring beside one busy process per CPU",
               .unit = "ns per lap", .order = 80, .sides = 8, .size = BENCH_SMALL, .depth = 1, .length = 10,
               .trips = true, .busy = true, .targets = {{BENCH_FASTER, "yoke", "yoke-sleep", 1}})
