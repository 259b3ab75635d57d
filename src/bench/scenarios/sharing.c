/* Gates and the shared heap. */
#include "bench/bench.h"

BENCH_SCENARIO(.name = "gate-free", .title = "Enter and leave a free gate", .unit = "ns", .order = 300,
               .sides = 1, .targets = {{BENCH_AT_MOST, "yoke", "mutex", 1.0}})
BENCH_SCENARIO(.name = "gate-contended", .title = "Two cores each pass through one gate", .unit = "ns",
               .order = 301, .sides = 2, .by_state = true, .trips = true,
               .targets = {{BENCH_AT_MOST, "yoke", "ticket", 1.3}})
BENCH_SCENARIO(.name = "heap", .title = "Free and allocate in a shared heap, mixed sizes", .unit = "ns",
               .order = 302, .sides = 1, .targets = {{BENCH_FASTER, "yoke", "boost", 3.0}})
