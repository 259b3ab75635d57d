/* Places the regions and slices in each memory, and refuses what collides. */
#include <ctype.h>
#include <inttypes.h>

#include "host/map/read.h"

struct placer {
    struct system *system;
    struct document *document;
    struct system_memory *memory;
};

#define FAIL(placer, ...) document_fail((placer)->document, (placer)->memory->file_line, __VA_ARGS__)

static bool overlap(uint64_t start, uint64_t size, uint64_t other_start, uint64_t other_size)
{
    return size && other_size && start < other_start + other_size && other_start < start + size;
}

/* Regions without an address take the memory's top, the first one highest. `top` is what they leave. */
static bool place_regions(const struct placer *placer, uint32_t *top)
{
    const struct system_memory *memory = placer->memory;
    struct system *system = placer->system;
    *top = memory->size;
    for (struct system_region *region = system->regions; region < system->regions + system->region_count;
         region++) {
        if (region->memory != memory)
            continue;
        uint64_t blind = region->cores & ~memory->cores & memory_map_cores(system->map);
        if (blind)
            return document_fail(placer->document, region->file_line,
                                 "core %s does not see %s; take it out of the 'cores' of region %s",
                                 system->cores[__builtin_ctzll(blind)].name, memory->name, region->name);
        uint32_t room = region->is_pinned ? memory->size - region->offset : *top;
        uint64_t needed = region->size;
        if (!region->is_pinned)
            needed += (memory->address + room - region->size) % MEMORY_PAGE;
        if (needed > room)
            return document_fail(placer->document, region->file_line,
                                 "region %s exceeds %s by %" PRIu64 " bytes; give it a smaller 'size'",
                                 region->name, memory->name, needed - room);
        if (!region->is_pinned)
            *top = region->offset = room - (uint32_t)needed;
    }
    return true;
}

/* A memory without `slices` goes to its cores in equal parts, so that no two of them use the same bytes. */
static void share_evenly(const struct placer *placer, uint32_t top)
{
    struct system_memory *memory = placer->memory;
    const struct system *system = placer->system;
    if (memory->local) {
        memory->slices[memory->slice_count++] =
            (struct memory_slice){.name = "each", .is_owned = true, .for_each = true, .rest = true};
        return;
    }
    for (int id = 0; id < system->region_count; id++) {
        if (system->regions[id].memory == memory && system->regions[id].offset < top)
            top = system->regions[id].offset;
    }
    uint32_t sharers = (uint32_t)__builtin_popcountll(memory->cores);
    for (int id = 0; id < system->core_count; id++) {
        if (!memory_is_seen(memory, id))
            continue;
        uint32_t share = top / sharers, unit = share >= MEMORY_PAGE ? MEMORY_PAGE : memory->line;
        struct memory_slice *slice = &memory->slices[memory->slice_count++];
        *slice = (struct memory_slice){
            .is_owned = true, .cores = UINT64_C(1) << id, .size = sharers == 1 ? top : share / unit * unit};
        snprintf(slice->name, sizeof slice->name, "%s", system->cores[id].name);
    }
}

static bool place_slices(const struct placer *placer, uint32_t top)
{
    struct system_memory *memory = placer->memory;
    struct memory_slice *slice, *end = memory->slices + memory->slice_count, *overlay = NULL;
    uint64_t fixed = 0;
    for (slice = memory->slices; slice < end; slice++)
        fixed += slice->overlay ? 0 : slice->size;
    if (fixed > top)
        return FAIL(placer, "the slices%s of %s exceed its %u bytes by %" PRIu64 "; shrink them",
                    top < memory->size ? " and regions" : "", memory->name, memory->size, fixed - top);
    uint32_t offset = 0;
    for (slice = memory->slices; slice < end; slice++) {
        if (slice->overlay) {
            overlay = slice;
            if ((uint64_t)slice->offset + slice->size > top)
                return FAIL(placer,
                            "slice %s exceeds %s by %" PRIu64 " bytes; shrink it or the regions there",
                            slice->name, memory->name, (uint64_t)slice->offset + slice->size - top);
        } else {
            slice->offset = offset;
        }
        if (slice->rest)
            slice->size = top - (slice->overlay ? slice->offset : (uint32_t)fixed);
        offset += slice->overlay ? 0 : slice->size;
        slice->usable = slice->size;
    }
    for (slice = memory->slices; overlay && slice < end; slice++) {
        if (slice == overlay || !overlap(slice->offset, slice->size, overlay->offset, overlay->size))
            continue;
        if (!slice->is_owned)
            return FAIL(placer, "in %s, the overlay %s covers %s, which is reserved; move it", memory->name,
                        overlay->name, slice->name);
        slice->usable = overlay->offset > slice->offset ? overlay->offset - slice->offset : 0;
    }
    return true;
}

static bool is_standard_section(const char *name)
{
    static const char *const names[] = {"text",    "data",   "bss",     "rodata", "sdata", "sbss",
                                        "srodata", "tdata",  "tbss",    "init",   "fini",  "got",
                                        "plt",     "note",   "gnu",     "rel",    "rela",  "stack",
                                        "heap",    "noinit", "literal", "yoke",   NULL};
    const char *const *known = names;
    while (*known && strcmp(*known, name) != 0)
        known++;
    return *known != NULL;
}

static void name_sections(struct system_memory *memory)
{
    for (size_t index = 0; memory->name[index]; index++)
        memory->sections[index] = (char)tolower((unsigned char)memory->name[index]);
    size_t length = strlen(memory->sections);
    if (is_standard_section(memory->sections))
        snprintf(memory->sections + length, sizeof memory->sections - length, "_memory");
}

static bool complete_slice(const struct placer *placer, struct memory_slice *slice)
{
    const struct system_memory *memory = placer->memory;
    if (slice->skip < slice->header)
        slice->skip = slice->header;
    if (slice->size && slice->size <= slice->skip)
        return FAIL(
            placer,
            "slice %s of %s has %u bytes, which cannot hold its header of %u and a program; enlarge it",
            slice->name, memory->name, slice->size, slice->skip);
    if (is_standard_section(slice->sections))
        return FAIL(placer, "the compiler uses sections named .%s itself; give slice %s other 'sections'",
                    slice->sections, slice->name);
    if (!slice->sections[0])
        memcpy(slice->sections, memory->sections, sizeof slice->sections);
    if (!slice->segment[0])
        memcpy(slice->segment, slice->sections, sizeof slice->segment);
    if (slice->for_each)
        slice->cores = memory->cores;
    if (slice->cores & ~memory->cores)
        return FAIL(placer,
                    "core %s has slice %s of %s but does not see that memory; add it to the memory's 'cores'",
                    placer->system->cores[__builtin_ctzll(slice->cores)].name, slice->name, memory->name);
    for (const struct memory_slice *other = memory->slices; other < slice; other++) {
        if (other->cores & slice->cores && other->size && slice->size)
            return FAIL(placer, "a core has two slices of %s, %s and %s; join them", memory->name,
                        other->name, slice->name);
    }

    char name[3 * MEMORY_NAME_BYTES];
    snprintf(name, sizeof name, "%s.%s.start", memory->name, slice->name);
    settings_put(&placer->system->map->settings, name, (int64_t)memory->address + slice->offset);
    snprintf(name, sizeof name, "%s.%s.end", memory->name, slice->name);
    settings_put(&placer->system->map->settings, name,
                 (int64_t)memory->address + slice->offset + slice->size);
    return true;
}

static bool check_region(const struct placer *placer, const struct system_region *region)
{
    const struct system_memory *memory = placer->memory;
    uint64_t size = ((uint64_t)region->size + MEMORY_PAGE - 1) / MEMORY_PAGE * MEMORY_PAGE;
    for (const struct system_region *other = placer->system->regions; other < region; other++) {
        if (other->memory == memory && overlap(region->offset, size, other->offset, other->size))
            return document_fail(placer->document, region->file_line,
                                 "regions %s and %s overlap in %s; move one", other->name, region->name,
                                 memory->name);
    }
    for (const struct memory_slice *slice = memory->slices; slice < memory->slices + memory->slice_count;
         slice++) {
        if (slice->is_owned && overlap(region->offset, size, slice->offset, slice->usable))
            return document_fail(placer->document, region->file_line,
                                 "region %s overlaps slice %s of %s, which starts at 0x%08X and has %u "
                                 "bytes; move it, or leave its 'address' out",
                                 region->name, slice->name, memory->name, memory->address + slice->offset,
                                 slice->usable);
    }
    return true;
}

/* Whether two memories can be told apart by every core that sees both. */
static bool check_pair(const struct placer *placer, const struct system_memory *other)
{
    const struct system_memory *memory = placer->memory;
    for (int id = 0; id < placer->system->core_count; id++) {
        if (!memory_is_seen(memory, id) || !memory_is_seen(other, id))
            continue;
        const char *core = placer->system->cores[id].name;
        if (overlap(memory->addresses[id], memory->size, other->addresses[id], other->size))
            return FAIL(placer,
                        "memories %s (%u bytes at 0x%08X) and %s (%u bytes at 0x%08X) overlap for core %s; "
                        "move or shrink one",
                        other->name, other->size, other->addresses[id], memory->name, memory->size,
                        memory->addresses[id], core);
        const struct memory_slice *one = memory_slice_of(memory, id), *two = memory_slice_of(other, id);
        if (one && two &&
            (strcmp(one->sections, two->sections) == 0 || strcasecmp(one->segment, two->segment) == 0))
            return FAIL(placer,
                        "core %s's slices of %s and %s have the same 'sections' or 'segment'; rename one",
                        core, other->name, memory->name);
    }
    return true;
}

static bool place_memory(const struct placer *placer)
{
    struct system_memory *memory = placer->memory;
    const struct system *system = placer->system;
    uint32_t top;
    name_sections(memory);
    if (!place_regions(placer, &top))
        return false;
    if (!memory->is_sliced)
        share_evenly(placer, top);
    bool good = place_slices(placer, top);
    for (int index = 0; good && index < memory->slice_count; index++)
        good = complete_slice(placer, &memory->slices[index]);
    for (int id = 0; good && id < system->region_count; id++)
        good = system->regions[id].memory != memory || check_region(placer, &system->regions[id]);
    for (const struct system_memory *other = system->map->memories; good && other < memory; other++)
        good = check_pair(placer, other);
    return good;
}

bool map_place(struct system *system, struct document *document)
{
    for (int index = 0; index < system->map->count; index++) {
        if (!place_memory(&(struct placer){system, document, &system->map->memories[index]}))
            return false;
    }
    return true;
}
