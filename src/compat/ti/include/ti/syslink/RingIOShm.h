/* The parameters of a RingIO in shared memory. */
#ifndef YOKE_TI_SYSLINK_RINGIOSHM_H
#define YOKE_TI_SYSLINK_RINGIOSHM_H

#include <ti/ipc/GateMP.h>
#include <ti/syslink/RingIO.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define RingIOShm_S_PENDINGATTRIBUTE 4
#define RingIOShm_S_NOTCONTIGUOUSDATA 3
#define RingIOShm_S_BUSY 2
#define RingIOShm_S_ALREADYSETUP 1
#define RingIOShm_S_SUCCESS 0
#define RingIOShm_E_FAIL (-1)
#define RingIOShm_E_INVALIDARG (-2)
#define RingIOShm_E_MEMORY (-3)
#define RingIOShm_E_ALREADYEXISTS (-4)
#define RingIOShm_E_NOTFOUND (-5)
#define RingIOShm_E_TIMEOUT (-6)
#define RingIOShm_E_INVALIDSTATE (-7)
#define RingIOShm_E_OSFAILURE (-8)
#define RingIOShm_E_RESOURCE (-9)
#define RingIOShm_E_RESTART (-10)
#define RingIOShm_E_INVALIDMSG (-11)
#define RingIOShm_E_NOTOWNER (-12)
#define RingIOShm_E_REMOTEACTIVE (-13)
#define RingIOShm_E_INVALIDHEAPID (-14)
#define RingIOShm_E_INVALIDPROCID (-15)
#define RingIOShm_E_MAXREACHED (-16)
#define RingIOShm_E_INUSE (-17)
#define RingIOShm_E_INVALIDCONTEXT (-18)
#define RingIOShm_E_BADVERSION (-19)
#define RingIOShm_E_BUFWRAP (-20)
#define RingIOShm_E_BUFEMPTY (-21)
#define RingIOShm_E_BUFFULL (-22)
#define RingIOShm_E_PENDINGDATA (-23)
#define RingIOShm_E_VARIABLEATTRIBUTE (-24)
#define RingIOShm_E_WRONGSTATE (-25)
#define RingIOShm_E_NOTIFYFAIL (-26)
#define RingIOShm_E_PENDINGATTRIBUTE (-27)

/* A NULL address takes the memory from the matching region. The last four fields have no effect. */
typedef struct RingIOShm_Params {
    RingIO_Params commonParams;
    UInt16 ctrlRegionId;
    UInt16 dataRegionId;
    UInt16 attrRegionId;
    Ptr ctrlSharedAddr;
    Ptr dataSharedAddr;
    UInt32 dataSharedAddrSize;
    UInt32 footBufSize;
    Ptr attrSharedAddr;
    UInt32 attrSharedAddrSize;
    GateMP_Handle gateHandle;
    GateMP_LocalProtect localProtect;
    GateMP_RemoteProtect remoteProtect;
    UInt16 remoteProcId;
} RingIOShm_Params;

Void RingIOShm_Params_init(Void *params);

YOKE_TI_END

#endif
