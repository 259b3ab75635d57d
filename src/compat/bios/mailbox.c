#include <string.h>
#include <ti/sysbios/knl/Mailbox.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Mailbox)

static bool construct(Mailbox_Struct *object, SizeT size, UInt capacity, const Mailbox_Params *params,
                      Error_Block *eb)
{
    *object = (Mailbox_Struct){.heap = params_or_default(params)->heap, .size = size, .capacity = capacity};
    if (!size || !capacity || size > INT32_MAX / capacity)
        return REFUSE(eb, "a mailbox needs from 1 byte to 2 GiB of messages");
    Semaphore_construct(&object->filled, 0, NULL);
    Semaphore_construct(&object->empty, (Int)capacity, NULL);
    object->slots = Memory_alloc(object->heap, size * capacity, 0, eb);
    return object->slots != NULL;
}

Void Mailbox_construct(Mailbox_Struct *object, SizeT size, UInt capacity, const Mailbox_Params *params,
                       Error_Block *eb)
{
    REQUIRE_HANDLE(object);
    construct(object, size, capacity, params, eb);
}

Mailbox_Handle Mailbox_create(SizeT size, UInt capacity, const Mailbox_Params *params, Error_Block *eb)
{
    Mailbox_Handle mailbox = NEW_OBJECT(Mailbox, eb);
    return kept_if(mailbox && construct(mailbox, size, capacity, params, eb), mailbox);
}

Void Mailbox_destruct(Mailbox_Struct *object)
{
    REQUIRE_HANDLE(object);
    Semaphore_destruct(&object->filled);
    Semaphore_destruct(&object->empty);
    Memory_free(object->heap, object->slots, object->size * object->capacity);
}

DEFINE_DELETE(Mailbox)

static Char *next_slot(Mailbox_Handle mailbox, UInt *index)
{
    Char *slot = mailbox->slots + *index * mailbox->size;
    *index = (*index + 1) % mailbox->capacity;
    return slot;
}

Bool Mailbox_post(Mailbox_Handle mailbox, Ptr message, UInt ticks)
{
    REQUIRE_HANDLE(mailbox);
    if (!Semaphore_pend(&mailbox->empty, ticks))
        return FALSE;
    bool was_held = yoke_tasks_hold();
    memcpy(next_slot(mailbox, &mailbox->writing), message, mailbox->size);
    Semaphore_post(&mailbox->filled);
    yoke_tasks_release(was_held);
    return TRUE;
}

Bool Mailbox_pend(Mailbox_Handle mailbox, Ptr message, UInt ticks)
{
    REQUIRE_HANDLE(mailbox);
    if (!Semaphore_pend(&mailbox->filled, ticks))
        return FALSE;
    bool was_held = yoke_tasks_hold();
    memcpy(message, next_slot(mailbox, &mailbox->reading), mailbox->size);
    Semaphore_post(&mailbox->empty);
    yoke_tasks_release(was_held);
    return TRUE;
}

Int Mailbox_getNumPendingMsgs(Mailbox_Handle mailbox)
{
    REQUIRE_HANDLE(mailbox);
    return Semaphore_getCount(&mailbox->filled);
}

Int Mailbox_getNumFreeMsgs(Mailbox_Handle mailbox)
{
    REQUIRE_HANDLE(mailbox);
    return Semaphore_getCount(&mailbox->empty);
}

SizeT Mailbox_getMsgSize(Mailbox_Handle mailbox)
{
    REQUIRE_HANDLE(mailbox);
    return mailbox->size;
}
