/* Output, busy delays, and the reports that end a program. */
#include <ameba_soc.h>
#include <stdarg.h>

#include "compat/ameba/misuse.h"
#include "tasks/tasks.h"

u32 DiagPrintf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool was_held = yoke_tasks_hold();
    int length = vprintf(format, arguments);
    fflush(stdout);
    yoke_tasks_release(was_held);
    va_end(arguments);
    return length < 0 ? 0 : (u32)length;
}

static void spin_until(yoke_time deadline)
{
    while (yoke_now() < deadline)
        yoke_tasks_catch_up(); /* on Linux the clock is in a shared library, where no interrupt is taken */
}

void DelayUs(u32 microseconds)
{
    spin_until(yoke_after_us(microseconds));
}

void DelayMs(u32 milliseconds)
{
    spin_until(yoke_after_ms(milliseconds));
}

/* Stops the tasks, and puts what they printed ahead of the report. */
static void begin_report(void)
{
    yoke_tasks_hold();
    fflush(stdout);
}

void yoke_ameba_misuse(const char *call, const char *cause)
{
    begin_report();
    fprintf(stderr, "%s: %s\n", call, cause);
    abort();
}

void yoke_ameba_assertion_failed(const char *file, int line, const char *condition)
{
    begin_report();
    fprintf(stderr, "%s:%d: assertion failure: %s\n", file, line, condition);
    abort();
}
