/* What the contenders of the farm and pipeline scenarios share. Side 0 makes the items and checks the
 * results; the others are workers or stages. */
#ifndef YOKE_BENCH_TOPOLOGIES_H
#define YOKE_BENCH_TOPOLOGIES_H

#include "bench/payload.h"

/* A worker's or stage's job: the payload of a sequence number becomes that of the next. */
BENCH_INLINE void bench_advance(void *result, const void *item)
{
    for (size_t pair = 0; pair < BENCH_SMALL / sizeof(bench_pair); pair++)
        ((bench_pair *)result)[pair] = ((const bench_pair *)item)[pair] + 1;
}

/* The steps of bench_compute() that take a microsecond. Call it once, before the sides share their CPUs. */
double bench_steps_per_microsecond(void);

/* Work that, unlike watching the clock, makes no progress while another process has the CPU. */
void bench_compute(uint64_t steps);

#endif
