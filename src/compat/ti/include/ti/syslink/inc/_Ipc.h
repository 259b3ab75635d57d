/* Ipc's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__IPC_H
#define YOKE_TI_SYSLINK_INC__IPC_H

#include <ti/ipc/Ipc.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct Ipc_Config {
    UInt16 numProcessors;
} Ipc_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void Ipc_getConfig(Ipc_Config *config);
Int Ipc_setup(const Ipc_Config *config);
Int Ipc_destroy(Void);

YOKE_TI_END

#endif
