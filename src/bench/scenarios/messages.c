/* Messages and events between two sides that stay awake. */
#include "bench/messaging.h"

BENCH_SCENARIO(.name = "trip", .title = "64 B round trip", .unit = "ns", .order = 10, .sides = 2,
               .size = BENCH_SMALL, .depth = 1, .by_state = true, .trips = true,
               .targets = {{BENCH_AT_MOST, "yoke-inbox", "floor", 1.25},
                           {BENCH_AT_MOST, "yoke", "floor", 1.6},
                           {BENCH_FASTER, "yoke", "ck-pool", 2}})

BENCH_SCENARIO(.name = "trip-4k", .title = "4 KiB round trip", .unit = "ns", .order = 20, .sides = 2,
               .size = BENCH_LARGE, .depth = 1, .by_state = true, .trips = true,
               .targets = {{BENCH_AT_MOST, "yoke", "floor", 1.3}})

BENCH_SCENARIO(.name = "one-way", .title = "64 B one way", .unit = "ns per message", .order = 30, .sides = 2,
               .size = BENCH_SMALL, .depth = BENCH_DEPTH, .by_state = true,
               .targets = {{BENCH_FASTER, "yoke-inbox", "ck-value", 2},
                           {BENCH_FASTER, "yoke", "ck-pool", 8},
                           {BENCH_FASTER, "yoke", "ck-pointer", 2}})

BENCH_SCENARIO(.name = "event", .title = "event round trip", .unit = "ns", .order = 40, .sides = 2,
               .depth = 1, .by_state = true, .trips = true)
