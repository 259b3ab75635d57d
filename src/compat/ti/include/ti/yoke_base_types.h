/* The base types that are the same on every side. Programs include <xdc/std.h> or a Std.h instead. */
#ifndef YOKE_TI_BASE_TYPES_H
#define YOKE_TI_BASE_TYPES_H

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

/* Programs mix Int32 with Int and print it with %d. On the firmware targets int32_t is a long. */
typedef int16_t Int16;
typedef int Int32;
typedef uint8_t UInt8, Bits8;
typedef uint16_t UInt16, Bits16;
typedef unsigned int UInt32, Bits32;

#endif
