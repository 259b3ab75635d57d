/* The base types that SysLink and IPC 3 have in common on Linux. Programs include a Std.h instead. */
#ifndef YOKE_TI_LINUX_TYPES_H
#define YOKE_TI_LINUX_TYPES_H

#include <ti/yoke_base_types.h>

typedef unsigned int SizeT;
typedef int *IArg;
typedef unsigned int *UArg;

typedef UInt32 Error_Block;
#define Error_init(eb) (*(eb) = 0)

#endif
