/* A core's memory map, and access to it. Regions are served here, so they need no loaded core. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/shared.h"
#include "host/layout.h"
#include "host/map/fit.h"
#include "host/map/placement.h"
#include "host/supervisor/internal.h"

/* The supervisor answers nobody while it copies. */
#define REMAINS_BYTES_MAX (16u << 20)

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
    /* Only a program that was linked for its core has regions at the board's addresses. */
    bool knows_memories = !core->image || image_section(core->image, MAP_LAYOUT_SECTION);
    for (size_t index = 0; knows_memories && index < count; index++)
        ranges[index].address = placement_of_region(system, core->id, ranges[index].region);
    driver_for_target(core->settings->target)
        ->place_regions(core->settings, &core->boot.child, layout, ranges, count);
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

void memory_drop_remains(struct core *core)
{
    if (core->remains.image)
        driver_inert.unload(&core->remains);
    core->remains.image = NULL;
}

static bool save_segment(struct core *core, const struct image_segment *segment)
{
    char *buffer = core->supervisor->buffer;
    struct problem ignored;
    for (uint64_t done = 0; done < segment->memory_size; done += sizeof core->supervisor->buffer) {
        uint64_t address = segment->address + done, size = segment->memory_size - done;
        if (size > sizeof core->supervisor->buffer)
            size = sizeof core->supervisor->buffer;
        if (core->driver->read(&core->boot, address + core->kept_bias, buffer, (size_t)size, &ignored) != 0 ||
            driver_inert.write(&core->remains, address, buffer, (size_t)size, &ignored) != 0)
            return false;
    }
    return true;
}

/* A chip's RAM outlasts a reset, and loaders read results from it. A failure here only makes those reads
 * fail. */
void memory_save_remains(struct core *core)
{
    const struct image *image = core->image;
    uint64_t total = 0;
    for (size_t index = 0; index < image->segment_count && total <= REMAINS_BYTES_MAX; index++)
        total += image->segments[index].memory_size;
    struct problem ignored;
    struct boot remains = {.image = image};
    if (total == 0 || total > REMAINS_BYTES_MAX || core->driver->freeze(&core->boot, &ignored) != 0 ||
        driver_inert.load(&remains, &ignored) != 0)
        return;
    core->remains = remains;
    for (size_t index = 0; core->remains.image && index < image->segment_count; index++)
        if (!save_segment(core, &image->segments[index]))
            memory_drop_remains(core);
}

int memory_copy(struct core *core, uint64_t address, void *buffer, size_t size, bool writes,
                struct problem *problem)
{
    off_t offset;
    if (find_region(core, address, size, &offset) >= 0) {
        if (directory_link()->has_device) {
            char *shared = yoke_port_device() + offset;
            yoke_copy(writes ? shared : buffer, writes ? buffer : shared, size);
            return 0;
        }
        int memory = directory_link()->memory;
        if ((writes ? pwrite(memory, buffer, size, offset) : pread(memory, buffer, size, offset)) ==
            (ssize_t)size)
            return 0;
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot reach the system's memory: %s",
                           strerror(errno));
    }
    if (core->remains.image && !writes)
        return driver_inert.read(&core->remains, address - core->kept_bias, buffer, size, problem);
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
