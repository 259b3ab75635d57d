/* What the files of FreeRTOS share. Every function here needs the scheduler's hold. */
#ifndef YOKE_AMEBA_KERNEL_H
#define YOKE_AMEBA_KERNEL_H

#include <task.h>

#include "compat/ameba/misuse.h"
#include "tasks/tasks.h"

#define TICK_NANOSECONDS (UINT64_C(1000000000) / configTICK_RATE_HZ)

/* A task's hold on a mutex, through which it inherits priority. */
struct ownership {
    struct ownership *next; /* of the same task */
    TaskHandle_t owner;     /* NULL if there is none, or it was deleted */
    struct yoke_task *const *waiting;
};

struct tskTaskControlBlock {
    struct yoke_task *task;
    TaskFunction_t function;
    void *argument;
    int priority; /* without what it inherits */
    int inherited;
    bool suspended;
    struct ownership *owned;
    uint32_t notifications;
    struct yoke_task *awaiting_notification, *delayed; /* lines in which only this task stands */
    char name[configMAX_TASK_NAME_LEN];
};

/* The deadline of a wait in ticks. */
yoke_time yoke_ameba_deadline(TickType_t ticks);

/* Blocks in a line, and returns whether it was woken. `was_held` is what the caller's yoke_tasks_hold() gave.
 */
bool yoke_ameba_wait(const char *call, bool was_held, struct yoke_task **line, yoke_time deadline);

/* Wakes the first of a line, if there is one. Sets `*woken` as the FromISR calls do. */
void yoke_ameba_wake(struct yoke_task *first, BaseType_t *woken);

void yoke_ameba_own(struct ownership *ownership);
void yoke_ameba_disown(struct ownership *ownership);

/* Gives a task the priority of the most urgent one that waits for its mutexes, and at least `least`. */
void yoke_ameba_inherit(TaskHandle_t task, int least);

#endif
