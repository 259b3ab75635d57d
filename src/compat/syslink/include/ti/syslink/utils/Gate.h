/* One lock for the whole process. The holder may enter again. */
#ifndef YOKE_TI_SYSLINK_UTILS_GATE_H
#define YOKE_TI_SYSLINK_UTILS_GATE_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

IArg Gate_enterSystem(Void);
Void Gate_leaveSystem(IArg key);

YOKE_TI_END

#endif
