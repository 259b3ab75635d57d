/* The parameters of a FrameQBufMgr in shared memory. */
#ifndef YOKE_TI_SYSLINK_FRAMEQBUFMGR_SHMEM_H
#define YOKE_TI_SYSLINK_FRAMEQBUFMGR_SHMEM_H

#include <ti/ipc/GateMP.h>
#include <ti/syslink/FrameQBufMgr.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

typedef FrameQBufMgr_FrameBufParams FrameQBufMgr_ShMem_FrameBufParams;

/* Headers lie with the buffers, in the memory that the three FrmBuf fields describe. */
typedef struct FrameQBufMgr_ShMem_Params {
    FrameQBufMgr_CreateParams commonCreateParams;
    GateMP_Handle gate; /* this and the next two have no effect */
    GateMP_LocalProtect localProtect;
    GateMP_RemoteProtect remoteProtect;
    Ptr sharedAddr;
    UInt32 sharedAddrSize;
    UInt32 regionId;
    UInt32 headerInterfaceType;
    UInt32 bufInterfaceType;
    Ptr sharedAddrHdrBuf;
    UInt32 sharedAddrHdrBufSize;
    UInt32 hdrBuf_regionId;
    Ptr sharedAddrFrmBuf;
    UInt32 sharedAddrFrmBufSize;
    UInt32 frmBuf_regionId;
    UInt32 numFreeFramePools;
    UInt32 numFreeFramesInPool[FrameQBufMgr_MAX_POOLS];
    UInt32 numFreeHeaderBufsInPool[FrameQBufMgr_MAX_POOLS]; /* spare ones, for duplicates */
    UInt32 frameHeaderBufSize[FrameQBufMgr_MAX_POOLS];
    UInt32 numFrameBufsInFrame[FrameQBufMgr_MAX_POOLS];
    FrameQBufMgr_FrameBufParams *frameBufParams[FrameQBufMgr_MAX_POOLS];
    UInt32 cpuAccessFlags;
    UInt32 numNotifyEntries;
} FrameQBufMgr_ShMem_Params;

typedef struct FrameQBufMgr_ShMem_OpenParams {
    FrameQBufMgr_CommonOpenParams commonOpenParams;
} FrameQBufMgr_ShMem_OpenParams;

void FrameQBufMgr_ShMem_Params_init(FrameQBufMgr_ShMem_Params *params);

/* Returns the size for sharedAddr, or 0 if the parameters are not valid. */
UInt32 FrameQBufMgr_ShMem_sharedMemReq(const FrameQBufMgr_ShMem_Params *params, UInt32 *headerBytes,
                                       UInt32 *frameBytes);

YOKE_TI_END

#endif
