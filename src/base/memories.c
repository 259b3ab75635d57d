/* Looks memories up in the program's table. */
#include "base/local.h"
#include "port/memory_table.h"

/* Walks the table: NULL gives the first, and the last gives NULL. */
static const yoke_memory *next(const yoke_memory *memory)
{
    if (!&yoke_memory_table)
        return NULL;
    uint32_t position = memory ? (uint32_t)(memory - yoke_memory_table.memories) + 1 : 0;
    return position < yoke_memory_table.count ? &yoke_memory_table.memories[position] : NULL;
}

const yoke_memory *yoke_memory_at(int index)
{
    const yoke_memory *memory = next(NULL);
    while (memory && memory->index != index)
        memory = next(memory);
    return memory;
}

const yoke_memory *yoke_memory_find(const char *name)
{
    const yoke_memory *memory = name ? next(NULL) : NULL;
    while (memory && __builtin_strcmp(memory->name, name) != 0)
        memory = next(memory);
    return memory;
}

const yoke_memory *yoke_memory_default(void)
{
    const yoke_memory *memory = next(NULL);
    while (memory && !memory->is_default)
        memory = next(memory);
    return memory;
}

const yoke_memory *yoke_memory_of(const void *address)
{
    for (const yoke_memory *memory = next(NULL); memory; memory = next(memory)) {
        if ((uintptr_t)address - (uintptr_t)memory->start < (uintptr_t)memory->end - (uintptr_t)memory->start)
            return memory;
    }
    for (uint32_t id = 0; &yoke_memory_table && id < YOKE_REGIONS_MAX; id++) {
        if ((uintptr_t)address - (uintptr_t)yoke_local.regions[id].base < yoke_local.regions[id].size)
            return yoke_memory_table.regions[id].memory;
    }
    return NULL;
}
