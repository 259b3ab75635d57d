/* FreeRTOS's semaphores and mutexes. Creating gives NULL without memory; the other calls give pdTRUE or
 * pdFALSE. For waiting and `woken`, see queue.h. */
#ifndef YOKE_AMEBA_SEMPHR_H
#define YOKE_AMEBA_SEMPHR_H

#include "queue.h"

YOKE_BEGIN_DECLARATIONS

typedef QueueHandle_t SemaphoreHandle_t;

/* NULL also if `most` is 0 or below `initial`. */
SemaphoreHandle_t xSemaphoreCreateCounting(UBaseType_t most, UBaseType_t initial);
#define xSemaphoreCreateBinary() xSemaphoreCreateCounting(1, 0)

/* A mutex lends its holder the priority of those who wait for it. Only the holder can give it, and an
 * interrupt cannot use it. */
SemaphoreHandle_t xSemaphoreCreateMutex(void);
#define xSemaphoreCreateRecursiveMutex() xSemaphoreCreateMutex()

#define vSemaphoreDelete(semaphore) vQueueDelete(semaphore)
#define uxSemaphoreGetCount(semaphore) uxQueueMessagesWaiting(semaphore)

BaseType_t xSemaphoreTake(SemaphoreHandle_t semaphore, TickType_t ticks);
BaseType_t xSemaphoreGive(SemaphoreHandle_t semaphore);
#define xSemaphoreTakeFromISR(semaphore, woken) xQueueReceiveFromISR(semaphore, NULL, woken)
#define xSemaphoreGiveFromISR(semaphore, woken) xQueueSendFromISR(semaphore, NULL, woken)

BaseType_t xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, TickType_t ticks);
BaseType_t xSemaphoreGiveRecursive(SemaphoreHandle_t mutex);

YOKE_END_DECLARATIONS

#endif
