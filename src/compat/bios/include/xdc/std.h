/* XDC's base types. */
#ifndef xdc_std__include
#define xdc_std__include

#include <stdarg.h>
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
typedef unsigned int Uns;
typedef long Long;
typedef unsigned long ULong;
typedef long long LLong;
typedef unsigned long long ULLong;
typedef float Float;
typedef double Double;
typedef long double LDouble;
typedef size_t SizeT;
typedef va_list VaList;
typedef unsigned short Bool;
typedef void *Ptr;
typedef char *String;
typedef const char *CString;
typedef intptr_t IArg;
typedef uintptr_t UArg;
typedef intptr_t Arg;
typedef int (*Fxn)();

/* Programs mix Int32 with Int and print it with %d. On the firmware targets int32_t is a long. */
typedef int8_t Int8;
typedef int16_t Int16;
typedef int Int32;
typedef int64_t Int64;
typedef uint8_t UInt8, Uint8, Bits8;
typedef uint16_t UInt16, Uint16, Bits16;
typedef unsigned int UInt32, Uint32, Bits32;
typedef uint64_t UInt64, Bits64;

#define iargToPtr(argument) ((Ptr)(IArg)(argument))
#define uargToPtr(argument) ((Ptr)(UArg)(argument))
#define iargToFxn(argument) ((Fxn)(IArg)(argument))
#define uargToFxn(argument) ((Fxn)(UArg)(argument))

#ifdef __cplusplus
#define YOKE_XDC_BEGIN extern "C" {
#define YOKE_XDC_END }
#else
#define YOKE_XDC_BEGIN
#define YOKE_XDC_END
#endif

#endif
