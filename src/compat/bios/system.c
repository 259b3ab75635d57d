/* System and Assert: output, and the ways in which a program ends. */
#include <stdio.h>
#include <string.h>
#include <xdc/runtime/System.h>

#include "compat/bios/module.h"

#define EXIT_HANDLERS 8

static System_AtexitHandler exit_handlers[EXIT_HANDLERS];
static int exit_handler_count;

/* The body of a function whose last named parameter is `format`. */
#define WITH_ARGUMENTS(call)     \
    va_list arguments;           \
    va_start(arguments, format); \
    Int length = call;           \
    va_end(arguments);           \
    return length

Int System_vprintf(CString format, VaList arguments)
{
    bool was_held = yoke_tasks_hold();
    Int length = vprintf(format, arguments);
    yoke_tasks_release(was_held);
    return length;
}

Int System_vsprintf(Char *buffer, CString format, VaList arguments)
{
    return vsprintf(buffer, format, arguments);
}

Int System_vsnprintf(Char *buffer, SizeT size, CString format, VaList arguments)
{
    return vsnprintf(buffer, size, format, arguments);
}

Int System_printf(CString format, ...)
{
    WITH_ARGUMENTS(System_vprintf(format, arguments));
}

Int System_sprintf(Char *buffer, CString format, ...)
{
    WITH_ARGUMENTS(System_vsprintf(buffer, format, arguments));
}

Int System_snprintf(Char *buffer, SizeT size, CString format, ...)
{
    WITH_ARGUMENTS(System_vsnprintf(buffer, size, format, arguments));
}

Void System_putch(Char character)
{
    putchar(character);
}

Void System_flush(Void)
{
    fflush(stdout);
}

Bool System_atexit(System_AtexitHandler handler)
{
    bool was_held = yoke_tasks_hold();
    bool fits = handler && exit_handler_count < EXIT_HANDLERS;
    if (fits)
        exit_handlers[exit_handler_count++] = handler;
    yoke_tasks_release(was_held);
    return fits;
}

Void System_exit(Int status)
{
    yoke_tasks_hold();
    while (exit_handler_count)
        exit_handlers[--exit_handler_count](status);
    exit(status);
}

/* Stops the tasks, and puts what they printed ahead of the report. */
static void begin_report(void)
{
    yoke_tasks_hold();
    fflush(stdout);
}

Void System_abort(CString text)
{
    begin_report();
    if (text && text[0])
        fprintf(stderr, "%s%s", text, text[strlen(text) - 1] == '\n' ? "" : "\n");
    abort();
}

Void Assert_raise(CString file, Int line, CString condition, Assert_Id id)
{
    begin_report();
    fprintf(stderr, "%s:%d: assertion failure: %s\n", file, line, id ? id : condition);
    abort();
}

void yoke_bios_misuse(const char *call, const char *cause)
{
    begin_report();
    fprintf(stderr, "%s: %s\n", call, cause);
    abort();
}
