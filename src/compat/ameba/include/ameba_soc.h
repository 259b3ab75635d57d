/* What the SDK's DSP programs take from ameba_soc.h. There are no peripherals. */
#ifndef YOKE_AMEBA_SOC_H
#define YOKE_AMEBA_SOC_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xtensa/hal.h>

#include "semphr.h"

YOKE_BEGIN_DECLARATIONS

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#ifndef UNUSED
#define UNUSED(value) ((void)(value))
#endif

/* Where a program without main() starts. Its tasks run once this returns or waits. */
void app_example(void);

/* printf() that interrupts may call too. Returns the number of characters. */
u32 DiagPrintf(const char *format, ...);

/* Keep the processor busy for at least that long. */
void DelayUs(u32 microseconds);
void DelayMs(u32 milliseconds);

/* The address may be a pointer or an integer. */
#define DCache_Clean(address, size) xthal_dcache_region_writeback((void *)(uintptr_t)(address), size)
#define DCache_Invalidate(address, size) xthal_dcache_region_invalidate((void *)(uintptr_t)(address), size)
#define DCache_CleanInvalidate(address, size) \
    xthal_dcache_region_writeback_inv((void *)(uintptr_t)(address), size)

YOKE_END_DECLARATIONS

#endif
