#include <ti/sysbios/knl/Event.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Event)

Void Event_construct(Event_Struct *object, const Event_Params *params)
{
    (void)params;
    REQUIRE_HANDLE(object);
    *object = (Event_Struct){0};
}

Event_Handle Event_create(const Event_Params *params, Error_Block *eb)
{
    Event_Handle event = NEW_OBJECT(Event, eb);
    if (event)
        Event_construct(event, params);
    return event;
}

Void Event_destruct(Event_Struct *object)
{
    REQUIRE_HANDLE(object);
    yoke_tasks_abandon(&object->waiting);
}

DEFINE_DELETE(Event)

static UInt take(Event_Handle event, UInt all, UInt any)
{
    UInt taken = event->posted & any;
    if ((event->posted & all) == all)
        taken |= all;
    event->posted &= ~taken;
    return taken;
}

UInt Event_pend(Event_Handle event, UInt all, UInt any, UInt ticks)
{
    REQUIRE_HANDLE(event);
    bool was_held = yoke_tasks_hold();
    UInt taken = take(event, all, any);
    if (!taken && ticks != BIOS_NO_WAIT) {
        REQUIRE_TASK(was_held);
        if (event->waiting)
            yoke_bios_misuse(__func__, "another task is waiting for this event object");
        event->all = all;
        event->any = any;
        event->taken = &taken;
        yoke_task_block(&event->waiting, YOKE_TASKS_BY_ARRIVAL, yoke_bios_deadline(ticks));
    }
    yoke_tasks_release(was_held);
    return taken;
}

Void Event_post(Event_Handle event, UInt flags)
{
    REQUIRE_HANDLE(event);
    bool was_held = yoke_tasks_hold();
    event->posted |= flags;
    if (event->waiting && (*event->taken = take(event, event->all, event->any)) != 0)
        yoke_task_wake(event->waiting);
    yoke_tasks_release(was_held);
}

UInt Event_getPostedEvents(Event_Handle event)
{
    REQUIRE_HANDLE(event);
    return *(volatile UInt *)&event->posted;
}
