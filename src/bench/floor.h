/* The floor: one word sent each way in two cache lines. It is a row of its own, and the probe that tells how
 * far apart the host has put the two CPUs just now. */
#ifndef YOKE_BENCH_FLOOR_H
#define YOKE_BENCH_FLOOR_H

#include <stdatomic.h>

#include "bench/bench.h"

/* A line's address decides which cache slice serves it, so the floor is taken over many. */
enum {
    FLOOR_PLACES = 31
};

struct floor_word {
    _Alignas(BENCH_APART) _Atomic uint64_t value;
};

struct floor_lines {
    struct floor_word words[FLOOR_PLACES][2];
};

/* Makes `count` round trips, spread over the places. Both sides call it. */
void floor_trips(struct floor_lines *lines, int side, uint64_t count, uint64_t *stamps);

static inline void floor_run(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    floor_trips(side->shared, side->index, count, stamps);
}

/* Fields of its row. */
#define FLOOR_WORDS \
    .contender = "floor", .description = "one word each way in two cache lines", .run = floor_run

/* Nanoseconds for a round trip at the median place. Both sides call it. */
double floor_probe(struct floor_lines *lines, int side);

/* Nanoseconds for a load that no cache serves, or 0 on a processor that cannot evict a line. */
double floor_memory_latency(void);

#endif
