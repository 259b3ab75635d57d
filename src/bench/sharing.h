/* The jobs of the gate and heap scenarios, inlined into each contender. */
#ifndef YOKE_BENCH_SHARING_H
#define YOKE_BENCH_SHARING_H

#include "bench/bench.h"

enum {
    SHARING_HEAP_BYTES = 8 << 20,
    SHARING_LIVE_BLOCKS = 1024
};

/* What the holder of a lock does. The lock itself may use the start of the shared bytes. */
static inline void sharing_work(struct bench_side *side)
{
    volatile uint64_t *counter = (volatile uint64_t *)side->shared + 512;
    *counter = *counter + 1;
}

/* Replaces random blocks with ones of 16 bytes to 8 KiB, mostly small. */
static inline void sharing_churn(uint64_t count, void *(*allocate)(size_t), void (*release)(void *))
{
    static void *blocks[SHARING_LIVE_BLOCKS];
    static uint64_t seed;
    for (; count; count--) {
        seed = seed * UINT64_C(6364136223846793005) + 1;
        void **block = &blocks[(seed >> 54) % SHARING_LIVE_BLOCKS];
        if (*block)
            release(*block);
        *block = allocate(16 + ((size_t)(seed >> 24) & ((32U << (seed >> 40) % 9) - 1)));
        *(volatile char *)*block = 1;
    }
}

#endif
