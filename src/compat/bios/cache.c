#include <ti/sysbios/hal/Cache.h>

#include "base/upkeep.h"
#include "port/port.h"

static void keep_up_block(yoke_upkeep *upkeep, Ptr block, SizeT size, Bits16 type)
{
    if (type & Cache_Type_ALLD)
        yoke_upkeep_anywhere(upkeep, block, size);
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
    yoke_upkeep_anywhere(yoke_cache_write_back, NULL, SIZE_MAX);
}

Void Cache_wbInvAll(Void)
{
    Cache_wbAll();
    yoke_upkeep_anywhere(yoke_cache_invalidate, NULL, SIZE_MAX);
}

Void Cache_wait(Void)
{
    yoke_port_fence();
}
