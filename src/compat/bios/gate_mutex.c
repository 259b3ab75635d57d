#include <ti/sysbios/gates/GateMutex.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(GateMutex)

Void GateMutex_construct(GateMutex_Struct *object, const GateMutex_Params *params)
{
    (void)params;
    REQUIRE_HANDLE(object);
    Semaphore_construct(&object->open, 1, NULL);
    object->holder = NULL;
}

GateMutex_Handle GateMutex_create(const GateMutex_Params *params, Error_Block *eb)
{
    GateMutex_Handle gate = NEW_OBJECT(GateMutex, eb);
    if (gate)
        GateMutex_construct(gate, params);
    return gate;
}

Void GateMutex_destruct(GateMutex_Struct *object)
{
    REQUIRE_HANDLE(object);
    Semaphore_destruct(&object->open);
}

DEFINE_DELETE(GateMutex)

/* The key says whether the caller was inside already. */
IArg GateMutex_enter(GateMutex_Handle gate)
{
    REQUIRE_HANDLE(gate);
    if (gate->holder == yoke_task_self())
        return TRUE;
    Semaphore_pend(&gate->open, BIOS_WAIT_FOREVER);
    gate->holder = yoke_task_self();
    return FALSE;
}

Void GateMutex_leave(GateMutex_Handle gate, IArg key)
{
    REQUIRE_HANDLE(gate);
    if (key)
        return;
    gate->holder = NULL;
    Semaphore_post(&gate->open);
}
