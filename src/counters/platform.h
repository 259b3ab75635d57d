/* What the counters need from Linux (linux/) or from firmware (bare/). */
#ifndef YOKE_COUNTERS_PLATFORM_H
#define YOKE_COUNTERS_PLATFORM_H

#include "counters/probe.h"
#include "port/port.h"

/* Keeps out every other thread, task and interrupt. Nests; the first returns the depth, and the second takes
 * one level off. */
unsigned yoke_counters_lock(void);
void yoke_counters_unlock(void);

/* While this is on, the caller's steps are not the program's. Needs the lock. */
void yoke_counters_hide_steps(bool hidden);

/* Has yoke_counters_serve() called as an interrupt, before returning if that is safe and `at_once`. */
void yoke_counters_interrupt(bool at_once);

/* Called with the lock before anything is set up that may interrupt. */
void yoke_counters_expect_interrupts(void);

/* Whether the model feeds the probe, after turning it on if the program has one. */
bool yoke_counters_start_model(void);

/* The address by which the model's steps know this code. */
uintptr_t yoke_counters_code_address(uintptr_t code);

/* An odd number above 1 for the calling thread, and for the one that has the scheduler's tasks. */
yoke_counter_task yoke_counters_thread(void);
yoke_counter_task yoke_counters_main_thread(void);

/* A measured total that only ever grows. */
#define METER_THREADS (YOKE_PORT_THREADS ? 256 : 1)
struct meter {
    uint64_t last; /* for the meter's user */
    uint64_t alarm;
    uint32_t count;
    int descriptors[2 * METER_THREADS]; /* page faults take two */
};

/* Both return a yoke_counter_source. `thread` may be YOKE_ALL_TASKS. */
int yoke_meter_open(struct meter *meter, yoke_counter_event event, yoke_counter_task thread);
int yoke_meter_open_watch(struct meter *meter, const yoke_watch_config *config);
void yoke_meter_close(struct meter *meter);

/* False if some events have gone uncounted. */
bool yoke_meter_read(const struct meter *meter, uint64_t *total);

/* Has yoke_counters_serve() called after about this many more events; 0 for never. A watch does so at each
 * hit by itself. Not every meter can. */
bool yoke_meters_can_interrupt(void);
void yoke_meter_set_alarm(struct meter *meter, yoke_counter_event event, uint64_t events);

#endif
