/* ProcMgr's start-up calls, which share their count with SysLink_setup() and SysLink_destroy(). */
#ifndef YOKE_TI_SYSLINK_INC_PROCMGR_H
#define YOKE_TI_SYSLINK_INC_PROCMGR_H

#include <ti/syslink/ProcMgr.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ProcMgr_Config {
    UInt32 reserved;
} ProcMgr_Config;

Void ProcMgr_getConfig(ProcMgr_Config *config);

/* Counted: a repeat gives S_ALREADYSETUP, and a destroy that leaves one S_SETUP. The last destroy closes this
 * process's handles and leaves the cores as they are. */
Int ProcMgr_setup(ProcMgr_Config *config);
Int ProcMgr_destroy(Void);

#ifdef __cplusplus
}
#endif

#endif
