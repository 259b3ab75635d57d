/* Heaps of blocks of several sizes. A cast makes the handle an IHeap_Handle. */
#ifndef YOKE_TI_IPC_HEAPMULTIBUFMP_H
#define YOKE_TI_IPC_HEAPMULTIBUFMP_H

#include <ti/ipc/GateMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define HeapMultiBufMP_S_BUSY 2
#define HeapMultiBufMP_S_ALREADYSETUP 1
#define HeapMultiBufMP_S_SUCCESS 0
#define HeapMultiBufMP_E_FAIL (-1)
#define HeapMultiBufMP_E_INVALIDARG (-2)
#define HeapMultiBufMP_E_MEMORY (-3)
#define HeapMultiBufMP_E_ALREADYEXISTS (-4)
#define HeapMultiBufMP_E_NOTFOUND (-5)
#define HeapMultiBufMP_E_TIMEOUT (-6)
#define HeapMultiBufMP_E_INVALIDSTATE (-7)
#define HeapMultiBufMP_E_OSFAILURE (-8)
#define HeapMultiBufMP_E_RESOURCE (-9)
#define HeapMultiBufMP_E_RESTART (-10)

#define HeapMultiBufMP_MAXBUCKETS 8

typedef struct HeapMultiBufMP_Object *HeapMultiBufMP_Handle;

typedef struct HeapMultiBufMP_Bucket {
    SizeT blockSize;
    UInt numBlocks;
    SizeT align;
} HeapMultiBufMP_Bucket;

typedef struct HeapMultiBufMP_Params {
    GateMP_Handle gate;
    Bool exact;
    String name;
    Int numBuckets;
    HeapMultiBufMP_Bucket *bucketEntries;
    UInt16 regionId;
    Ptr sharedAddr;
} HeapMultiBufMP_Params;

typedef struct HeapMultiBufMP_ExtendedStats {
    UInt numBuckets;
    UInt numBlocks[HeapMultiBufMP_MAXBUCKETS];
    UInt blockSize[HeapMultiBufMP_MAXBUCKETS];
    UInt align[HeapMultiBufMP_MAXBUCKETS];
    UInt maxAllocatedBlocks[HeapMultiBufMP_MAXBUCKETS];
    UInt numAllocatedBlocks[HeapMultiBufMP_MAXBUCKETS];
} HeapMultiBufMP_ExtendedStats;

Void HeapMultiBufMP_Params_init(HeapMultiBufMP_Params *params);
HeapMultiBufMP_Handle HeapMultiBufMP_create(const HeapMultiBufMP_Params *params);
Int HeapMultiBufMP_delete(HeapMultiBufMP_Handle *handle);
Int HeapMultiBufMP_open(String name, HeapMultiBufMP_Handle *handle);
Int HeapMultiBufMP_openByAddr(Ptr sharedAddr, HeapMultiBufMP_Handle *handle);
Int HeapMultiBufMP_close(HeapMultiBufMP_Handle *handle);
SizeT HeapMultiBufMP_sharedMemReq(const HeapMultiBufMP_Params *params);

Void *HeapMultiBufMP_alloc(HeapMultiBufMP_Handle handle, SizeT size, SizeT align);
Void HeapMultiBufMP_free(HeapMultiBufMP_Handle handle, Ptr block, SizeT size);
Void HeapMultiBufMP_getStats(HeapMultiBufMP_Handle handle, Ptr stats);
Void HeapMultiBufMP_getExtendedStats(HeapMultiBufMP_Handle handle, HeapMultiBufMP_ExtendedStats *stats);

YOKE_TI_END

#endif
