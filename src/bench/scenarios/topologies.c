/* Farms and pipelines on two CPUs. */
#include "bench/topologies.h"

enum {
    CALIBRATION_STEPS = 50000,
    CALIBRATIONS = 20
};

__attribute__((noinline)) void bench_compute(uint64_t steps)
{
    for (uint64_t value = 1; steps; steps--) {
        value = value * UINT64_C(6364136223846793005) + 1;
        __asm__ volatile("" : "+r"(value));
    }
}

double bench_steps_per_microsecond(void)
{
    uint64_t least = UINT64_MAX;
    for (int round = 0; round < CALIBRATIONS; round++) {
        uint64_t start = bench_now();
        bench_compute(CALIBRATION_STEPS);
        uint64_t taken = bench_now() - start;
        least = taken < least ? taken : least;
    }
    return CALIBRATION_STEPS * 1000.0 / (double)least;
}

BENCH_SCENARIO(.name = "master", .title = "master and 7 workers on 2 CPUs, one empty item each",
               .unit = "ns per round", .order = 82, .sides = 8, .depth = 1, .length = 4,
               .targets = {{BENCH_FASTER, "yoke", "yoke-sleep", 3}})

BENCH_SCENARIO(.name = "farm", .title = "farm of 2 workers, 64 B items and results", .unit = "ns per item",
               .order = 84, .sides = 3, .size = BENCH_SMALL, .depth = 1024, .length = 4,
               .targets = {{BENCH_FASTER, "yoke", "zeromq", 5}, {BENCH_FASTER, "yoke-calls", "zeromq", 5}})

BENCH_SCENARIO(.name = "pipeline", .title = "pipeline of 2 stages, 64 B items", .unit = "ns per item",
               .order = 86, .sides = 3, .size = BENCH_SMALL, .depth = 1024, .length = 4,
               .targets = {{BENCH_FASTER, "yoke", "zeromq", 5}, {BENCH_FASTER, "yoke-calls", "zeromq", 5}})

BENCH_SCENARIO(.name = "farm-work", .title = "farm of 2 workers on 2 CPUs, items of 10 us",
               .unit = "ns per item", .order = 88, .sides = 3, .size = BENCH_SMALL, .depth = 256, .length = 8,
               .targets = {{BENCH_FASTER, "yoke", "one-core", 1.8}})
