#include "bench/floor.h"

#include "bench/machine.h"
#include "bench/statistics.h"

enum {
    PROBE_TRIPS = 64
};

BENCH_INLINE void await(struct floor_word *word, uint64_t value)
{
    while (atomic_load_explicit(&word->value, memory_order_acquire) != value)
        bench_relax();
}

static void bounce(struct floor_word words[2], int side, uint64_t count, uint64_t *stamps)
{
    uint64_t value = atomic_load(&words[side].value);
    for (uint64_t trip = 0; trip < count; trip++) {
        value++;
        if (side == 0) {
            atomic_store_explicit(&words[0].value, value, memory_order_release);
            await(&words[1], value);
            bench_stamp(stamps, trip);
        } else {
            await(&words[0], value);
            atomic_store_explicit(&words[1].value, value, memory_order_release);
        }
    }
}

void floor_trips(struct floor_lines *lines, int side, uint64_t count, uint64_t *stamps)
{
    for (uint64_t place = 0; place < FLOOR_PLACES; place++) {
        uint64_t from = count * place / FLOOR_PLACES, to = count * (place + 1) / FLOOR_PLACES;
        bounce(lines->words[place], side, to - from, stamps ? stamps + from : NULL);
    }
}

double floor_probe(struct floor_lines *lines, int side)
{
    double times[FLOOR_PLACES];
    for (int place = 0; place < FLOOR_PLACES; place++) {
        uint64_t start = bench_now();
        bounce(lines->words[place], side, PROBE_TRIPS, NULL);
        times[place] = (double)(bench_now() - start) / PROBE_TRIPS;
    }
    return statistics_median(times, FLOOR_PLACES);
}

double floor_memory_latency(void)
{
    /* One line per page, visited in a scattered order, which no prefetcher follows. */
    enum {
        LINES = 64,
        PASSES = 15
    };
    static volatile struct {
        unsigned next;
        char rest[4096 + BENCH_APART];
    } chain[LINES];
    for (unsigned line = 0; line < LINES; line++)
        chain[line].next = (line * 21 + 13) % LINES;

    double times[PASSES];
    for (int pass = 0; pass < PASSES; pass++) {
        for (unsigned line = 0; line < LINES; line++)
            if (!bench_evict((const void *)&chain[line].next))
                return 0;
        uint64_t start = bench_now();
        for (unsigned step = 0, line = 0; step < LINES; step++)
            line = chain[line].next;
        times[pass] = (double)(bench_now() - start) / LINES;
    }
    return statistics_median(times, PASSES);
}
