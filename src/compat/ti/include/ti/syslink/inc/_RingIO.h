/* RingIO's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__RINGIO_H
#define YOKE_TI_SYSLINK_INC__RINGIO_H

#include <ti/syslink/RingIO.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct RingIO_Config {
    UInt maxRuntimeEntries;
    UInt maxNameLen;
} RingIO_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void RingIO_getConfig(RingIO_Config *config);
Int RingIO_setup(const RingIO_Config *config);
Int RingIO_destroy(Void);

YOKE_TI_END

#endif
