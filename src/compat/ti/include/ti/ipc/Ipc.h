/* Starting IPC, and attaching to other processors. */
#ifndef YOKE_TI_IPC_IPC_H
#define YOKE_TI_IPC_IPC_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define Ipc_S_BUSY 2
#define Ipc_S_ALREADYSETUP 1
#define Ipc_S_SUCCESS 0
#define Ipc_E_FAIL (-1)
#define Ipc_E_INVALIDARG (-2)
#define Ipc_E_MEMORY (-3)
#define Ipc_E_ALREADYEXISTS (-4)
#define Ipc_E_NOTFOUND (-5)
#define Ipc_E_TIMEOUT (-6)
#define Ipc_E_INVALIDSTATE (-7)
#define Ipc_E_OSFAILURE (-8)
#define Ipc_E_RESOURCE (-9)
#define Ipc_E_RESTART (-10)
#define Ipc_E_NOTREADY (-11)

Int Ipc_start(Void);
Int Ipc_stop(Void);
Int Ipc_attach(UInt16 remoteProcId);
Int Ipc_detach(UInt16 remoteProcId);
Bool Ipc_isAttached(UInt16 remoteProcId);
Int Ipc_writeConfig(UInt16 remoteProcId, UInt32 tag, Ptr cfg, SizeT size);
Int Ipc_readConfig(UInt16 remoteProcId, UInt32 tag, Ptr cfg, SizeT size);

#if YOKE_TI_IPC3_LINUX
typedef struct Ipc_TransportFactoryFxns {
    Int (*createFxn)(Void);
    Void (*deleteFxn)(Void);
    Int (*attachFxn)(UInt16 procId);
    Int (*detachFxn)(UInt16 procId);
} Ipc_TransportFactoryFxns;

Int Ipc_transportConfig(Ipc_TransportFactoryFxns *factory);
#endif

#if YOKE_TI_IPC3
/* There is one cluster, which the system file has configured already. */
Int Ipc_clusterConfig(Void);
#endif

YOKE_TI_END

#endif
