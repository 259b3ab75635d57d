#include "compat/ti/ti.h"

#include <stdlib.h>
#include <ti/syslink/utils/List.h>

Void List_Params_init(List_Params *params)
{
    if (params)
        *params = (List_Params){0};
}

Void List_elemClear(List_Elem *elem)
{
    if (elem)
        *elem = (List_Elem){elem, elem};
}

Void List_construct(List_Object *object, const List_Params *params)
{
    (void)params;
    List_elemClear((List_Elem *)object);
}

Void List_destruct(List_Object *object)
{
    List_construct(object, NULL);
}

List_Handle List_create(const List_Params *params, Ptr eb)
{
    (void)eb;
    List_Handle list = malloc(sizeof *list);
    List_construct(list, params);
    return list;
}

Void List_delete(List_Handle *handle)
{
    if (!handle)
        return;
    free(*handle);
    *handle = NULL;
}

Ptr List_next(List_Handle list, List_Elem *elem)
{
    List_Elem *next = list ? (elem ? elem : &list->elem)->next : NULL;
    return next == (List_Elem *)list ? NULL : next;
}

Ptr List_prev(List_Handle list, List_Elem *elem)
{
    List_Elem *previous = list ? (elem ? elem : &list->elem)->prev : NULL;
    return previous == (List_Elem *)list ? NULL : previous;
}

Bool List_empty(List_Handle list)
{
    return !List_next(list, NULL);
}

Void List_insert(List_Handle list, List_Elem *newElem, List_Elem *curElem)
{
    if (!list || !newElem)
        return;
    List_Elem *next = curElem ? curElem : &list->elem;
    *newElem = (List_Elem){next, next->prev};
    next->prev->next = newElem;
    next->prev = newElem;
}

Void List_remove(List_Handle list, List_Elem *elem)
{
    if (!list || !elem)
        return;
    elem->prev->next = elem->next;
    elem->next->prev = elem->prev;
}

Ptr List_dequeue(List_Handle list)
{
    List_Elem *first = List_next(list, NULL);
    List_remove(list, first);
    return first;
}

Void List_enqueue(List_Handle list, List_Elem *elem)
{
    List_insert(list, elem, NULL);
}

Void List_enqueueHead(List_Handle list, List_Elem *elem)
{
    List_insert(list, elem, List_next(list, NULL));
}

Ptr List_get(List_Handle list)
{
    uintptr_t key = yoke_ti_lock();
    Ptr first = List_dequeue(list);
    yoke_ti_unlock(key);
    return first;
}

Void List_put(List_Handle list, List_Elem *elem)
{
    uintptr_t key = yoke_ti_lock();
    List_enqueue(list, elem);
    yoke_ti_unlock(key);
}

Void List_putHead(List_Handle list, List_Elem *elem)
{
    uintptr_t key = yoke_ti_lock();
    List_enqueueHead(list, elem);
    yoke_ti_unlock(key);
}
