/* csl_cacheAux.h. A PC's caches are coherent, so only the checker's has anything to do. */
#include <ti/csl/csl_cacheAux.h>

#include "port/check.h"

void CACHE_wbL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait)
{
    (void)block, (void)bytes, (void)wait;
    YOKE_CHECK(yoke_check_write_back(block, bytes));
    __sync_synchronize();
}

void CACHE_invL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait)
{
    (void)block, (void)bytes, (void)wait;
    __sync_synchronize();
    YOKE_CHECK(yoke_check_program_invalidates((const void *)block, bytes));
    YOKE_CHECK(yoke_check_invalidate(block, bytes));
}

void CACHE_wbInvL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait)
{
    CACHE_wbL1d(block, bytes, wait);
    CACHE_invL1d(block, bytes, wait);
}
