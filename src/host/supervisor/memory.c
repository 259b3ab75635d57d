/* A core's memory map, and access to it. Regions are served here, so they need no loaded core. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "host/layout.h"
#include "host/supervisor/internal.h"

/* Such an image was linked for another chip, whose addresses may collide with the regions'. */
static bool hides_regions(const struct core *core)
{
    return core->image && core->image->foreign;
}

/* The regions that the core sees, at its addresses. */
static size_t list_regions(const struct core *core, const struct layout *layout, yoke_memory_range *ranges)
{
    const struct system *system = core->supervisor->system;
    size_t count = 0;
    for (int id = 0; id < system->region_count; id++)
        if (system->regions[id].cores >> core->id & 1)
            ranges[count++] = (yoke_memory_range){.size = system->regions[id].size, .region = id};
    enum target target = core->settings->target;
    driver_for_target(target)->place_regions(target, &core->boot.child, layout, ranges, count);
    return count;
}

size_t memory_list(const struct core *core, yoke_memory_range *ranges)
{
    if (hides_regions(core))
        return core->driver->private_memory(&core->boot, ranges);
    struct layout layout;
    layout_plan(core->supervisor->system, &layout);
    size_t count = list_regions(core, &layout, ranges);
    memcpy(ranges + count, core->mappings, core->mapping_count * sizeof *ranges);
    count += core->mapping_count;
    return count + (core->image ? core->driver->private_memory(&core->boot, ranges + count) : 0);
}

/* The region that holds these bytes and their place in the system's memory, or -1. */
static int find_region(const struct core *core, uint64_t address, uint64_t size, off_t *offset)
{
    struct layout layout;
    layout_plan(core->supervisor->system, &layout);
    yoke_memory_range ranges[YOKE_REGIONS_MAX];
    size_t count = hides_regions(core) ? 0 : list_regions(core, &layout, ranges);
    for (const yoke_memory_range *range = ranges; range < ranges + count; range++) {
        if (yoke_memory_range_holds(range, address, size)) {
            *offset = (off_t)(layout.regions[range->region].offset + (address - range->address));
            return range->region;
        }
    }
    return -1;
}

int memory_copy(struct core *core, uint64_t address, void *buffer, size_t size, bool writes,
                struct problem *problem)
{
    off_t offset;
    if (find_region(core, address, size, &offset) >= 0) {
        int memory = directory_link()->memory;
        if ((writes ? pwrite(memory, buffer, size, offset) : pread(memory, buffer, size, offset)) ==
            (ssize_t)size)
            return 0;
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot reach the system's memory: %s",
                           strerror(errno));
    }
    if (!core->image)
        return problem_set(problem, YOKE_ERROR_STATE, "%s",
                           core->kept ? "its own memory ended with its program" : "nothing is loaded");
    return writes ? core->driver->write(&core->boot, address, buffer, size, problem)
                  : core->driver->read(&core->boot, address, buffer, size, problem);
}

static yoke_memory_range *find_mapping(struct core *core, uint64_t address, uint64_t size)
{
    for (size_t index = 0; index < core->mapping_count; index++)
        if (core->mappings[index].address == address && core->mappings[index].size == size)
            return &core->mappings[index];
    return NULL;
}

int memory_map(struct core *core, uint64_t address, uint32_t size, struct problem *problem)
{
    off_t offset;
    int region = size ? find_region(core, address, size, &offset) : -1;
    if (region < 0)
        return problem_set(problem, YOKE_ERROR_FOREIGN, "no region that it sees has %u bytes at 0x%08" PRIx64,
                           size, address);
    yoke_memory_range *mapping = find_mapping(core, address, size);
    if (mapping ? mapping->mappings == UINT16_MAX : core->mapping_count == YOKE_MAPPINGS_MAX)
        return problem_set(problem, YOKE_ERROR_LIMIT, "it has too many mappings");
    if (!mapping) {
        mapping = &core->mappings[core->mapping_count++];
        *mapping = (yoke_memory_range){.address = address, .size = size, .region = region};
    }
    return (int)++mapping->mappings;
}

int memory_unmap(struct core *core, uint64_t address, uint32_t size, struct problem *problem)
{
    yoke_memory_range *mapping = find_mapping(core, address, size);
    if (!mapping)
        return problem_set(problem, YOKE_ERROR_NOT_FOUND, "it has no mapping of %u bytes at 0x%08" PRIx64,
                           size, address);
    uint32_t left = --mapping->mappings;
    if (left == 0)
        *mapping = core->mappings[--core->mapping_count];
    return (int)left;
}
