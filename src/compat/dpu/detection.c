/* The EDCA channels are the native watches, and the trace buffer is the native one. */
#include "compat/dpu/unit.h"

#define KINDS (EDCA_READ | EDCA_WRITE | EDCA_EXECUTE)
#define RECORD_BYTES ((uint32_t)sizeof(yoke_flow_record))

_Static_assert(EDCA_READ == YOKE_WATCH_READ && EDCA_WRITE == YOKE_WATCH_WRITE &&
                   EDCA_EXECUTE == YOKE_WATCH_EXECUTE,
               "the bits pass through");

/* What DP_MR has been told of. */
static uint64_t hits[DPU_CHANNELS], trace_alerts;

static struct {
    uint32_t start, capacity;
} buffer;

/* Channels */

static unsigned action_of(unsigned channel)
{
    unsigned action = DPU_GET(EDCA_ACTION, REGISTER(EDCA_CTRL(channel)));
    if (action < EDCA_INTERRUPT)
        return action == EDCA_DEBUG_REQUEST ? DP_DEBUG_REQUEST : DP_NO_ACTION;
    return REGISTER(DP_CR) & (action == EDCA_INTERRUPT ? DP_ISEDCA(channel) : DP_EIS) ? DP_DEBUG_B
                                                                                      : DP_DEBUG_A;
}

void yoke_dpu_set_channel(unsigned channel)
{
    uint32_t control = REGISTER(EDCA_CTRL(channel));
    uint64_t address = (uint64_t)REGISTER(EDCA_REF_HIGH(channel)) << 32 | REGISTER(EDCA_REF(channel));
    yoke_watch_config config = {.address = (uintptr_t)address,
                                .size = REGISTER(EDCA_SIZE(channel)),
                                .kinds = control & KINDS,
                                .takes_snapshot = control & EDCA_SNAPSHOT,
                                .callback = action_of(channel) ? yoke_dpu_on_alert : NULL};
    hits[channel] = 0;
    int result = yoke_watch_set(channel, config.kinds ? &config : NULL);
    char name[] = {'E', 'D', 'C', 'A', (char)('0' + channel), '\0'};
    if (result == YOKE_ERROR_ARGUMENT)
        yoke_dpu_fail(name, "set its address first, and watch either code or data");
    if (result < 0)
        yoke_dpu_fail(name,
                      "the processor has no breakpoint of this kind, or none left; build with --instrument");
}

uint32_t yoke_dpu_channel_hits(unsigned channel)
{
    return (uint32_t)hits[channel];
}

/* The trace buffer */

static void start_trace(uint32_t control)
{
    uint32_t start = REGISTER(DP_TSA), end = REGISTER(DP_TEA), event = REGISTER(DP_TER);
    if (!start || start % _Alignof(yoke_flow_record) || end < start || end - start < RECORD_BYTES)
        yoke_dpu_fail("DP_TSA and DP_TEA", "they must enclose an array of yoke_flow_record");
    buffer.start = start;
    buffer.capacity = (end - start) / RECORD_BYTES;
    if (event && (event <= start || event - start > buffer.capacity * RECORD_BYTES))
        yoke_dpu_fail("DP_TER", "the write pointer would never get there");
    yoke_flow_config config = {.records = yoke_counters_reach(start, end - start),
                               .capacity = buffer.capacity,
                               .wraps = control & DP_TWRAP,
                               .jumps = control & DP_TCHOF,
                               .snapshots_at_jumps = control & DP_TCHOF && control & DP_TCOUNT,
                               .alert_at = event ? (event - start - 1) / RECORD_BYTES + 1 : 0,
                               .callback = control & DP_DETB ? yoke_dpu_on_alert : NULL};
    trace_alerts = 0;
    if (yoke_flow_start(&config) < 0)
        yoke_dpu_fail("DP_TCHOF", "changes of flow need the cache model; build with --instrument");
}

void yoke_dpu_set_trace(uint32_t control)
{
    bool was_on = REGISTER(DP_TC) & DP_TEN;
    if (was_on && control & DP_TEN)
        return;
    REGISTER(DP_TC) = control;
    if (control & DP_TEN)
        start_trace(control);
    else if (was_on)
        yoke_flow_stop();
}

uint32_t yoke_dpu_trace_pointer(void)
{
    if (!buffer.capacity)
        return REGISTER(DP_TSA);
    uint64_t written = yoke_flow_get_progress().written;
    bool has_wrapped = written > buffer.capacity; /* a buffer that is just full shows its end */
    return buffer.start + (uint32_t)(has_wrapped ? written % buffer.capacity : written) * RECORD_BYTES;
}

void yoke_dpu_poll_detection(void)
{
    for (unsigned channel = 0; channel < DPU_CHANNELS; channel++) {
        uint64_t told = hits[channel];
        if (REGISTER(EDCA_CTRL(channel)) & KINDS && yoke_watch_hits(channel, &hits[channel]) >= 0 &&
            hits[channel] != told)
            yoke_dpu_raise(DP_DREDCA(channel), action_of(channel));
    }
    uint64_t alerts = REGISTER(DP_TC) & DP_TEN ? yoke_flow_get_progress().alerts : trace_alerts;
    if (alerts != trace_alerts)
        yoke_dpu_raise(DP_DRTB, DPU_GET(DP_DETB, REGISTER(DP_TC)));
    trace_alerts = alerts;
}
