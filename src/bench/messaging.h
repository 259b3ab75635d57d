/* The loops of the messaging scenarios. A contender supplies two BENCH_INLINE steps: `send` allocates, fills
 * and puts a payload for the next side, and `receive` gets, reads and frees one. They are inlined into the
 * loop, so the harness adds no call of its own. */
#ifndef YOKE_BENCH_MESSAGING_H
#define YOKE_BENCH_MESSAGING_H

#include "bench/payload.h"

enum {
    BENCH_DEPTH = 1024, /* slots of a ring, blocks of a pool */
};

typedef void bench_step(size_t size, uint64_t sequence);

BENCH_INLINE void bench_hold(unsigned nanoseconds)
{
    if (nanoseconds == 0)
        return;
    for (uint64_t end = bench_now() + nanoseconds; bench_now() < end;)
        continue;
}

BENCH_INLINE void bench_laps(const struct bench_side *side, uint64_t count, uint64_t *stamps, size_t size,
                             unsigned hold, bench_step *send, bench_step *receive)
{
    uint64_t first = side->done;
    if (side->index == 0) {
        for (uint64_t lap = 0; lap < count; lap++) {
            bench_hold(hold);
            send(size, first + lap);
            receive(size, first + lap);
            bench_stamp(stamps, lap);
        }
        return;
    }
    for (uint64_t lap = 0; lap < count; lap++) {
        receive(size, first + lap);
        bench_hold(hold);
        send(size, first + lap);
    }
}

BENCH_INLINE void bench_repeat(const struct bench_side *side, uint64_t count, bench_step *step)
{
    for (uint64_t sequence = side->done, end = sequence + count; sequence < end; sequence++)
        step(BENCH_SMALL, sequence);
}

/* Defines a row's `run`, in which a payload goes round all sides: with two, a round trip. */
#define BENCH_LAPS(name, send, receive)                                                                 \
    static void name(struct bench_side *side, uint64_t count, uint64_t *stamps)                         \
    {                                                                                                   \
        if (side->scenario->size == BENCH_SMALL && side->scenario->hold == 0)                           \
            bench_laps(side, count, stamps, BENCH_SMALL, 0, send, receive);                             \
        else                                                                                            \
            bench_laps(side, count, stamps, side->scenario->size, side->scenario->hold, send, receive); \
    }

/* Defines a row's `run`, in which side 0 sends small payloads as fast as side 1 takes them. */
#define BENCH_ONE_WAY(name, send, receive)                                      \
    static void name(struct bench_side *side, uint64_t count, uint64_t *stamps) \
    {                                                                           \
        (void)stamps;                                                           \
        if (side->index == 0)                                                   \
            bench_repeat(side, count, send);                                    \
        else                                                                    \
            bench_repeat(side, count, receive);                                 \
    }

/* Defines NAME_laps and NAME_one_way, and enters them in the three scenarios that every transport runs. The
 * remaining arguments are fields of the rows. */
#define BENCH_TRANSPORT(name, send, receive, ...)                     \
    BENCH_LAPS(name##_laps, send, receive)                            \
    BENCH_ONE_WAY(name##_one_way, send, receive)                      \
    BENCH_ROW(.scenario = "trip", .run = name##_laps, __VA_ARGS__)    \
    BENCH_ROW(.scenario = "trip-4k", .run = name##_laps, __VA_ARGS__) \
    BENCH_ROW(.scenario = "one-way", .run = name##_one_way, __VA_ARGS__)

#endif
