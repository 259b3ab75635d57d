/* A task cannot be suspended inside the C library, so one that spends nearly all its time there is seldom
 * caught outside. The linker sends the program's calls of the usual culprits through here, which takes the
 * interrupt on the way out. Safety does not depend on this list; cmake/tasks.cmake has the same one. */
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "tasks/internal.h"

#define SECOND UINT64_C(1000000000)

#define CATCH_UP_AFTER(type, name, parameters, arguments) \
    type __real_##name parameters;                        \
    type __wrap_##name parameters                         \
    {                                                     \
        type result = __real_##name arguments;            \
        if (YOKE_UNLIKELY(yoke_scheduler.pending))        \
            yoke_tasks_catch_up();                        \
        return result;                                    \
    }

CATCH_UP_AFTER(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size))
CATCH_UP_AFTER(void *, memmove, (void *to, const void *from, size_t size), (to, from, size))
CATCH_UP_AFTER(void *, memset, (void *to, int value, size_t size), (to, value, size))
CATCH_UP_AFTER(int, puts, (const char *text), (text))
CATCH_UP_AFTER(int, fflush, (FILE * file), (file))
CATCH_UP_AFTER(int, sched_yield, (void), ())

int __wrap_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int result = vprintf(format, arguments);
    va_end(arguments);
    yoke_tasks_catch_up();
    return result;
}

/* The library's own sleeps would stop every task, and be cut short by each interrupt. */

int __real_nanosleep(const struct timespec *time, struct timespec *left);

int __wrap_nanosleep(const struct timespec *time, struct timespec *left)
{
    if (!yoke_on_task_thread || !time || (uint64_t)time->tv_sec > UINT32_MAX ||
        (uint64_t)time->tv_nsec >= SECOND)
        return __real_nanosleep(time, left);
    yoke_sleep_until(yoke_now() + (uint64_t)time->tv_sec * SECOND + (uint64_t)time->tv_nsec);
    return 0;
}

int __wrap_usleep(useconds_t microseconds)
{
    struct timespec time = {(time_t)(microseconds / 1000000), (long)(microseconds % 1000000) * 1000};
    return __wrap_nanosleep(&time, NULL);
}

unsigned __wrap_sleep(unsigned seconds)
{
    struct timespec time = {(time_t)seconds, 0};
    return __wrap_nanosleep(&time, &time) == 0 ? 0 : (unsigned)time.tv_sec;
}
