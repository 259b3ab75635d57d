/* Private start-up calls, counted together with SysLink's. */
#ifndef YOKE_TI_SYSLINK_UTILS_MEMORYOS_H
#define YOKE_TI_SYSLINK_UTILS_MEMORYOS_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

Int32 MemoryOS_setup(Void);
Int32 MemoryOS_destroy(Void);

YOKE_TI_END

#endif
