/* The calls on counters, and the choice of a source for each event. */
#include "base/counter_hooks.h"
#include "base/wait.h"
#include "counters/unit.h"

#define ON_ANY_WATCH (YOKE_ON_MARK - 1)
#define ON_ANYTHING (YOKE_ON_MARK | ON_ANY_WATCH)

static struct yoke_probe *const probe = &yoke_counter_probe;

/* Sources */

static bool is_in_model(yoke_counter_event event)
{
    /* The compiler's hooks do not say how many instructions a block has. */
    return yoke_probe_models(event) && !(YOKE_PORT_THREADS && event == YOKE_COUNT_INSTRUCTIONS) &&
           yoke_counters_start_model();
}

/* Where there is a model on Linux, the processor would mostly count the model's own work. Firmware is not
 * changed by it, but learns too late of a watch's hit to read its own counter there. */
static int open_source(const yoke_counter_config *config, yoke_counter_event event, struct counter *counter,
                       struct meter *meter)
{
    bool may_measure = config->source != YOKE_MODELLED_ONLY, may_model = config->source != YOKE_MEASURED_ONLY;
    if (event == YOKE_COUNT_TASK_SWITCHES)
        return may_measure && yoke_task_label ? YOKE_SOURCE_SCHEDULER : YOKE_ERROR_UNSUPPORTED;
    if (!YOKE_PORT_THREADS && (config->start_on | config->stop_on) & ON_ANY_WATCH)
        may_measure = false;
    if (YOKE_PORT_THREADS && may_model && is_in_model(event))
        return YOKE_SOURCE_MODEL;
    int source = may_measure ? yoke_meter_open(meter, event, counter->thread) : YOKE_ERROR_UNSUPPORTED;
    return source == YOKE_ERROR_UNSUPPORTED && may_model && is_in_model(event) ? YOKE_SOURCE_MODEL : source;
}

static void close_meters(struct counter *counter)
{
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++)
        yoke_meter_close(&counter->meters[event]);
}

/* Opening */

static int check_config(const yoke_counter_config *config)
{
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        if ((unsigned)config->events[event] >= YOKE_COUNT_KINDS)
            return YOKE_ERROR_ARGUMENT;
    }
    if (!config->events[0] || (unsigned)config->source > YOKE_MODELLED_ONLY ||
        (config->start_on | config->stop_on) & ~ON_ANYTHING)
        return YOKE_ERROR_ARGUMENT;
    for (size_t length = 0; config->name && config->name[length]; length++) {
        if (length == YOKE_COUNTER_NAME_MAX)
            return YOKE_ERROR_TOO_BIG;
    }
    return YOKE_OK;
}

static yoke_counter_task thread_of(const yoke_counter_config *config)
{
    if (!config->task)
        return config->label_mask ? yoke_counters_thread() : YOKE_ALL_TASKS;
    return config->task % 2 && config->task > 1 ? config->task : yoke_counters_main_thread();
}

static int open_at(unsigned index, const yoke_counter_config *config, yoke_counter *handle)
{
    static uint32_t generation;
    struct counter *counter = &yoke_counters.counters[index];
    struct probe_counter *probed = &probe->counters[index];
    *counter = (struct counter){.thread = thread_of(config)};
    counter->is_in_scope = counter->thread == config->task && !config->label_mask;
    *probed = (struct probe_counter){.task = config->task,
                                     .label = config->label,
                                     .label_mask = config->label_mask,
                                     .name = {(char)('0' + index)},
                                     .start_on = (uint8_t)config->start_on,
                                     .stop_on = (uint8_t)config->stop_on,
                                     .anyone_starts = config->anyone_starts,
                                     .anyone_stops = config->anyone_stops,
                                     .in_snapshots = !config->not_in_snapshots};
    for (size_t at = 0; config->name && config->name[at]; at++)
        probed->name[at] = config->name[at];
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        if (!config->events[event])
            continue;
        int source = open_source(config, config->events[event], counter, &counter->meters[event]);
        if (source < 0) {
            close_meters(counter);
            return source;
        }
        probed->tallies[event].event = (uint8_t)config->events[event];
        probed->tallies[event].source = (uint8_t)source;
    }
    if (yoke_task_caller && yoke_task_caller % 2 == 0)
        yoke_counters.last_task = yoke_task_caller;
    generation = generation % (UINT32_MAX / COUNTER_HANDLE_INDEXES) + 1;
    *handle = counter->handle = generation * COUNTER_HANDLE_INDEXES + index;
    probe->open |= 1u << index;
    return YOKE_OK;
}

int yoke_counter_open(const yoke_counter_config *config, yoke_counter *counter)
{
    int result = config && counter ? check_config(config) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    yoke_counters_enter();
    unsigned index = 0;
    while (probe->open >> index & 1)
        index++;
    return yoke_counters_leave_with(index < YOKE_COUNTERS ? open_at(index, config, counter)
                                                          : YOKE_ERROR_LIMIT);
}

/* Enters, unless the handle is bad. */
static bool enter_with(yoke_counter counter)
{
    unsigned index = counter_index(counter);
    yoke_counters_enter();
    if (probe->open >> index & 1 && yoke_counters.counters[index].handle == counter)
        return true;
    yoke_counters_leave(LEAVE_AND_SERVE);
    return false;
}

int yoke_counter_close(yoke_counter counter)
{
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    unsigned index = counter_index(counter);
    yoke_probe_stop(probe, index, TRIGGER_CALL);
    probe->open &= ~(1u << index);
    close_meters(&yoke_counters.counters[index]);
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++)
        yoke_counters.counters[index].callbacks[event].function = NULL;
    return yoke_counters_leave_with(YOKE_OK);
}

/* Regions */

int yoke_counter_start(yoke_counter counter)
{
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    yoke_probe_start(probe, counter_index(counter));
    return yoke_counters_leave_with(YOKE_OK);
}

int yoke_counter_stop(yoke_counter counter)
{
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    yoke_probe_stop(probe, counter_index(counter), TRIGGER_CALL);
    return yoke_counters_leave_with(YOKE_OK);
}

static void mark(bool begins)
{
    yoke_counters_enter();
    yoke_probe_trigger(probe, TRIGGER_MARK, begins, !begins);
    yoke_counters_leave(LEAVE_AND_SERVE);
}

void yoke_mark_begin(void)
{
    mark(true);
}

void yoke_mark_end(void)
{
    mark(false);
}

/* A callback that is still due stays so. */
static void forget_alarm(struct callback *callback, struct probe_alarm *alarm)
{
    callback->served -= alarm->times;
    alarm->times = 0;
}

int yoke_counter_reset(yoke_counter counter)
{
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    unsigned index = counter_index(counter);
    struct counter *own = &yoke_counters.counters[index];
    struct probe_counter *probed = &probe->counters[index];
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        probed->tallies[event].total = 0;
        probed->tallies[event].due = own->first_dues[event];
        forget_alarm(&own->callbacks[event], &probed->tallies[event].alarm);
    }
    probed->regions = probe->running >> index & 1;
    probed->is_frozen = probed->saw_own_task = probed->saw_other_task = false;
    own->has_gap = own->was_read = false;
    return yoke_counters_leave_with(YOKE_OK);
}

int yoke_counter_read(yoke_counter counter, yoke_counter_reading *reading)
{
    if (!reading)
        return YOKE_ERROR_ARGUMENT;
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    unsigned index = counter_index(counter);
    const struct probe_counter *probed = &probe->counters[index];
    if (yoke_counters.counters[index].has_gap)
        return yoke_counters_leave_with(YOKE_ERROR_SYSTEM);
    *reading =
        (yoke_counter_reading){.regions = probed->regions, .is_counting = probe_is_counting(probe, index)};
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        reading->totals[event] = probed->tallies[event].total;
        reading->sources[event] = probed->tallies[event].source;
        reading->thresholds_reached[event] = probed->tallies[event].alarm.times;
    }
    yoke_counters.counters[index].was_read |= reading->is_counting;
    return yoke_counters_leave_with(YOKE_OK);
}

/* Thresholds */

static int set_threshold(unsigned index, unsigned event, const yoke_threshold *threshold)
{
    struct counter *counter = &yoke_counters.counters[index];
    struct probe_tally *tally = &probe->counters[index].tallies[event];
    bool interrupts = threshold->callback || threshold->freezes;
    uint64_t due;
    if (!tally->event || __builtin_add_overflow(tally->total, threshold->after, &due))
        return YOKE_ERROR_ARGUMENT;
    if (interrupts && is_metered(tally) && !yoke_meters_can_interrupt())
        return YOKE_ERROR_UNSUPPORTED;
    if (interrupts)
        yoke_counters_expect_interrupts();
    counter->first_dues[event] = threshold->after;
    counter->callbacks[event] = (struct callback){threshold->callback, threshold->context, 0};
    tally->due = threshold->after ? due : 0;
    tally->every = threshold->every;
    tally->alarm = (struct probe_alarm){0};
    tally->freezes = threshold->freezes;
    tally->interrupts = interrupts;
    probe->counters[index].is_frozen = false;
    return YOKE_OK;
}

int yoke_counter_set_threshold(yoke_counter counter, unsigned index, const yoke_threshold *threshold)
{
    if (index >= YOKE_COUNTER_EVENTS ||
        (threshold && (!threshold->after || (threshold->freezes && threshold->every))))
        return YOKE_ERROR_ARGUMENT;
    if (!enter_with(counter))
        return YOKE_ERROR_BAD_HANDLE;
    return yoke_counters_leave_with(
        set_threshold(counter_index(counter), index, threshold ? threshold : &(yoke_threshold){0}));
}
