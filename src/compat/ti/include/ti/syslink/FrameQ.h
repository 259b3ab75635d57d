/* Queues of frames from one writer to every reader. */
#ifndef YOKE_TI_SYSLINK_FRAMEQ_H
#define YOKE_TI_SYSLINK_FRAMEQ_H

#include <ti/syslink/FrameQDefs.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define FrameQ_S_ALREADYDESTROYED 2
#define FrameQ_S_ALREADYSETUP 1
#define FrameQ_S_SUCCESS 0
#define FrameQ_E_FAIL (-1)
#define FrameQ_E_INVALIDARG (-2)
#define FrameQ_E_NOTFOUND (-3)
#define FrameQ_E_INST_EXISTS (-4)
#define FrameQ_E_WRITER_EXISTS (-5)
#define FrameQ_E_ALLOC_FRAME (-6)
#define FrameQ_E_ALLOC_FRAMEBUF (-7)
#define FrameQ_E_MEMORY (-8)
#define FrameQ_E_EMPTY (-9)
#define FrameQ_E_CREATE_NAMESERVER (-10)
#define FrameQ_E_CREATE_GATEMP (-11)
#define FrameQ_E_OPEN_GATEMP (-12)
#define FrameQ_E_FAIL_CLIENTN0TIFYMGR_CREATE (-13)
#define FrameQ_E_FAIL_CLIENTN0TIFYMGR_OPEN (-14)
#define FrameQ_E_MAX_READERS (-15)
#define FrameQ_E_ACCESSDENIED (-16)
#define FrameQ_E_INVALIDSTATE (-17)
#define FrameQ_E_OSFAILURE (-18)
#define FrameQ_E_FAIL_NAMESERVERADD (-19)
#define FrameQ_E_INVALID_INTERFACE (-20)
#define FrameQ_E_NOTIMPLEMENTED (-21)
#define FrameQ_E_OPEN_NAMESERVER (-22)
#define FrameQ_E_INVALID_FRAMEQBUFMGRID (-23)
#define FrameQ_E_INSUFFICENT_FRAMES (-24)
#define FrameQ_E_ALLOC_MEMORY (-25)
#define FrameQ_E_FRAMEQBUFMGROPEN (-26)
#define FrameQ_E_LISTMPOPEN (-27)
#define FrameQ_E_CLIENTNOTIFYMGRREGCLIENT (-28)
#define FrameQ_E_FRAMEQBUFMGRREGCLIENT (-29)
#define FrameQ_E_CLIENTNOTIFYMGRUNREGCLIENT (-30)
#define FrameQ_E_FRAMEQBUFMGRUNREGCLIENT (-31)
#define FrameQ_E_ALREADYREGISTERED (-32)
#define FrameQ_E_NAMESERVERADD (-33)

#define FrameQ_MAX_NAMELEN 32
#define FrameQ_MAX_INST_READERS 2
#define FrameQ_MAXFILLEDQUEUS_FOR_READER 16
#define FrameQ_MAX_INSTANCES 64
#define FrameQ_MAX_FRAMESINVAPI 64
#define FrameQ_NOTIFY_RESERVED_EVENTNO 1

typedef enum FrameQ_OpenMode {
    FrameQ_MODE_NONE,
    FrameQ_MODE_WRITER,
    FrameQ_MODE_READER
} FrameQ_OpenMode;

typedef enum FrameQ_NotifyType {
    FrameQ_NOTIFICATION_NONE,
    FrameQ_NOTIFICATION_ALWAYS,
    FrameQ_NOTIFICATION_ONCE,
    FrameQ_NOTIFICATION_HDWRFIFO_ALWAYS,
    FrameQ_NOTIFICATION_HDWRFIFO_ONCE,
} FrameQ_NotifyType;

typedef struct FrameQ_Object *FrameQ_Handle;
typedef UInt16 FrameQ_NotifyMsg;
typedef void (*FrameQ_NotifyFunc)(FrameQ_Handle handle, Ptr arg, FrameQ_NotifyMsg msg);
typedef Frame_FrameHeader *FrameQ_Frame;
typedef Frame_FrameHeader FrameQ_FrameHeader;
typedef Frame_FrameBufInfo FrameQ_FrameBufInfo;

typedef enum FrameQ_Interface {
    FrameQ_INTERFACE_SHAREDMEM,
    FrameQ_INTERFACE_NONE
} FrameQ_Interface;

/* Every buffer gets cache upkeep, whatever these say. */
typedef enum FrameQ_CpuAccessFlags {
    FrameQ_FRAMEBUF0_CPUACCESS = 0x10000,
    FrameQ_FRAMEBUF1_CPUACCESS = 0x20000,
    FrameQ_FRAMEBUF2_CPUACCESS = 0x40000,
    FrameQ_FRAMEBUF3_CPUACCESS = 0x80000,
    FrameQ_FRAMEBUF4_CPUACCESS = 0x100000,
    FrameQ_FRAMEBUF5_CPUACCESS = 0x200000,
    FrameQ_FRAMEBUF6_CPUACCESS = 0x400000,
    FrameQ_FRAMEBUF7_CPUACCESS = 0x800000,
} FrameQ_CpuAccessFlags;

typedef struct FrameQ_CreateParams {
    UInt32 size;
    FrameQ_Interface ctrlInterfaceType;
    String name;
    Bool openFlag;
} FrameQ_CreateParams;

typedef struct FrameQ_CommonOpenParams {
    String name;
    Ptr sharedAddr;
    UInt32 openMode;
    UInt32 cpuAccessFlags;
} FrameQ_CommonOpenParams;

/* getConfig reports these, and setup ignores changes. */
typedef struct FrameQ_Config {
    UInt32 eventNo;
    UInt8 maxInstances;
    UInt32 usedefaultgate;
} FrameQ_Config;

typedef struct FrameQ_NotifyParams {
    FrameQ_NotifyType notifyType;
    UInt32 watermark;
    FrameQ_NotifyFunc cbFxnPtr; /* gets cbClientHandle and cbContext */
    Ptr cbContext;
    Ptr cbClientHandle;
} FrameQ_NotifyParams;

Void FrameQ_getConfig(FrameQ_Config *config);
Int32 FrameQ_setup(FrameQ_Config *config);
Int32 FrameQ_destroy(Void);

/* Takes a FrameQ_ShMem_Params. The open calls take a FrameQ_ShMem_OpenParams. */
FrameQ_Handle FrameQ_create(Ptr params);
Int32 FrameQ_delete(FrameQ_Handle *handle);
Int32 FrameQ_open(Ptr openParams, FrameQ_Handle *handle);
Int32 FrameQ_openByAddr(FrameQ_Handle *handle, Ptr openParams);
Int32 FrameQ_close(FrameQ_Handle *handle);

/* No call waits for a frame. The vector calls do everything or nothing. */
Int32 FrameQ_alloc(FrameQ_Handle handle, FrameQ_Frame *frame);
Int32 FrameQ_allocv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 freeQId[], UInt8 *count);
Int32 FrameQ_free(FrameQ_Handle handle, FrameQ_Frame frame);
Int32 FrameQ_freev(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 count);
Int32 FrameQ_getNumFreeFrames(FrameQ_Handle handle, UInt32 *count);
Int32 FrameQ_registerNotifier(FrameQ_Handle handle, FrameQ_NotifyParams *params);
Int32 FrameQ_unregisterNotifier(FrameQ_Handle handle);
Int32 FrameQ_control(FrameQ_Handle handle, Int32 command, Ptr arg); /* gives E_NOTIMPLEMENTED */

/* A reader's put returns frames to the front of its own queues. */
Int32 FrameQ_put(FrameQ_Handle handle, FrameQ_Frame frame);
Int32 FrameQ_putv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 filledQueueId[], UInt8 count);
Int32 FrameQ_get(FrameQ_Handle handle, FrameQ_Frame *frame);
Int32 FrameQ_getv(FrameQ_Handle handle, FrameQ_Frame frames[], UInt32 filledQueueId[], UInt8 *count);
Int32 FrameQ_dup(FrameQ_Handle handle, FrameQ_Frame frame, FrameQ_Frame *copy);
Int32 FrameQ_sendNotify(FrameQ_Handle handle, UInt16 msg);
Int32 FrameQ_getNumFrames(FrameQ_Handle handle, UInt32 *count);
Int32 FrameQ_getvNumFrames(FrameQ_Handle handle, UInt32 counts[], UInt8 filledQId[], UInt8 count);
Int32 FrameQ_getvNumFreeFrames(FrameQ_Handle handle, UInt32 counts[], UInt8 freeQId[], UInt8 count);
Int32 FrameQ_isSupportedInterface(UInt32 type);

/* The getters give NULL or 0 for a NULL frame, or a buffer that it lacks. */
Ptr FrameQ_getExtendedHeaderPtr(FrameQ_Frame frame);
UInt32 FrameQ_getNumFrameBuffers(FrameQ_Frame frame);
Ptr FrameQ_getFrameBuffer(FrameQ_Frame frame, UInt32 index);
UInt32 FrameQ_getFrameBufSize(FrameQ_Frame frame, UInt32 index);
UInt32 FrameQ_getFrameBufValidSize(FrameQ_Frame frame, UInt32 index);
UInt32 FrameQ_getFrameBufDataStartOffset(FrameQ_Frame frame, UInt32 index);
Int32 FrameQ_setFrameBufValidSize(FrameQ_Frame frame, UInt32 index, UInt32 size);
Int32 FrameQ_setFrameBufDataStartOffset(FrameQ_Frame frame, UInt32 index, UInt32 offset);

YOKE_TI_END

#endif
