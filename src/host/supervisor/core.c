/* One core's life: load, start, end, restart. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "host/map/fit.h"
#include "host/supervisor/internal.h"
#include "host/words.h"

enum {
    QUICK_FAILURE_MILLISECONDS = 1000,
    FIRST_BACK_OFF_MILLISECONDS = 20,
    BACK_OFF_DOUBLINGS = 8,
    LAST_OUTPUT_PIECES = 256, /* more than any driver buffers; an escaped process may write for ever */
};

static bool is_lead(const struct core *core)
{
    return core->id == core->supervisor->options.lead;
}

static void poll_driver(void *owner)
{
    struct core *core = owner;
    if (!boot_is_alive(&core->boot))
        return;
    if (core->driver->poll && !core->driver->poll(&core->boot))
        watch_remove(core->supervisor, &core->poll_watch);
    core->has_output = true;
}

/* Each byte from firmware names a member to ring. */
static void relay_doorbell(void *owner)
{
    struct core *core = owner;
    unsigned char members[256];
    bool rung[256] = {false};
    ssize_t count = read(core->doorbell_watch.descriptor, members, sizeof members);
    for (ssize_t index = 0; index < count; index++) {
        if (!rung[members[index]])
            directory_ring(members[index]);
        rung[members[index]] = true;
    }
    if (rung[directory_link()->member])
        poll_driver(core);
}

bool core_open(struct supervisor *supervisor, int id)
{
    struct core *core = &supervisor->cores[id];
    const struct system_core *settings = &supervisor->system->cores[id];
    *core = (struct core){.supervisor = supervisor,
                          .settings = settings,
                          .driver = driver_for_target(settings->target),
                          .id = id,
                          .firmware_member = -1,
                          .restart_at = YOKE_FOREVER};
    return settings->target == TARGET_NATIVE ||
           watch_add(supervisor, &core->doorbell_watch, directory_link()->doorbells[id], relay_doorbell,
                     core);
}

void core_close(struct core *core)
{
    debugger_close(core);
    json_decref(core->failure);
    json_decref(core->last_lines);
    words_free(core->command);
    memory_drop_remains(core);
    image_close(core->kept);
}

static int open_image(const struct core *core, const char *program, unsigned flags, struct image **opened,
                      struct problem *problem)
{
    if (!program)
        program = core->settings->program;
    if (!program)
        return problem_set(problem, YOKE_ERROR_IMAGE, "it has no `program` in the system file");
    struct image *image = image_open_for(program, core->settings->target, problem);
    if (!image)
        return YOKE_ERROR_IMAGE;
    const struct driver *driver = driver_for_image(image);
    int result = flags & LOAD_HELD ? 0 : image_check_runnable(image, problem);
    if (result == 0)
        result = child_check_cpu(core->settings->cpu, problem);
    if (result == 0)
        result = map_check_image(core->supervisor->system, core->id, image, problem);
    if (result == 0 && driver->check)
        result = driver->check(core->supervisor->system, core->id, image, problem);
    /* Linux lets nobody write to a program that runs. Other images have no such guard. */
    if (result == 0 && opened && (driver != &driver_native || core->status.claims))
        result = image_copy_file(image, problem);
    if (result == 0 && opened)
        *opened = image;
    else
        image_close(image);
    return result;
}

int core_check(const struct core *core, const char *program, unsigned flags, struct problem *problem)
{
    return open_image(core, program, flags, NULL, problem);
}

static void note_output(void *owner)
{
    struct core *core = owner;
    core->has_output = true;
    watch_pause(core->supervisor, &core->output_watch, true);
}

static void reap(void *owner)
{
    struct core *core = owner;
    watch_remove(core->supervisor, &core->child_watch);
    watch_remove(core->supervisor, &core->poll_watch);
    debugger_hear_last_words(core);
    if (!core->boot.has_thread)
        core->boot.exit_status = child_reap(&core->boot.child, &core->boot.cause);
    core->boot.has_thread = false;
    if (core->driver->finish)
        core->driver->finish(&core->boot);
    debugger_end_boot(core);
    failure_explain(core);
    clients_kill_members_of_boot(core);
}

static void discard_image(struct core *core)
{
    if (core->firmware_member >= 0)
        directory_leave(core->firmware_member);
    core->firmware_member = -1;
    if (core->keeps_image)
        core->kept = core->image;
    else
        image_close(core->image);
    core->image = NULL;
    core->keeps_image = false;
    if (!core->kept)
        core->status.image = 0;
}

static void drop_kept_image(struct core *core)
{
    memory_drop_remains(core);
    image_close(core->kept);
    core->kept = NULL;
    if (!core->image)
        core->status.image = 0;
}

static void unload(struct core *core)
{
    watch_remove(core->supervisor, &core->output_watch);
    core->has_output = false;
    core->driver->unload(&core->boot);
    discard_image(core);
}

static bool watch_boot(struct core *core)
{
    struct supervisor *supervisor = core->supervisor;
    const struct boot *boot = &core->boot;
    return watch_add(supervisor, &core->child_watch, boot->child.descriptor, reap, core) &&
           (boot->output_descriptor < 0 ||
            watch_add(supervisor, &core->output_watch, boot->output_descriptor, note_output, core)) &&
           (boot->poll_descriptor < 0 ||
            watch_add(supervisor, &core->poll_watch, boot->poll_descriptor, poll_driver, core));
}

static int boot_image(struct core *core, char **command, unsigned flags, struct problem *problem)
{
    struct supervisor *supervisor = core->supervisor;
    bool foreign = core->image->foreign;
    char **argv = flags & LOAD_ARGV ? command + 1 : command;
    core->driver = driver_for_image(core->image);
    if (core->settings->target != TARGET_NATIVE && !foreign) {
        int member = directory_join(core->id, 0, problem);
        if (member < 0)
            return member;
        core->firmware_member = member;
    }
    core->boot = (struct boot){.system = supervisor->system,
                               .core = core->id,
                               .image = core->image,
                               .name = argv[0],
                               .arguments = argv + 1,
                               .system_name = supervisor->system_name,
                               .folder = is_lead(core) ? NULL : supervisor->folder,
                               .foreground = is_lead(core),
                               .hears_crashes = supervisor->options.owns_process,
                               .hold = flags & LOAD_HELD || core->debugger,
                               .debugged = core->debugger,
                               .output_descriptor = -1,
                               .poll_descriptor = -1};
    core->crashed = core->watchdog.fired = false;
    core->first_line = log_latest(supervisor->log, core->id);
    int result = core->driver->load(&core->boot, problem);
    if (result != 0 || foreign || watch_boot(core))
        return result;
    result = problem_set(problem, YOKE_ERROR_SYSTEM, "cannot watch it: %s", strerror(errno));
    core->driver->stop(&core->boot);
    reap(core);
    unload(core);
    return result;
}

int core_bias(struct core *core, uint64_t *bias, struct problem *problem)
{
    *bias = core->image ? 0 : core->kept_bias;
    return core->image && core->driver->bias ? core->driver->bias(&core->boot, bias, problem) : 0;
}

int core_keep_image(struct core *core, struct problem *problem)
{
    if (!core->image || core->keeps_image)
        return 0;
    int result = image_copy_file(core->image, problem);
    core->keeps_image = result == 0;
    /* A process that is gone already leaves its symbols as they were linked. */
    struct problem ended;
    core_bias(core, &core->kept_bias, &ended);
    return result;
}

int core_load(struct core *core, const char *program, char *const *arguments, unsigned flags,
              struct problem *problem)
{
    int result = open_image(core, program, flags, &core->image, problem);
    if (!core->image)
        return result;
    if (!arguments && is_lead(core))
        arguments = core->supervisor->options.lead_arguments;
    char **command = words_copy(core->image->path, arguments ? arguments : core->settings->arguments);
    result = command ? boot_image(core, command, flags, problem)
                     : problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    if (result != 0) {
        words_free(command);
        discard_image(core);
        return result;
    }
    words_free(core->command);
    core->command = command;
    core->status.state = YOKE_CORE_LOADED;
    core->stop_asked = false;
    core->restart_at = YOKE_FOREVER;
    core->command_flags = flags & LOAD_ARGV;
    /* Starting a kept image again is no new load to those who hold its number. */
    if (flags & LOAD_HELD || !core->kept)
        core->status.image = ++core->loads;
    drop_kept_image(core);
    return core->status.claims ? core_keep_image(core, problem) : 0;
}

static void show(struct core *core, bool up, yoke_core_state state)
{
    if (up != core->up || state != core->shown_state)
        directory_show_core(core->id, up, state);
    core->up = up;
    core->shown_state = state;
}

void core_announce(struct core *core, bool up)
{
    show(core, up, core->status.state);
}

int core_start(struct core *core, struct problem *problem)
{
    if (core->image && core->image->foreign)
        return image_check_runnable(core->image, problem);
    char **last = core->command;
    int result = core->image ? 0
                             : core_load(core, last ? last[0] : NULL, last ? last + 1 : NULL,
                                         core->command_flags, problem);
    if (result == 0) {
        show(core, true, YOKE_CORE_RUNNING); /* before the program can ask for its boot number */
        result = core->debugger ? debugger_hold(core, problem) : core->driver->start(&core->boot, problem);
    }
    if (result != 0) {
        if (core->image)
            core_stop(core);
        return result;
    }
    core->status.state = YOKE_CORE_RUNNING;
    core->status.exit_status = 0;
    core->status.boots++;
    core->cause.text[0] = '\0';
    core->unrecovered = false;
    core->started_at = yoke_now();
    watchdog_start(core);
    return 0;
}

static yoke_core_state stopped_state(const struct core *core)
{
    return core->kept ? YOKE_CORE_HALTED : YOKE_CORE_OFFLINE;
}

static void end_boot(struct core *core)
{
    core->restart_at = YOKE_FOREVER;
    core->stop_asked = true;
    core->quick_failures = 0;
    core->boot.system_ends = core->supervisor->phase == PHASE_STOPPING;
    if (boot_is_alive(&core->boot))
        core->driver->stop(&core->boot);
    else if (core->image && core->image->foreign)
        unload(core);
    debugger_drop_process(core);
    if (!core->image)
        core->status.state = stopped_state(core);
}

void core_stop(struct core *core)
{
    core->keeps_image = false;
    drop_kept_image(core);
    end_boot(core);
}

int core_halt(struct core *core, struct problem *problem)
{
    int result = core_keep_image(core, problem);
    if (result != 0)
        return result;
    if (core->boot.child.process)
        memory_save_remains(core);
    end_boot(core);
    return 0;
}

void core_end_claims(struct core *core)
{
    core->status.claims = 0;
    core->status.boot_mode = YOKE_BOOT_FULL;
    core->claims_power = core->keeps_image = false;
    core->mapping_count = 0;
    if (core->status.state != YOKE_CORE_HALTED)
        drop_kept_image(core);
}

static bool has_lost_child(const struct core *core)
{
    return core->image && !core->image->foreign && !boot_is_alive(&core->boot);
}

bool core_is_ending(const struct core *core)
{
    return (core->image && core->stop_asked) || has_lost_child(core);
}

/* The first restart is at once. Returns the delay in milliseconds. */
static uint32_t plan_restart(struct core *core, bool failed_quickly)
{
    core->quick_failures = failed_quickly ? core->quick_failures + 1 : 0;
    if (core->quick_failures > BACK_OFF_DOUBLINGS + 2)
        core->quick_failures = BACK_OFF_DOUBLINGS + 2;
    uint32_t delay =
        core->quick_failures < 2 ? 0 : (uint32_t)FIRST_BACK_OFF_MILLISECONDS << (core->quick_failures - 2);
    core->restart_at = yoke_after_ms(delay);
    return delay;
}

/* The lead core's failure needs no words if it is the user's doing, or is all that `yoke exec` has to pass
 * on. */
static bool goes_without_saying(const struct core *core)
{
    const struct supervisor *supervisor = core->supervisor;
    int status = core->status.exit_status;
    bool interrupted = supervisor->interruption && status == 128 + supervisor->interruption;
    bool plain_exit = strncmp(core->cause.text, "exited", strlen("exited")) == 0;
    return is_lead(core) &&
           (interrupted || status == 128 + SIGPIPE || (plain_exit && !supervisor->system->path));
}

static void handle_failure(struct core *core, bool was_running)
{
    const struct supervisor *supervisor = core->supervisor;
    const char *name = core->settings->name, *cause = core->cause.text;
    bool serving = supervisor->phase == PHASE_SERVING;
    core->unrecovered = true;
    failure_record(core);
    if (core->settings->restart && was_running && !core->stop_asked && serving) {
        bool quickly = yoke_now() - core->started_at < QUICK_FAILURE_MILLISECONDS * UINT64_C(1000000);
        uint32_t delay = plan_restart(core, quickly);
        if (delay)
            output_remark(core, "core %s %s; restarting it in %u ms", name, cause, delay);
        else
            output_remark(core, "core %s %s; restarting it", name, cause);
    } else if (serving && supervisor->options.lead >= 0 && !is_lead(core)) {
        output_remark(core, "core %s %s; the other cores go on without it", name, cause);
    } else if (!goes_without_saying(core)) {
        output_remark(core, "core %s %s", name, cause);
    }
    failure_print_last_lines(core);
}

/* Its process and its members are gone: only now does the core's state change. */
static void conclude(struct core *core)
{
    for (int piece = 0; piece < LAST_OUTPUT_PIECES && output_take(core); piece++)
        continue;
    log_end_line(core->supervisor->log, core->id);
    unload(core);

    bool was_running = core->status.state == YOKE_CORE_RUNNING;
    int status = core->status.exit_status = core->boot.exit_status;
    /* It may have failed by itself just before our blow. */
    bool stopped = core->stop_asked && status == 128 + SIGKILL;
    core->status.state = core->stop_asked ? stopped_state(core)
                         : status         ? YOKE_CORE_FAILED
                                          : YOKE_CORE_EXITED;
    problem_set(&core->cause, 0, "%s", stopped ? "was stopped" : core->boot.cause.text);
    core_announce(core, false);
    if (status != 0 && !stopped)
        handle_failure(core, was_running);
    if (stopped && is_lead(core) && core->supervisor->phase == PHASE_SERVING)
        output_remark(core, "core %s was stopped on request", core->settings->name);
}

static void restart(struct core *core)
{
    struct problem problem;
    if (core_start(core, &problem) != 0)
        output_remark(core, "cannot restart core %s: %s; trying again in %u ms", core->settings->name,
                      problem.text, plan_restart(core, true));
}

yoke_time core_step(struct core *core)
{
    struct supervisor *supervisor = core->supervisor;
    if (has_lost_child(core) && clients_count_members(supervisor, core, true) == 0)
        conclude(core);
    core_announce(core, core->up);
    /* Restarts wait too: each could add to the output that nobody reads. The printer tells when there is
     * room. */
    if (!output_has_room(supervisor))
        return YOKE_FOREVER;
    if (core->has_output && !output_take(core)) {
        core->has_output = false;
        watch_pause(supervisor, &core->output_watch, false);
    }
    bool may_restart = supervisor->phase == PHASE_SERVING && !core->image;
    if (may_restart && core->restart_at != YOKE_FOREVER && core->restart_at <= yoke_now())
        restart(core);
    return core->has_output ? YOKE_NO_WAIT : may_restart ? core->restart_at : YOKE_FOREVER;
}
