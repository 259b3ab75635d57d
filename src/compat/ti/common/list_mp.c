#include "compat/ti/object.h"

#include <ti/ipc/ListMP.h>

static const struct yoke_ti_class class;

/* Opens the list's gate anew, so that the program may delete its own handle first. */
static int adopt_gate(struct yoke_ti_object *list)
{
    struct yoke_ti_record gate = {.handle = yoke_list_gate(list->record.handle),
                                  .creator = list->record.creator};
    if (yoke_ti_object_open_record(&yoke_ti_gate_class, &gate, &list->gate) == TI_S_SUCCESS)
        return YOKE_OK;
    yoke_list_close(list->record.handle);
    return YOKE_ERROR_UNREACHABLE;
}

static int create_list(struct yoke_ti_object *list, const char *name, const void *argument)
{
    const ListMP_Params *params = argument;
    struct yoke_ti_object *gate = yoke_ti_object(params->gate ? params->gate : GateMP_getDefaultRemote());
    int result = gate ? yoke_list_create(name, gate->record.handle, &list->record.handle) : YOKE_ERROR_LIMIT;
    list->given_gate = gate;
    if (result == YOKE_OK)
        result = adopt_gate(list);
    /* A list that a peer has kept open may still link nodes that an earlier program has freed. */
    if (result == YOKE_OK && yoke_list_count(list->record.handle) != 0) {
        uintptr_t key = yoke_ti_gate_protect(list->gate);
        yoke_list_clear(list->record.handle);
        yoke_ti_gate_unprotect(list->gate, key);
    }
    return result;
}

static int open_list(struct yoke_ti_object *list)
{
    int result = yoke_list_open_handle(list->record.handle);
    if (result < 0)
        return result;
    struct yoke_ti_object *standard = yoke_ti_object(GateMP_getDefaultRemote());
    if (standard && standard->record.handle == yoke_list_gate(list->record.handle))
        list->given_gate = standard;
    return adopt_gate(list);
}

static void close_list(struct yoke_ti_object *list)
{
    yoke_list_close(list->record.handle);
    yoke_ti_object_close(&yoke_ti_gate_class, &list->gate);
}

static const struct yoke_ti_class class = {"ListMP", NULL, create_list, open_list, close_list};
YOKE_TI_OBJECT_FUNCTIONS(ListMP, class)

Void ListMP_Params_init(ListMP_Params *params)
{
    if (params)
        *params = (ListMP_Params){0};
}

ListMP_Handle ListMP_create(const ListMP_Params *params)
{
    return params
               ? yoke_ti_object_create(&class, params->name, params->regionId, params->sharedAddr, 0, params)
               : NULL;
}

SizeT ListMP_sharedMemReq(const ListMP_Params *params)
{
    return params ? yoke_ti_line(params->regionId, params->sharedAddr) : 0;
}

Bool ListMP_empty(ListMP_Handle handle)
{
    return !handle || yoke_list_count(yoke_ti_object(handle)->record.handle) <= 0;
}

GateMP_Handle ListMP_getGate(ListMP_Handle handle)
{
    struct yoke_ti_object *list = yoke_ti_object(handle);
    return list ? (GateMP_Handle)(list->given_gate ? list->given_gate : list->gate) : NULL;
}

enum step {
    TAKE_HEAD,
    TAKE_TAIL,
    NEXT,
    PREVIOUS,
    PUT_HEAD,
    INSERT,
    REMOVE
};

/* `other` is where to insert, and gets the element that a step finds. */
static int run(yoke_list list, enum step step, yoke_list_element *element, yoke_list_element **other)
{
    switch (step) {
    case TAKE_HEAD:
        return yoke_list_take_head(list, other);
    case TAKE_TAIL:
        return yoke_list_take_tail(list, other);
    case NEXT:
        return yoke_list_next(list, element, other);
    case PREVIOUS:
        return yoke_list_previous(list, element, other);
    case PUT_HEAD:
        return yoke_list_put_head(list, element);
    case INSERT:
        return yoke_list_insert(list, element, *other);
    default:
        return yoke_list_remove(list, element);
    }
}

static Int run_protected(ListMP_Handle handle, enum step step, ListMP_Elem *element,
                         yoke_list_element **other)
{
    const struct yoke_ti_object *list = yoke_ti_object(handle);
    if (!list)
        return ListMP_E_INVALIDARG;
    uintptr_t key = yoke_ti_gate_protect(list->gate);
    int result = run(list->record.handle, step, (yoke_list_element *)element, other);
    yoke_ti_gate_unprotect(list->gate, key);
    return yoke_ti_status(result);
}

static Ptr find(ListMP_Handle handle, enum step step, ListMP_Elem *element)
{
    yoke_list_element *found = NULL;
    run_protected(handle, step, element, &found);
    return found;
}

static Int change(ListMP_Handle handle, enum step step, ListMP_Elem *element, ListMP_Elem *before)
{
    yoke_list_element *other = (yoke_list_element *)before;
    return run_protected(handle, step, element, &other);
}

Ptr ListMP_getHead(ListMP_Handle handle)
{
    return find(handle, TAKE_HEAD, NULL);
}

Ptr ListMP_getTail(ListMP_Handle handle)
{
    return find(handle, TAKE_TAIL, NULL);
}

Ptr ListMP_next(ListMP_Handle handle, ListMP_Elem *elem)
{
    return find(handle, NEXT, elem);
}

Ptr ListMP_prev(ListMP_Handle handle, ListMP_Elem *elem)
{
    return find(handle, PREVIOUS, elem);
}

Int ListMP_putHead(ListMP_Handle handle, ListMP_Elem *elem)
{
    return change(handle, PUT_HEAD, elem, NULL);
}

Int ListMP_putTail(ListMP_Handle handle, ListMP_Elem *elem)
{
    return change(handle, INSERT, elem, NULL);
}

Int ListMP_insert(ListMP_Handle handle, ListMP_Elem *newElem, ListMP_Elem *curElem)
{
    return change(handle, INSERT, newElem, curElem);
}

Int ListMP_remove(ListMP_Handle handle, ListMP_Elem *elem)
{
    return change(handle, REMOVE, elem, NULL);
}
