/* Numbered events with a 32-bit payload. Line 0 is the only line. */
#ifndef YOKE_TI_IPC_NOTIFY_H
#define YOKE_TI_IPC_NOTIFY_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define Notify_S_BUSY 2
#define Notify_S_ALREADYSETUP 1
#define Notify_S_SUCCESS 0
#define Notify_E_FAIL (-1)
#define Notify_E_INVALIDARG (-2)
#define Notify_E_MEMORY (-3)
#define Notify_E_ALREADYEXISTS (-4)
#define Notify_E_NOTFOUND (-5)
#define Notify_E_TIMEOUT (-6)
#define Notify_E_INVALIDSTATE (-7)
#define Notify_E_OSFAILURE (-8)
#define Notify_E_ALREADYSETUP (-9)
#define Notify_E_RESOURCE (-10)
#define Notify_E_RESTART (-11)
#define Notify_E_BUSY (-12)
#define Notify_E_DRIVERNOTREGISTERED (-13)
#define Notify_E_EVTNOTREGISTERED (-14)
#define Notify_E_EVTDISABLED (-15)
#define Notify_E_NOTINITIALIZED (-16)
#define Notify_E_EVTRESERVED (-17)

#define Notify_MAXEVENTS 32
#define Notify_MAX_INTLINES 4
#define Notify_SYSTEMKEY 0xC1D2u

typedef Void (*Notify_FnNotifyCbck)(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload);

Int Notify_registerEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback,
                         UArg arg);
Int Notify_unregisterEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback,
                           UArg arg);
Int Notify_registerEventSingle(UInt16 procId, UInt16 lineId, UInt32 eventId, Notify_FnNotifyCbck callback,
                               UArg arg);
Int Notify_unregisterEventSingle(UInt16 procId, UInt16 lineId, UInt32 eventId);
Int Notify_sendEvent(UInt16 procId, UInt16 lineId, UInt32 eventId, UInt32 payload, Bool waitClear);

Void Notify_disableEvent(UInt16 procId, UInt16 lineId, UInt32 eventId);
Void Notify_enableEvent(UInt16 procId, UInt16 lineId, UInt32 eventId);
UInt Notify_disable(UInt16 procId, UInt16 lineId);
Void Notify_restore(UInt16 procId, UInt16 lineId, UInt key);

Bool Notify_eventAvailable(UInt16 procId, UInt16 lineId, UInt32 eventId);
Bool Notify_intLineRegistered(UInt16 procId, UInt16 lineId);
UInt16 Notify_numIntLines(UInt16 procId);

/* Events need none of the program's memory: sharedMemReq gives 0, and attach ignores the address. */
Int Notify_attach(UInt16 remoteProcId, Ptr sharedAddr);
SizeT Notify_sharedMemReq(UInt16 procId, Ptr sharedAddr);

YOKE_TI_END

#endif
