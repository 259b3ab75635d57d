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

/* Each callback takes many periods. The program still gets on, and hears of every one. */
static inline void a_short_period_leaves_time_to_run(void)
{
    static struct alerts alerts;
    yoke_counter counter;
    if (yoke_counter_open(&(yoke_counter_config){.events = {YOKE_COUNT_PROCESSOR_TIME}}, &counter) < 0)
        return; /* this user may not call perf_event_open() */
    CHECK_OK(THRESHOLD(counter, 0, .after = 10, .every = 10, .callback = note_alert, .context = &alerts));
    CHECK_OK(yoke_counter_start(counter));
    AWAIT(alerts.times > 500000);
    CHECK_OK(yoke_counter_stop(counter));
    AWAIT(alerts.times == (uint32_t)reading_of(counter).thresholds_reached[0]);
    finish(counter);
}

#endif
