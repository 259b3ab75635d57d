/* Each Swi is a task of the scheduler's, more urgent than any that a program can make. */
#include <ti/sysbios/knl/Task.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Swi, .priority = ~0u)

static void serve(void *object)
{
    Swi_Handle swi = object;
    for (;;) {
        yoke_tasks_hold();
        if (!swi->posted)
            yoke_task_block(&swi->waiting, YOKE_TASKS_BY_ARRIVAL, YOKE_FOREVER);
        swi->posted = FALSE;
        swi->running_trigger = swi->trigger;
        swi->trigger = swi->initial_trigger;
        yoke_tasks_release(false);
        swi->function(swi->arg0, swi->arg1);
    }
}

static bool construct(Swi_Struct *object, Swi_FuncPtr function, const Swi_Params *params, Error_Block *eb)
{
    params = params_or_default(params);
    *object = (Swi_Struct){
        .function = function,
        .arg0 = params->arg0,
        .arg1 = params->arg1,
        .trigger = params->trigger,
        .initial_trigger = params->trigger,
    };
    UInt priority = params->priority == ~0u ? Swi_numPriorities - 1 : params->priority;
    if (!function || priority >= Swi_numPriorities)
        return REFUSE(eb, "a Swi needs a function and a priority from 0 to 15");
    struct yoke_task_settings settings = {
        .body = serve,
        .argument = object,
        .stack_size = Task_defaultStackSize,
        .priority = Task_numPriorities + (Int)priority,
        .daemon = true,
    };
    return yoke_task_create(&settings, &object->task) == YOKE_OK || REFUSE(eb, "no memory for a Swi's stack");
}

Void Swi_construct(Swi_Struct *object, Swi_FuncPtr function, const Swi_Params *params, Error_Block *eb)
{
    REQUIRE_HANDLE(object);
    construct(object, function, params, eb);
}

Swi_Handle Swi_create(Swi_FuncPtr function, const Swi_Params *params, Error_Block *eb)
{
    Swi_Handle swi = NEW_OBJECT(Swi, eb);
    return kept_if(swi && construct(swi, function, params, eb), swi);
}

Void Swi_destruct(Swi_Struct *object)
{
    REQUIRE_HANDLE(object);
    if (object->task)
        yoke_task_delete(object->task);
    object->task = NULL;
}

DEFINE_DELETE(Swi)

Void Swi_or(Swi_Handle swi, UInt mask)
{
    REQUIRE_HANDLE(swi);
    bool was_held = yoke_tasks_hold();
    swi->trigger |= mask;
    swi->posted = TRUE;
    if (swi->waiting)
        yoke_task_wake(swi->waiting);
    yoke_tasks_release(was_held);
}

Void Swi_post(Swi_Handle swi)
{
    Swi_or(swi, 0);
}

Void Swi_inc(Swi_Handle swi)
{
    REQUIRE_HANDLE(swi);
    bool was_held = yoke_tasks_hold();
    swi->trigger++;
    Swi_post(swi);
    yoke_tasks_release(was_held);
}

static void count_down(Swi_Handle swi, UInt cleared, UInt subtracted)
{
    REQUIRE_HANDLE(swi);
    bool was_held = yoke_tasks_hold();
    if (swi->trigger) {
        swi->trigger = (swi->trigger & ~cleared) - subtracted;
        if (!swi->trigger)
            Swi_post(swi);
    }
    yoke_tasks_release(was_held);
}

Void Swi_andn(Swi_Handle swi, UInt mask)
{
    count_down(swi, mask, 0);
}

Void Swi_dec(Swi_Handle swi)
{
    count_down(swi, 0, 1);
}

Swi_Handle Swi_self(Void)
{
    const struct yoke_task_settings *settings = yoke_task_settings(yoke_task_self());
    return settings->body == serve ? settings->argument : NULL;
}

UInt Swi_getTrigger(Void)
{
    Swi_Handle swi = Swi_self();
    return swi ? swi->running_trigger : 0;
}

UInt Swi_disable(Void)
{
    return yoke_tasks_lock();
}

Void Swi_restore(UInt key)
{
    yoke_tasks_unlock(key);
}
