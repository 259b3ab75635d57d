/* Notify's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__NOTIFY_H
#define YOKE_TI_SYSLINK_INC__NOTIFY_H

#include <ti/ipc/Notify.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct Notify_Config {
    UInt32 numEvents;
    UInt32 sendEventPollCount;
    UInt16 numLines;
    UInt16 reservedEvents;
} Notify_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void Notify_getConfig(Notify_Config *config);
Int Notify_setup(const Notify_Config *config);
Int Notify_destroy(Void);

YOKE_TI_END

#endif
