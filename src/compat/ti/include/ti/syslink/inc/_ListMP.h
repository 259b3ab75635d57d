/* ListMP's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__LISTMP_H
#define YOKE_TI_SYSLINK_INC__LISTMP_H

#include <ti/ipc/ListMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct ListMP_Config {
    UInt maxRuntimeEntries;
    UInt maxNameLen;
} ListMP_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void ListMP_getConfig(ListMP_Config *config);
Int ListMP_setup(const ListMP_Config *config);
Int ListMP_destroy(Void);

YOKE_TI_END

#endif
