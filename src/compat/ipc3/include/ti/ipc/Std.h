/* IPC 3's base types. */
#ifndef YOKE_TI_IPC_STD_H
#define YOKE_TI_IPC_STD_H

#ifdef SYSLINK_BUILD_RTOS
#include <xdc/std.h>
#else
#include <stdbool.h>
#include <ti/yoke_linux_types.h>
#include <unistd.h>

#define FAIL (-1)

typedef int8_t Int8;
typedef uint64_t UInt64, Bits64;
typedef bool Bool;
typedef void *Handle;
#endif

#endif
