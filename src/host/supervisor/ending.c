/* When and how a system ends. */
#include "host/supervisor/internal.h"

enum {
    CLEAN_UP_MILLISECONDS = 2000, /* for the lead core after a signal */
    FINISH_MILLISECONDS = 1000,   /* for the others after it, at most */
    QUIET_MILLISECONDS = 100,     /* if they all sleep this long, they are not finishing */
    LOOK_MILLISECONDS = 10,
};

static bool is_active(const struct core *core)
{
    return core->status.state == YOKE_CORE_RUNNING || core->restart_at != YOKE_FOREVER;
}

static bool is_running(const struct core *core)
{
    return core->status.state == YOKE_CORE_RUNNING;
}

static bool has_boot(const struct core *core)
{
    return core->image != NULL;
}

static bool needs_supervisor(const struct core *core)
{
    return has_boot(core) || core->kept || is_active(core);
}

static bool is_busy(const struct core *core)
{
    return is_running(core) && (core->has_output || core_is_ending(core) || child_is_busy(&core->boot.child));
}

static bool any_core(const struct supervisor *supervisor, bool (*has_quality)(const struct core *))
{
    for (int id = 0; id < supervisor->system->core_count; id++)
        if (has_quality(&supervisor->cores[id]))
            return true;
    return false;
}

static const struct core *lead_of(const struct supervisor *supervisor)
{
    return supervisor->options.lead < 0 ? NULL : &supervisor->cores[supervisor->options.lead];
}

static void enter(struct supervisor *supervisor, enum phase phase, uint32_t milliseconds)
{
    supervisor->phase = phase;
    supervisor->phase_deadline = yoke_after_ms(milliseconds);
    supervisor->quiet_at = yoke_after_ms(QUIET_MILLISECONDS);
}

void ending_stop(struct supervisor *supervisor)
{
    supervisor->phase = PHASE_STOPPING;
    for (int id = 0; id < supervisor->system->core_count; id++)
        core_stop(&supervisor->cores[id]);
    /* Only now, or a core that is just attaching would start a supervisor of its own. */
    watch_close(supervisor, &supervisor->listener_watch);
}

void ending_interrupt(struct supervisor *supervisor, int signal, bool from_terminal)
{
    if (supervisor->interruption) {
        if (from_terminal)
            ending_stop(supervisor);
        return;
    }
    supervisor->interruption = signal;
    const struct core *lead = lead_of(supervisor);
    if (!lead || !is_running(lead) || lead->settings->target != TARGET_NATIVE ||
        supervisor->phase != PHASE_SERVING) {
        ending_stop(supervisor);
        return;
    }
    /* The lead core finds out about a broken pipe when it writes to it. */
    if (signal != SIGPIPE && !(from_terminal && child_shares_terminal(&lead->boot.child)))
        child_signal(&lead->boot.child, signal);
    enter(supervisor, PHASE_INTERRUPTED, CLEAN_UP_MILLISECONDS);
}

static bool is_unused(const struct supervisor *supervisor)
{
    /* Our founder is served for certain. Any other newcomer tries again, and so cannot keep us alive in vain.
     */
    for (struct client *client = TAILQ_FIRST(&supervisor->clients); client;
         client = TAILQ_NEXT(client, others))
        if (client->member >= 0 ||
            (client->silent && client->socket_watch.descriptor == supervisor->options.founder))
            return false;
    return !any_core(supervisor, needs_supervisor);
}

static bool has_served(const struct supervisor *supervisor)
{
    if (supervisor->options.mode == SUPERVISOR_ON_DEMAND)
        return is_unused(supervisor);
    if (supervisor->options.mode == SUPERVISOR_BACKGROUND)
        return false;
    const struct core *lead = lead_of(supervisor);
    return lead ? !is_active(lead) : !any_core(supervisor, is_active);
}

/* A core that was told to quit should get to print its last words, or to fail. One that waits for more work
 * should not hold up the end. */
static yoke_time finish(struct supervisor *supervisor)
{
    bool running = any_core(supervisor, is_running);
    if (!output_has_room(supervisor) && !supervisor->interruption)
        enter(supervisor, PHASE_FINISHING,
              FINISH_MILLISECONDS); /* time spent waiting for the reader is not theirs */
    else if (any_core(supervisor, is_busy))
        supervisor->quiet_at = yoke_after_ms(QUIET_MILLISECONDS);
    if (running && yoke_now() < earlier(supervisor->quiet_at, supervisor->phase_deadline))
        return yoke_after_ms(output_has_room(supervisor) ? LOOK_MILLISECONDS : FINISH_MILLISECONDS / 2);
    ending_stop(supervisor);
    return YOKE_NO_WAIT;
}

yoke_time ending_step(struct supervisor *supervisor)
{
    if (supervisor->phase == PHASE_SERVING && has_served(supervisor))
        enter(supervisor, PHASE_FINISHING, FINISH_MILLISECONDS);
    if (supervisor->phase == PHASE_INTERRUPTED) {
        const struct core *lead = lead_of(supervisor);
        if (is_running(lead) && yoke_now() < supervisor->phase_deadline)
            return supervisor->phase_deadline;
        bool cleaned_up = !is_running(lead) && lead->status.exit_status != 128 + supervisor->interruption;
        enter(supervisor, PHASE_FINISHING, cleaned_up ? FINISH_MILLISECONDS : 0);
    }
    return supervisor->phase == PHASE_FINISHING ? finish(supervisor) : YOKE_FOREVER;
}

bool ending_is_complete(const struct supervisor *supervisor)
{
    return supervisor->phase == PHASE_STOPPING && !any_core(supervisor, has_boot);
}

int ending_status(const struct supervisor *supervisor)
{
    if (supervisor->options.mode != SUPERVISOR_FOREGROUND)
        return 0;
    const struct core *lead = lead_of(supervisor);
    int status = lead ? lead->status.exit_status : 0;
    bool cut_short = !lead || status == 128 + SIGKILL || status == 128 + supervisor->interruption;
    if (supervisor->interruption && cut_short)
        return -supervisor->interruption;
    for (int id = 0; status == 0 && id < supervisor->system->core_count; id++)
        if (supervisor->cores[id].unrecovered)
            status = 1;
    return status;
}
