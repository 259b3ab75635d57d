/* The host's half of attaching to a slave. */
#ifndef YOKE_TI_SYSLINK_IPCHOST_H
#define YOKE_TI_SYSLINK_IPCHOST_H

#include <ti/ipc/Ipc.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define Ipc_CONTROLCMD_LOADCALLBACK ((Int32)0xBABE0000)
#define Ipc_CONTROLCMD_STARTCALLBACK ((Int32)0xBABE0001)
#define Ipc_CONTROLCMD_STOPCALLBACK ((Int32)0xBABE0002)
#define Ipc_CONTROLCMD_SETTERMINATEPOLICY ((Int32)0xBABE0003)

/* What happens to the slave if this process ends while it is attached. By default, nothing. */
#define Ipc_TERMINATEPOLICY_STOP 1
#define Ipc_TERMINATEPOLICY_NOTIFY 2 /* it gets event 30, with this process's Ipc_runtimeId() */

typedef struct Ipc_Terminate {
    Int policy;
} Ipc_Terminate;

Int Ipc_control(UInt16 procId, Int32 cmdId, Ptr arg);
Int Ipc_runtimeId(UInt8 *runtimeId);

YOKE_TI_END

#endif
