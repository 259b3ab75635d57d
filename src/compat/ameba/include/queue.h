/* FreeRTOS's queues, which copy items between the tasks and interrupts of one core.
 *
 * Sending gives pdPASS or errQUEUE_FULL, and receiving pdPASS or errQUEUE_EMPTY. The most urgent waiter goes
 * first. The FromISR forms never wait, and set `*woken`, if there is one, if a more urgent task has become
 * ready. */
#ifndef YOKE_AMEBA_QUEUE_H
#define YOKE_AMEBA_QUEUE_H

#include "task.h"

YOKE_BEGIN_DECLARATIONS

typedef struct QueueDefinition *QueueHandle_t;

/* NULL without memory, and for a length of 0. */
QueueHandle_t xQueueCreate(UBaseType_t length, UBaseType_t item_size);

/* Ends the program with a message if a task is waiting on it. */
void vQueueDelete(QueueHandle_t queue);

/* Empties the queue, and gives pdPASS. */
BaseType_t xQueueReset(QueueHandle_t queue);

BaseType_t xQueueSend(QueueHandle_t queue, const void *item, TickType_t ticks);
BaseType_t xQueueSendFromISR(QueueHandle_t queue, const void *item, BaseType_t *woken);
BaseType_t xQueueSendToFront(QueueHandle_t queue, const void *item, TickType_t ticks);
BaseType_t xQueueSendToFrontFromISR(QueueHandle_t queue, const void *item, BaseType_t *woken);
#define xQueueSendToBack xQueueSend
#define xQueueSendToBackFromISR xQueueSendFromISR

/* For a queue of length 1: replaces its item, if it has one. */
BaseType_t xQueueOverwrite(QueueHandle_t queue, const void *item);

BaseType_t xQueueReceive(QueueHandle_t queue, void *item, TickType_t ticks);
BaseType_t xQueueReceiveFromISR(QueueHandle_t queue, void *item, BaseType_t *woken);
BaseType_t xQueuePeek(QueueHandle_t queue, void *item, TickType_t ticks);

UBaseType_t uxQueueMessagesWaiting(QueueHandle_t queue);
UBaseType_t uxQueueSpacesAvailable(QueueHandle_t queue);
#define uxQueueMessagesWaitingFromISR uxQueueMessagesWaiting

YOKE_END_DECLARATIONS

#endif
