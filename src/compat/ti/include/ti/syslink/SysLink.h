/* Setting SysLink up in a process. */
#ifndef YOKE_TI_SYSLINK_SYSLINK_H
#define YOKE_TI_SYSLINK_SYSLINK_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#ifndef IPC_BUFFER_ALIGN
#define IPC_BUFFER_ALIGN(x, y) (UInt32)((UInt32)(((x) + (y)-1) / (y)) * (y))
#endif

typedef enum SysLink_NotifyType {
    SysLink_NOTIFICATION_NONE,
    SysLink_NOTIFICATION_ALWAYS,
    SysLink_NOTIFICATION_ONCE,
    SysLink_NOTIFICATION_HDWRFIFO_ALWAYS,
    SysLink_NOTIFICATION_HDWRFIFO_ONCE
} SysLink_NotifyType;

/* Overrides, each ended by a semicolon. They apply after those in $SL_PARAMS. */
extern String SysLink_params;

/* Counted. If the set-up fails it prints why, and the other calls give E_INVALIDSTATE. */
Void SysLink_setup(Void);
Void SysLink_destroy(Void);

YOKE_TI_END

#endif
