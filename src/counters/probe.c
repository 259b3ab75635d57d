#include "counters/probe.h"

#define BUS_BYTES_PER_CYCLE 8u
#define STEPS_PER_TICK 16384u
#define FETCH_EVENTS (YOKE_COUNT_FETCH_ACCESSES - YOKE_COUNT_DATA_ACCESSES) /* from each data event */

_Static_assert(YOKE_COUNT_DATA_BUS2_CYCLES + FETCH_EVENTS == YOKE_COUNT_FETCH_BUS2_CYCLES, "same order");
_Static_assert((int)YOKE_STEP_READ == YOKE_WATCH_READ && (int)YOKE_STEP_WRITE == YOKE_WATCH_WRITE &&
                   (int)YOKE_STEP_FETCH == YOKE_WATCH_EXECUTE,
               "a step's kind is a watch's");

/* Events */

bool yoke_probe_models(unsigned event)
{
    return event == YOKE_COUNT_CYCLES || event == YOKE_COUNT_INSTRUCTIONS || event >= YOKE_COUNT_STALL_CYCLES;
}

static uint64_t bus1_cycles(const struct yoke_step *step)
{
    uint64_t lines = step->l2_accesses > step->misses ? step->l2_accesses : step->misses;
    return lines * step->line / BUS_BYTES_PER_CYCLE;
}

static uint64_t bus2_cycles(const struct yoke_step *step)
{
    return step->bus_bytes / BUS_BYTES_PER_CYCLE;
}

static uint64_t cache_amount(const struct yoke_step *step, unsigned data_event)
{
    switch (data_event) {
    case YOKE_COUNT_DATA_ACCESSES:
        return step->accesses;
    case YOKE_COUNT_DATA_MISSES:
        return step->misses;
    case YOKE_COUNT_DATA_HITS:
        return step->accesses - step->misses - step->prefetch_hits;
    case YOKE_COUNT_DATA_PREFETCH_HITS:
        return step->prefetch_hits;
    case YOKE_COUNT_DATA_CONFLICT_MISSES:
        return step->conflict_misses;
    case YOKE_COUNT_DATA_THRASHES:
        return step->thrashes;
    case YOKE_COUNT_DATA_L2_ACCESSES:
        return step->l2_accesses;
    case YOKE_COUNT_DATA_L2_MISSES:
        return step->l2_misses;
    case YOKE_COUNT_DATA_L2_HITS:
        return step->l2_accesses - step->l2_misses;
    case YOKE_COUNT_DATA_BUS1_CYCLES:
        return bus1_cycles(step);
    case YOKE_COUNT_DATA_BUS2_CYCLES:
        return bus2_cycles(step);
    default:
        return 0;
    }
}

static uint64_t amount_of(const struct yoke_step *step, unsigned event)
{
    if (event == YOKE_COUNT_INSTRUCTIONS)
        return step->instructions;
    if (event == YOKE_COUNT_STALL_CYCLES)
        return bus1_cycles(step) + bus2_cycles(step);
    if (event == YOKE_COUNT_CYCLES)
        return (step->instructions ? step->instructions : step->accesses) + bus1_cycles(step) +
               bus2_cycles(step);
    return cache_amount(step, step->kind == YOKE_STEP_FETCH ? event - FETCH_EVENTS : event);
}

/* Counters */

static void sound(struct yoke_probe *probe, struct probe_alarm *alarm, uint64_t times, uint64_t pc,
                  bool interrupts)
{
    alarm->times += times;
    alarm->pc = pc;
    probe->needs_serving |= interrupts;
}

void yoke_probe_add(struct yoke_probe *probe, struct probe_counter *counter, struct probe_tally *tally,
                    uint64_t amount, uint64_t pc)
{
    tally->total += amount;
    if (!tally->due || tally->total < tally->due)
        return;
    uint64_t every = tally->every;
    uint64_t times = every ? (tally->total - tally->due) / every + 1 : 1;
    if (!every || __builtin_add_overflow(tally->due, times * every, &tally->due))
        tally->due = 0;
    counter->is_frozen |= tally->freezes;
    sound(probe, &tally->alarm, times, pc, tally->interrupts);
}

void yoke_probe_start(struct yoke_probe *probe, unsigned index)
{
    struct probe_counter *counter = &probe->counters[index];
    if (!(probe->running >> index & 1) && counter->regions < UINT32_MAX)
        counter->regions++;
    probe->running |= 1u << index;
}

void yoke_probe_stop(struct yoke_probe *probe, unsigned index, unsigned trigger)
{
    if (probe->running >> index & 1)
        probe->counters[index].stopped_by = (uint8_t)trigger;
    probe->running &= ~(1u << index);
}

void yoke_probe_trigger(struct yoke_probe *probe, unsigned trigger, bool may_start, bool may_stop)
{
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        struct probe_counter *counter = &probe->counters[index];
        bool is_own = probe_is_for_this_task(probe, counter);
        if (probe->running >> index & 1) {
            if (may_stop && counter->stop_on >> trigger & 1 && (is_own || counter->anyone_stops))
                yoke_probe_stop(probe, index, trigger);
        } else if (may_start && counter->start_on >> trigger & 1) {
            if (is_own || counter->anyone_starts)
                yoke_probe_start(probe, index);
            else
                counter->saw_other_task = true;
        }
    }
}

static void count(struct yoke_probe *probe, struct probe_counter *counter, const struct yoke_step *step)
{
    if (!probe_is_for_this_task(probe, counter)) {
        counter->saw_other_task = true;
        return;
    }
    counter->saw_own_task = true;
    for (struct probe_tally *tally = counter->tallies; tally < counter->tallies + YOKE_COUNTER_EVENTS;
         tally++) {
        if (tally->source == YOKE_SOURCE_MODEL)
            yoke_probe_add(probe, counter, tally, amount_of(step, tally->event), step->pc);
    }
}

/* The trace buffer */

void yoke_probe_record(struct yoke_probe *probe, const yoke_flow_record *record, yoke_probe_reach *reach)
{
    struct probe_flow *flow = &probe->flow;
    uint32_t capacity = flow->capacity;
    if (!flow->records || !capacity)
        return;
    uint64_t place = flow->written % capacity;
    void *target = flow->written < capacity || flow->wraps
                       ? reach(flow->records + place * sizeof *record, sizeof *record)
                       : NULL;
    if (!target) {
        flow->lost++;
        return;
    }
    __builtin_memcpy(target, record, sizeof *record);
    flow->written++;
    if (place + 1 == flow->alert_at)
        sound(probe, &flow->alarm, 1, record->pc, flow->interrupts);
}

void yoke_probe_snapshot(struct yoke_probe *probe, unsigned channel, uint64_t pc, yoke_probe_reach *reach)
{
    FOR_EACH_BIT(index, probe->open, YOKE_COUNTERS)
    {
        const struct probe_counter *counter = &probe->counters[index];
        if (!counter->in_snapshots)
            continue;
        yoke_flow_record record = {.kind = YOKE_FLOW_SNAPSHOT, .channel = (uint8_t)channel, .pc = pc};
        __builtin_memcpy(record.name, counter->name, sizeof record.name);
        for (unsigned event = 0; event < YOKE_COUNTER_EVENTS; event++) {
            const struct probe_tally *tally = &counter->tallies[event];
            bool is_known = tally->source <= YOKE_SOURCE_MODEL || probe->has_meters_read;
            record.sources[event] = tally->source;
            record.values[event] = is_known ? tally->total : YOKE_NO_FIGURE;
        }
        yoke_probe_record(probe, &record, reach);
    }
}

static void follow_flow(struct yoke_probe *probe, const struct yoke_step *block, yoke_probe_reach *reach)
{
    struct probe_flow *flow = &probe->flow;
    if (flow->task && flow->task != probe->task)
        return;
    if (block->address != flow->block_end) {
        yoke_flow_record record = {.kind = YOKE_FLOW_JUMP,
                                   .channel = YOKE_WATCHES,
                                   .pc = flow->block_end,
                                   .values = {block->address, probe->task}};
        yoke_probe_record(probe, &record, reach);
        if (flow->snapshots_at_jumps)
            yoke_probe_snapshot(probe, YOKE_WATCHES, block->address, reach);
    }
    flow->block_end = block->address + block->size;
}

/* Watches */

uint32_t yoke_probe_match(const struct yoke_probe *probe, const struct yoke_step *step)
{
    /* Where instructions are not known, neither is a block's end, and it may seem to reach the next function.
     */
    uint64_t size = step->kind == YOKE_STEP_FETCH && !step->instructions ? 1 : step->size;
    uint32_t hits = 0;
    FOR_EACH_BIT(channel, probe->watching, YOKE_WATCHES)
    {
        const struct probe_watch *watch = &probe->watches[channel];
        if (watch->kinds & step->kind &&
            (step->address - watch->address < watch->size || watch->address - step->address < size))
            hits |= 1u << channel;
    }
    return hits;
}

void yoke_probe_hit(struct yoke_probe *probe, unsigned channel, uint64_t pc, yoke_probe_reach *reach)
{
    struct probe_watch *watch = &probe->watches[channel];
    sound(probe, &watch->alarm, 1, pc, watch->interrupts);
    yoke_probe_trigger(probe, channel, true, true);
    if (watch->takes_snapshot)
        yoke_probe_snapshot(probe, channel, pc, reach);
}

/* Steps */

/* The step that starts a counter is counted, and the one that stops it is not. */
void yoke_probe_follow(struct yoke_probe *probe, const struct yoke_step *step, yoke_probe_reach *reach)
{
    uint32_t hits = yoke_probe_match(probe, step);
    FOR_EACH_BIT(channel, hits, YOKE_WATCHES)
    {
        yoke_probe_hit(probe, channel, step->pc, reach);
    }
    if (probe->flow.jumps && step->kind == YOKE_STEP_FETCH)
        follow_flow(probe, step, reach);
    FOR_EACH_BIT(index, probe->running, YOKE_COUNTERS)
    {
        if (!probe->counters[index].is_frozen)
            count(probe, &probe->counters[index], step);
    }
}

bool yoke_probe_step(struct yoke_probe *probe, const struct yoke_step *step, yoke_probe_reach *reach)
{
    if (probe->version != YOKE_PROBE_VERSION)
        return false;
    probe->is_fed = true;
    if (probe->is_held)
        return false;
    yoke_probe_follow(probe, step, reach);
    bool is_tick = probe->ticks && ++probe->steps % STEPS_PER_TICK == 0;
    if (probe->has_rung || !(probe->needs_serving || is_tick))
        return false;
    probe->has_rung = true;
    return true;
}
