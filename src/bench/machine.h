/* Clocks and the few instructions that differ between processors. */
#ifndef YOKE_BENCH_MACHINE_H
#define YOKE_BENCH_MACHINE_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define BENCH_INLINE static inline __attribute__((always_inline))

static inline uint64_t bench_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t bench_now(void)
{
    return bench_clock(CLOCK_MONOTONIC);
}

/* bench_ticks() reads the cycle counter once earlier loads are done, bench_relax() belongs in every polling
 * loop, and bench_evict() removes a line from all caches, if it can. BENCH_WIDEST builds a function for wider
 * vectors too. */
#if defined(__x86_64__)
#define BENCH_WIDEST __attribute__((target_clones("avx2", "default")))

BENCH_INLINE uint64_t bench_ticks(void)
{
    __builtin_ia32_lfence();
    return __builtin_ia32_rdtsc();
}

BENCH_INLINE void bench_relax(void)
{
    __asm__ volatile("pause" ::: "memory");
}

BENCH_INLINE bool bench_evict(const void *line)
{
    __asm__ volatile("clflush (%0); mfence" ::"r"(line) : "memory");
    return true;
}
#else
#define BENCH_WIDEST

BENCH_INLINE uint64_t bench_ticks(void)
{
    return bench_now();
}

BENCH_INLINE void bench_relax(void)
{
    __asm__ volatile("" ::: "memory");
}

BENCH_INLINE bool bench_evict(const void *line)
{
    (void)line;
    return false;
}
#endif

/* One reading ends an operation and starts the next. */
BENCH_INLINE void bench_stamp(uint64_t *stamps, uint64_t operation)
{
    if (stamps)
        stamps[operation] = bench_ticks();
}

#endif
