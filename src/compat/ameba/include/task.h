/* FreeRTOS's tasks, delays, notifications and critical sections. A NULL task is the caller. */
#ifndef YOKE_AMEBA_TASK_H
#define YOKE_AMEBA_TASK_H

#include "FreeRTOS.h"

YOKE_BEGIN_DECLARATIONS

typedef struct tskTaskControlBlock *TaskHandle_t;
typedef void (*TaskFunction_t)(void *argument);

#define tskIDLE_PRIORITY ((UBaseType_t)0)

/* The stack counts in words of 4 bytes. Too high a priority becomes the highest. `name` and `created` may be
 * NULL. Gives pdPASS or errCOULD_NOT_ALLOCATE_REQUIRED_MEMORY. */
BaseType_t xTaskCreate(TaskFunction_t function, const char *name, configSTACK_DEPTH_TYPE stack_words,
                       void *argument, UBaseType_t priority, TaskHandle_t *created);

/* Mutexes that the task holds stay taken. */
void vTaskDelete(TaskHandle_t task);

/* Lets the tasks run, and exits with 0 once none is left. */
__attribute__((noreturn)) void vTaskStartScheduler(void);

TaskHandle_t xTaskGetCurrentTaskHandle(void);
char *pcTaskGetName(TaskHandle_t task);

/* Gives the priority that the task runs at, which a mutex may have raised. */
UBaseType_t uxTaskPriorityGet(TaskHandle_t task);
void vTaskPrioritySet(TaskHandle_t task, UBaseType_t priority);

/* These do not nest. Suspending a task ends its delay. */
void vTaskSuspend(TaskHandle_t task);
void vTaskResume(TaskHandle_t task);

/* Keep out other tasks but not interrupts, and nest. The result is whether a more urgent task then ran. */
void vTaskSuspendAll(void);
BaseType_t xTaskResumeAll(void);

/* Keep out tasks and interrupts, and nest. */
void vPortEnterCritical(void);
void vPortExitCritical(void);
#define taskENTER_CRITICAL() vPortEnterCritical()
#define taskEXIT_CRITICAL() vPortExitCritical()
#define portENTER_CRITICAL() vPortEnterCritical()
#define portEXIT_CRITICAL() vPortExitCritical()
#define taskENTER_CRITICAL_FROM_ISR() (vPortEnterCritical(), (UBaseType_t)0)
#define taskEXIT_CRITICAL_FROM_ISR(saved) ((void)(saved), vPortExitCritical())

void vPortYield(void);
#define taskYIELD() vPortYield()
#define portYIELD() vPortYield()

/* Ticks since the program started. */
TickType_t xTaskGetTickCount(void);
#define xTaskGetTickCountFromISR() xTaskGetTickCount()

/* Waits for at least that many whole ticks; 0 yields. */
void vTaskDelay(TickType_t ticks);

/* Adds `period` to `*previous` and waits for that tick. Gives pdFALSE if it has passed. */
BaseType_t xTaskDelayUntil(TickType_t *previous, TickType_t period);
#define vTaskDelayUntil(previous, period) ((void)xTaskDelayUntil(previous, period))

/* Each task has a count. Taking waits until it is above 0, gives it, and clears it or subtracts 1; it gives 0
 * when the time is up. `*woken`, if there is one, is set if a more urgent task has become ready. */
BaseType_t xTaskNotifyGive(TaskHandle_t task);
void vTaskNotifyGiveFromISR(TaskHandle_t task, BaseType_t *woken);
uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks);

YOKE_END_DECLARATIONS

#endif
