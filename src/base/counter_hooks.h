/* Between the counters and the task scheduler or the events. Each side refers to the other weakly, so that
 * neither links the other in. */
#ifndef YOKE_BASE_COUNTER_HOOKS_H
#define YOKE_BASE_COUNTER_HOOKS_H

#include <yoke/types.h>

/* The counters'. The first runs the callbacks that are due, and is called as an interrupt. The second is
 * called after each change of yoke_task_caller. */
__attribute__((weak)) void yoke_counters_serve(void);
__attribute__((weak)) void yoke_counters_follow_task(void);

/* The scheduler's. Where the running task's label is, or NULL outside a task. */
__attribute__((weak)) uint32_t *yoke_task_label(void);

/* Has the scheduler serve its interrupts, before returning if it can and `at_once`. Any thread may call it.
 */
__attribute__((weak)) void yoke_tasks_interrupt(bool at_once);

#endif
