/* MultiProc's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__MULTIPROC_H
#define YOKE_TI_SYSLINK_INC__MULTIPROC_H

#include <ti/ipc/MultiProc.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define MultiProc_MAXPROCESSORS 10
#define MultiProc_MAXNAMELENGTH 32

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct MultiProc_Config {
    UInt16 numProcessors;
    Char nameList[MultiProc_MAXPROCESSORS][MultiProc_MAXNAMELENGTH];
    UInt16 id;
} MultiProc_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void MultiProc_getConfig(MultiProc_Config *config);
Int MultiProc_setup(const MultiProc_Config *config);
Int MultiProc_destroy(Void);

YOKE_TI_END

#endif
