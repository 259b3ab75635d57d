/* The SPU's vector types, channels and generic intrinsics. See docs/cell.md, also for byte order. */
#ifndef YOKE_SPU_INTRINSICS_H
#define YOKE_SPU_INTRINSICS_H

#include <yoke_spu_channels.h>
#include <yoke_spu_vector.h>

typedef __vector unsigned char vec_uchar16;
typedef __vector signed char vec_char16;
typedef __vector unsigned short vec_ushort8;
typedef __vector signed short vec_short8;
typedef __vector unsigned int vec_uint4;
typedef __vector signed int vec_int4;
typedef __vector unsigned long long vec_ullong2;
typedef __vector signed long long vec_llong2;
typedef __vector float vec_float4;
typedef __vector double vec_double2;
typedef __vector signed char qword;

/* They choose by type with _Generic, which C++ lacks. */
#ifndef __cplusplus
#include <yoke_spu_generic.h>
#endif

#endif
