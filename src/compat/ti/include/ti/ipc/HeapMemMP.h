/* Heaps of blocks of any size. A cast makes the handle an IHeap_Handle. */
#ifndef YOKE_TI_IPC_HEAPMEMMP_H
#define YOKE_TI_IPC_HEAPMEMMP_H

#include <ti/ipc/GateMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define HeapMemMP_S_BUSY 2
#define HeapMemMP_S_ALREADYSETUP 1
#define HeapMemMP_S_SUCCESS 0
#define HeapMemMP_E_FAIL (-1)
#define HeapMemMP_E_INVALIDARG (-2)
#define HeapMemMP_E_MEMORY (-3)
#define HeapMemMP_E_ALREADYEXISTS (-4)
#define HeapMemMP_E_NOTFOUND (-5)
#define HeapMemMP_E_TIMEOUT (-6)
#define HeapMemMP_E_INVALIDSTATE (-7)
#define HeapMemMP_E_OSFAILURE (-8)
#define HeapMemMP_E_RESOURCE (-9)
#define HeapMemMP_E_RESTART (-10)

typedef struct HeapMemMP_Object *HeapMemMP_Handle;

typedef struct HeapMemMP_Params {
    String name;
    UInt16 regionId;
    Ptr sharedAddr;
    SizeT sharedBufSize;
    GateMP_Handle gate;
} HeapMemMP_Params;

typedef struct HeapMemMP_ExtendedStats {
    Ptr buf;
    SizeT size;
} HeapMemMP_ExtendedStats;

Void HeapMemMP_Params_init(HeapMemMP_Params *params);
HeapMemMP_Handle HeapMemMP_create(const HeapMemMP_Params *params);
Int HeapMemMP_delete(HeapMemMP_Handle *handle);
Int HeapMemMP_open(String name, HeapMemMP_Handle *handle);
Int HeapMemMP_openByAddr(Ptr sharedAddr, HeapMemMP_Handle *handle);
Int HeapMemMP_close(HeapMemMP_Handle *handle);
SizeT HeapMemMP_sharedMemReq(const HeapMemMP_Params *params);

Void *HeapMemMP_alloc(HeapMemMP_Handle handle, SizeT size, SizeT align);
Void HeapMemMP_free(HeapMemMP_Handle handle, Ptr block, SizeT size);
Void HeapMemMP_getStats(HeapMemMP_Handle handle, Ptr stats);
Void HeapMemMP_getExtendedStats(HeapMemMP_Handle handle, HeapMemMP_ExtendedStats *stats);
Void HeapMemMP_restore(HeapMemMP_Handle handle);

YOKE_TI_END

#endif
