/* The ways in which a program with its own main() ends. The argument names one. */
#include "check.h"

static const char *wanted;

static bool is(const char *name)
{
    return strcmp(wanted, name) == 0;
}

TASK(waiter)
{
    xSemaphoreTake(argument, portMAX_DELAY);
}

TASK(body)
{
    SemaphoreHandle_t semaphore = xSemaphoreCreateBinary();
    DiagPrintf("task\n");
    if (is("critical")) {
        taskENTER_CRITICAL();
        vTaskDelay(1);
    } else if (is("suspended")) {
        vTaskSuspendAll();
        xSemaphoreTake(semaphore, 1);
    } else if (is("unbalanced")) {
        taskEXIT_CRITICAL();
    } else if (is("null")) {
        xSemaphoreGive(NULL);
    } else if (is("item")) {
        xQueueSend(xQueueCreate(1, 4), NULL, 0);
    } else if (is("overwrite")) {
        xQueueOverwrite(xQueueCreate(2, 1), "a");
    } else if (is("awaited")) {
        spawn(waiter, 2, semaphore);
        vSemaphoreDelete(semaphore);
    } else if (is("twice")) {
        vTaskStartScheduler();
    } else if (is("exit")) {
        exit(3);
    }
    configASSERT(!is("assert"));
    vSemaphoreDelete(semaphore);
}

int main(int count, char **arguments)
{
    wanted = arguments[count - 1];
    if (!is("idle"))
        spawn(body, 1, NULL);
    vTaskDelay(2);
    DiagPrintf("main\n");
    if (is("main"))
        return 4;
    vTaskStartScheduler();
}
