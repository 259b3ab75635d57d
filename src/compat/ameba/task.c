/* FreeRTOS's tasks and their priorities. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compat/ameba/kernel.h"

#define SUSPENDED (-1)

static struct tskTaskControlBlock first = {.priority = INT_MAX, .name = "main"};
static unsigned task_count; /* without `first` */

/* Before the program's own constructors, and after the scheduler's. */
__attribute__((constructor(103))) static void adopt_main(void)
{
    first.task = yoke_task_self();
}

static void run(void *argument)
{
    TaskHandle_t task = argument;
    task->function(task->argument);
    fflush(stdout);
    fprintf(stderr, "task %s returned, which FreeRTOS forbids; end it with vTaskDelete(NULL)\n", task->name);
    vTaskDelete(NULL);
}

TaskHandle_t xTaskGetCurrentTaskHandle(void)
{
    const struct yoke_task_settings *settings = yoke_task_settings(yoke_task_self());
    return settings->body == run ? settings->argument : &first;
}

static TaskHandle_t or_caller(TaskHandle_t task)
{
    return task ? task : xTaskGetCurrentTaskHandle();
}

static int within_range(UBaseType_t priority)
{
    return priority < configMAX_PRIORITIES ? (int)priority : configMAX_PRIORITIES - 1;
}

static int running_priority(TaskHandle_t task)
{
    return task->inherited > task->priority ? task->inherited : task->priority;
}

static void apply_priority(TaskHandle_t task)
{
    yoke_task_set_priority(task->task, task->suspended ? SUSPENDED : running_priority(task));
}

/* Time slicing. The timer runs only while there are tasks to take turns. */

static void end_turn(struct yoke_timer *timer)
{
    if (task_count < 2)
        return;
    yoke_task_end_turn();
    yoke_timer_start(timer, yoke_now() + TICK_NANOSECONDS);
}

static struct yoke_timer turn = {.expire = end_turn};

BaseType_t xTaskCreate(TaskFunction_t function, const char *name, uint32_t stack_words, void *argument,
                       UBaseType_t priority, TaskHandle_t *created)
{
    if (!function)
        yoke_ameba_misuse(__func__, "the function is NULL");
    TaskHandle_t task = stack_words <= UINT32_MAX / sizeof(StackType_t) ? calloc(1, sizeof *task) : NULL;
    if (!task)
        return errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
    task->function = function;
    task->argument = argument;
    task->priority = within_range(priority);
    if (name)
        memcpy(task->name, name, strnlen(name, sizeof task->name - 1));
    struct yoke_task_settings settings = {
        .body = run,
        .argument = task,
        .stack_size = stack_words * sizeof(StackType_t),
        .priority = task->priority,
    };

    bool was_held = yoke_tasks_hold();
    bool succeeded = yoke_task_create(&settings, &task->task) == YOKE_OK;
    if (!succeeded)
        free(task);
    else if (created)
        *created = task;
    if (succeeded && ++task_count == 2)
        yoke_timer_start(&turn, yoke_now() + TICK_NANOSECONDS);
    yoke_tasks_release(was_held);
    return succeeded ? pdPASS : errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY;
}

void vTaskDelete(TaskHandle_t task)
{
    task = or_caller(task);
    bool was_held = yoke_tasks_hold();
    bool is_caller = task == xTaskGetCurrentTaskHandle();
    if (is_caller && was_held)
        yoke_ameba_misuse(__func__, "the running task cannot end in an interrupt or a critical section");
    if (task == &first && is_caller)
        vTaskStartScheduler();
    if (task == &first)
        yoke_ameba_misuse(__func__, "main() and app_example() cannot be deleted by a task");
    for (struct ownership *ownership = task->owned; ownership; ownership = ownership->next)
        ownership->owner = NULL;
    task_count--;

    /* The task may stand in a line inside its own block, and deleting the caller does not return. */
    struct yoke_task *native = task->task;
    if (!is_caller)
        yoke_task_delete(native);
    free(task);
    if (is_caller)
        yoke_task_delete(native);
    yoke_tasks_release(was_held);
}

void vTaskStartScheduler(void)
{
    if (xTaskGetCurrentTaskHandle() != &first || yoke_tasks_in_interrupt())
        yoke_ameba_misuse(__func__, "the scheduler is running already");
    yoke_tasks_hold();
    if (task_count)
        yoke_tasks_run();
    exit(0);
}

char *pcTaskGetName(TaskHandle_t task)
{
    return or_caller(task)->name;
}

UBaseType_t uxTaskPriorityGet(TaskHandle_t task)
{
    return (UBaseType_t)within_range((UBaseType_t)running_priority(or_caller(task)));
}

void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority)
{
    task = or_caller(task);
    bool was_held = yoke_tasks_hold();
    task->priority = within_range(priority);
    apply_priority(task);
    yoke_tasks_release(was_held);
}

static void set_suspended(TaskHandle_t task, bool suspended)
{
    bool was_held = yoke_tasks_hold();
    task->suspended = suspended;
    apply_priority(task);
    if (suspended)
        yoke_ameba_wake(task->delayed, NULL);
    yoke_tasks_release(was_held);
}

void vTaskSuspend(TaskHandle_t task)
{
    set_suspended(or_caller(task), true);
}

void vTaskResume(TaskHandle_t task)
{
    set_suspended(or_caller(task), false);
}

void yoke_ameba_inherit(TaskHandle_t task, int least)
{
    if (!task)
        return;
    task->inherited = least;
    for (const struct ownership *ownership = task->owned; ownership; ownership = ownership->next) {
        const struct yoke_task *waiter = *ownership->waiting;
        if (waiter && yoke_task_settings(waiter)->priority > task->inherited)
            task->inherited = yoke_task_settings(waiter)->priority;
    }
    apply_priority(task);
}

void yoke_ameba_own(struct ownership *ownership)
{
    TaskHandle_t task = ownership->owner = xTaskGetCurrentTaskHandle();
    ownership->next = task->owned;
    task->owned = ownership;
    yoke_ameba_inherit(task, 0);
}

void yoke_ameba_disown(struct ownership *ownership)
{
    TaskHandle_t task = ownership->owner;
    if (!task)
        return;
    struct ownership **place = &task->owned;
    while (*place != ownership)
        place = &(*place)->next;
    *place = ownership->next;
    ownership->owner = NULL;
    yoke_ameba_inherit(task, 0);
}
