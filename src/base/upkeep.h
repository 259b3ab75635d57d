/* Cache upkeep for the vendors' calls, which take any address. */
#ifndef YOKE_BASE_UPKEEP_H
#define YOKE_BASE_UPKEEP_H

#include <yoke/region.h>

/* yoke_cache_write_back or yoke_cache_invalidate. */
typedef int yoke_upkeep(const void *address, size_t size);

/* Applies `upkeep` to those of the bytes that lie in regions or in this core's slices; no others are behind a
 * cache that matters, though the checker notes the call for them too. NULL and SIZE_MAX give the whole cache.
 * Interrupt-safe. */
void yoke_upkeep_anywhere(yoke_upkeep *upkeep, const void *address, size_t size);

#endif
