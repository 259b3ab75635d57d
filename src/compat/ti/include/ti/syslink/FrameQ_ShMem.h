/* The parameters of a FrameQ in shared memory. */
#ifndef YOKE_TI_SYSLINK_FRAMEQ_SHMEM_H
#define YOKE_TI_SYSLINK_FRAMEQ_SHMEM_H

#include <ti/ipc/GateMP.h>
#include <ti/syslink/FrameQ.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

typedef struct FrameQ_ShMem_Params {
    FrameQ_CreateParams commonCreateParams;
    GateMP_Handle gate; /* this and the next two have no effect */
    GateMP_LocalProtect localProtect;
    GateMP_RemoteProtect remoteProtect;
    Ptr sharedAddr;
    UInt32 sharedAddrSize;
    UInt32 regionId;
    UInt32 numReaders;
    UInt32 numQueues;
    UInt32 cpuAccessFlags;
    String frameQBufMgrName;
    Ptr frameQBufMgrSharedAddr; /* used if there is no name */
} FrameQ_ShMem_Params;

typedef struct FrameQ_ShMem_OpenParams {
    FrameQ_CommonOpenParams commonOpenParams;
} FrameQ_ShMem_OpenParams;

void FrameQ_ShMem_Params_init(FrameQ_ShMem_Params *params);
UInt32 FrameQ_ShMem_sharedMemReq(const FrameQ_ShMem_Params *params);

YOKE_TI_END

#endif
