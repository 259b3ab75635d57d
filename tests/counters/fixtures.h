/* For the tests of the native API. */
#ifndef TESTS_COUNTERS_FIXTURES_H
#define TESTS_COUNTERS_FIXTURES_H

#include "check.h"

#define OPEN(...) open_counter(&(yoke_counter_config){__VA_ARGS__})
#define WATCH(channel, ...) yoke_watch_set(channel, &(yoke_watch_config){__VA_ARGS__})
#define THRESHOLD(counter, index, ...) \
    yoke_counter_set_threshold(counter, index, &(yoke_threshold){__VA_ARGS__})

static inline yoke_counter open_counter(const yoke_counter_config *config)
{
    yoke_counter counter = 0;
    CHECK_OK(yoke_counter_open(config, &counter));
    return counter;
}

static inline yoke_counter_reading reading_of(yoke_counter counter)
{
    yoke_counter_reading reading = {0};
    CHECK_OK(yoke_counter_read(counter, &reading));
    return reading;
}

/* Closes the counter, and gives its first total. */
static inline uint64_t finish(yoke_counter counter)
{
    uint64_t total = reading_of(counter).totals[0];
    CHECK_OK(yoke_counter_close(counter));
    return total;
}

static inline uint64_t hits_of(unsigned channel)
{
    uint64_t hits = 0;
    CHECK_OK(yoke_watch_hits(channel, &hits));
    return hits;
}

struct alerts {
    volatile uint32_t times, index;
    volatile uintptr_t pc;
};

static inline void note_alert(const yoke_counter_alert *alert, void *context)
{
    struct alerts *alerts = context;
    alerts->index = alert->index;
    alerts->pc = alert->pc;
    alerts->times += (uint32_t)alert->times;
}

#endif
