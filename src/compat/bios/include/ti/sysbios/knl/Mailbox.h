/* Copies messages of one size between the tasks of a core. */
#ifndef ti_sysbios_knl_Mailbox__include
#define ti_sysbios_knl_Mailbox__include

#include <ti/sysbios/knl/Semaphore.h>

YOKE_XDC_BEGIN

typedef struct Mailbox_Params {
    YOKE_XDC_INSTANCE;
    IHeap_Handle heap;
} Mailbox_Params;

typedef struct Mailbox_Object {
    Semaphore_Struct filled, empty;
    IHeap_Handle heap;
    Char *slots;
    SizeT size;
    UInt capacity, reading, writing;
} Mailbox_Object, Mailbox_Struct, *Mailbox_Handle;

Void Mailbox_Params_init(Mailbox_Params *params);
Mailbox_Handle Mailbox_create(SizeT size, UInt capacity, const Mailbox_Params *params, Error_Block *eb);
Void Mailbox_construct(Mailbox_Struct *object, SizeT size, UInt capacity, const Mailbox_Params *params,
                       Error_Block *eb);
Void Mailbox_delete(Mailbox_Handle *handle);
Void Mailbox_destruct(Mailbox_Struct *object);
#define Mailbox_handle(object) ((Mailbox_Handle)(object))
#define Mailbox_struct(handle) ((Mailbox_Struct *)(handle))

/* FALSE on timeout. */
Bool Mailbox_post(Mailbox_Handle mailbox, Ptr message, UInt ticks);
Bool Mailbox_pend(Mailbox_Handle mailbox, Ptr message, UInt ticks);
Int Mailbox_getNumPendingMsgs(Mailbox_Handle mailbox);
Int Mailbox_getNumFreeMsgs(Mailbox_Handle mailbox);
SizeT Mailbox_getMsgSize(Mailbox_Handle mailbox);

YOKE_XDC_END

#endif
