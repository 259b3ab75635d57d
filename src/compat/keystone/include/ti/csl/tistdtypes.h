/* TI's names for the basic types. */
#ifndef YOKE_KEYSTONE_TISTDTYPES_H
#define YOKE_KEYSTONE_TISTDTYPES_H

#include <stddef.h>
#include <stdint.h>

#include <yoke_keystone.h>

typedef int Int;
typedef unsigned Uns;
typedef char Char;
typedef char *String;
typedef void *Ptr;
typedef unsigned short Bool;
typedef uint8_t Uint8;
typedef uint16_t Uint16;
typedef uint32_t Uint32;
typedef int8_t Int8;
typedef int16_t Int16;
typedef int32_t Int32;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif

#endif
