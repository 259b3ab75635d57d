#include <limits.h>
#include <ti/sysbios/knl/Semaphore.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Semaphore, .mode = Semaphore_Mode_COUNTING)

static Int highest_count(Semaphore_Handle semaphore)
{
    return semaphore->mode & Semaphore_Mode_BINARY ? 1 : INT_MAX;
}

Void Semaphore_construct(Semaphore_Struct *object, Int count, const Semaphore_Params *params)
{
    REQUIRE_HANDLE(object);
    *object = (Semaphore_Struct){.mode = params_or_default(params)->mode};
    Semaphore_reset(object, count);
}

Semaphore_Handle Semaphore_create(Int count, const Semaphore_Params *params, Error_Block *eb)
{
    if (count < 0) {
        (void)REFUSE(eb, "a semaphore's count cannot be negative");
        return NULL;
    }
    Semaphore_Handle semaphore = NEW_OBJECT(Semaphore, eb);
    if (semaphore)
        Semaphore_construct(semaphore, count, params);
    return semaphore;
}

Void Semaphore_destruct(Semaphore_Struct *object)
{
    REQUIRE_HANDLE(object);
    yoke_tasks_abandon(&object->waiting);
}

DEFINE_DELETE(Semaphore)

Bool Semaphore_pend(Semaphore_Handle semaphore, UInt ticks)
{
    REQUIRE_HANDLE(semaphore);
    bool was_held = yoke_tasks_hold();
    bool taken = semaphore->count > 0;
    if (taken) {
        semaphore->count--;
    } else if (ticks != BIOS_NO_WAIT) {
        REQUIRE_TASK(was_held);
        enum yoke_task_order order = semaphore->mode & Semaphore_Mode_COUNTING_PRIORITY
                                         ? YOKE_TASKS_BY_PRIORITY
                                         : YOKE_TASKS_BY_ARRIVAL;
        taken = yoke_task_block(&semaphore->waiting, order, yoke_bios_deadline(ticks)) == YOKE_OK;
    }
    yoke_tasks_release(was_held);
    return taken;
}

Void Semaphore_post(Semaphore_Handle semaphore)
{
    REQUIRE_HANDLE(semaphore);
    bool was_held = yoke_tasks_hold();
    if (semaphore->waiting)
        yoke_task_wake(semaphore->waiting);
    else if (semaphore->count < highest_count(semaphore))
        semaphore->count++;
    yoke_tasks_release(was_held);
}

Int Semaphore_getCount(Semaphore_Handle semaphore)
{
    REQUIRE_HANDLE(semaphore);
    return *(volatile Int *)&semaphore->count;
}

Void Semaphore_reset(Semaphore_Handle semaphore, Int count)
{
    REQUIRE_HANDLE(semaphore);
    if (count < 0)
        yoke_bios_misuse(__func__, "the count is negative");
    semaphore->count = count < highest_count(semaphore) ? count : highest_count(semaphore);
}
