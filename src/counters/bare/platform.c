/* The counters on firmware. The emulator's plugin interrupts through the doorbell. */
#include "counters/platform.h"

#include "base/counter_hooks.h"
#include "base/local.h"
#include "counters/unit.h"
#include "ipc/event.h"
#include "port/cycles.h"

#pragma weak yoke_events_handler
#pragma weak yoke_events_are_heard
#pragma weak yoke_port_cycles

#define ONLY_THREAD 3u

static volatile struct yoke_probe *const probe = &yoke_counter_probe;
static unsigned depth;
static yoke_port_key outer_key;
static bool are_steps_hidden, expects_interrupts;

static void on_doorbell(yoke_time deadline)
{
    (void)deadline;
    yoke_counters_serve();
}

/* The events' handler serves the counters too, and a detach removes either. */
static void listen(void)
{
    bool is_shared = yoke_task_label || (yoke_events_are_heard && yoke_events_are_heard());
    yoke_port_serve(is_shared ? yoke_events_handler : on_doorbell);
}

unsigned yoke_counters_lock(void)
{
    yoke_port_key key = yoke_port_lock();
    probe->is_held = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* the plugin keeps out, before anything of the probe is read */
    if (!depth)
        outer_key = key;
    return ++depth;
}

void yoke_counters_unlock(void)
{
    if (--depth)
        return;
    if (expects_interrupts)
        listen();
    __atomic_signal_fence(__ATOMIC_SEQ_CST); /* all changes to the probe, before the plugin goes on */
    probe->is_held = are_steps_hidden;
    yoke_port_unlock(outer_key);
}

void yoke_counters_hide_steps(bool hidden)
{
    are_steps_hidden = hidden;
}

void yoke_counters_expect_interrupts(void)
{
    expects_interrupts = true;
}

void yoke_counters_interrupt(bool at_once)
{
    (void)at_once;
    struct yoke_port_boot boot = {.member = yoke_local.member};
    if (yoke_local.self || yoke_port_attach(&boot) == 0)
        yoke_port_ring(boot.member, 0);
}

bool yoke_counters_start_model(void)
{
    return probe->is_fed;
}

uintptr_t yoke_counters_code_address(uintptr_t code)
{
    return code & ~(uintptr_t)1; /* Thumb's mark */
}

yoke_counter_task yoke_counters_thread(void)
{
    return ONLY_THREAD;
}

yoke_counter_task yoke_counters_main_thread(void)
{
    return ONLY_THREAD;
}

/* Meters: `count` is the event. */

int yoke_meter_open(struct meter *meter, yoke_counter_event event, yoke_counter_task thread)
{
    (void)thread;
    if (event != YOKE_COUNT_PROCESSOR_TIME && !(event == YOKE_COUNT_CYCLES && yoke_port_cycles))
        return YOKE_ERROR_UNSUPPORTED;
    meter->count = event;
    return YOKE_SOURCE_CLOCK;
}

int yoke_meter_open_watch(struct meter *meter, const yoke_watch_config *config)
{
    (void)meter;
    (void)config;
    return YOKE_ERROR_UNSUPPORTED;
}

void yoke_meter_close(struct meter *meter)
{
    meter->count = 0;
}

bool yoke_meter_read(const struct meter *meter, uint64_t *total)
{
    *total = meter->count == YOKE_COUNT_CYCLES ? yoke_port_cycles() : yoke_port_now();
    return true;
}

/* A cycle counter has no interrupt, so the probe's ticks stand in. */
bool yoke_meters_can_interrupt(void)
{
    return probe->is_fed;
}

void yoke_meter_set_alarm(struct meter *meter, yoke_counter_event event, uint64_t events)
{
    (void)meter;
    (void)event;
    (void)events;
}
