/* FreeRTOS's ticks, delays and notifications, and the sections in which a task must not wait. */
#include "compat/ameba/kernel.h"

/* A section that nests, and what to restore when its outermost level ends. */
struct section {
    unsigned depth;
    bool outer;
};

static struct section critical, suspension;
static yoke_time start;

__attribute__((constructor(103))) static void start_ticks(void)
{
    start = yoke_now();
}

static void enter(struct section *section, bool outer)
{
    if (section->depth++ == 0)
        section->outer = outer;
}

/* Returns whether to stay as the section was. */
static bool leave(struct section *section, const char *call)
{
    if (section->depth == 0)
        yoke_ameba_misuse(call, "there is no section to end");
    return --section->depth > 0 || section->outer;
}

void vPortEnterCritical(void)
{
    enter(&critical, yoke_tasks_hold());
}

void vPortExitCritical(void)
{
    yoke_tasks_release(leave(&critical, "taskEXIT_CRITICAL"));
}

void vTaskSuspendAll(void)
{
    enter(&suspension, yoke_tasks_lock());
}

BaseType_t xTaskResumeAll(void)
{
    bool was_held = yoke_tasks_hold();
    bool stays_locked = leave(&suspension, __func__);
    yoke_tasks_unlock(stays_locked);
    bool gives_way = !stays_locked && yoke_task_is_outranked();
    yoke_tasks_release(was_held);
    return gives_way;
}

void vPortYield(void)
{
    yoke_task_yield();
}

yoke_time yoke_ameba_deadline(TickType_t ticks)
{
    if (ticks == portMAX_DELAY)
        return YOKE_FOREVER;
    return ticks ? yoke_now() + ticks * TICK_NANOSECONDS : YOKE_NO_WAIT;
}

bool yoke_ameba_wait(const char *call, bool was_held, struct yoke_task **line, yoke_time deadline)
{
    if (deadline != YOKE_NO_WAIT && (was_held || suspension.depth))
        yoke_ameba_misuse(call,
                          "cannot wait in an interrupt, in a critical section or after vTaskSuspendAll()");
    return yoke_task_block(line, YOKE_TASKS_BY_PRIORITY, deadline) == YOKE_OK;
}

void yoke_ameba_wake(struct yoke_task *first, BaseType_t *woken)
{
    if (!first)
        return;
    yoke_task_wake(first);
    if (woken && yoke_task_is_outranked())
        *woken = pdTRUE;
}

static uint64_t ticks_so_far(void)
{
    return (yoke_now() - start) / TICK_NANOSECONDS;
}

TickType_t xTaskGetTickCount(void)
{
    return (TickType_t)ticks_so_far();
}

static void delay(const char *call, yoke_time deadline)
{
    bool was_held = yoke_tasks_hold();
    yoke_ameba_wait(call, was_held, &xTaskGetCurrentTaskHandle()->delayed, deadline);
    yoke_tasks_release(was_held);
}

void vTaskDelay(TickType_t ticks)
{
    if (ticks)
        delay(__func__, yoke_ameba_deadline(ticks));
    else
        yoke_task_yield();
}

BaseType_t xTaskDelayUntil(TickType_t *previous, TickType_t period)
{
    uint64_t now = ticks_so_far();
    TickType_t passed = (TickType_t)now - *previous;
    *previous += period;
    if (passed >= period)
        return pdFALSE;
    delay(__func__, start + (now + (period - passed)) * TICK_NANOSECONDS);
    return pdTRUE;
}

void vTaskNotifyGiveFromISR(TaskHandle_t task, BaseType_t *woken)
{
    if (!task)
        yoke_ameba_misuse("xTaskNotifyGive", "the handle is NULL");
    bool was_held = yoke_tasks_hold();
    task->notifications++;
    yoke_ameba_wake(task->awaiting_notification, woken);
    yoke_tasks_release(was_held);
}

BaseType_t xTaskNotifyGive(TaskHandle_t task)
{
    vTaskNotifyGiveFromISR(task, NULL);
    return pdPASS;
}

uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks)
{
    TaskHandle_t task = xTaskGetCurrentTaskHandle();
    bool was_held = yoke_tasks_hold();
    if (!task->notifications)
        yoke_ameba_wait(__func__, was_held, &task->awaiting_notification, yoke_ameba_deadline(ticks));
    uint32_t count = task->notifications;
    if (count)
        task->notifications = clear ? 0 : count - 1;
    yoke_tasks_release(was_held);
    return count;
}
