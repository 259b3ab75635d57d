/* XDC's base types. */
#ifndef xdc_std__include
#define xdc_std__include

#include <stdarg.h>

#include <ti/yoke_base_types.h>

typedef unsigned int Uns;
typedef long long LLong;
typedef unsigned long long ULLong;
typedef size_t SizeT;
typedef va_list VaList;
typedef unsigned short Bool;
typedef intptr_t IArg;
typedef uintptr_t UArg;
typedef intptr_t Arg;
typedef int (*Fxn)();

typedef int8_t Int8;
typedef int64_t Int64;
typedef UInt8 Uint8;
typedef UInt16 Uint16;
typedef UInt32 Uint32;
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
