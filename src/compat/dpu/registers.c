/* What a load or store of each register comes to. */
#include <stdio.h>
#include <stdlib.h>

#include <yoke/core.h>

#include "compat/dpu/unit.h"

uint32_t yoke_dpu_registers[DPU_BYTES / 4];

void yoke_dpu_fail(const char *subject, const char *problem)
{
    fflush(stdout);
    const char *parts[] = {"yoke: DPU: ", subject, ": ", problem, "\n"};
    for (size_t index = 0; index < sizeof parts / sizeof *parts; index++)
        fputs(parts[index], stderr);
    fflush(stderr);
    _Exit(EXIT_FAILURE); /* this may be inside a trapped access, which an exit handler would wait for */
}

static uint32_t load(uint32_t offset)
{
    for (unsigned index = 0; index < DPU_COUNTERS; index++) {
        if (offset == DP_VALUE(index))
            return yoke_dpu_value(index);
        if (offset == EDCA_HITS(index))
            return yoke_dpu_channel_hits(index);
    }
    return offset == DP_SR   ? yoke_dpu_counter_status()
           : offset == DP_TW ? yoke_dpu_trace_pointer()
                             : REGISTER(offset);
}

static void store(uint32_t offset, uint32_t bits, uint32_t lanes)
{
    uint32_t value = (REGISTER(offset) & ~lanes) | (bits & lanes);
    if (offset == DP_MR) {
        REGISTER(DP_MR) &= ~(bits & lanes);
        return;
    }
    if (offset == DP_TC) {
        yoke_dpu_set_trace(value);
        return;
    }
    REGISTER(offset) = offset == DP_RPID || offset == DP_RDID ? value & UINT16_MAX : value;
    if (offset == DP_TD && REGISTER(DP_TC) & DP_TEN)
        yoke_flow_note(value);
    for (unsigned index = 0; index < DPU_COUNTERS; index++) {
        if (offset == DP_VALUE(index))
            yoke_dpu_set_value(index, value);
        else if (offset == EDCA_CTRL(index))
            yoke_dpu_set_channel(index);
        else
            yoke_dpu_configure(index, offset);
    }
}

_Static_assert(DPU_COUNTERS == DPU_CHANNELS && DPU_CHANNELS == YOKE_WATCHES, "one loop serves both");

static void begin_access(uint32_t offset)
{
    if (offset >= DPU_BYTES || offset % 4)
        yoke_dpu_fail("DPU_READ or DPU_WRITE", "that is not the offset of a register");
    yoke_counters_enter();
    yoke_counters.amend_status = yoke_dpu_amend_status;
    yoke_dpu_poll();
}

uint32_t yoke_dpu_load(uint32_t offset, enum leaving how)
{
    begin_access(offset);
    uint32_t value = load(offset);
    yoke_counters_leave(how);
    return value;
}

void yoke_dpu_store(uint32_t offset, uint32_t value, uint32_t lanes, enum leaving how)
{
    begin_access(offset);
    store(offset, value, lanes);
    yoke_counters_leave(how);
}

uint32_t dpu_read(uint32_t offset)
{
    return yoke_dpu_load(offset, LEAVE_AND_SERVE);
}

void dpu_write(uint32_t offset, uint32_t value)
{
    yoke_dpu_store(offset, value, UINT32_MAX, LEAVE_AND_SERVE);
}

static void run_instruction(void (*mark)(void))
{
    yoke_counters_enter();
    mark();
    if (REGISTER(DP_TC) & DP_TEN && REGISTER(DP_TC) & DP_TMARK)
        yoke_flow_snapshot();
    yoke_dpu_poll();
    yoke_counters_leave(LEAVE_AND_SERVE);
}

void dpu_mark(void)
{
    run_instruction(yoke_mark_begin);
}

void dpu_debugev(void)
{
    run_instruction(yoke_mark_end);
}

/* Only members appear in `yoke status`, and code for the chip knows nothing of attaching. */
__attribute__((constructor)) static void join_system(void)
{
    if (!YOKE_PORT_THREADS || getenv("YOKE_CORE"))
        yoke_attach();
}
