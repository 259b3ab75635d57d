/* Where the cores' output, and our remarks on them, go: into the log, and in the foreground to the printer.
 */
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "host/supervisor/internal.h"

void output_line(void *context, int core, const char *text, size_t size)
{
    const struct supervisor *supervisor = context;
    if (!supervisor->printer || core == supervisor->options.lead)
        return;
    char prefix[YOKE_CORE_NAME_MAX + sizeof "[] "];
    snprintf(prefix, sizeof prefix, LOG_PREFIX, supervisor->system->cores[core].name);
    printer_add(supervisor->printer, STDOUT_FILENO, prefix, text, size);
}

bool output_has_room(const struct supervisor *supervisor)
{
    return !supervisor->printer || printer_has_room(supervisor->printer);
}

bool output_take(struct core *core)
{
    struct supervisor *supervisor = core->supervisor;
    char piece[8192];
    size_t size = core->driver->output(&core->boot, piece, sizeof piece);
    if (size && core->id == supervisor->options.lead)
        printer_add(supervisor->printer, core->boot.output_is_errors ? STDERR_FILENO : STDOUT_FILENO, "",
                    piece, size);
    log_add(supervisor->log, core->id, piece, size);
    return size > 0;
}

void output_remark(struct core *core, const char *format, ...)
{
    char text[2 * sizeof(struct problem)] = "yoke: ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), sizeof text - strlen(text) - 1, format, arguments);
    va_end(arguments);
    size_t size = strlen(text);
    text[size++] = '\n';
    log_remark(core->supervisor->log, core->id, text, size);
    if (core->supervisor->printer)
        printer_add(core->supervisor->printer, STDERR_FILENO, "", text, size);
}
