/* DP_MR, and the two lines of the interrupt controller that the unit has. */
#include "compat/dpu/unit.h"

/* By action. A debug request has a line that needs no setting up. */
static struct line {
    void (*handler)(void *argument);
    void *argument;
    bool is_enabled, is_pending;
} lines[DP_DEBUG_B + 1];

bool yoke_dpu_line_is_set_up(unsigned line)
{
    return line == DP_DEBUG_REQUEST || (lines[line].handler && lines[line].is_enabled);
}

static bool is_due(unsigned line)
{
    return lines[line].is_pending && yoke_dpu_line_is_set_up(line);
}

static void interrupt_if_due(unsigned line)
{
    if (is_due(line))
        yoke_counters_raise(yoke_dpu_on_alert);
}

bool yoke_dpu_raise(uint32_t flag, unsigned action)
{
    if (REGISTER(DP_MR) & flag)
        return false;
    REGISTER(DP_MR) |= flag;
    lines[action].is_pending = true;
    interrupt_if_due(action);
    return true;
}

void yoke_dpu_poll(void)
{
    yoke_dpu_poll_counters();
    yoke_dpu_poll_detection();
}

void yoke_dpu_on_alert(const yoke_counter_alert *alert, void *context)
{
    (void)alert;
    (void)context;
    for (unsigned line = DP_DEBUG_B; line > DP_NO_ACTION; line--) { /* the graver first */
        yoke_counters_enter();
        yoke_dpu_poll();
        struct line taken = lines[line];
        bool runs = is_due(line);
        lines[line].is_pending &= !runs;
        yoke_counters_leave(LEAVE_QUIETLY);
        if (runs && line == DP_DEBUG_REQUEST)
            yoke_dpu_break();
        else if (runs)
            taken.handler(taken.argument);
    }
}

int dpu_epic_attach(int line, void (*handler)(void *argument), void *argument)
{
    if (line != DP_DEBUG_A && line != DP_DEBUG_B)
        return YOKE_ERROR_ARGUMENT;
    yoke_counters_enter();
    lines[line].handler = handler;
    lines[line].argument = argument;
    interrupt_if_due((unsigned)line);
    return yoke_counters_leave_with(YOKE_OK);
}

int dpu_epic_enable(int line, bool enabled)
{
    if (line != DP_DEBUG_A && line != DP_DEBUG_B)
        return YOKE_ERROR_ARGUMENT;
    yoke_counters_enter();
    lines[line].is_enabled = enabled;
    interrupt_if_due((unsigned)line);
    return yoke_counters_leave_with(YOKE_OK);
}
