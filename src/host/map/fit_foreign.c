#include "host/map/fit_foreign.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "host/image_format.h"
#include "host/system_memory.h"

struct fitting {
    const struct system *system;
    int core;
    const struct image *image;
    struct problem *problem;
};

static void add_setting(const struct setting *setting, void *context)
{
    struct problem *problem = context;
    size_t length = strlen(problem->text);
    if (setting->used && setting->kconfig_line && setting->value > 1)
        snprintf(problem->text + length, sizeof problem->text - length, "%s%s=%" PRId64,
                 strstr(problem->text, "; the layout follows ") ? ", " : "; the layout follows ",
                 setting->name, setting->value);
}

/* Completes the message with the cure, and with the Kconfig sizes that may have changed since the build. */
static int misfit(const struct fitting *fitting, const struct problem *cause)
{
    problem_set(fitting->problem, 0, "%s: %s. Rebuild the program of %s with the files from `yoke layout`",
                fitting->image->path, cause->text, fitting->system->cores[fitting->core].name);
    settings_visit(&fitting->system->map->settings, add_setting, fitting->problem);
    return YOKE_ERROR_IMAGE;
}

/* Names the section that holds a byte of a segment, or else the nearest one below it. */
static void describe(const struct image *image, const struct image_segment *segment, uint64_t into,
                     char *text, size_t capacity)
{
    const struct image_section *best = NULL;
    for (size_t index = 0; index < image->section_count; index++) {
        const struct image_section *section = &image->sections[index];
        if (section->in_memory && section->size && section->address - segment->address <= into &&
            (!best || section->address > best->address))
            best = section;
    }
    if (best)
        snprintf(text, capacity, "section %s", best->name);
    else
        snprintf(text, capacity, "the %s at 0x%08" PRIX64,
                 image->format == &image_ameba ? "sub-image" : "segment", segment->load_address);
}

/* The memory that a core finds at an address, and where it starts there. */
static const struct system_memory *memory_at(const struct memory_map *map, int core, uint64_t address,
                                             uint64_t *base)
{
    for (const struct system_memory *memory = map->memories; memory < map->memories + map->count; memory++) {
        if (!memory_is_seen(memory, core))
            continue;
        *base = memory->addresses[core];
        if (address - *base < memory->size)
            return memory;
        *base = memory->aliases[core];
        if (*base && address - *base < memory->size)
            return memory;
    }
    return NULL;
}

/* A memory without slices is anybody's. Regions are nobody's: loading would overwrite what others share. */
static int check_segment(const struct fitting *fitting, const struct image_segment *segment)
{
    const struct system *system = fitting->system;
    const char *core = system->cores[fitting->core].name;
    struct problem cause;
    char what[160];
    describe(fitting->image, segment, 0, what, sizeof what);

    uint64_t base = 0;
    const struct system_memory *memory = memory_at(system->map, fitting->core, segment->load_address, &base);
    const struct memory_slice *slice = memory ? memory_slice_of(memory, fitting->core) : NULL;
    if (!memory || (!slice && memory->slice_count)) {
        problem_set(&cause, 0, "%s loads at 0x%08" PRIX64 ", %s%s where core %s has no memory", what,
                    segment->load_address, memory ? "in " : "an address", memory ? memory->name : "", core);
        return misfit(fitting, &cause);
    }
    uint64_t start = base + (slice ? slice->offset + slice->header : 0);
    uint64_t end = base + (slice ? slice->offset + slice->usable : memory->size);
    uint64_t segment_end = segment->load_address + segment->memory_size;
    if (segment->load_address < start) {
        problem_set(&cause, 0,
                    "%s loads at 0x%08" PRIX64 ", %" PRIu64
                    " bytes below the part of %s that core %s has now, "
                    "which starts at 0x%08" PRIX64,
                    what, segment->load_address, start - segment->load_address, memory->name, core, start);
        return misfit(fitting, &cause);
    }
    if (segment_end > end) {
        describe(fitting->image, segment, segment->memory_size - 1, what, sizeof what);
        problem_set(&cause, 0,
                    "%s exceeds the part of %s that core %s has by %" PRIu64
                    " bytes; it ends at 0x%08" PRIX64,
                    what, memory->name, core, segment_end - end, end);
        return misfit(fitting, &cause);
    }
    for (const struct system_region *region = system->regions;
         region < system->regions + system->region_count; region++) {
        uint64_t at = base + region->offset;
        if (region->memory == memory && segment->load_address < at + region->size && at < segment_end) {
            problem_set(&cause, 0, "%s overlaps region %s, which lies at 0x%08" PRIX64 " in %s", what,
                        region->name, at, memory->name);
            return misfit(fitting, &cause);
        }
    }
    return YOKE_OK;
}

/* The boot code jumps to the start of the DSP's slice, so an image that fits elsewhere in it is still stale.
 */
static int check_entry_table(const struct fitting *fitting)
{
    const struct memory_map *map = fitting->system->map;
    int index = map->cores[fitting->core].data;
    if (index < 0)
        return YOKE_OK;
    const struct system_memory *memory = &map->memories[index];
    const struct memory_slice *slice = memory_slice_of(memory, fitting->core);
    uint32_t entry = memory->addresses[fitting->core] + slice->offset + slice->header;
    uint64_t built_for = 0;
    for (size_t segment = 0; segment < fitting->image->segment_count; segment++) {
        uint64_t address = fitting->image->segments[segment].load_address;
        if (address == entry)
            return YOKE_OK;
        if (!built_for && address - memory->addresses[fitting->core] < memory->size)
            built_for = address;
    }
    struct problem cause;
    problem_set(&cause, 0, "the image is stale: core %s now starts at 0x%08X in %s, but ",
                fitting->system->cores[fitting->core].name, entry, memory->name);
    size_t length = strlen(cause.text);
    if (built_for)
        snprintf(cause.text + length, sizeof cause.text - length, "it was built for 0x%08" PRIX64, built_for);
    else
        snprintf(cause.text + length, sizeof cause.text - length, "nothing of it loads there");
    return misfit(fitting, &cause);
}

int map_check_foreign(const struct system *system, int core, const struct image *image,
                      struct problem *problem)
{
    if (!(memory_map_cores(system->map) >> core & 1))
        return YOKE_OK;
    uint16_t machine = system->map->cores[core].machine;
    if (machine && machine != image->machine)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s (%s) is not for the processor of core %s",
                           image->path, image->processor, system->cores[core].name);
    struct fitting fitting = {system, core, image, problem};
    int result = image->format == &image_ameba ? check_entry_table(&fitting) : YOKE_OK;
    for (size_t index = 0; result == YOKE_OK && index < image->segment_count; index++)
        result = check_segment(&fitting, &image->segments[index]);
    return result;
}
