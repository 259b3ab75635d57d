#include <ti/sysbios/knl/Task.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Task, .priority = 1, .vitalTaskFlag = TRUE)

static void run(void *object)
{
    Task_Handle task = object;
    task->function(task->arg0, task->arg1);
}

static bool is_priority(Int priority)
{
    return priority >= -1 && priority < Task_numPriorities;
}

static bool construct(Task_Struct *object, Task_FuncPtr function, const Task_Params *params, Error_Block *eb)
{
    params = params_or_default(params);
    *object = (Task_Struct){
        .function = function,
        .arg0 = params->arg0,
        .arg1 = params->arg1,
        .env = params->env,
        .name = params->instance ? params->instance->name : NULL,
    };
    if (!function || !is_priority(params->priority))
        return REFUSE(eb, "a task needs a function and a priority from -1 to 15");
    struct yoke_task_settings settings = {
        .body = run,
        .argument = object,
        .stack_size = params->stackSize ? params->stackSize : Task_defaultStackSize,
        .priority = params->priority,
        .daemon = !params->vitalTaskFlag,
    };
    if (yoke_task_create(&settings, &object->task) == YOKE_OK)
        return true;
    Error_raiseX(eb, NULL, 0, Error_E_memory, 0, (IArg)settings.stack_size);
    return false;
}

Void Task_construct(Task_Struct *object, Task_FuncPtr function, const Task_Params *params, Error_Block *eb)
{
    REQUIRE_HANDLE(object);
    construct(object, function, params, eb);
}

Task_Handle Task_create(Task_FuncPtr function, const Task_Params *params, Error_Block *eb)
{
    Task_Handle task = NEW_OBJECT(Task, eb);
    return kept_if(task && construct(task, function, params, eb), task);
}

Void Task_destruct(Task_Struct *object)
{
    REQUIRE_HANDLE(object);
    if (object == Task_self())
        yoke_bios_misuse(__func__, "the running task cannot be deleted; let it call Task_exit()");
    if (object->task)
        yoke_task_delete(object->task);
    object->task = NULL;
}

DEFINE_DELETE(Task)

Void Task_sleep(UInt ticks)
{
    if (ticks)
        yoke_sleep_until(yoke_bios_deadline(ticks));
}

Void Task_yield(Void)
{
    yoke_task_yield();
}

Void Task_exit(Void)
{
    if (yoke_tasks_in_interrupt() || !Task_self())
        yoke_bios_misuse(__func__, "the caller is not a task");
    yoke_task_exit();
}

Task_Handle Task_self(Void)
{
    const struct yoke_task_settings *settings = yoke_task_settings(yoke_task_self());
    return settings->body == run ? settings->argument : NULL;
}

Int Task_getPri(Task_Handle task)
{
    REQUIRE_HANDLE(task);
    return yoke_task_settings(task->task)->priority;
}

UInt Task_setPri(Task_Handle task, Int priority)
{
    REQUIRE_HANDLE(task);
    if (!is_priority(priority))
        yoke_bios_misuse(__func__, "the priority is not from -1 to 15");
    Int old = Task_getPri(task);
    yoke_task_set_priority(task->task, priority);
    return (UInt)old;
}

Task_Mode Task_getMode(Task_Handle task)
{
    REQUIRE_HANDLE(task);
    enum yoke_task_state state = yoke_task_state(task->task);
    if (state != YOKE_TASK_READY)
        return state == YOKE_TASK_ENDED ? Task_Mode_TERMINATED : Task_Mode_BLOCKED;
    if (task == Task_self())
        return Task_Mode_RUNNING;
    return Task_getPri(task) < 0 ? Task_Mode_INACTIVE : Task_Mode_READY;
}

Void Task_stat(Task_Handle task, Task_Stat *stat)
{
    REQUIRE_HANDLE(task);
    if (stat)
        *stat = (Task_Stat){Task_getPri(task), yoke_task_settings(task->task)->stack_size, task->env,
                            Task_getMode(task)};
}

Ptr Task_getEnv(Task_Handle task)
{
    REQUIRE_HANDLE(task);
    return task->env;
}

Void Task_setEnv(Task_Handle task, Ptr env)
{
    REQUIRE_HANDLE(task);
    task->env = env;
}

String Task_Handle_name(Task_Handle task)
{
    return task && task->name ? task->name : "{unknown-instance-name}";
}

UInt Task_disable(Void)
{
    return yoke_tasks_lock();
}

Void Task_restore(UInt key)
{
    yoke_tasks_unlock(key);
}

Void Task_enable(Void)
{
    if (Task_self()) /* main() keeps the processor until BIOS_start() */
        yoke_tasks_unlock(false);
}
