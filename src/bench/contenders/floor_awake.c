/* The least that polling sides can do: no allocation, no queue, no check of the peer. */
#include <string.h>
#include <sys/param.h>

#include "bench/floor.h"
#include "bench/messaging.h"

BENCH_ROW(.scenario = "trip", FLOOR_WORDS)
BENCH_ROW(.scenario = "event", FLOOR_WORDS)

BENCH_INLINE uint64_t await_above(struct floor_word *word, uint64_t least)
{
    uint64_t value;
    while ((value = atomic_load_explicit(&word->value, memory_order_acquire)) <= least)
        bench_relax();
    return value;
}

/* Both sides use one buffer in turn, and move to another place every so many trips. */

enum {
    TRIPS_PER_PLACE = 256
};

static struct place {
    _Alignas(4096) char bytes[BENCH_LARGE];
    struct floor_word flags[FLOOR_PLACES][2];
} * places;
static int self;

static void open_buffer(struct bench_side *side)
{
    places = side->shared;
    self = side->index;
    if (self == 0)
        memset(places, 0, FLOOR_PLACES * sizeof *places); /* takes the page faults now */
}

BENCH_INLINE void send_buffer(size_t size, uint64_t sequence)
{
    uint64_t place = sequence / TRIPS_PER_PLACE % FLOOR_PLACES;
    bench_fill(places[place].bytes, size, sequence);
    atomic_store_explicit(&places[place].flags[place][self].value, sequence + 1, memory_order_release);
}

BENCH_INLINE void receive_buffer(size_t size, uint64_t sequence)
{
    uint64_t place = sequence / TRIPS_PER_PLACE % FLOOR_PLACES;
    await_above(&places[place].flags[place][!self], sequence);
    bench_read(places[place].bytes, size, sequence);
}

BENCH_LAPS(run_buffer, send_buffer, receive_buffer)
BENCH_ROW(.scenario = "trip-4k", .contender = "floor",
          .description = "a flag and one buffer at a known address", .open = open_buffer, .run = run_buffer)

/* A ring filled in place. Each side looks at the other's index only when its own copy has run out, and
 * publishes its own once per batch. */

enum {
    RING_BATCH = 64
};

struct ring {
    struct floor_word written, read;
    char slots[BENCH_DEPTH][BENCH_SMALL];
};

static void run_ring(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    struct ring *ring = side->shared;
    bool writer = side->index == 0;
    uint64_t limit = 0;
    for (uint64_t next = side->done, end = next + count; next < end;) {
        if (next >= limit && writer)
            limit = BENCH_DEPTH + (next < BENCH_DEPTH ? 0 : await_above(&ring->read, next - BENCH_DEPTH));
        else if (next >= limit)
            limit = await_above(&ring->written, next);
        for (uint64_t stop = MIN(MIN(end, limit), next + RING_BATCH); next < stop; next++) {
            if (writer)
                bench_fill(ring->slots[next % BENCH_DEPTH], BENCH_SMALL, next);
            else
                bench_read(ring->slots[next % BENCH_DEPTH], BENCH_SMALL, next);
        }
        atomic_store_explicit(writer ? &ring->written.value : &ring->read.value, next, memory_order_release);
    }
}

BENCH_ROW(.scenario = "one-way", .contender = "floor", .description = "a ring filled in place, in batches",
          .run = run_ring)
