/* What is known of a core's failure: cause, place and last words. It is kept until the next one. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/json_text.h"
#include "host/supervisor/internal.h"

enum {
    LAST_LINES = 5,
    LAST_LINE_BYTES = 400
};

void failure_see_crash(struct supervisor *supervisor, pid_t process, pid_t thread)
{
    for (int id = 0; id < supervisor->system->core_count; id++) {
        struct core *core = &supervisor->cores[id];
        if (core->boot.child.process != process || core->crashed || tgkill(process, thread, 0) != 0)
            continue;
        core->crashed = true;
        place_in_process(process, thread, &core->boot.place);
    }
    tgkill(process, thread, YOKE_SIGNAL_CRASH_SEEN);
}

void failure_explain(struct core *core)
{
    if (core->watchdog.fired && core->boot.exit_status == 128 + SIGKILL)
        problem_set(&core->boot.cause, 0, "hung (%s within its watchdog's %u ms)",
                    core->watchdog.has_attached ? "no sign of life" : "it did not attach",
                    core->settings->watchdog);
    place_append(&core->boot.place, &core->boot.cause);
}

static void keep_line(void *lines, const char *text, size_t size)
{
    char *line = strndup(text, size < LAST_LINE_BYTES ? size : LAST_LINE_BYTES);
    if (line)
        json_array_insert_new(lines, 0, json_text(line));
    free(line);
}

static json_t *text_or_null(const char *text)
{
    return *text ? json_text(text) : json_null();
}

void failure_record(struct core *core)
{
    const struct place *place = &core->boot.place;
    json_decref(core->failure);
    json_decref(core->last_lines);
    core->failure = json_pack("{ss sI so so so so?}", "core", core->settings->name, "boot",
                              (json_int_t)core->status.boots, "cause", json_text(core->cause.text),
                              "function", text_or_null(place->function), "file", text_or_null(place->file),
                              "line", place->line ? json_integer(place->line) : NULL);
    core->last_lines = json_array();
    log_visit_last(core->supervisor->log, core->id, core->first_line, LAST_LINES, keep_line,
                   core->last_lines);
}

/* The log has these lines already, and the lead core's are on the terminal. */
void failure_print_last_lines(const struct core *core)
{
    const struct supervisor *supervisor = core->supervisor;
    if (!supervisor->printer || core->id == supervisor->options.lead)
        return;
    for (size_t index = 0; index < json_array_size(core->last_lines); index++) {
        char text[4 * LAST_LINE_BYTES + 2];
        snprintf(text, sizeof text, "%s\n", json_string_value(json_array_get(core->last_lines, index)));
        printer_add(supervisor->printer, STDERR_FILENO, "yoke:   | ", text, strlen(text));
    }
}

void failure_describe(const struct core *core, json_t *failures, json_t *last_lines)
{
    if (core->failure)
        json_array_append(failures, core->failure);
    for (size_t index = 0; index < json_array_size(core->last_lines); index++)
        json_array_append_new(last_lines, json_pack("{ss sO}", "core", core->settings->name, "text",
                                                    json_array_get(core->last_lines, index)));
}
