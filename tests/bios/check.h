#ifndef TESTS_BIOS_CHECK_H
#define TESTS_BIOS_CHECK_H

#include <xdc/std.h>

#include <ti/sysbios/knl/Semaphore.h>
#include <xdc/runtime/System.h>

#define CHECK(condition) Assert_isTrue(condition, NULL)

static inline Task_Handle spawn(Task_FuncPtr function, Int priority, UArg arg0, UArg arg1)
{
    Task_Params params;
    Task_Params_init(&params);
    params.instance->name = "spawned";
    params.priority = priority;
    params.arg0 = arg0;
    params.arg1 = arg1;
    return Task_create(function, &params, NULL);
}

/* Defines a task's function, which need not use its arguments. */
#define TASK(name) Void name(__attribute__((unused)) UArg arg0, __attribute__((unused)) UArg arg1)

#endif
