/* Heaps of blocks of one size. A cast makes the handle an IHeap_Handle. */
#ifndef YOKE_TI_IPC_HEAPBUFMP_H
#define YOKE_TI_IPC_HEAPBUFMP_H

#include <ti/ipc/GateMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define HeapBufMP_S_BUSY 2
#define HeapBufMP_S_ALREADYSETUP 1
#define HeapBufMP_S_SUCCESS 0
#define HeapBufMP_E_FAIL (-1)
#define HeapBufMP_E_INVALIDARG (-2)
#define HeapBufMP_E_MEMORY (-3)
#define HeapBufMP_E_ALREADYEXISTS (-4)
#define HeapBufMP_E_NOTFOUND (-5)
#define HeapBufMP_E_TIMEOUT (-6)
#define HeapBufMP_E_INVALIDSTATE (-7)
#define HeapBufMP_E_OSFAILURE (-8)
#define HeapBufMP_E_RESOURCE (-9)
#define HeapBufMP_E_RESTART (-10)

typedef struct HeapBufMP_Object *HeapBufMP_Handle;

typedef struct HeapBufMP_Params {
    String name;
    UInt16 regionId;
    Ptr sharedAddr;
    SizeT blockSize;
    UInt numBlocks;
    SizeT align;
    Bool exact;
    GateMP_Handle gate;
} HeapBufMP_Params;

typedef struct HeapBufMP_ExtendedStats {
    UInt maxAllocatedBlocks;
    UInt numAllocatedBlocks;
} HeapBufMP_ExtendedStats;

Void HeapBufMP_Params_init(HeapBufMP_Params *params);
HeapBufMP_Handle HeapBufMP_create(const HeapBufMP_Params *params);
Int HeapBufMP_delete(HeapBufMP_Handle *handle);
Int HeapBufMP_open(String name, HeapBufMP_Handle *handle);
Int HeapBufMP_openByAddr(Ptr sharedAddr, HeapBufMP_Handle *handle);
Int HeapBufMP_close(HeapBufMP_Handle *handle);
SizeT HeapBufMP_sharedMemReq(const HeapBufMP_Params *params);

Void *HeapBufMP_alloc(HeapBufMP_Handle handle, SizeT size, SizeT align);
Void HeapBufMP_free(HeapBufMP_Handle handle, Ptr block, SizeT size);
Void HeapBufMP_getStats(HeapBufMP_Handle handle, Ptr stats);
Void HeapBufMP_getExtendedStats(HeapBufMP_Handle handle, HeapBufMP_ExtendedStats *stats);

YOKE_TI_END

#endif
