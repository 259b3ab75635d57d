/* FreeRTOS's types, constants and default heap. The calls are in task.h, queue.h and semphr.h.
 *
 * A wait counts in ticks of 1 ms; 0 does not wait and portMAX_DELAY has no end. A call that would have to
 * wait in an interrupt, in a critical section or after vTaskSuspendAll() ends the program with a message, as
 * does a NULL queue or semaphore. */
#ifndef YOKE_AMEBA_FREERTOS_H
#define YOKE_AMEBA_FREERTOS_H

#include <yoke/types.h>

#include "FreeRTOSConfig.h"

YOKE_BEGIN_DECLARATIONS

typedef int BaseType_t;
typedef unsigned UBaseType_t;
typedef uint32_t TickType_t;
typedef uint32_t StackType_t;
#define portBASE_TYPE int

#define pdFALSE 0
#define pdTRUE 1
#define pdFAIL pdFALSE
#define pdPASS pdTRUE
#define errQUEUE_EMPTY 0
#define errQUEUE_FULL 0
#define errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY (-1)

#define portMAX_DELAY ((TickType_t)0xFFFFFFFFu)
#define portTICK_PERIOD_MS ((TickType_t)1000 / configTICK_RATE_HZ)
#define portTICK_RATE_MS portTICK_PERIOD_MS
#define pdMS_TO_TICKS(milliseconds) ((TickType_t)(milliseconds) / portTICK_PERIOD_MS)

/* The most urgent task runs after every interrupt, so there is nothing to ask for. */
#define portYIELD_FROM_ISR(woken) ((void)(woken))
#define portEND_SWITCHING_ISR(woken) ((void)(woken))

/* malloc() and free(). The result is NULL without memory, and for a size of 0. */
void *pvPortMalloc(size_t size);
void vPortFree(void *block);

__attribute__((noreturn)) void yoke_ameba_assertion_failed(const char *file, int line, const char *condition);

YOKE_END_DECLARATIONS

#endif
