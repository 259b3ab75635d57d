/* Keeps the measured sources in step with the probe, follows the tasks, and runs the callbacks. */
#include "counters/unit.h"

#include "base/counter_hooks.h"
#include "base/wait.h"

#define IN_INTERRUPT ((yoke_counter_task)1) /* the scheduler's interrupts and its idling */

struct yoke_probe yoke_counter_probe;
struct yoke_counters yoke_counters;

static struct yoke_probe *const probe = &yoke_counter_probe;
static unsigned depth;
static YOKE_THREAD_LOCAL uint32_t thread_label;

static void enter(bool switches);

void *yoke_counters_reach(uint64_t address, uint64_t size)
{
    (void)size;
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): it was a pointer */
}

/* Tasks */

yoke_counter_task yoke_counter_this_task(void)
{
    return !yoke_task_caller      ? yoke_counters_thread()
           : yoke_task_caller % 2 ? IN_INTERRUPT
                                  : yoke_task_caller;
}

static uint32_t *own_label(void)
{
    uint32_t *label = yoke_task_label ? yoke_task_label() : NULL;
    return label ? label : &thread_label;
}

void yoke_counters_note_task(void)
{
    probe->task = yoke_counter_this_task();
    probe->label = *own_label();
}

void yoke_counter_label_task(uint32_t label)
{
    yoke_counters_enter();
    probe->label = *own_label() = label;
    yoke_counters_leave(LEAVE_AND_SERVE);
}

static void count_switch(void)
{
    FOR_EACH_BIT(index, probe->running, YOKE_COUNTERS)
    {
        struct probe_counter *counter = &probe->counters[index];
        if (counter->is_frozen || !probe_is_for_this_task(probe, counter))
            continue;
        for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
            if (counter->tallies[event].source == YOKE_SOURCE_SCHEDULER)
                yoke_probe_add(probe, counter, &counter->tallies[event], 1, 0);
        }
    }
}

void yoke_counters_follow_task(void)
{
    if (!probe->version)
        return;
    enter(true);
    if (probe->task != IN_INTERRUPT && probe->task != yoke_counters.last_task) {
        yoke_counters.last_task = (yoke_counter_task)probe->task;
        count_switch();
    }
    yoke_counters_leave(LEAVE_QUIETLY);
}

/* Meters */

static uint64_t take_growth(struct meter *meter, bool *has_gap)
{
    uint64_t total, last = meter->last;
    if (!yoke_meter_read(meter, &total)) {
        *has_gap = true;
        return 0;
    }
    meter->last = total;
    return total - last;
}

/* A threshold has been reached, and its callback has not heard yet. */
static bool is_owed(unsigned index, unsigned event)
{
    const struct probe_tally *tally = &probe->counters[index].tallies[event];
    return tally->interrupts && yoke_counters.counters[index].callbacks[event].served != tally->alarm.times;
}

static void read_meters(unsigned index, bool in_interrupt)
{
    struct counter *counter = &yoke_counters.counters[index];
    struct probe_counter *probed = &probe->counters[index];
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        struct probe_tally *tally = &probed->tallies[event];
        if (!is_metered(tally))
            continue;
        bool needed_serving = probe->needs_serving;
        yoke_probe_add(probe, probed, tally, take_growth(&counter->meters[event], &counter->has_gap), 0);
        /* A period that is shorter than an interrupt would leave the program no time. So what falls due
         * within one waits for the meter's next alarm, or for the counter to stop. */
        if (tally->every)
            probe->needs_serving = needed_serving || (is_owed(index, event) && !in_interrupt);
    }
}

static void read_watches(void)
{
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++) {
        struct watch *watch = &yoke_counters.watches[channel];
        bool has_gap;
        if (watch->source != YOKE_SOURCE_HARDWARE)
            continue;
        for (uint64_t hits = take_growth(&watch->meter, &has_gap); hits; hits--)
            yoke_probe_hit(probe, channel, watch->pc, yoke_counters_reach);
    }
}

static void update_scope(unsigned index)
{
    struct counter *counter = &yoke_counters.counters[index];
    struct probe_counter *probed = &probe->counters[index];
    if (counter->thread == yoke_counters_thread())
        counter->is_in_scope = probe_is_for_this_task(probe, probed);
    if (probe_is_counting(probe, index))
        *(counter->is_in_scope ? &probed->saw_own_task : &probed->saw_other_task) = true;
}

static void set_meters(unsigned index)
{
    struct counter *counter = &yoke_counters.counters[index];
    bool was_metering = counter->is_metering;
    counter->is_metering = counter->is_in_scope && probe_is_counting(probe, index);
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        const struct probe_tally *tally = &probe->counters[index].tallies[event];
        struct meter *meter = &counter->meters[event];
        if (!is_metered(tally))
            continue;
        if (counter->is_metering && !was_metering)
            take_growth(meter, &counter->has_gap);
        uint64_t left =
            counter->is_metering && tally->due && tally->interrupts ? tally->due - tally->total : 0;
        if (is_owed(index, event) && !probe->needs_serving && !yoke_counters.is_serving) {
            probe->needs_serving = !counter->is_metering;
            left = counter->is_metering;
        }
        uint64_t alarm = left ? meter->last + left : 0;
        if (alarm != meter->alarm)
            yoke_meter_set_alarm(meter, tally->event, left);
        meter->alarm = alarm;
        probe->ticks |= left != 0;
    }
}

/* The hold */

static void enter(bool switches)
{
    depth = yoke_counters_lock();
    if (depth > 1)
        return;
    probe->version = YOKE_PROBE_VERSION;
    yoke_counters_note_task();
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        if (yoke_counters.counters[index].is_metering)
            read_meters(index, switches || yoke_counters.is_serving);
    }
    probe->has_meters_read = true;
    read_watches();
}

void yoke_counters_enter(void)
{
    enter(false);
}

void yoke_counters_leave(enum leaving how)
{
    if (--depth) {
        yoke_counters_unlock();
        return;
    }
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        update_scope(index);
    }
    if (how != LEAVE_QUIETLY)
        yoke_counters_show();
    probe->ticks = probe->has_meters_read = false;
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        set_meters(index);
    }
    bool is_due = probe->needs_serving && !yoke_counters.is_serving;
    yoke_counters_unlock();
    if (is_due)
        yoke_counters_interrupt(how == LEAVE_AND_SERVE);
}

/* Callbacks */

static void call_back(struct callback *callback, const struct probe_alarm *alarm, unsigned index,
                      uint64_t total)
{
    yoke_counter_alert alert = {index, alarm->times - callback->served, total, (uintptr_t)alarm->pc};
    callback->served = alarm->times;
    struct callback copy = *callback;
    if (!alert.times || !copy.function)
        return;
    yoke_counters_leave(LEAVE_QUIETLY);
    copy.function(&alert, copy.context);
    yoke_counters_enter();
}

static void call_all(void)
{
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
            const struct probe_tally *tally = &probe->counters[index].tallies[event];
            call_back(&yoke_counters.counters[index].callbacks[event], &tally->alarm, event, tally->total);
        }
    }
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++) {
        const struct probe_alarm *alarm = &probe->watches[channel].alarm;
        call_back(&yoke_counters.watches[channel].callback, alarm, channel, alarm->times);
    }
    call_back(&yoke_counters.flow_callback, &probe->flow.alarm, 0, probe->flow.written);
    call_back(&yoke_counters.raised_callback, &yoke_counters.raised, 0, 0);
}

void yoke_counters_raise(yoke_counter_callback *callback)
{
    yoke_counters_expect_interrupts();
    yoke_counters.raised_callback.function = callback;
    yoke_counters.raised.times++;
    probe->needs_serving = true;
}

void yoke_counters_serve(void)
{
    if (!probe->version)
        return;
    yoke_counters_enter();
    probe->has_rung = false;
    if (yoke_counters.is_serving || !probe->needs_serving) {
        yoke_counters_leave(LEAVE_AND_SERVE_LATER);
        return;
    }
    yoke_counters.is_serving = true;
    yoke_counters_hide_steps(true);
    probe->needs_serving = false;
    call_all();
    yoke_counters_hide_steps(false);
    yoke_counters.is_serving = false;
    yoke_counters_leave(LEAVE_AND_SERVE_LATER);
}

void yoke_counters_forget(void)
{
    for (unsigned index = 0; index < YOKE_COUNTERS; index++) {
        for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++)
            yoke_meter_close(&yoke_counters.counters[index].meters[event]);
    }
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++) {
        yoke_meter_close(&yoke_counters.watches[channel].meter);
        yoke_counters.watches[channel] = (struct watch){0};
    }
    *probe = (struct yoke_probe){0};
    yoke_counters.is_serving = false;
    yoke_counters.flow_callback = (struct callback){0};
}
