/* Locks between processors. The holder may enter again. */
#ifndef YOKE_TI_IPC_GATEMP_H
#define YOKE_TI_IPC_GATEMP_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define GateMP_S_BUSY 2
#define GateMP_S_ALREADYSETUP 1
#define GateMP_S_SUCCESS 0
#define GateMP_E_FAIL (-1)
#define GateMP_E_INVALIDARG (-2)
#define GateMP_E_MEMORY (-3)
#define GateMP_E_ALREADYEXISTS (-4)
#define GateMP_E_NOTFOUND (-5)
#define GateMP_E_TIMEOUT (-6)
#define GateMP_E_INVALIDSTATE (-7)
#define GateMP_E_OSFAILURE (-8)
#define GateMP_E_RESOURCE (-9)
#define GateMP_E_RESTART (-10)

typedef enum GateMP_LocalProtect {
    GateMP_LocalProtect_NONE,
    GateMP_LocalProtect_INTERRUPT,
    GateMP_LocalProtect_TASKLET,
    GateMP_LocalProtect_THREAD,
    GateMP_LocalProtect_PROCESS
} GateMP_LocalProtect;

typedef enum GateMP_RemoteProtect {
    GateMP_RemoteProtect_NONE,
    GateMP_RemoteProtect_SYSTEM,
    GateMP_RemoteProtect_CUSTOM1,
    GateMP_RemoteProtect_CUSTOM2
} GateMP_RemoteProtect;

typedef struct GateMP_Object *GateMP_Handle;

typedef struct GateMP_Params {
    String name;
    UInt16 regionId;
    Ptr sharedAddr;
    GateMP_LocalProtect localProtect;
    GateMP_RemoteProtect remoteProtect;
} GateMP_Params;

Void GateMP_Params_init(GateMP_Params *params);
GateMP_Handle GateMP_create(const GateMP_Params *params);
Int GateMP_delete(GateMP_Handle *handle);
Int GateMP_open(String name, GateMP_Handle *handle);
Int GateMP_openByAddr(Ptr sharedAddr, GateMP_Handle *handle);
Int GateMP_close(GateMP_Handle *handle);
SizeT GateMP_sharedMemReq(const GateMP_Params *params);

IArg GateMP_enter(GateMP_Handle handle);
Void GateMP_leave(GateMP_Handle handle, IArg key);
GateMP_Handle GateMP_getDefaultRemote(Void);
GateMP_LocalProtect GateMP_getLocalProtect(GateMP_Handle handle);
GateMP_RemoteProtect GateMP_getRemoteProtect(GateMP_Handle handle);

YOKE_TI_END

#endif
