/* What ProcMgr's two files share. */
#ifndef YOKE_COMPAT_SYSLINK_PROCMGR_H
#define YOKE_COMPAT_SYSLINK_PROCMGR_H

#include "compat/ti/ti.h"

#include <ti/syslink/ProcMgr.h>

/* The core of an open handle, or a failure. */
Int yoke_procmgr_core(ProcMgr_Handle handle);

/* The same, with the core's status. Its boot mode is the one that this process attached with, if it did. */
Int yoke_procmgr_describe(ProcMgr_Handle handle, yoke_core_status *status);

#endif
