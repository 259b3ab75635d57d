#ifndef TESTS_AMEBA_CHECK_H
#define TESTS_AMEBA_CHECK_H

#include <ameba_soc.h>

#define CHECK(condition) configASSERT(condition)

static inline TaskHandle_t spawn(TaskFunction_t function, UBaseType_t priority, void *argument)
{
    TaskHandle_t task = NULL;
    CHECK(xTaskCreate(function, "spawned", 2048, argument, priority, &task) == pdPASS);
    return task;
}

/* Defines a task's function, which need not use its argument. */
#define TASK(name) static void name(__attribute__((unused)) void *argument)

#endif
