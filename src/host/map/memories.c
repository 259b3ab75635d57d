/* The keys of a memory and of its slices, and those that put a region there. */
#include "host/map/read.h"

/* Slices */

static bool read_slice_size(const struct value *value)
{
    struct memory_slice *slice = value->field;
    const char *text = value_text(value);
    if (!text)
        return false;
    slice->rest = strcmp(text, "rest") == 0 || strcmp(text, "the rest") == 0;
    struct value size = *value;
    size.field = &slice->size;
    return slice->rest || map_number(&size);
}

static bool read_slice_core(const struct value *value)
{
    struct memory_slice *slice = value->field;
    const char *text = value_text(value);
    int core = -1;
    if (!text)
        return false;
    slice->for_each = strcmp(text, "each") == 0;
    slice->is_owned = true;
    if (!slice->for_each && !map_core(value, &core))
        return false;
    slice->cores = core < 0 ? 0 : UINT64_C(1) << core;
    return true;
}

static bool read_overlay(const struct value *value)
{
    struct memory_slice *slice = value->field;
    struct value offset = *value;
    offset.field = &slice->offset;
    slice->overlay = true;
    return map_number(&offset);
}

#define SLICE(field) .offset = offsetof(struct memory_slice, field)
static const struct key slice_keys[KEYS_MAX] = {
    {"name", map_identifier, SLICE(name), .required = "name: DSP"},
    {"when", map_when, .offset = 0},
    {"size", read_slice_size, .required = "size: rest"},
    {"core", read_slice_core, .offset = 0},
    {"overlay", read_overlay, .offset = 0},
    {"header", map_number, SLICE(header)},
    {"skip", map_number, SLICE(skip)},
    {"heap", map_number, SLICE(heap)},
    {"sections", map_identifier, SLICE(sections)},
    {"segment", map_identifier, SLICE(segment)},
    {"default_code", map_condition, SLICE(default_code)},
    {"default_data", map_condition, SLICE(default_data)},
    {"no_code_for", map_abi, SLICE(no_code_for)},
};

static bool check_slice(const struct value *item, const struct system_memory *memory,
                        const struct memory_slice *slice)
{
    if (slice->for_each && !memory->local)
        return VALUE_FAIL(item,
                          "'core: each' needs a memory with 'local: true'; in %s, give each core a slice",
                          memory->name);
    for (const struct memory_slice *other = memory->slices; other < slice; other++) {
        if (strcasecmp(other->name, slice->name) == 0)
            return VALUE_FAIL(item, "%s has two slices named %s; rename one", memory->name, slice->name);
        if (other->rest && slice->rest && !other->overlay && !slice->overlay)
            return VALUE_FAIL(item, "slices %s and %s both take the rest of %s; give one a size", other->name,
                              slice->name, memory->name);
        if (other->overlay && slice->overlay)
            return VALUE_FAIL(item, "%s has two overlays, %s and %s; it may have one", memory->name,
                              other->name, slice->name);
    }
    return true;
}

static bool read_slices(const struct value *value)
{
    struct system_memory *memory = value->field;
    if (value->system->reading->skipping)
        return true;
    if (!value_list(value))
        return false;
    memory->is_sliced = true;
    memory->slice_count = 0;
    for (int index = 0; index < node_length(value->node); index++) {
        struct memory_slice *slice = &memory->slices[memory->slice_count];
        *slice = (struct memory_slice){0};
        struct value item = value_item(value, index, slice);
        if (!value_mapping(&item, slice_keys, "a slice"))
            return false;
        if (!map_applies(&item))
            continue;
        if (!check_slice(&item, memory, slice))
            return false;
        memory->slice_count++;
    }
    return true;
}

/* Memories */

/* An entry with the name of one of the board's memories changes only the keys that it has. */
struct entry {
    struct system_memory memory;
    int index;
};

static bool read_name(const struct value *value)
{
    struct entry *entry = value->field;
    const struct memory_map *map = value->system->map;
    if (!map_identifier(value))
        return false;
    while (entry->index < map->count && strcasecmp(map->memories[entry->index].name, entry->memory.name) != 0)
        entry->index++;
    if (entry->index < map->count)
        entry->memory = map->memories[entry->index];
    return true;
}

static bool read_address(const struct value *value)
{
    struct system_memory *memory = value->field;
    struct value address = *value;
    address.field = &memory->address;
    memory->has_address = true;
    if (!map_number(&address))
        return false;
    for (int core = 0; core < YOKE_CORES_MAX; core++)
        memory->addresses[core] = memory->address;
    return true;
}

static bool read_cores(const struct value *value)
{
    uint64_t *cores = value->field;
    if (!value_list(value))
        return false;
    *cores = 0;
    for (int index = 0; index < node_length(value->node); index++) {
        int core;
        struct value item = value_item(value, index, NULL);
        if (!map_core(&item, &core))
            return false;
        *cores |= core < 0 ? 0 : UINT64_C(1) << core;
    }
    return true;
}

static bool read_target(const struct value *value)
{
    const char *text = value_text(value);
    enum target target;
    struct problem problem;
    if (!text)
        return false;
    if (target_parse(text, &target, &problem) != 0)
        return VALUE_FAIL(value, "%s", problem.text);
    for (int core = 0; core < value->system->core_count; core++) {
        if (value->system->cores[core].target != target)
            *(uint64_t *)value->field &= ~(UINT64_C(1) << core);
    }
    return true;
}

static bool read_core_address(const struct value *name, const struct value *value)
{
    int core;
    if (!map_core(name, &core))
        return false;
    struct value address = *value;
    address.field = (uint32_t *)value->field + (core < 0 ? 0 : core);
    return core < 0 || map_number(&address);
}

static bool read_core_addresses(const struct value *value)
{
    return map_pairs(value, read_core_address);
}

static bool read_bandwidth(const struct value *value)
{
    struct system_memory *memory = value->field;
    struct value read = *value;
    read.field = &memory->read_bandwidth;
    if (!value_number(&read))
        return false;
    memory->write_bandwidth = memory->read_bandwidth;
    return true;
}

#define MEMORY(field) .offset = offsetof(struct system_memory, field)
#define BANDWIDTH .least = 1, .most = 1000000
static const struct key memory_keys[KEYS_MAX] = {
    {"name", read_name, .required = "name: SRAM"},
    {"when", map_when, .offset = 0},
    {"address", read_address, .offset = 0},
    {"size", map_number, MEMORY(size), .least = 1},
    {"cores", read_cores, MEMORY(cores), .least = 1, .most = YOKE_CORES_MAX},
    {"target", read_target, MEMORY(cores)},
    {"at", read_core_addresses, MEMORY(addresses)},
    {"also_at", read_core_addresses, MEMORY(aliases)},
    {"local", map_condition, MEMORY(local)},
    {"cached", map_condition, MEMORY(cached)},
    {"line", map_number, MEMORY(line), .least = 32, .most = 4096},
    {"holds", map_holds, MEMORY(holds)},
    {"bandwidth", read_bandwidth, BANDWIDTH},
    {"write_bandwidth", value_number, MEMORY(write_bandwidth), BANDWIDTH},
    {"slices", read_slices, .most = MEMORY_SLICES_MAX},
};

/* On a board that has cores, a further one such as HOST stands outside the chip. */
static uint64_t default_cores(const struct value *list)
{
    const struct system *system = list->system;
    bool only_board = list->document == &system->reading->board && system->reading->board_core_count > 0;
    uint64_t cores = 0;
    for (int id = 0; id < system->core_count; id++) {
        if (!only_board || map_board_core(system->reading, system->map->cores[id].role))
            cores |= UINT64_C(1) << id;
    }
    return cores;
}

static bool check_memory(const struct value *item, const struct system_memory *memory)
{
    if (!memory->has_address || !memory->size)
        return VALUE_FAIL(item, "memory %s needs 'address' and 'size'; add, for example, '%s'", memory->name,
                          memory->has_address ? "size: 512K" : "address: 0x20000000");
    if (memory->line & (memory->line - 1))
        return VALUE_FAIL(item, "'line' cannot be %u; give a power of two, such as 32, 64 or 128",
                          memory->line);
    for (int core = 0; core < item->system->core_count; core++) {
        uint32_t address = memory->addresses[core];
        if (memory->size - 1 > UINT32_MAX - address || memory->size - 1 > UINT32_MAX - memory->address)
            return VALUE_FAIL(item, "memory %s ends beyond 32-bit addresses; shrink or move it",
                              memory->name);
        if ((address - memory->address) % MEMORY_PAGE)
            return VALUE_FAIL(
                item, "core %s sees %s at 0x%08X, which must differ from its address by a multiple of 4K",
                item->system->cores[core].name, memory->name, address);
    }
    return true;
}

bool map_read_memories(const struct value *list)
{
    if (!list->node)
        return true;
    if (!value_list(list))
        return false;
    struct memory_map *map = list->system->map;
    uint64_t listed = 0;
    for (int index = 0; index < node_length(list->node); index++) {
        struct entry entry = {.memory = {.cores = default_cores(list), .line = 64, .holds = HOLDS_BOTH}};
        struct value item = value_item(list, index, &entry);
        if (!value_mapping(&item, memory_keys, "a memory"))
            return false;
        if (!map_applies(&item))
            continue;
        if (listed >> entry.index & 1)
            return VALUE_FAIL(&item, "duplicate memory name '%s'; rename one", entry.memory.name);
        if (entry.index == YOKE_MEMORIES_MAX)
            return VALUE_FAIL(&item, "with the board's there are more than %d memories", YOKE_MEMORIES_MAX);
        if (!check_memory(&item, &entry.memory))
            return false;
        listed |= UINT64_C(1) << entry.index;
        entry.memory.file_line = list->document == &list->system->reading->board ? 0 : node_line(item.node);
        const struct system_memory *before = &map->memories[entry.index];
        entry.memory.has_own_attributes =
            entry.memory.file_line && (entry.index == map->count || before->cached != entry.memory.cached);
        map->memories[entry.index] = entry.memory;
        map->count += entry.index == map->count;
    }
    return true;
}

/* Regions */

bool map_read_region_memory(const struct value *value)
{
    struct system_region *region = value->field;
    int index;
    struct value name = *value;
    name.field = &index;
    if (!map_memory(&name))
        return false;
    const struct system_memory *memory = &value->system->map->memories[index];
    if (memory->local || !(memory->holds & HOLDS_DATA))
        return VALUE_FAIL(value, "a region cannot lie in %s, which %s; choose another memory", memory->name,
                          memory->local ? "each core has for itself" : "holds only code");
    region->memory = memory;
    region->cached = memory->cached;
    region->line = memory->line;
    region->cores &= memory->cores | ~memory_map_cores(value->system->map);
    return region->cores ||
           VALUE_FAIL(value, "no core of the system sees %s; choose another memory", memory->name);
}

bool map_read_region_address(const struct value *value)
{
    struct system_region *region = value->field;
    if (!region->memory)
        return VALUE_FAIL(value, "a region with an 'address' needs a 'memory'");
    uint32_t address;
    struct value number = *value;
    number.field = &address;
    if (!map_number(&number))
        return false;
    region->offset = address - region->memory->address;
    region->is_pinned = true;
    return (address % MEMORY_PAGE == 0 && region->offset < region->memory->size) ||
           VALUE_FAIL(value,
                      "'address' cannot be 0x%08X; give a multiple of 4K within %s, which starts at 0x%08X",
                      address, region->memory->name, region->memory->address);
}
