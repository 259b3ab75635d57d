/* Cores and regions by id and by name, and portable pointers. */
#include <yoke/memory.h>

#include "base/shared.h"

/* The supervisor wrote these names before any member could attach, so no cache holds a stale copy. */
static const char *terminated(const char *name)
{
    return name[YOKE_CORE_NAME_MAX] == '\0' ? name : NULL;
}

/* A program may pass a name to printf(), which cannot read a board's shared memory. */
static const char *readable(const char *name, uint32_t slot)
{
#if YOKE_PORT_THREADS
    static char copies[YOKE_CORES_MAX + YOKE_REGIONS_MAX][YOKE_CORE_NAME_MAX + 1];
    if (yoke_port_is_in_device(name)) {
        yoke_copy(copies[slot], name, YOKE_CORE_NAME_MAX);
        return copies[slot];
    }
#endif
    (void)slot;
    return name;
}

static int find(const char *wanted, uint32_t count, const char *(*name_of)(int))
{
    for (int id = 0; wanted && id < (int)count; id++) {
        const volatile char *name = name_of(id);
        for (size_t i = 0; name && i <= YOKE_CORE_NAME_MAX && name[i] == wanted[i]; i++) {
            if (!wanted[i])
                return id;
        }
    }
    return yoke_local.header ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_NOT_ATTACHED;
}

static int once_attached(uint32_t value)
{
    return yoke_local.header ? (int)value : YOKE_ERROR_NOT_ATTACHED;
}

int yoke_core_self(void)
{
    return once_attached(yoke_local.core);
}

int yoke_core_count(void)
{
    return once_attached(yoke_local.layout.cores);
}

const char *yoke_core_name(int core)
{
    if ((uint32_t)core >= yoke_local.layout.cores)
        return NULL;
    const struct yoke_wire_core *cores = yoke_area(yoke_local.layout.core_table);
    yoke_area_invalidate(cores[core].name, sizeof cores[core].name);
    return readable(terminated(cores[core].name), (uint32_t)core);
}

int yoke_core_id(const char *name)
{
    return find(name, yoke_local.layout.cores, yoke_core_name);
}

int yoke_region_count(void)
{
    return once_attached(yoke_local.layout.regions);
}

static const char *region_name(int region)
{
    return terminated(yoke_local.header->regions[region].name);
}

int yoke_region_id(const char *name)
{
    return find(name, yoke_local.layout.regions, region_name);
}

int yoke_region_of(const void *address)
{
    yoke_pointer pointer = yoke_pointer_to(address);
    return pointer == YOKE_NULL_POINTER ? YOKE_ERROR_FOREIGN
                                        : (int)(pointer >> yoke_local.layout.region_shift);
}

int yoke_region_describe(int region, yoke_region_info *info)
{
    if ((uint32_t)region >= yoke_local.layout.regions || !info)
        return YOKE_ERROR_ARGUMENT;
    const struct yoke_local_region *local = &yoke_local.regions[region];
    const struct yoke_wire_region *wire = &yoke_local.header->regions[region];
    *info = (yoke_region_info){
        .name = readable(region_name(region), YOKE_CORES_MAX + (uint32_t)region),
        .base = local->base,
        .size = local->base ? local->size : wire->size,
        .line = wire->line,
        .owner = (int)wire->owner,
        .cached = wire->flags & YOKE_WIRE_REGION_CACHED,
        .heap = wire->flags & YOKE_WIRE_REGION_HEAP,
        .valid = wire->flags & YOKE_WIRE_REGION_VALID,
    };
    return YOKE_OK;
}

yoke_pointer yoke_pointer_from(const void *address)
{
    return yoke_pointer_to(address);
}

void *yoke_pointer_address(yoke_pointer pointer)
{
    return yoke_bytes_at(pointer, 0);
}

/* 1 if the bytes are cached and 0 if not, or an error. */
static int is_cached(const void *address, size_t size)
{
    yoke_pointer pointer = yoke_pointer_to(address);
    if (size <= INT32_MAX && yoke_bytes_at(pointer, (uint32_t)size))
        return yoke_region_at(pointer)->cached;
    const yoke_memory *memory = pointer == YOKE_NULL_POINTER ? yoke_memory_of(address) : NULL;
    return memory && size <= (size_t)(memory->end - (const char *)address) ? memory->cached
                                                                           : YOKE_ERROR_FOREIGN;
}

int yoke_cache_write_back(const void *address, size_t size)
{
    int cached = is_cached(address, size);
    if (cached <= 0 || !size)
        return cached < 0 ? cached : YOKE_OK;
    yoke_port_write_back(address, size);
    return YOKE_OK;
}

int yoke_cache_invalidate(const void *address, size_t size)
{
    int cached = is_cached(address, size);
    if (cached <= 0 || !size)
        return cached < 0 ? cached : YOKE_OK;
    YOKE_CHECK(yoke_check_program_invalidates(address, size));
    yoke_port_invalidate(address, size);
    return YOKE_OK;
}
