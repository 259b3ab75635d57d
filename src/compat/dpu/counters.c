/* Each of the six down-counters is a native counter of one event, whose threshold is the loaded value. */
#include "compat/dpu/unit.h"

#define TRIAD 3u
#define LAP (UINT64_C(1) << 32)
#define DATA_ID_SHIFT 16 /* in a task's label */
#define GROUPS 32u

static const uint8_t groups[GROUPS][TRIAD] = {
    [DP_ICACHE] = {YOKE_COUNT_FETCH_MISSES, YOKE_COUNT_FETCH_HITS, YOKE_COUNT_FETCH_PREFETCH_HITS},
    [DP_DCACHE] = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_DATA_HITS, YOKE_COUNT_DATA_PREFETCH_HITS},
    [DP_CLOCK] = {YOKE_COUNT_CYCLES, YOKE_COUNT_CYCLES, YOKE_COUNT_CYCLES},
    [DP_THRASHES] = {YOKE_COUNT_FETCH_THRASHES, YOKE_COUNT_DATA_THRASHES, YOKE_COUNT_DATA_CONFLICT_MISSES},
    [DP_STALLS] = {YOKE_COUNT_CYCLES, YOKE_COUNT_STALL_CYCLES, YOKE_COUNT_INSTRUCTIONS},
    [DP_TASK] = {YOKE_COUNT_PROCESSOR_TIME, YOKE_COUNT_TASK_SWITCHES, YOKE_COUNT_PAGE_FAULTS},
    [DP_BUS1] = {YOKE_COUNT_CYCLES, YOKE_COUNT_FETCH_BUS1_CYCLES, YOKE_COUNT_DATA_BUS1_CYCLES},
    [DP_BUS2] = {YOKE_COUNT_CYCLES, YOKE_COUNT_FETCH_BUS2_CYCLES, YOKE_COUNT_DATA_BUS2_CYCLES},
    [DP_L2_INSTRUCTION] = {YOKE_COUNT_FETCH_L2_MISSES, YOKE_COUNT_FETCH_L2_HITS,
                           YOKE_COUNT_FETCH_L2_ACCESSES},
    [DP_L2_DATA] = {YOKE_COUNT_DATA_L2_MISSES, YOKE_COUNT_DATA_L2_HITS, YOKE_COUNT_DATA_L2_ACCESSES},
};

static const char *const names[DPU_COUNTERS] = {"A0", "A1", "A2", "B0", "B1", "B2"};

static struct down_counter {
    yoke_counter native; /* 0 while it is disabled or faulty */
    uint32_t control;    /* that it was opened with */
    uint32_t label, label_mask;
    uint32_t start; /* its value when the native total was zero */
    bool was_touched;
    bool has_expired;
    uint64_t zeros;  /* of the native counter's, those that DP_MR has been told of */
    int failure;     /* of the open */
    uint32_t causes; /* that only the past can show */
} counters[DPU_COUNTERS];

void dpu_set_task_id(uint16_t program_id, uint16_t data_id)
{
    yoke_counter_label_task((uint32_t)data_id << DATA_ID_SHIFT | program_id);
}

static const struct probe_counter *probed(const struct down_counter *counter)
{
    return &yoke_counter_probe.counters[counter_index(counter->native)];
}

static uint32_t current_value(const struct down_counter *counter)
{
    if (counter->has_expired)
        return 0;
    return counter->start - (counter->native ? (uint32_t)probed(counter)->tallies[0].total : 0);
}

static unsigned action_of(unsigned index)
{
    return DPU_GET(DP_DEC(index), REGISTER(DP_CR));
}

/* Set-up */

static uint32_t governing_offset(unsigned index)
{
    uint32_t triad = index < TRIAD ? DP_TAC : DP_TBC;
    return REGISTER(triad) & DP_TCEN ? triad : DP_CONTROL(index);
}

static bool is_trigger(unsigned code)
{
    return code < DP_ON_EDCA0 + DPU_CHANNELS;
}

static unsigned native_trigger(unsigned code)
{
    if (code == DP_NEVER || code == DP_AT_ONCE)
        return 0;
    return code == DP_ON_MARK ? YOKE_ON_MARK : YOKE_ON_WATCH(code - DP_ON_EDCA0);
}

static bool has_known_codes(uint32_t control)
{
    return groups[DPU_GET(DP_CEG, control)][0] && is_trigger(DPU_GET(DP_TDM, control)) &&
           (is_trigger(DPU_GET(DP_TENM, control)) || DPU_GET(DP_TENM, control) == DP_AT_ONCE) &&
           DPU_GET(DP_TENMP, control) <= DP_BY_USER_TASK && DPU_GET(DP_TDMP, control) <= DP_BY_USER_TASK &&
           DPU_GET(DP_CMODE, control) <= DP_TRACE;
}

static int open_native(unsigned index)
{
    struct down_counter *counter = &counters[index];
    uint32_t control = counter->control, group = DPU_GET(DP_CEG, control);
    if (!has_known_codes(control))
        return YOKE_ERROR_ARGUMENT;
    bool is_ratio = group == DP_BUS1 || group == DP_BUS2; /* whose parts must have one clock */
    yoke_counter_config config = {.events = {groups[group][index % TRIAD]},
                                  .source = is_ratio ? YOKE_MODELLED_ONLY : YOKE_ANY_SOURCE,
                                  .name = names[index],
                                  .label = counter->label,
                                  .label_mask = counter->label_mask,
                                  .start_on = native_trigger(DPU_GET(DP_TENM, control)),
                                  .stop_on = native_trigger(DPU_GET(DP_TDM, control)),
                                  .anyone_starts = DPU_GET(DP_TENMP, control) == DP_BY_ANYONE,
                                  .anyone_stops = DPU_GET(DP_TDMP, control) == DP_BY_ANYONE,
                                  .not_in_snapshots = DPU_GET(DP_CMODE, control) != DP_TRACE};
    int result = yoke_counter_open(&config, &counter->native);
    if (result != YOKE_ERROR_UNSUPPORTED || group != DP_CLOCK)
        return result;
    config.events[0] = YOKE_COUNT_PROCESSOR_TIME; /* a cycle of the chip is a nanosecond */
    return yoke_counter_open(&config, &counter->native);
}

static void close_native(struct down_counter *counter)
{
    if (counter->native)
        yoke_counter_close(counter->native);
    counter->native = 0;
}

static void arm(struct down_counter *counter)
{
    bool is_one_shot = DPU_GET(DP_CMODE, counter->control) == DP_ONE_SHOT;
    yoke_threshold threshold = {.after = counter->start ? counter->start : LAP,
                                .every = is_one_shot ? 0 : LAP,
                                .freezes = is_one_shot,
                                .callback = yoke_dpu_on_alert};
    counter->zeros = 0;
    yoke_counter_reset(counter->native);
    if (yoke_counter_set_threshold(counter->native, 0, &threshold) == YOKE_OK)
        return;
    /* Its source cannot interrupt, so reaching zero is noticed at the next access. */
    threshold.callback = NULL;
    threshold.freezes = false;
    yoke_counter_set_threshold(counter->native, 0, &threshold);
}

static bool is_running(const struct down_counter *counter)
{
    return counter->native && yoke_counter_probe.running >> counter_index(counter->native) & 1;
}

/* A change of anything but the start event leaves a region open. */
static void reopen(unsigned index, uint32_t control)
{
    struct down_counter *counter = &counters[index];
    bool goes_on = is_running(counter) && !((control ^ counter->control) & DP_TENM);
    counter->start = current_value(counter);
    counter->control = control;
    close_native(counter);
    counter->failure = control & DP_TENM ? open_native(index) : YOKE_OK;
    if (!counter->native)
        return;
    arm(counter);
    if (goes_on)
        yoke_counter_start(counter->native);
}

void yoke_dpu_configure(unsigned index, uint32_t written_offset)
{
    struct down_counter *counter = &counters[index];
    uint32_t control = REGISTER(governing_offset(index)) & ~DP_TCEN;
    uint32_t mode = DPU_GET(DP_TIDCM, REGISTER(DP_CR));
    uint32_t mask = (mode & DP_PROGRAM_ID ? UINT16_MAX : 0) | (mode & DP_DATA_ID ? ~(uint32_t)UINT16_MAX : 0);
    uint32_t label = (REGISTER(DP_RDID) << DATA_ID_SHIFT | REGISTER(DP_RPID)) & mask;
    bool was_written = written_offset == governing_offset(index) || control != counter->control;
    counter->was_touched |= was_written || written_offset == DP_CONTROL(index);
    if (control != counter->control || label != counter->label || mask != counter->label_mask) {
        counter->label = label;
        counter->label_mask = mask;
        reopen(index, control);
    }
    if (was_written && counter->native && DPU_GET(DP_TENM, control) == DP_AT_ONCE)
        yoke_counter_start(counter->native);
}

/* Values */

void yoke_dpu_set_value(unsigned index, uint32_t value)
{
    struct down_counter *counter = &counters[index];
    counter->start = value;
    counter->was_touched = true;
    counter->has_expired = false;
    counter->causes &= CAUSE_BIT(FLAG_NOT_CLEARED);
    if (counter->native)
        arm(counter);
}

static bool is_counting(const struct down_counter *counter)
{
    return is_running(counter) && !counter->has_expired;
}

uint32_t yoke_dpu_value(unsigned index)
{
    struct down_counter *counter = &counters[index];
    yoke_counter_reading reading;
    int result = counter->native ? yoke_counter_read(counter->native, &reading) : counter->failure;
    if (result == YOKE_ERROR_ARGUMENT)
        yoke_dpu_fail(names[index], "its control register holds a code that means nothing");
    if (result == YOKE_ERROR_UNSUPPORTED)
        yoke_dpu_fail(names[index],
                      "no source here has its event; on Linux, cache and bus events need --instrument");
    if (result < 0)
        yoke_dpu_fail(names[index], yoke_error_text(result));
    counter->causes &= ~CAUSE_BIT(READ_WHILE_RUNNING);
    if (is_counting(counter) && counter->control & DP_TDM)
        counter->causes |= CAUSE_BIT(READ_WHILE_RUNNING);
    return current_value(counter);
}

uint32_t yoke_dpu_counter_status(void)
{
    uint32_t status = 0;
    for (unsigned index = 0; index < DPU_COUNTERS; index++) {
        const struct down_counter *counter = &counters[index];
        if (is_counting(counter))
            status |= DP_ENC(index);
        if (counter->failure)
            status |= DP_FAULTY(index);
        if (counter->native && probed(counter)->tallies[0].source == YOKE_SOURCE_MODEL)
            status |= DP_MODELLED(index);
    }
    return status;
}

void yoke_dpu_poll_counters(void)
{
    for (unsigned index = 0; index < DPU_COUNTERS; index++) {
        struct down_counter *counter = &counters[index];
        if (!counter->native || counter->has_expired ||
            probed(counter)->tallies[0].alarm.times == counter->zeros)
            continue;
        counter->zeros = probed(counter)->tallies[0].alarm.times;
        counter->has_expired = DPU_GET(DP_CMODE, counter->control) == DP_ONE_SHOT;
        counter->causes &= ~CAUSE_BIT(FLAG_NOT_CLEARED);
        if (!yoke_dpu_raise(DP_DRC(index), action_of(index)) && action_of(index))
            counter->causes |= CAUSE_BIT(FLAG_NOT_CLEARED);
    }
}

/* The status */

static void amend(unsigned index, struct counter_row *row)
{
    const struct down_counter *counter = &counters[index];
    unsigned action = action_of(index);
    bool has_reached_zero = counter->zeros || counter->has_expired;
    row->causes |= counter->causes;
    if (counter->has_expired) {
        row->state = COUNTER_FROZEN;
        row->causes = (row->causes & ~CAUSE_BIT(EVENT_ABSENT)) | CAUSE_BIT(EXPIRED);
    } else if (has_reached_zero && REGISTER(DP_MR) & DP_DRC(index)) {
        row->causes |= CAUSE_BIT(WRAPPED);
    }
    if (!action)
        row->causes = (row->causes & ~CAUSE_BIT(THRESHOLD_NOT_REACHED)) |
                      (has_reached_zero ? CAUSE_BIT(NOT_ROUTED) : 0);
    else if (action != DP_DEBUG_REQUEST && !yoke_dpu_line_is_set_up(action))
        row->causes |= CAUSE_BIT(NO_HANDLER);
}

static struct counter_row describe_closed(unsigned index)
{
    const struct down_counter *counter = &counters[index];
    struct counter_row row = {.name = {names[index][0], names[index][1]}, .state = COUNTER_IDLE};
    row.figures[0] = (uint8_t)(groups[DPU_GET(DP_CEG, counter->control)][index % TRIAD] * FIGURE_SOURCES);
    row.causes = !counter->failure                         ? CAUSE_BIT(NOT_ENABLED)
                 : counter->failure == YOKE_ERROR_ARGUMENT ? CAUSE_BIT(WRONG_EVENT)
                                                           : CAUSE_BIT(NO_SOURCE);
    return row;
}

_Static_assert(YOKE_COUNTERS + DPU_COUNTERS <= COUNTER_ROWS, "each has a row of its own");

void yoke_dpu_amend_status(struct counter_row rows[COUNTER_ROWS])
{
    for (unsigned index = 0; index < DPU_COUNTERS; index++) {
        const struct down_counter *counter = &counters[index];
        struct counter_row *row = &rows[YOKE_COUNTERS + index];
        if (counter->native) {
            *row = rows[counter_index(counter->native)];
            rows[counter_index(counter->native)].state = COUNTER_UNUSED;
            amend(index, row);
        } else if (counter->was_touched) {
            *row = describe_closed(index);
        }
    }
}
