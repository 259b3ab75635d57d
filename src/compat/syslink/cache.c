#include "compat/ti/ti.h"

#include <ti/syslink/utils/Cache.h>

#include "base/upkeep.h"

Void Cache_inv(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait)
{
    (void)type, (void)wait;
    yoke_upkeep_anywhere(yoke_cache_invalidate, block, byteCnt);
}

Void Cache_wb(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait)
{
    (void)type, (void)wait;
    yoke_upkeep_anywhere(yoke_cache_write_back, block, byteCnt);
}

Void Cache_wbInv(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait)
{
    Cache_wb(block, byteCnt, type, wait);
    Cache_inv(block, byteCnt, type, wait);
}

Void Cache_wait(Void)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

enum Cache_Mode Cache_setMode(Bits16 type, enum Cache_Mode mode)
{
    (void)type, (void)mode;
    return Cache_Mode_NORMAL;
}
