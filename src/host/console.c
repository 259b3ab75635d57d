#include "host/console.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include "base/shared.h"
#include "host/directory/directory.h"

int console_open(struct console *console, int core, const char *program, char *const *arguments,
                 struct problem *problem)
{
    const char *name = basename(program);
    size_t size = strlen(name) + 1;
    for (char *const *argument = arguments; *argument; argument++)
        size += strlen(*argument) + 1;
    if (size > YOKE_CONSOLE_ARGUMENT_BYTES)
        return problem_set(problem, YOKE_ERROR_TOO_BIG,
                           "the program's name and arguments take %zu bytes, but firmware has room for %u",
                           size, YOKE_CONSOLE_ARGUMENT_BYTES);

    /* The core does not run yet, so all of the console is ours to write. */
    struct yoke_wire_console *wire = directory_console(core);
    yoke_clear(wire, sizeof *wire);
    char text[YOKE_CONSOLE_ARGUMENT_BYTES];
    char *end = stpcpy(text, name);
    uint32_t count = 1;
    for (char *const *argument = arguments; *argument; argument++, count++)
        end = stpcpy(end + 1, *argument);
    for (size_t index = 0; index < size; index++)
        ((volatile char *)wire->arguments)[index] = text[index];
    wire->argument_count = count;
    *console = (struct console){.wire = wire, .core = core};
    return 0;
}

void console_set_time(struct console *console)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    console->wire->boot_seconds = (uint32_t)now.tv_sec;
    console->wire->boot_microseconds = (uint32_t)now.tv_usec;
}

static bool has_ended(const struct console *console)
{
    return console->corrupt || console->ending.kind != YOKE_ENDING_NONE;
}

bool console_look(struct console *console)
{
    if (has_ended(console))
        return true;
    const struct yoke_wire_console *wire = console->wire;
    uint32_t kind = wire->ending.kind;
    uint32_t stalls = wire->stalls;
    atomic_thread_fence(memory_order_acquire); /* an ending or a stall, before the count that led up to it */
    uint32_t written = wire->written;
    atomic_thread_fence(memory_order_acquire); /* the count, before its bytes */

    uint32_t waiting = written - console->taken;
    if (kind >= YOKE_ENDINGS || waiting > YOKE_CONSOLE_OUTPUT_BYTES ||
        waiting < console->written - console->taken) {
        console->corrupt = true;
        return true;
    }
    console->written = written;
    console->stalls = stalls;
    console->ending = (struct yoke_wire_ending){kind, wire->ending.detail, wire->ending.pc};
    return has_ended(console);
}

/* Takes bytes up to the next change between output and split-off errors, and says which of the two they are.
 */
static size_t take_run(struct console *console, char *buffer, size_t size, bool *errors)
{
    size_t count = 0;
    *errors = console->in_errors;
    while (count < size && console->taken != console->written && console->in_errors == *errors) {
        uint8_t byte = console->wire->output[console->taken++ % YOKE_CONSOLE_OUTPUT_BYTES];
        bool escaped = console->escaped;
        console->escaped = !escaped && byte == YOKE_CONSOLE_ESCAPE;
        if (escaped && byte != YOKE_CONSOLE_ESCAPE)
            console->in_errors = console->splits_errors && byte == YOKE_CONSOLE_STDERR;
        else if (!console->escaped)
            buffer[count++] = (char)byte;
    }
    return count;
}

size_t console_take(struct console *console, char *buffer, size_t size, bool *errors)
{
    size_t count = 0;
    while (size > 0 && count == 0 && console->taken != console->written)
        count = take_run(console, buffer, size, errors);
    atomic_thread_fence(memory_order_release); /* reading the bytes, before giving their room back */
    console->wire->taken = console->taken;
    if (console->stalls != console->stalls_answered) {
        console->stalls_answered = console->stalls;
        directory_ring((uint32_t)console->core);
    }
    return count;
}

int console_explain(const struct console *console, struct problem *cause)
{
    static const struct {
        const char *text;
        int signal;
        bool has_detail;
    } faults[YOKE_ENDINGS] = {
        [YOKE_ENDING_ABORT] = {"aborted", SIGABRT, false},
        [YOKE_ENDING_BAD_ACCESS] = {"faulted: bad memory access to", SIGSEGV, true},
        [YOKE_ENDING_BAD_JUMP] = {"faulted: jump to the bad address", SIGSEGV, true},
        [YOKE_ENDING_STACK_OVERFLOW] = {"faulted: stack overflow", SIGSEGV, false},
        [YOKE_ENDING_MISALIGNED] = {"faulted: misaligned access", SIGBUS, false},
        [YOKE_ENDING_BAD_INSTRUCTION] = {"faulted: illegal instruction", SIGILL, false},
        [YOKE_ENDING_DIVISION] = {"faulted: division by zero", SIGFPE, false},
        [YOKE_ENDING_BREAKPOINT] = {"faulted: breakpoint", SIGTRAP, false},
        [YOKE_ENDING_EXCEPTION] = {"faulted: unexpected exception", SIGILL, true},
    };
    const struct yoke_wire_ending *ending = &console->ending;
    if (console->corrupt)
        return problem_set(cause, 128 + SIGSEGV, "faulted: its console in shared memory was overwritten");
    if (ending->kind == YOKE_ENDING_EXIT) {
        int status = (uint8_t)ending->detail; /* as for a process */
        return problem_set(cause, status, "exited with status %d", status);
    }

    char detail[16] = "";
    char place[32] = "";
    if (faults[ending->kind].has_detail)
        snprintf(detail, sizeof detail, " 0x%08x", ending->detail);
    if (ending->pc != 0)
        snprintf(place, sizeof place, " at pc 0x%08x", ending->pc);
    return problem_set(cause, 128 + faults[ending->kind].signal, "%s%s%s", faults[ending->kind].text, detail,
                       place);
}
