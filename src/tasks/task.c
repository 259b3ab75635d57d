/* A task's life, from creation to deletion. */
#include <stdlib.h>

#include "tasks/internal.h"

static struct yoke_scheduler *const scheduler = &yoke_scheduler;

static unsigned living;                /* tasks that keep the program running */
static struct yoke_task *awaiting_end; /* main(), in yoke_tasks_run() */
static struct yoke_task *remains; /* of the last task that deleted itself, and so could not free its stack */

bool yoke_tasks_lock(void)
{
    bool was_held = yoke_tasks_hold();
    bool was_locked = scheduler->locked;
    scheduler->locked = true;
    yoke_tasks_release(was_held);
    return was_locked;
}

void yoke_tasks_unlock(bool was_locked)
{
    if (was_locked)
        return;
    bool was_held = yoke_tasks_hold();
    scheduler->locked = false;
    scheduler->changed = true;
    yoke_tasks_release(was_held);
}

bool yoke_tasks_in_interrupt(void)
{
    return scheduler->in_interrupt;
}

void yoke_tasks_run(void)
{
    yoke_tasks_hold();
    scheduler->locked = false;
    yoke_task_block(&awaiting_end, YOKE_TASKS_BY_ARRIVAL, YOKE_FOREVER);
}

static void begin(void)
{
    const struct yoke_task_settings *settings = &scheduler->current->settings;
    yoke_tasks_release(false);
    settings->body(settings->argument);
    yoke_task_exit();
}

int yoke_task_create(const struct yoke_task_settings *settings, struct yoke_task **task)
{
    struct yoke_task *created = malloc(sizeof *created);
    struct yoke_port_context *context =
        created ? yoke_port_context_create(begin, settings->stack_size) : NULL;
    if (!context) {
        free(created);
        return YOKE_ERROR_NO_MEMORY;
    }
    *created = (struct yoke_task){.settings = *settings, .context = context};
    *task = created;
    bool was_held = yoke_tasks_hold();
    living += !settings->daemon;
    yoke_task_move(created, &scheduler->ready, YOKE_TASKS_BY_PRIORITY);
    yoke_tasks_release(was_held);
    return YOKE_OK;
}

static void end(struct yoke_task *task)
{
    if (!task->line)
        return;
    yoke_timer_stop(&task->timeout);
    yoke_task_move(task, NULL, task->order);
    if (task == scheduler->current)
        scheduler->locked = false;
    if (!task->settings.daemon && --living == 0 && awaiting_end)
        yoke_task_wake(awaiting_end);
}

void yoke_task_exit(void)
{
    yoke_tasks_hold();
    end(scheduler->current);
    yoke_tasks_dispatch();
    __builtin_unreachable();
}

static void discard(struct yoke_task *task)
{
    if (task)
        yoke_port_context_delete(task->context);
    free(task);
}

void yoke_task_delete(struct yoke_task *task)
{
    bool was_held = yoke_tasks_hold();
    yoke_task_complete_request(task);
    end(task);
    if (task != scheduler->current) {
        discard(task);
    } else {
        discard(remains);
        remains = task;
        if (!scheduler->in_interrupt)
            yoke_task_exit();
    }
    yoke_tasks_release(was_held);
}

struct yoke_task *yoke_task_self(void)
{
    return scheduler->current;
}

const struct yoke_task_settings *yoke_task_settings(const struct yoke_task *task)
{
    return &task->settings;
}

enum yoke_task_state yoke_task_state(const struct yoke_task *task)
{
    if (task->line == &scheduler->ready)
        return YOKE_TASK_READY;
    return task->line ? YOKE_TASK_BLOCKED : YOKE_TASK_ENDED;
}

void yoke_task_set_priority(struct yoke_task *task, int priority)
{
    bool was_held = yoke_tasks_hold();
    if (priority != task->settings.priority) {
        task->settings.priority = priority;
        if (task->order == YOKE_TASKS_BY_PRIORITY)
            yoke_task_move(task, task->line, task->order);
    }
    yoke_tasks_release(was_held);
}

void yoke_task_end_turn(void)
{
    if (scheduler->current->line == &scheduler->ready)
        yoke_task_move(scheduler->current, &scheduler->ready, YOKE_TASKS_BY_PRIORITY);
}

void yoke_task_yield(void)
{
    bool was_held = yoke_tasks_hold();
    if (!scheduler->in_interrupt)
        yoke_task_end_turn();
    yoke_tasks_release(was_held);
}

bool yoke_task_is_outranked(void)
{
    const struct yoke_task *current = scheduler->current;
    int priority = current->line == &scheduler->ready ? current->settings.priority : -1;
    return scheduler->ready && scheduler->ready->settings.priority > priority;
}

void yoke_tasks_abandon(struct yoke_task **line)
{
    static struct yoke_task *abandoned;
    bool was_held = yoke_tasks_hold();
    while (*line)
        yoke_task_move(*line, &abandoned, YOKE_TASKS_BY_ARRIVAL);
    yoke_tasks_release(was_held);
}
