/* Cache upkeep and the cycle counter. Every call is interrupt-safe.
 *
 * DMA and the other cores do not see this core's cache: write a buffer back before they read it, and
 * invalidate it before reading what they wrote. Upkeep of memory that is not cached does nothing. */
#ifndef YOKE_AMEBA_XTENSA_HAL_H
#define YOKE_AMEBA_XTENSA_HAL_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define XCHAL_DCACHE_LINESIZE 128

void xthal_dcache_region_writeback(void *address, unsigned size);
void xthal_dcache_region_invalidate(void *address, unsigned size);
void xthal_dcache_region_writeback_inv(void *address, unsigned size);

void xthal_dcache_line_writeback(void *address);
void xthal_dcache_line_invalidate(void *address);
void xthal_dcache_line_writeback_inv(void *address);

void xthal_dcache_all_writeback(void);
void xthal_dcache_all_writeback_inv(void);

void xthal_dcache_sync(void);

/* Makes code that was written to memory the code that runs. */
void xthal_icache_region_invalidate(void *address, unsigned size);

/* The time in cycles of 500 MHz. It wraps after 8.6 seconds. */
unsigned xthal_get_ccount(void);

YOKE_END_DECLARATIONS

#endif
