/* MessageQ's private start-up calls. */
#ifndef YOKE_TI_SYSLINK_INC__MESSAGEQ_H
#define YOKE_TI_SYSLINK_INC__MESSAGEQ_H

#include <ti/ipc/MessageQ.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

/* The system file sets the limits. getConfig reports them, and setup ignores changes. */
typedef struct MessageQ_Config {
    Bool traceFlag;
    UInt16 numHeaps;
    UInt maxRuntimeEntries;
    UInt maxNameLen;
} MessageQ_Config;

/* Counted together with SysLink_setup and SysLink_destroy. */
Void MessageQ_getConfig(MessageQ_Config *config);
Int MessageQ_setup(const MessageQ_Config *config);
Int MessageQ_destroy(Void);

YOKE_TI_END

#endif
