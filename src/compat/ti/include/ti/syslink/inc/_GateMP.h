/* GateMP's private start-up calls, counted together with SysLink's. */
#ifndef YOKE_TI_SYSLINK_INC__GATEMP_H
#define YOKE_TI_SYSLINK_INC__GATEMP_H

#include <ti/ipc/GateMP.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

Int GateMP_setup(Void);
Int GateMP_destroy(Void);

YOKE_TI_END

#endif
