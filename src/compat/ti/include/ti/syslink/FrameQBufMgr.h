/* Pools of frames, which any number of FrameQs can share. */
#ifndef YOKE_TI_SYSLINK_FRAMEQBUFMGR_H
#define YOKE_TI_SYSLINK_FRAMEQBUFMGR_H

#include <ti/syslink/FrameQDefs.h>
#include <ti/syslink/SysLink.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define FrameQBufMgr_S_ALREADYDESTROYED 2
#define FrameQBufMgr_S_ALREADYSETUP 1
#define FrameQBufMgr_S_SUCCESS 0
#define FrameQBufMgr_E_FAIL (-1)
#define FrameQBufMgr_E_INVALIDARG (-2)
#define FrameQBufMgr_E_NOTFOUND (-3)
#define FrameQBufMgr_E_INST_EXISTS (-4)
#define FrameQBufMgr_E_ALLOC_BUF (-5)
#define FrameQBufMgr_E_ALLOC_MEMORY (-6)
#define FrameQBufMgr_E_CREATE_NAMESERVER (-7)
#define FrameQBufMgr_E_FAIL_CLIENTN0TIFYMGR_CREATE (-8)
#define FrameQBufMgr_E_CLIENTN0TIFYMGR_OPEN (-9)
#define FrameQBufMgr_E_CREATE_GATEMP (-10)
#define FrameQBufMgr_E_OPEN_GATEMP (-11)
#define FrameQBufMgr_E_MAX_CLIENTS (-12)
#define FrameQBufMgr_E_ACCESSDENIED (-13)
#define FrameQBufMgr_E_NOTIMPLEMENTED (-14)
#define FrameQBufMgr_E_INVALIDSTATE (-15)
#define FrameQBufMgr_E_OSFAILURE (-16)
#define FrameQBufMgr_E_MAXINSTANCES (-17)
#define FrameQBufMgr_E_INVALID_INTERFACE (-18)
#define FrameQBufMgr_E_OPEN_NAMESERVER (-19)
#define FrameQBufMgr_E_INSUFFICIENT_HDRBUFS (-20)
#define FrameQBufMgr_E_ALLOC_FRAME (-21)
#define FrameQBufMgr_E_ALLOC_ALLFRAMES (-22)
#define FrameQBufMgr_E_INVALID_MEMMGRTYPE (-23)
#define FrameQBufMgr_E_INVALID_HDRINTERFACETYPE (-24)
#define FrameQBufMgr_E_INVALID_BUFINTERFACETYPE (-25)
#define FrameQBufMgr_E_NAMESERVERADD (-33)

#define FrameQBufMgr_MAXNAMELEN 32
#define FrameQBufMgr_MAXINSTANCES 64
#define FrameQBufMgr_MAX_POOLS 64
#define FrameQBufMgr_MAX_FRAMEBUFS 8
#define FrameQBufMgr_POOL_MAXFRAMES 32
#define FrameQBufMgr_POOL_MAXHDRS 64
#define FrameQBufMgr_NOTIFY_RESERVED_EVENTNO 0

typedef enum FrameQBufMgr_HeaderInterface {
    FrameQBufMgr_HDRINTERFACE_SHAREDMEM
} FrameQBufMgr_HeaderInterface;

/* There is no tiler: a create that asks for it fails. */
typedef enum FrameQBufMgr_BufInterface {
    FrameQBufMgr_BUFINTERFACE_SHAREDMEM,
    FrameQBufMgr_BUFINTERFACE_TILERMEM
} FrameQBufMgr_BufInterface;

typedef struct FrameQBufMgr_FrameBufParams {
    UInt32 size;
    UInt32 pixelFormat;
    UInt32 height;
    UInt32 width;
    UInt32 align;
} FrameQBufMgr_FrameBufParams;

typedef struct FrameQBufMgr_CommonOpenParams {
    String name;
    UInt32 cpuAccessFlags;
    Ptr sharedAddr;
} FrameQBufMgr_CommonOpenParams;

typedef struct FrameQBufMgr_Object *FrameQBufMgr_Handle;
typedef void (*FrameQBufMgr_NotifyFunc)(FrameQBufMgr_Handle handle, Ptr arg, UInt32 msg);
typedef Frame_FrameHeader *FrameQBufMgr_Frame;
typedef Frame_FrameHeader FrameQBufMgr_FrameHeader;
typedef Frame_FrameBufInfo FrameQBufMgr_FrameBufInfo;

typedef enum FrameQBufMgr_Interface {
    FrameQBufMgr_INTERFACE_SHAREDMEM,
    FrameQBufMgr_INTERFACE_NONE
} FrameQBufMgr_Interface;

/* Every buffer gets cache upkeep, whatever these say. */
typedef enum FrameQBufMgr_CpuAccessFlags {
    FrameQBufMgr_FRAMEBUF0_CPUACCESS = 0x10000,
    FrameQBufMgr_FRAMEBUF1_CPUACCESS = 0x20000,
    FrameQBufMgr_FRAMEBUF2_CPUACCESS = 0x40000,
    FrameQBufMgr_FRAMEBUF3_CPUACCESS = 0x80000,
    FrameQBufMgr_FRAMEBUF4_CPUACCESS = 0x100000,
    FrameQBufMgr_FRAMEBUF5_CPUACCESS = 0x200000,
    FrameQBufMgr_FRAMEBUF6_CPUACCESS = 0x400000,
    FrameQBufMgr_FRAMEBUF7_CPUACCESS = 0x800000,
} FrameQBufMgr_CpuAccessFlags;

typedef struct FrameQBufMgr_CreateParams {
    UInt32 size;
    FrameQBufMgr_Interface ctrlInterfaceType;
    String name;
    Bool openFlag;
} FrameQBufMgr_CreateParams;

/* getConfig reports these, and setup ignores changes. */
typedef struct FrameQBufMgr_Config {
    UInt32 eventNo;
    UInt8 maxInstances;
    UInt32 usedefaultgate;
} FrameQBufMgr_Config;

typedef struct FrameQBufMgr_NotifyParams {
    SysLink_NotifyType notifyType;
    UInt32 watermark;
    FrameQBufMgr_NotifyFunc cbFxnPtr; /* gets cbClientHandle and cbContext */
    Ptr cbContext;
    Ptr cbClientHandle;
} FrameQBufMgr_NotifyParams;

Void FrameQBufMgr_getConfig(FrameQBufMgr_Config *config);
Int32 FrameQBufMgr_setup(FrameQBufMgr_Config *config);
Int32 FrameQBufMgr_destroy(Void);

/* Takes a FrameQBufMgr_ShMem_Params. The open calls take a FrameQBufMgr_ShMem_OpenParams. */
FrameQBufMgr_Handle FrameQBufMgr_create(Ptr params);
Int32 FrameQBufMgr_delete(FrameQBufMgr_Handle *handle);
Int32 FrameQBufMgr_open(FrameQBufMgr_Handle *handle, Ptr openParams);
Int32 FrameQBufMgr_openByAddr(FrameQBufMgr_Handle *handle, Ptr openParams);
Int32 FrameQBufMgr_close(FrameQBufMgr_Handle *handle);

/* No call waits for a frame. The vector calls do everything or nothing. */
Int32 FrameQBufMgr_alloc(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame *frame);
Int32 FrameQBufMgr_allocv(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], UInt32 freeQId[],
                          UInt8 *count);
Int32 FrameQBufMgr_free(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame);
Int32 FrameQBufMgr_freev(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], UInt32 count);
Int32 FrameQBufMgr_getNumFreeFrames(FrameQBufMgr_Handle handle, UInt32 *count);
Int32 FrameQBufMgr_registerNotifier(FrameQBufMgr_Handle handle, FrameQBufMgr_NotifyParams *params);
Int32 FrameQBufMgr_unregisterNotifier(FrameQBufMgr_Handle handle);
Int32 FrameQBufMgr_control(FrameQBufMgr_Handle handle, Int32 command, Ptr arg); /* gives E_NOTIMPLEMENTED */

/* dupv fills copies[frame][copy]. */
Int32 FrameQBufMgr_dup(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame, FrameQBufMgr_Frame copies[],
                       UInt32 copyCount);
Int32 FrameQBufMgr_dupv(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frames[], FrameQBufMgr_Frame **copies,
                        UInt32 copyCount, UInt32 frameCount);

UInt32 FrameQBufMgr_getBaseHeaderSize(UInt8 buffers);

/* An id is the same on every processor. getHandle gives one of this program's handles for it, or NULL. */
UInt32 FrameQBufMgr_getId(FrameQBufMgr_Handle handle);
Ptr FrameQBufMgr_getHandle(UInt32 id);

/* Pools keep their size: these give NULL and E_NOTIMPLEMENTED. */
Ptr FrameQBufMgr_add(FrameQBufMgr_Handle handle, UInt8 pool);
Int32 FrameQBufMgr_remove(FrameQBufMgr_Handle handle, UInt8 pool, FrameQBufMgr_Frame frame);

Int32 FrameQBufMgr_writeBack(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame);
Int32 FrameQBufMgr_writeBackHeaderBuf(FrameQBufMgr_Handle handle, Ptr header);
Int32 FrameQBufMgr_writeBackFrameBuf(FrameQBufMgr_Handle handle, Ptr buffer, UInt32 size, UInt8 index);
Int32 FrameQBufMgr_invalidate(FrameQBufMgr_Handle handle, FrameQBufMgr_Frame frame);
Int32 FrameQBufMgr_invalidateHeaderBuf(FrameQBufMgr_Handle handle, Ptr header);
Int32 FrameQBufMgr_invalidateFrameBuf(FrameQBufMgr_Handle handle, Ptr buffer, UInt32 size, UInt8 index);

YOKE_TI_END

#endif
