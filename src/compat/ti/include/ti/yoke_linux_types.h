/* The base types that SysLink and IPC 3 have in common on Linux. Programs include a Std.h instead. */
#ifndef YOKE_TI_LINUX_TYPES_H
#define YOKE_TI_LINUX_TYPES_H

#include <stddef.h>
#include <stdint.h>

#define Void void

#undef TRUE
#undef FALSE
#define TRUE 1
#define FALSE 0

typedef char Char;
typedef unsigned char UChar;
typedef short Short;
typedef unsigned short UShort;
typedef int Int;
typedef unsigned int UInt;
typedef long Long;
typedef unsigned long ULong;
typedef float Float;
typedef double Double;
typedef long double LDouble;
typedef void *Ptr;
typedef char *String;
typedef const char *CString;
typedef unsigned int SizeT;
typedef int *IArg;
typedef unsigned int *UArg;

typedef int16_t Int16;
typedef int32_t Int32;
typedef uint8_t UInt8, Bits8;
typedef uint16_t UInt16, Bits16;
typedef uint32_t UInt32, Bits32;

typedef UInt32 Error_Block;
#define Error_init(eb) (*(eb) = 0)

#endif
