/* HeapBufMP's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__HEAPBUFMP_H
#define YOKE_TI_SYSLINK_INC__HEAPBUFMP_H

#include <ti/ipc/HeapBufMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct HeapBufMP_Config {
    UInt maxRuntimeEntries;
    UInt maxNameLen;
    Bool trackAllocs;
} HeapBufMP_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void HeapBufMP_getConfig(HeapBufMP_Config *config);
Int HeapBufMP_setup(const HeapBufMP_Config *config);
Int HeapBufMP_destroy(Void);

YOKE_TI_END

#endif
