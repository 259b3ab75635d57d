/* Circular lists in private memory. */
#ifndef YOKE_TI_SYSLINK_UTILS_LIST_H
#define YOKE_TI_SYSLINK_UTILS_LIST_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

typedef struct List_Elem {
    struct List_Elem *volatile next;
    struct List_Elem *volatile prev;
} List_Elem;

typedef struct List_Object {
    List_Elem elem;
} List_Object, List_Struct, *List_Handle;

typedef struct List_Params {
    Ptr gateHandle; /* ignored: get, put and putHead are always atomic */
} List_Params;

#define List_handle(object) ((List_Handle)(object))
#define List_traverse(element, list)                                             \
    for ((element) = (list)->elem.next; (List_Elem *)(element) != &(list)->elem; \
         (element) = ((List_Elem *)(element))->next)

Void List_Params_init(List_Params *params);
List_Handle List_create(const List_Params *params, Ptr eb);
Void List_delete(List_Handle *handle);
Void List_construct(List_Object *object, const List_Params *params);
Void List_destruct(List_Object *object);

Ptr List_get(List_Handle list);
Void List_put(List_Handle list, List_Elem *elem);
Void List_putHead(List_Handle list, List_Elem *elem);

/* These take no lock. */
Bool List_empty(List_Handle list);
Ptr List_dequeue(List_Handle list);
Void List_enqueue(List_Handle list, List_Elem *elem);
Void List_enqueueHead(List_Handle list, List_Elem *elem);
Ptr List_next(List_Handle list, List_Elem *elem);
Ptr List_prev(List_Handle list, List_Elem *elem);
Void List_insert(List_Handle list, List_Elem *newElem, List_Elem *curElem);
Void List_remove(List_Handle list, List_Elem *elem);
Void List_elemClear(List_Elem *elem);

YOKE_TI_END

#endif
