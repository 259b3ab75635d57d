/* SharedRegion's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__SHAREDREGION_H
#define YOKE_TI_SYSLINK_INC__SHAREDREGION_H

#include <ti/ipc/SharedRegion.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define SharedRegion_INVALIDSRPTR 0xFFFFFFFFu

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct SharedRegion_Config {
    UInt16 numEntries;
    Bool translate;
    SizeT cacheLineSize;
} SharedRegion_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void SharedRegion_getConfig(SharedRegion_Config *config);
Int SharedRegion_setup(const SharedRegion_Config *config);
Int SharedRegion_destroy(Void);

YOKE_TI_END

#endif
