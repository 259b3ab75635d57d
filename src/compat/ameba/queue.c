/* FreeRTOS's queues. A semaphore is a queue of empty items, and a mutex is a semaphore with an owner. */
#include <semphr.h>
#include <stdlib.h>
#include <string.h>

#include "compat/ameba/kernel.h"

struct QueueDefinition {
    struct yoke_task *senders, *receivers;
    UBaseType_t length, item_size;
    UBaseType_t head, count;
    bool is_mutex;
    UBaseType_t extra_takes; /* by the owner of a recursive mutex */
    struct ownership ownership;
    char items[];
};

enum end {
    BACK,
    FRONT
};

enum reading {
    TAKE,
    PEEK
};

static QueueHandle_t checked(const char *call, QueueHandle_t queue)
{
    if (!queue)
        yoke_ameba_misuse(call, "the handle is NULL");
    if (queue->is_mutex && yoke_tasks_in_interrupt())
        yoke_ameba_misuse(call, "an interrupt cannot use a mutex");
    return queue;
}

static void check_item(const char *call, QueueHandle_t queue, const void *item)
{
    if (checked(call, queue)->item_size && !item)
        yoke_ameba_misuse(call, "the item is NULL");
}

static bool is_owner(QueueHandle_t mutex)
{
    return mutex->ownership.owner == xTaskGetCurrentTaskHandle();
}

/* The index of the item at this distance from the head. */
static UBaseType_t index_at(QueueHandle_t queue, UBaseType_t distance)
{
    UBaseType_t to_end = queue->length - queue->head;
    return distance < to_end ? queue->head + distance : distance - to_end;
}

static char *item_at(QueueHandle_t queue, UBaseType_t distance)
{
    return queue->items + (size_t)index_at(queue, distance) * queue->item_size;
}

static BaseType_t put(const char *call, QueueHandle_t queue, const void *item, enum end end, TickType_t ticks,
                      BaseType_t *woken)
{
    check_item(call, queue, item);
    if (queue->is_mutex && !is_owner(queue))
        return pdFAIL;
    yoke_time deadline = yoke_ameba_deadline(ticks);
    bool was_held = yoke_tasks_hold();
    while (queue->count == queue->length && yoke_ameba_wait(call, was_held, &queue->senders, deadline))
        continue;
    bool has_room = queue->count < queue->length;
    if (has_room) {
        if (end == FRONT)
            queue->head = index_at(queue, queue->length - 1);
        if (item)
            memcpy(item_at(queue, end == FRONT ? 0 : queue->count), item, queue->item_size);
        queue->count++;
        queue->extra_takes = 0;
        yoke_ameba_disown(&queue->ownership);
        yoke_ameba_wake(queue->receivers, woken);
    }
    yoke_tasks_release(was_held);
    return has_room;
}

static bool await_item(const char *call, bool was_held, QueueHandle_t queue, yoke_time deadline)
{
    for (bool waits = deadline != YOKE_NO_WAIT; waits && !queue->count;) {
        yoke_ameba_inherit(queue->ownership.owner, yoke_task_settings(yoke_task_self())->priority);
        waits = yoke_ameba_wait(call, was_held, &queue->receivers, deadline);
        yoke_ameba_inherit(queue->ownership.owner, 0);
    }
    return queue->count > 0;
}

static BaseType_t get(const char *call, QueueHandle_t queue, void *item, enum reading reading,
                      TickType_t ticks, BaseType_t *woken)
{
    check_item(call, queue, item);
    bool was_held = yoke_tasks_hold();
    bool has_item = await_item(call, was_held, queue, yoke_ameba_deadline(ticks));
    if (has_item && item)
        memcpy(item, item_at(queue, 0), queue->item_size);
    if (has_item && reading == PEEK) {
        yoke_ameba_wake(queue->receivers, woken); /* the item is still there for the next */
    } else if (has_item) {
        queue->head = index_at(queue, 1);
        queue->count--;
        if (queue->is_mutex)
            yoke_ameba_own(&queue->ownership);
        yoke_ameba_wake(queue->senders, woken);
    }
    yoke_tasks_release(was_held);
    return has_item;
}

QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t item_size)
{
    if (length == 0 || item_size > INT32_MAX / length)
        return NULL;
    QueueHandle_t queue = malloc(sizeof *queue + (size_t)length * item_size);
    if (queue) {
        *queue = (struct QueueDefinition){
            .length = length, .item_size = item_size, .ownership.waiting = &queue->receivers};
    }
    return queue;
}

void vQueueDelete(QueueHandle_t queue)
{
    bool was_held = yoke_tasks_hold();
    if (checked(__func__, queue)->senders || queue->receivers)
        yoke_ameba_misuse(__func__, "a task is waiting on it");
    yoke_ameba_disown(&queue->ownership);
    free(queue);
    yoke_tasks_release(was_held);
}

BaseType_t xQueueReset(QueueHandle_t queue)
{
    bool was_held = yoke_tasks_hold();
    for (checked(__func__, queue); queue->count > 0; queue->count--)
        yoke_ameba_wake(queue->senders, NULL);
    yoke_tasks_release(was_held);
    return pdPASS;
}

BaseType_t xQueueSend(QueueHandle_t queue, const void *item, TickType_t ticks)
{
    return put(__func__, queue, item, BACK, ticks, NULL);
}

BaseType_t xQueueSendFromISR(QueueHandle_t queue, const void *item, BaseType_t *woken)
{
    return put(__func__, queue, item, BACK, 0, woken);
}

BaseType_t xQueueSendToFront(QueueHandle_t queue, const void *item, TickType_t ticks)
{
    return put(__func__, queue, item, FRONT, ticks, NULL);
}

BaseType_t xQueueSendToFrontFromISR(QueueHandle_t queue, const void *item, BaseType_t *woken)
{
    return put(__func__, queue, item, FRONT, 0, woken);
}

BaseType_t xQueueOverwrite(QueueHandle_t queue, const void *item)
{
    if (checked(__func__, queue)->length != 1)
        yoke_ameba_misuse(__func__, "the queue's length is not 1");
    bool was_held = yoke_tasks_hold();
    queue->count = 0;
    BaseType_t result = put(__func__, queue, item, BACK, 0, NULL);
    yoke_tasks_release(was_held);
    return result;
}

BaseType_t xQueueReceive(QueueHandle_t queue, void *item, TickType_t ticks)
{
    return get(__func__, queue, item, TAKE, ticks, NULL);
}

BaseType_t xQueueReceiveFromISR(QueueHandle_t queue, void *item, BaseType_t *woken)
{
    return get(__func__, queue, item, TAKE, 0, woken);
}

BaseType_t xQueuePeek(QueueHandle_t queue, void *item, TickType_t ticks)
{
    return get(__func__, queue, item, PEEK, ticks, NULL);
}

UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue)
{
    return *(volatile UBaseType_t *)&checked(__func__, queue)->count;
}

UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue)
{
    return checked(__func__, queue)->length - uxQueueMessagesWaiting(queue);
}

SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial)
{
    SemaphoreHandle_t semaphore = initial <= most ? xQueueCreate(most, 0) : NULL;
    if (semaphore)
        semaphore->count = initial;
    return semaphore;
}

SemaphoreHandle_t xSemaphoreCreateMutex(void)
{
    SemaphoreHandle_t mutex = xSemaphoreCreateCounting(1, 1);
    if (mutex)
        mutex->is_mutex = true;
    return mutex;
}

BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks)
{
    return get(__func__, semaphore, NULL, TAKE, ticks, NULL);
}

BaseType_t xSemaphoreGive(SemaphoreHandle_t semaphore)
{
    return put(__func__, semaphore, NULL, BACK, 0, NULL);
}

BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t ticks)
{
    if (!is_owner(checked(__func__, mutex)))
        return get(__func__, mutex, NULL, TAKE, ticks, NULL);
    mutex->extra_takes++;
    return pdTRUE;
}

BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex)
{
    if (!is_owner(checked(__func__, mutex)) || mutex->extra_takes == 0)
        return put(__func__, mutex, NULL, BACK, 0, NULL);
    mutex->extra_takes--;
    return pdTRUE;
}
