/* What each core adds to the memories: its ABI, MPU table, Xtensa segments and placed source files. */
#include <elf.h>

#include "host/allocated.h"
#include "host/map/read.h"

enum {
    MPU_DEVICE,
    MPU_UNCACHED,
    MPU_WRITEBACK
};
const char *const mpu_types[] = {
    "device", "non_cacheable", "writeback", "writethru", "writeback_noalloc", "writethru_noalloc", NULL};

enum {
    MPU_ALL,
    MPU_NONE,
    MPU_DATA,
    MPU_CODE
};
const char *const mpu_accesses[] = {"rwx", "none", "rw", "rx", "r", NULL};

enum {
    MPU_LISTED_MAX = 32,
    FILES_MAX = 1024
};

/* The MPU */

/* The entry that starts at an address. A new one continues the entry below it. */
static struct mpu_entry *split_at(struct core_memory *core, uint32_t address)
{
    struct mpu_entry *entry = core->mpu, *end = core->mpu + core->mpu_count;
    while (entry < end && entry->address < address)
        entry++;
    if (entry < end && entry->address == address)
        return entry;
    memmove(entry + 1, entry, (size_t)(end - entry) * sizeof *entry);
    core->mpu_count++;
    *entry = entry > core->mpu ? entry[-1] : (struct mpu_entry){.type = MPU_DEVICE, .access = MPU_DATA};
    entry->address = address;
    return entry;
}

static void cover(struct core_memory *core, uint32_t address, uint64_t size, bool cached, int access)
{
    if (address + size <= UINT32_MAX)
        split_at(core, (uint32_t)(address + size));
    for (struct mpu_entry *entry = split_at(core, address);
         entry < core->mpu + core->mpu_count && entry->address - address < size; entry++)
        *entry = (struct mpu_entry){entry->address, cached ? MPU_WRITEBACK : MPU_UNCACHED, access};
}

static bool read_mpu_type(const struct value *value)
{
    return map_choice(value, mpu_types);
}

static bool read_mpu_access(const struct value *value)
{
    return map_choice(value, mpu_accesses);
}

static const struct key mpu_keys[KEYS_MAX] = {
    {"when", map_when, .offset = 0},
    {"address", map_number, offsetof(struct mpu_entry, address), .required = "address: 0x60000000"},
    {"type", read_mpu_type, offsetof(struct mpu_entry, type), .required = "type: non_cacheable"},
    {"access", read_mpu_access, .offset = offsetof(struct mpu_entry, access)},
};

static bool is_list(const struct value *value, uint32_t most)
{
    struct value list = *value;
    list.key = &(struct key){.name = value->key->name, .most = most};
    return value_list(&list);
}

static bool read_mpu(const struct value *list, struct core_memory *core)
{
    if (list->node && !is_list(list, MPU_LISTED_MAX))
        return false;
    for (int index = 0; list->node && index < node_length(list->node); index++) {
        struct mpu_entry entry = {.access = MPU_ALL};
        struct value item = value_item(list, index, &entry);
        if (!value_mapping(&item, mpu_keys, "an MPU entry"))
            return false;
        if (!map_applies(&item))
            continue;
        if (entry.address % 32)
            return VALUE_FAIL(&item, "an MPU entry cannot start at 0x%08X; give a multiple of 32",
                              entry.address);
        *split_at(core, entry.address) = entry;
    }
    return true;
}

static bool build_mpu(struct system *system, int id, const struct value *of_board, const struct value *own)
{
    static const int accesses[] = {[HOLDS_CODE] = MPU_CODE, [HOLDS_DATA] = MPU_DATA, [HOLDS_BOTH] = MPU_ALL};
    struct memory_map *map = system->map;
    struct core_memory *core = &map->cores[id];
    split_at(core, 0);
    if (!read_mpu(of_board, core))
        return false;
    for (const struct system_memory *memory = map->memories; memory < map->memories + map->count; memory++) {
        if (memory_is_seen(memory, id) && (!of_board->node || memory->has_own_attributes))
            cover(core, memory->addresses[id], memory->size, memory->cached, accesses[memory->holds]);
    }
    for (const struct system_region *region = system->regions;
         region < system->regions + system->region_count; region++) {
        if (region->memory && memory_is_seen(region->memory, id) && region->cores >> id & 1)
            cover(core, region->memory->addresses[id] + region->offset,
                  ((uint64_t)region->size + MEMORY_PAGE - 1) / MEMORY_PAGE * MEMORY_PAGE, region->cached,
                  MPU_DATA);
    }
    return read_mpu(own, core);
}

/* Segments */

#define SEGMENT(field) .offset = offsetof(struct core_segment, field)
static const struct key segment_keys[KEYS_MAX] = {
    {"name", map_identifier, SEGMENT(name), .required = "name: entry_table"},
    {"when", map_when, .offset = 0},
    {"address", map_number, SEGMENT(address), .required = "address: default.start + 0x20"},
    {"size", map_number, SEGMENT(size), .required = "size: 0x20"},
};

static bool read_segments(const struct value *list, struct core_memory *core)
{
    if (list->node && !is_list(list, CORE_SEGMENTS_MAX))
        return false;
    for (int index = 0; list->node && index < node_length(list->node); index++) {
        struct core_segment segment = {0};
        struct value item = value_item(list, index, &segment);
        if (!value_mapping(&item, segment_keys, "a segment"))
            return false;
        if (map_applies(&item))
            core->segments[core->segment_count++] = segment;
    }
    return true;
}

/* Source files */

static bool read_file_path(const struct value *value)
{
    char *path = value_path(value);
    char *real = path ? realpath(path, NULL) : NULL;
    *(char **)value->field = real ? real : path;
    if (real)
        free(path);
    return *(char **)value->field != NULL;
}

#define FILE_KEY(field) .offset = offsetof(struct placed_file, field)
static const struct key file_keys[KEYS_MAX] = {
    {"file", read_file_path, FILE_KEY(path), .required = "file: filter.c"},
    {"memory", map_memory, FILE_KEY(memory), .required = "memory: SRAM"},
    {"only", map_holds, FILE_KEY(parts)},
};

static bool check_file(const struct value *item, int id, const struct placed_file *file)
{
    const struct core_memory *core = &item->system->map->cores[id];
    const struct system_memory *memory = &item->system->map->memories[file->memory];
    const struct memory_slice *slice = memory_slice_of(memory, id);
    if (!slice)
        return VALUE_FAIL(item, "core %s has no slice of %s; choose another memory",
                          item->system->cores[id].name, memory->name);
    enum memory_holds holds = memory_slice_holds(memory, slice, core->abi);
    if (file->parts & ~holds)
        return VALUE_FAIL(item, "%s holds only %s%s; add 'only: %s', or choose another memory", memory->name,
                          holds == HOLDS_CODE ? "code" : "data",
                          holds == memory->holds ? "" : " under this core's 'abi'",
                          holds == HOLDS_CODE ? "code" : "data");
    for (const struct placed_file *other = core->files; other < file; other++) {
        if (strcmp(other->path, file->path) == 0 && other->parts & file->parts)
            return VALUE_FAIL(item, "%s is placed twice; remove one entry", file->path);
    }
    return true;
}

static bool read_files(const struct value *list, int id)
{
    if (!list->node)
        return true;
    if (!is_list(list, FILES_MAX))
        return false;
    struct core_memory *core = &list->system->map->cores[id];
    core->files = allocated(calloc((size_t)node_length(list->node) + 1, sizeof *core->files));
    for (int index = 0; index < node_length(list->node); index++) {
        struct placed_file *file = &core->files[core->file_count++];
        file->parts = HOLDS_BOTH;
        struct value item = value_item(list, index, file);
        if (!value_mapping(&item, file_keys, "a placed file") || !check_file(&item, id, file))
            return false;
    }
    return true;
}

/* The rest */

static bool read_processor(struct value value, struct core_memory *core)
{
    static const uint16_t machines[] = {EM_ARM, EM_RISCV, EM_XTENSA, EM_TI_C6000};
    int chosen;
    value.field = &chosen;
    if (!map_choice(&value, (const char *[]){"arm", "riscv", "xtensa", "c6000", NULL}))
        return false;
    core->machine = machines[chosen];
    return true;
}

static bool find_defaults(struct system *system, struct document *document, int id)
{
    struct memory_map *map = system->map;
    struct core_memory *core = &map->cores[id];
    core->code = core->data = -1;
    for (int index = map->count - 1; index >= 0; index--) {
        const struct memory_slice *slice = memory_slice_of(&map->memories[index], id);
        if (slice && slice->default_code)
            core->code = index;
        if (slice && slice->default_data)
            core->data = index;
    }
    if (core->data < 0)
        return true;
    const struct system_memory *memory = &map->memories[core->data];
    const struct memory_slice *slice = memory_slice_of(memory, id);
    settings_put(&map->settings, "default.start", (int64_t)memory->addresses[id] + slice->offset);
    settings_put(&map->settings, "default.end", (int64_t)memory->addresses[id] + slice->offset + slice->size);

    if (core->code < 0)
        core->code = core->data;
    memory = &map->memories[core->code];
    return memory_slice_holds(memory, memory_slice_of(memory, id), core->abi) & HOLDS_CODE ||
           document_fail(document, system->cores[id].file_line, "core %s runs from %s, which %s",
                         system->cores[id].name, memory->name,
                         memory->holds & HOLDS_CODE
                             ? "holds no code under its 'abi'; change that, or the variant"
                             : "holds only data; give another slice 'default_code: true'");
}

bool map_read_core(struct system *system, struct document *document, int id)
{
    static const struct board_core none;
    struct core_memory *core = &system->map->cores[id];
    const struct board_core *found = map_board_core(system->reading, core->role);
    const struct value *board = (found ? found : &none)->keys, *own = system->reading->core_keys[id];
    struct value abi = own[MAP_CORE_ABI].node ? own[MAP_CORE_ABI] : board[MAP_CORE_ABI];
    abi.field = &core->abi;
    if ((abi.node && !map_abi(&abi)) ||
        (board[MAP_CORE_PROCESSOR].node && !read_processor(board[MAP_CORE_PROCESSOR], core)))
        return false;
    /* The keys of a core that has no default memory must not find those of the core before it. */
    settings_remove(&system->map->settings, "default.start");
    settings_remove(&system->map->settings, "default.end");
    if (!find_defaults(system, document, id))
        return false;
    /* The board's settings have switched this core off, and its tables describe nothing. */
    if (core->data < 0 && board[MAP_CORE_SEGMENTS].node)
        board = none.keys;
    return build_mpu(system, id, &board[MAP_CORE_MPU], &own[MAP_CORE_MPU]) &&
           read_segments(&board[MAP_CORE_SEGMENTS], core) && read_files(&own[MAP_CORE_PLACE], id);
}
