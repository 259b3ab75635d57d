/* Shared by the two files here. */
#ifndef YOKE_COUNTERS_LINUX_THREADS_H
#define YOKE_COUNTERS_LINUX_THREADS_H

#include <signal.h>
#include <sys/types.h>

#include <yoke/counter.h>

/* Only a hint to read the meters, so two that merge lose nothing. Debuggers pass it on in silence. */
#define COUNTER_SIGNAL SIGPROF

static inline yoke_counter_task task_of_thread(pid_t thread)
{
    return (yoke_counter_task)thread * 2 + 1;
}

static inline pid_t thread_of_task(yoke_counter_task task)
{
    return (pid_t)(task / 2);
}

#endif
