/* What farms and pipelines share: items in shared memory, and the names by which workers find them. */
#ifndef YOKE_TOPOLOGY_ITEM_H
#define YOKE_TOPOLOGY_ITEM_H

#include <yoke/stage.h>

#include "base/shared.h"

#define YOKE_ITEM_ALIGNMENT 8u

YOKE_HOT uint32_t yoke_item_padded(uint32_t size)
{
    return (size + YOKE_ITEM_ALIGNMENT - 1) & ~(YOKE_ITEM_ALIGNMENT - 1);
}

YOKE_HOT uint32_t yoke_item_clamp(uint32_t value, uint32_t least, uint32_t most)
{
    return value > most ? most : value < least ? least : value;
}

/* Copies to or from a region. memcpy() gets only what is aligned throughout, since device memory forbids any
 * other access. */
YOKE_HOT void yoke_item_copy(void *to, const void *from, size_t size)
{
    size_t whole =
        ((uintptr_t)to | (uintptr_t)from) % YOKE_ITEM_ALIGNMENT ? 0 : size - size % YOKE_ITEM_ALIGNMENT;
    if (YOKE_LIKELY(whole))
        __builtin_memcpy(to, from, whole);
    if (YOKE_UNLIKELY(whole < size))
        yoke_copy((char *)to + whole, (const char *)from + whole, size - whole);
}

/* Keeps a topology's name. Fails with YOKE_ERROR_ARGUMENT or _TOO_BIG. */
int yoke_topology_keep_name(char kept[YOKE_TOPOLOGY_NAME_MAX + 1], const char *name);

/* Its entries in the name table are "yoke/farm/NAME" and, for each stage, "yoke/stage/NN/NAME". These fail as
 * the calls of <yoke/name.h> do. */
#define YOKE_TOPOLOGY_FARM UINT32_MAX /* as `stage` */
int yoke_topology_publish(const char *name, uint32_t stage, const void *value, size_t size);
int yoke_topology_find(const char *name, uint32_t stage, void *value, size_t size, yoke_time deadline);
void yoke_topology_withdraw(const char *name, uint32_t stage);

#endif
