/* Works out what keeps each counter from counting, and shows it to `yoke status`. */
#include "base/shared.h"
#include "counters/unit.h"

static const struct yoke_probe *const probe = &yoke_counter_probe;

static bool was_stopped_by_another(const struct probe_counter *counter)
{
    if (counter->stopped_by == TRIGGER_CALL)
        return false;
    return !(counter->start_on & (counter->stopped_by == TRIGGER_MARK ? YOKE_ON_MARK : YOKE_ON_MARK - 1));
}

static uint32_t causes_of(unsigned index)
{
    const struct probe_counter *counter = &probe->counters[index];
    bool is_running = probe->running >> index & 1;
    if (counter->saw_other_task && !counter->saw_own_task)
        return CAUSE_BIT(TASK_MISMATCH);
    if (!counter->regions)
        return counter->start_on ? CAUSE_BIT(NO_START) : CAUSE_BIT(NOT_ENABLED);
    uint32_t causes = counter->is_frozen ? CAUSE_BIT(EXPIRED) : 0;
    if (!is_running && was_stopped_by_another(counter))
        causes |= CAUSE_BIT(STOPPED_BY_ANOTHER);
    if (counter->regions > 1)
        causes |= CAUSE_BIT(ACCUMULATED);
    if (is_running && !yoke_counters.counters[index].was_read)
        return causes; /* the totals are those of the start */
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
        const struct probe_tally *tally = &counter->tallies[event];
        if (tally->event && !tally->total)
            causes |= CAUSE_BIT(EVENT_ABSENT);
        else if (tally->due && !tally->alarm.times)
            causes |= CAUSE_BIT(THRESHOLD_NOT_REACHED);
    }
    return causes;
}

static void describe(unsigned index, struct counter_row *row)
{
    const struct probe_counter *counter = &probe->counters[index];
    for (unsigned at = 0; at < YOKE_COUNTER_NAME_MAX; at++)
        row->name[at] = counter->name[at];
    for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++)
        row->figures[event] =
            (uint8_t)(counter->tallies[event].event * FIGURE_SOURCES + counter->tallies[event].source);
    row->state = (uint8_t)(counter->is_frozen                ? COUNTER_FROZEN
                           : probe_is_counting(probe, index) ? COUNTER_COUNTING
                           : counter->regions                ? COUNTER_STOPPED + counter->stopped_by
                                                             : COUNTER_IDLE);
    row->causes = causes_of(index);
}

void yoke_counters_show(void)
{
    /* A signal may bring us here in the middle of a detach. */
    if (!yoke_local.self || yoke_port_failure())
        return;
    union counter_rows shown = {0};
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        describe(index, &shown.rows[index]);
    }
    if (yoke_counters.amend_status)
        yoke_counters.amend_status(shown.rows);
    for (unsigned word = 0; word < YOKE_WIRE_COUNTER_WORDS; word++)
        yoke_poke(&yoke_local.self->counters[word], shown.words[word]);
}
