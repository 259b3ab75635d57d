/* The calls on the trace buffer. */
#include "counters/unit.h"

#define CALLER ((uintptr_t)__builtin_return_address(0))

static struct yoke_probe *const probe = &yoke_counter_probe;

int yoke_flow_start(const yoke_flow_config *config)
{
    if (!config || !config->records || !config->capacity || config->alert_at > config->capacity ||
        (config->snapshots_at_jumps && !config->jumps))
        return YOKE_ERROR_ARGUMENT;
    yoke_counters_enter();
    if (config->jumps && !yoke_counters_start_model())
        return yoke_counters_leave_with(YOKE_ERROR_UNSUPPORTED);
    if (config->callback)
        yoke_counters_expect_interrupts();
    probe->flow = (struct probe_flow){.records = (uintptr_t)config->records,
                                      .task = config->task,
                                      .capacity = config->capacity,
                                      .alert_at = config->alert_at,
                                      .wraps = config->wraps,
                                      .jumps = config->jumps,
                                      .snapshots_at_jumps = config->snapshots_at_jumps,
                                      .interrupts = config->callback != NULL};
    yoke_counters.flow_callback = (struct callback){config->callback, config->context, 0};
    return yoke_counters_leave_with(YOKE_OK);
}

void yoke_flow_stop(void)
{
    yoke_counters_enter();
    probe->flow.records = 0;
    probe->flow.jumps = false;
    yoke_counters_leave(LEAVE_AND_SERVE);
}

int yoke_flow_snapshot(void)
{
    yoke_counters_enter();
    yoke_probe_snapshot(probe, YOKE_WATCHES, CALLER, yoke_counters_reach);
    return yoke_counters_leave_with(probe->flow.records ? YOKE_OK : YOKE_ERROR_STATE);
}

int yoke_flow_note(uint64_t value)
{
    yoke_counters_enter();
    yoke_flow_record record = {
        .kind = YOKE_FLOW_NOTE, .channel = YOKE_WATCHES, .pc = CALLER, .values = {value}};
    yoke_probe_record(probe, &record, yoke_counters_reach);
    return yoke_counters_leave_with(probe->flow.records ? YOKE_OK : YOKE_ERROR_STATE);
}

yoke_flow_progress yoke_flow_get_progress(void)
{
    yoke_counters_enter();
    yoke_flow_progress progress = {probe->flow.written, probe->flow.lost, probe->flow.alarm.times};
    yoke_counters_leave(LEAVE_AND_SERVE);
    return progress;
}
