/* NameServer's private start-up calls, counted together with SysLink's. */
#ifndef YOKE_TI_SYSLINK_INC__NAMESERVER_H
#define YOKE_TI_SYSLINK_INC__NAMESERVER_H

#include <ti/ipc/NameServer.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

Int NameServer_setup(Void);
Int NameServer_destroy(Void);

YOKE_TI_END

#endif
