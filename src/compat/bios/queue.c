#include <ti/sysbios/knl/Queue.h>

#include "compat/bios/module.h"

DEFINE_PARAMS(Queue)

Void Queue_construct(Queue_Struct *object, const Queue_Params *params)
{
    (void)params;
    REQUIRE_HANDLE(object);
    Queue_elemClear(&object->elem);
}

Queue_Handle Queue_create(const Queue_Params *params, Error_Block *eb)
{
    Queue_Handle queue = NEW_OBJECT(Queue, eb);
    if (queue)
        Queue_construct(queue, params);
    return queue;
}

/* The elements are the program's. */
Void Queue_destruct(Queue_Struct *object)
{
    Queue_construct(object, NULL);
}

DEFINE_DELETE(Queue)

Ptr Queue_get(Queue_Handle queue)
{
    bool was_held = yoke_tasks_hold();
    Queue_Elem *element = Queue_head(queue);
    Queue_remove(element);
    yoke_tasks_release(was_held);
    return element;
}

Void Queue_put(Queue_Handle queue, Queue_Elem *element)
{
    REQUIRE_HANDLE(queue);
    bool was_held = yoke_tasks_hold();
    Queue_insert(&queue->elem, element);
    yoke_tasks_release(was_held);
}

Void Queue_putHead(Queue_Handle queue, Queue_Elem *element)
{
    bool was_held = yoke_tasks_hold();
    Queue_insert(Queue_head(queue), element);
    yoke_tasks_release(was_held);
}

Bool Queue_empty(Queue_Handle queue)
{
    return Queue_head(queue) == queue;
}

Ptr Queue_head(Queue_Handle queue)
{
    REQUIRE_HANDLE(queue);
    return queue->elem.next;
}

Ptr Queue_next(Queue_Elem *element)
{
    return element->next;
}

Ptr Queue_prev(Queue_Elem *element)
{
    return element->prev;
}

Void Queue_insert(Queue_Elem *before, Queue_Elem *element)
{
    *element = (Queue_Elem){.next = before, .prev = before->prev};
    before->prev->next = element;
    before->prev = element;
}

Void Queue_remove(Queue_Elem *element)
{
    element->prev->next = element->next;
    element->next->prev = element->prev;
}

Void Queue_elemClear(Queue_Elem *element)
{
    *element = (Queue_Elem){element, element};
}
