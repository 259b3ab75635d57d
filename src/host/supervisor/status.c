/* What `yoke status` shows. */
#include <unistd.h>

#include "host/json_text.h"
#include "host/supervisor/internal.h"

/* How far the core's yoke_attach() has got. */
static const char *describe_attach(const struct core *core)
{
    if (directory_is_attached(core->id))
        return "done";
    if (clients_count_members(core->supervisor, core, false) > 0)
        return "mapping";
    return core->status.state == YOKE_CORE_RUNNING ? "not begun" : "";
}

static json_t *describe_core(const struct core *core)
{
    static const char *const states[] = {
        [YOKE_CORE_OFFLINE] = "offline", [YOKE_CORE_LOADED] = "loaded", [YOKE_CORE_RUNNING] = "running",
        [YOKE_CORE_EXITED] = "exited",   [YOKE_CORE_FAILED] = "failed", [YOKE_CORE_HALTED] = "halted",
    };
    const char *program = core->command ? core->command[0] : core->settings->program;
    bool has_ended = core->cause.text[0];
    pid_t process = core->boot.child.process;
    int members = clients_count_members(core->supervisor, core, false) + (core->firmware_member >= 0);
    return json_pack("{si so ss ss so? si sI ss so? so? so?}", "id", core->id, "name",
                     json_text(core->settings->name), "target", target_name(core->settings->target), "state",
                     states[core->status.state], "process", process ? json_integer(process) : NULL, "members",
                     members, "boots", (json_int_t)core->status.boots, "attach", describe_attach(core),
                     "exit_status", has_ended ? json_integer(core->status.exit_status) : NULL, "cause",
                     has_ended ? json_text(core->cause.text) : NULL, "program",
                     program ? json_text(program) : NULL);
}

json_t *status_report(const struct supervisor *supervisor, bool with_flows)
{
    const struct system *system = supervisor->system;
    json_t *cores = json_array();
    json_t *failures = json_array(), *last_lines = json_array();
    for (int id = 0; id < system->core_count; id++) {
        json_array_append_new(cores, describe_core(&supervisor->cores[id]));
        failure_describe(&supervisor->cores[id], failures, last_lines);
    }
    json_t *report = json_pack("{so so? si so so so}", "name", json_text(system->name), "file",
                               system->path ? json_text(system->path) : NULL, "supervisor", getpid(), "cores",
                               cores, "failures", failures, "last_lines", last_lines);
    if (json_object_update_new(report, directory_status(with_flows)) == 0)
        return report;
    json_decref(report);
    return NULL;
}
