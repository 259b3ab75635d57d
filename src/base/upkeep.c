#include "base/upkeep.h"

#include <yoke/error.h>
#include <yoke/memory.h>

#include "port/check.h"

static void keep_up_overlap(yoke_upkeep *upkeep, uintptr_t first, uintptr_t last, const char *base,
                            size_t size)
{
    uintptr_t start = (uintptr_t)base;
    if (!base || !size || last < start || first > start + (size - 1))
        return;
    size_t from = first > start ? first - start : 0;
    size_t to = last - start < size ? last - start + 1 : size;
    upkeep(base + from, to - from);
}

void yoke_upkeep_anywhere(yoke_upkeep *upkeep, const void *address, size_t size)
{
    if (!size || upkeep(address, size) == YOKE_OK)
        return;
    YOKE_CHECK(yoke_check_ordinary_upkeep(address, size, upkeep == yoke_cache_invalidate));
    uintptr_t first = (uintptr_t)address;
    uintptr_t last = size - 1 > UINTPTR_MAX - first ? UINTPTR_MAX : first + (size - 1);
    yoke_region_info region;
    for (int id = 0; yoke_region_describe(id, &region) == YOKE_OK; id++)
        keep_up_overlap(upkeep, first, last, region.base, region.size);
    for (int index = 0; index < YOKE_MEMORIES_MAX; index++) {
        const yoke_memory *memory = yoke_memory_at(index);
        if (memory)
            keep_up_overlap(upkeep, first, last, memory->start, (size_t)(memory->end - memory->start));
    }
}
