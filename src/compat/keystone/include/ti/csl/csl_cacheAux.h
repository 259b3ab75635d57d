/* Cache upkeep. Under `yoke run --check-caches` both levels are the checker's one cache; otherwise these are
 * fences. Each has finished when it returns. */
#ifndef YOKE_KEYSTONE_CSL_CACHEAUX_H
#define YOKE_KEYSTONE_CSL_CACHEAUX_H

#include <ti/csl/csl.h>

typedef enum {
    CACHE_NOWAIT,
    CACHE_WAIT,
    CACHE_FENCE_WAIT
} CACHE_Wait;

#define CACHE_L1D_LINESIZE 64
#define CACHE_L2_LINESIZE 128

YOKE_KEYSTONE_EXTERN void CACHE_wbL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait);
YOKE_KEYSTONE_EXTERN void CACHE_invL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait);
YOKE_KEYSTONE_EXTERN void CACHE_wbInvL1d(const volatile void *block, Uint32 bytes, CACHE_Wait wait);

#define CACHE_wbL2 CACHE_wbL1d
#define CACHE_invL2 CACHE_invL1d
#define CACHE_wbInvL2 CACHE_wbInvL1d

#endif
