/* Only regions are shared, so memory outside them needs no upkeep. */
#include <ti/sysbios/hal/Cache.h>
#include <yoke/error.h>
#include <yoke/region.h>

#include "port/port.h"

/* Applies `upkeep` to the bytes from `first` to `last` that lie in regions. */
static void keep_up(int (*upkeep)(const void *, size_t), uintptr_t first, uintptr_t last)
{
    yoke_region_info region;
    for (int id = 0; yoke_region_describe(id, &region) == YOKE_OK; id++) {
        uintptr_t base = (uintptr_t)region.base;
        if (!base || last < base || first > base + (region.size - 1))
            continue;
        size_t from = first > base ? first - base : 0;
        size_t to = last - base < region.size ? last - base + 1 : region.size;
        upkeep((const char *)region.base + from, to - from);
    }
}

static void keep_up_block(int (*upkeep)(const void *, size_t), Ptr block, SizeT size, Bits16 type)
{
    if (size && type & Cache_Type_ALLD && upkeep(block, size) != YOKE_OK)
        keep_up(upkeep, (uintptr_t)block, (uintptr_t)block + (size - 1));
}

Void Cache_inv(Ptr block, SizeT size, Bits16 type, Bool wait)
{
    (void)wait;
    keep_up_block(yoke_cache_invalidate, block, size, type);
}

Void Cache_wb(Ptr block, SizeT size, Bits16 type, Bool wait)
{
    (void)wait;
    keep_up_block(yoke_cache_write_back, block, size, type);
}

Void Cache_wbInv(Ptr block, SizeT size, Bits16 type, Bool wait)
{
    Cache_wb(block, size, type, wait);
    Cache_inv(block, size, type, wait);
}

Void Cache_wbAll(Void)
{
    keep_up(yoke_cache_write_back, 0, UINTPTR_MAX);
}

Void Cache_wbInvAll(Void)
{
    Cache_wbAll();
    keep_up(yoke_cache_invalidate, 0, UINTPTR_MAX);
}

Void Cache_wait(Void)
{
    yoke_port_fence();
}
