/* SysLink's base types. */
#ifndef YOKE_TI_SYSLINK_STD_H
#define YOKE_TI_SYSLINK_STD_H

#if defined(SYSLINK_BUILD_RTOS)
#include <xdc/std.h>
#elif defined(YOKE_IPC3)
#error "IPC 3 has no SysLink on Linux: include <ti/ipc/Std.h>, or compile with --api syslink"
#else
#include <stdio.h>
#include <ti/yoke_linux_types.h>

typedef char Int8;
typedef unsigned short Bool;
#endif

#endif
