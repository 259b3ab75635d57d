/* A ring of bytes from one writer to one reader, with attributes between them. */
#ifndef YOKE_TI_SYSLINK_RINGIO_H
#define YOKE_TI_SYSLINK_RINGIO_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define RingIO_S_PENDINGATTRIBUTE 4
#define RingIO_S_NOTCONTIGUOUSDATA 3
#define RingIO_S_BUSY 2
#define RingIO_S_ALREADYSETUP 1
#define RingIO_S_SUCCESS 0
#define RingIO_E_FAIL (-1)
#define RingIO_E_INVALIDARG (-2)
#define RingIO_E_MEMORY (-3)
#define RingIO_E_ALREADYEXISTS (-4)
#define RingIO_E_NOTFOUND (-5)
#define RingIO_E_TIMEOUT (-6)
#define RingIO_E_INVALIDSTATE (-7)
#define RingIO_E_OSFAILURE (-8)
#define RingIO_E_RESOURCE (-9)
#define RingIO_E_RESTART (-10)
#define RingIO_E_INVALIDMSG (-11)
#define RingIO_E_NOTOWNER (-12)
#define RingIO_E_REMOTEACTIVE (-13)
#define RingIO_E_INVALIDHEAPID (-14)
#define RingIO_E_INVALIDPROCID (-15)
#define RingIO_E_MAXREACHED (-16)
#define RingIO_E_INUSE (-17)
#define RingIO_E_INVALIDCONTEXT (-18)
#define RingIO_E_BADVERSION (-19)
#define RingIO_E_BUFWRAP (-20)
#define RingIO_E_BUFEMPTY (-21)
#define RingIO_E_BUFFULL (-22)
#define RingIO_E_PENDINGDATA (-23)
#define RingIO_E_VARIABLEATTRIBUTE (-24)
#define RingIO_E_WRONGSTATE (-25)
#define RingIO_E_NOTIFYFAIL (-26)
#define RingIO_E_PENDINGATTRIBUTE (-27)

/* The type that a flush reports when it has met no attribute. */
#define RingIO_INVALID_ATTR 0xFFFF

typedef struct RingIO_Object *RingIO_Handle;
typedef Ptr RingIO_BufPtr;
typedef UInt16 RingIO_NotifyMsg;
typedef void (*RingIO_NotifyFxn)(RingIO_Handle handle, Ptr context, RingIO_NotifyMsg msg);

typedef enum RingIO_Type {
    RingIO_Type_SHAREDMEM
} RingIO_Type;

typedef enum RingIO_OpenMode {
    RingIO_MODE_READER,
    RingIO_MODE_WRITER
} RingIO_OpenMode;

typedef enum RingIO_Flags {
    RingIO_DATABUF_MAINTAINCACHE = 1,
    RingIO_NEED_EXACT_SIZE = 2
} RingIO_Flags;

typedef enum RingIO_NotifyType {
    RingIO_NOTIFICATION_NONE,
    RingIO_NOTIFICATION_ALWAYS,
    RingIO_NOTIFICATION_ONCE,
    RingIO_NOTIFICATION_HDWRFIFO_ALWAYS,
    RingIO_NOTIFICATION_HDWRFIFO_ONCE,
} RingIO_NotifyType;

typedef struct RingIO_Params {
    String name;
    RingIO_Type interfaceType;
} RingIO_Params;

typedef struct RingIO_openParams {
    UInt32 flags;
    RingIO_OpenMode openMode;
} RingIO_openParams;

typedef struct RingIO_sharedMemReqDetails {
    UInt32 ctrlSharedMemReq;
    UInt32 dataSharedMemReq;
    UInt32 attrSharedMemReq;
} RingIO_sharedMemReqDetails;

/* Clears a RingIO_Params, which may be the start of a RingIOShm_Params. */
Void RingIO_Params_init(Void *params);

/* These two take a RingIOShm_Params. The created handle is only good for RingIO_delete. */
UInt32 RingIO_sharedMemReq(const Void *params, RingIO_sharedMemReqDetails *details);
RingIO_Handle RingIO_create(const Void *params);
Int RingIO_delete(RingIO_Handle *handle);

/* `procIds` is NULL, or a list of creators that MultiProc_INVALIDID ends. */
Int RingIO_open(String name, const RingIO_openParams *params, UInt16 *procIds, RingIO_Handle *handle);
Int RingIO_openByAddr(Ptr ctrlSharedAddr, const RingIO_openParams *params, RingIO_Handle *handle);
Int RingIO_close(RingIO_Handle *handle);

/* Never waits. *size becomes the grant, which a writer can also have after E_BUFFULL and E_BUFWRAP. */
Int RingIO_acquire(RingIO_Handle handle, RingIO_BufPtr *data, UInt32 *size);
Int RingIO_release(RingIO_Handle handle, UInt32 size);
Int RingIO_cancel(RingIO_Handle handle);
Int RingIO_flush(RingIO_Handle handle, Bool hardFlush, UInt16 *type, UInt32 *param, UInt32 *bytesFlushed);

Int RingIO_setAttribute(RingIO_Handle handle, UInt16 type, UInt32 param, Bool sendNotification);
Int RingIO_setvAttribute(RingIO_Handle handle, UInt16 type, UInt32 param, RingIO_BufPtr data, UInt32 size,
                         Bool sendNotification);
Int RingIO_getAttribute(RingIO_Handle handle, UInt16 *type, UInt32 *param);
Int RingIO_getvAttribute(RingIO_Handle handle, UInt16 *type, UInt32 *param, RingIO_BufPtr buffer,
                         UInt32 *size);

Int RingIO_registerNotifier(RingIO_Handle handle, RingIO_NotifyType type, UInt32 watermark,
                            RingIO_NotifyFxn function, Ptr context);
Int RingIO_unregisterNotifier(RingIO_Handle handle);
Int RingIO_setNotifyType(RingIO_Handle handle, RingIO_NotifyType type);
Int RingIO_setWaterMark(RingIO_Handle handle, UInt32 watermark);
Int RingIO_sendNotify(RingIO_Handle handle, RingIO_NotifyMsg msg);

/* All give (UInt)-1 for a handle that is not an open end. */
UInt RingIO_getValidSize(RingIO_Handle handle);
UInt RingIO_getEmptySize(RingIO_Handle handle);
UInt RingIO_getValidAttrSize(RingIO_Handle handle);
UInt RingIO_getEmptyAttrSize(RingIO_Handle handle);
UInt RingIO_getAcquiredOffset(RingIO_Handle handle);
UInt RingIO_getAcquiredSize(RingIO_Handle handle);
UInt RingIO_getWaterMark(RingIO_Handle handle);

YOKE_TI_END

#endif
