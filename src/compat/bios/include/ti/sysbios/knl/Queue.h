/* A circular list within one core. Where there is no element, calls give the queue itself. */
#ifndef ti_sysbios_knl_Queue__include
#define ti_sysbios_knl_Queue__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

typedef struct Queue_Elem {
    struct Queue_Elem *next, *prev;
} Queue_Elem;

typedef struct Queue_Params {
    YOKE_XDC_INSTANCE;
} Queue_Params;

typedef struct Queue_Object {
    Queue_Elem elem;
} Queue_Object, Queue_Struct, *Queue_Handle;

Void Queue_Params_init(Queue_Params *params);
Queue_Handle Queue_create(const Queue_Params *params, Error_Block *eb);
Void Queue_construct(Queue_Struct *object, const Queue_Params *params);
Void Queue_delete(Queue_Handle *handle);
Void Queue_destruct(Queue_Struct *object);
#define Queue_handle(object) ((Queue_Handle)(object))
#define Queue_struct(handle) ((Queue_Struct *)(handle))

/* These hold off interrupts. */
Ptr Queue_get(Queue_Handle queue);
Void Queue_put(Queue_Handle queue, Queue_Elem *element);
Void Queue_putHead(Queue_Handle queue, Queue_Elem *element);
#define Queue_dequeue Queue_get
#define Queue_enqueue Queue_put

/* These do not. */
Bool Queue_empty(Queue_Handle queue);
Ptr Queue_head(Queue_Handle queue);
Ptr Queue_next(Queue_Elem *element);
Ptr Queue_prev(Queue_Elem *element);
Void Queue_insert(Queue_Elem *before, Queue_Elem *element);
Void Queue_remove(Queue_Elem *element);
Void Queue_elemClear(Queue_Elem *element);

YOKE_XDC_END

#endif
