/* HeapMemMP's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__HEAPMEMMP_H
#define YOKE_TI_SYSLINK_INC__HEAPMEMMP_H

#include <ti/ipc/HeapMemMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct HeapMemMP_Config {
    UInt maxRuntimeEntries;
    UInt maxNameLen;
} HeapMemMP_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void HeapMemMP_getConfig(HeapMemMP_Config *config);
Int HeapMemMP_setup(const HeapMemMP_Config *config);
Int HeapMemMP_destroy(Void);

YOKE_TI_END

#endif
