/* One side of a RingIO or FrameQ row. The SysLink host and the BIOS task both run syslink_streams_side.c. */
#ifndef BENCH_SYSLINK_STREAMS_H
#define BENCH_SYSLINK_STREAMS_H

#include "bench/messaging.h"

enum {
    STREAMS_RING_BYTES = BENCH_DEPTH * BENCH_SMALL,
    STREAMS_FRAMES = 32, /* the most that SysLink allows in a pool */
};

/* How a side sleeps until its notifier has run. */
struct streams_semaphore {
    void (*pend)(void);
    void (*post)(void);
};

/* Opens the ends that the row's names call for. */
void streams_open(int index, const char *scenario, const char *contender, struct streams_semaphore semaphore);
void streams_run(uint64_t done, uint64_t count, uint64_t *stamps);

#endif
