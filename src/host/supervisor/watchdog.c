/* Noticing that a core hangs. It counts looks and not time, so a supervisor that was itself suspended or kept
 * waiting blames nobody. */
#include "host/supervisor/internal.h"

enum {
    LOOKS_PER_PERIOD = 4,
    START_MILLISECONDS = 2000, /* more, until it has attached: loaders and emulators take their time */
};

static yoke_time look_interval(const struct core *core)
{
    return core->settings->watchdog * UINT64_C(1000000) / LOOKS_PER_PERIOD;
}

void watchdog_start(struct core *core)
{
    core->watchdog = (struct watchdog){.look_at = yoke_now() + look_interval(core)};
}

static bool has_hung(struct core *core)
{
    struct watchdog *watchdog = &core->watchdog;
    struct pulse pulse = directory_take_pulse(core->id);
    bool has_left = watchdog->has_attached && !pulse.attached;
    /* A core has to wait in printf() while nobody reads our output. */
    bool excused = has_left || !output_has_room(core->supervisor);
    bool lives = excused || pulse.alive || pulse.traffic != watchdog->traffic ||
                 pulse.attached != watchdog->has_attached;
    watchdog->traffic = pulse.traffic;
    watchdog->has_attached |= pulse.attached;
    watchdog->silent_looks = lives ? 0 : watchdog->silent_looks + 1;
    uint64_t grace =
        watchdog->has_attached ? 0 : START_MILLISECONDS * UINT64_C(1000000) / look_interval(core);
    return watchdog->silent_looks > LOOKS_PER_PERIOD + grace;
}

yoke_time watchdog_step(struct core *core)
{
    struct watchdog *watchdog = &core->watchdog;
    if (!core->settings->watchdog || core->status.state != YOKE_CORE_RUNNING || core_is_ending(core) ||
        watchdog->fired || core->crashed || core->debugger)
        return YOKE_FOREVER;
    if (yoke_now() < watchdog->look_at)
        return watchdog->look_at;
    if (has_hung(core)) {
        watchdog->fired = true;
        core->driver->locate(&core->boot);
        core->driver->stop(&core->boot);
        return YOKE_FOREVER;
    }
    directory_ask_for_pulse(core->id);
    watchdog->look_at = yoke_now() + look_interval(core);
    return watchdog->look_at;
}
