/* Doubly linked lists of nodes in shared regions. */
#ifndef YOKE_TI_IPC_LISTMP_H
#define YOKE_TI_IPC_LISTMP_H

#include <ti/ipc/GateMP.h>
#include <ti/ipc/SharedRegion.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define ListMP_S_BUSY 2
#define ListMP_S_ALREADYSETUP 1
#define ListMP_S_SUCCESS 0
#define ListMP_E_FAIL (-1)
#define ListMP_E_INVALIDARG (-2)
#define ListMP_E_MEMORY (-3)
#define ListMP_E_ALREADYEXISTS (-4)
#define ListMP_E_NOTFOUND (-5)
#define ListMP_E_TIMEOUT (-6)
#define ListMP_E_INVALIDSTATE (-7)
#define ListMP_E_OSFAILURE (-8)
#define ListMP_E_RESOURCE (-9)
#define ListMP_E_RESTART (-10)

typedef struct ListMP_Object *ListMP_Handle;

typedef struct ListMP_Elem {
    volatile SharedRegion_SRPtr next;
    volatile SharedRegion_SRPtr prev;
} ListMP_Elem;

typedef struct ListMP_Params {
    GateMP_Handle gate;
    Ptr sharedAddr;
    String name;
    UInt16 regionId;
} ListMP_Params;

Void ListMP_Params_init(ListMP_Params *params);
ListMP_Handle ListMP_create(const ListMP_Params *params);
Int ListMP_delete(ListMP_Handle *handle);
Int ListMP_open(String name, ListMP_Handle *handle);
Int ListMP_openByAddr(Ptr sharedAddr, ListMP_Handle *handle);
Int ListMP_close(ListMP_Handle *handle);
SizeT ListMP_sharedMemReq(const ListMP_Params *params);

Bool ListMP_empty(ListMP_Handle handle);
GateMP_Handle ListMP_getGate(ListMP_Handle handle);
Ptr ListMP_getHead(ListMP_Handle handle);
Ptr ListMP_getTail(ListMP_Handle handle);
Ptr ListMP_next(ListMP_Handle handle, ListMP_Elem *elem);
Ptr ListMP_prev(ListMP_Handle handle, ListMP_Elem *elem);
Int ListMP_putHead(ListMP_Handle handle, ListMP_Elem *elem);
Int ListMP_putTail(ListMP_Handle handle, ListMP_Elem *elem);
Int ListMP_insert(ListMP_Handle handle, ListMP_Elem *newElem, ListMP_Elem *curElem);
Int ListMP_remove(ListMP_Handle handle, ListMP_Elem *elem);

YOKE_TI_END

#endif
