/* The keys of the system file and their defaults. A new key is a field in system.h and a line in a table
 * here. */
#include "host/system.h"

#include <errno.h>
#include <libgen.h>
#include <sched.h>
#include <unistd.h>

#include "base/wire.h"
#include "host/allocated.h"
#include "host/map/read.h"
#include "host/spelling.h"
#include "host/system_bios.h"
#include "host/system_caches.h"
#include "host/system_fit.h"
#include "host/system_remoteproc.h"
#include "host/system_values.h"
#include "host/words.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

int system_find_core(const struct system *system, const char *name)
{
    for (int id = 0; id < system->core_count; id++) {
        if (strcmp(system->cores[id].name, name) == 0)
            return id;
    }
    return -1;
}

struct spelling_hint system_hint_core(const struct system *system, const char *name)
{
    struct spelling spelling = {.word = name};
    for (int id = 0; id < system->core_count; id++)
        spelling_offer(&spelling, system->cores[id].name);
    return spelling_hint(&spelling);
}

static char *join_path(const char *folder, const char *path)
{
    if (path[0] == '/')
        return allocated(strdup(path));
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    char *joined;
    return allocated(asprintf(&joined, "%s/%s", folder, path) < 0 ? NULL : joined);
}

static char *folder_of(const char *path)
{
    return allocated(strndup(path, (size_t)(strrchr(path, '/') - path)));
}

/* Cores */

static bool read_target(const struct value *value)
{
    const char *text = value_text(value);
    struct problem problem;
    return text && (target_parse(text, value->field, &problem) == 0 || VALUE_FAIL(value, "%s", problem.text));
}

char *value_path(const struct value *value)
{
    const char *text = value_text(value), *home = getenv("HOME");
    if (!text)
        return NULL;
    if (!text[0]) {
        (void)VALUE_FAIL(value, "'%s' is empty; give a path, or leave the key out", value->key->name);
        return NULL;
    }
    if (strncmp(text, "~/", 2) == 0) {
        if (home && home[0] == '/')
            return join_path(home, text + 2);
        (void)VALUE_FAIL(value, "'~' needs $HOME, which is not set to a folder; write the whole path");
        return NULL;
    }
    char *folder = folder_of(value->system->path);
    char *path = join_path(folder, text);
    free(folder);
    return path;
}

static bool read_program(const struct value *value)
{
    struct system_core *core = value->field;
    core->program_line = node_line(value->node);
    core->program = value_path(value);
    return core->program != NULL;
}

static bool read_arguments(const struct value *value)
{
    if (!value_list(value))
        return false;
    int count = node_length(value->node);
    char ***arguments = value->field;
    free(*arguments);
    *arguments = allocated(calloc((size_t)count + 1, sizeof(char *)));
    for (int index = 0; index < count; index++) {
        struct value item = value_item(value, index, NULL);
        const char *text = value_text(&item);
        if (!text)
            return false;
        (*arguments)[index] = allocated(strdup(text));
    }
    return true;
}

static bool read_restart(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    bool restart = strcmp(text, "on-failure") == 0;
    if (!restart && strcmp(text, "never") != 0)
        return VALUE_FAIL(value, "'restart' cannot be '%.64s'; write never or on-failure", text);
    *(bool *)value->field = restart;
    return true;
}

#define CORE(field) .offset = offsetof(struct system_core, field)
static const struct key core_keys[KEYS_MAX] = {
    {"name", value_name, CORE(name), .most = YOKE_CORE_NAME_MAX, .required = "name: DSP"},
    {"target", read_target, CORE(target)},
    {"program", read_program, .offset = 0},
    {"args", read_arguments, CORE(arguments), .most = 65536},
    {"cpu", value_number, CORE(cpu), .most = CPU_SETSIZE - 1},
    {"restart", read_restart, CORE(restart)},
    {"watchdog", value_duration, CORE(watchdog), .least = 10, .most = 3600000},
    {"bios", system_bios_read, CORE(bios)},
    {"caches", system_caches_read, CORE(caches)},
    {"remoteproc", system_remoteproc_read, .offset = 0},
    {"as", map_note_core_key, .least = MAP_CORE_AS},
    {"abi", map_note_core_key, .least = MAP_CORE_ABI},
    {"mpu", map_note_core_key, .least = MAP_CORE_MPU},
    {"place", map_note_core_key, .least = MAP_CORE_PLACE},
};

struct system_core *system_add_core(struct system *system)
{
    struct system_core *core = &system->cores[system->core_count++];
    *core = (struct system_core){.cpu = -1, .arguments = allocated(calloc(1, sizeof(char *)))};
    core->caches = geometry_default();
    return core;
}

static bool read_cores(const struct value *value)
{
    if (!value_list(value))
        return false;
    struct system *system = value->system;
    for (int id = 0; id < node_length(value->node); id++) {
        struct system_core *core = system_add_core(system);
        struct value item = value_item(value, id, core);
        core->file_line = node_line(item.node);
        if (!value_mapping(&item, core_keys, "a core"))
            return false;
        int first = system_find_core(system, core->name);
        if (first != id)
            return VALUE_FAIL(&item, "duplicate core name '%s', first on line %d; rename one", core->name,
                              system->cores[first].file_line);
        if (strcmp(core->name, "HOST") == 0 && core->target != TARGET_NATIVE)
            return VALUE_FAIL(&item, "HOST is always native; remove its 'target', or rename the core");
    }
    return true;
}

/* Regions */

/* A core's name or id, into an int. */
static bool read_core_reference(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    const struct system *system = value->system;
    int *id = value->field;
    *id = system_find_core(system, text);
    if (*id >= 0)
        return true;
    if (text[0] && !text[strspn(text, "0123456789")]) {
        struct value number = *value;
        number.key = &(struct key){.name = value->key->name, .most = (uint32_t)system->core_count - 1};
        return value_number(&number);
    }
    return VALUE_FAIL(value, "'%s' names '%.64s', which is not a core%s", value->key->name, text,
                      system_hint_core(system, text).text);
}

static bool read_core_set(const struct value *value)
{
    if (!value_list(value))
        return false;
    uint64_t *set = value->field;
    *set = 0;
    for (int index = 0; index < node_length(value->node); index++) {
        int id;
        struct value item = value_item(value, index, &id);
        if (!read_core_reference(&item))
            return false;
        if (*set >> id & 1)
            return VALUE_FAIL(&item, "core %s is listed twice; remove one", value->system->cores[id].name);
        *set |= UINT64_C(1) << id;
    }
    return true;
}

static bool read_line(const struct value *value)
{
    if (!value_size(value))
        return false;
    uint32_t line = *(uint32_t *)value->field;
    if (line & (line - 1))
        return VALUE_FAIL(value, "'line' cannot be %u; give a power of two, such as 32, 64 or 128", line);
    if (value->system->region_count == 1 && line > YOKE_WIRE_LINE)
        return VALUE_FAIL(value,
                          "'line' cannot be %u in the first region, which Yoke's own area follows; give at "
                          "most %u",
                          line, YOKE_WIRE_LINE);
    return true;
}

static bool read_cached(const struct value *value)
{
    struct system_region *region = value->field;
    struct value cached = *value;
    cached.field = &region->cached;
    region->states_cached = true;
    return value_boolean(&cached);
}

#define REGION(field) .offset = offsetof(struct system_region, field)
static const struct key region_keys[KEYS_MAX] = {
    {"name", value_name, REGION(name), .most = sizeof(((struct system_region *)0)->name) - 1},
    {"size", value_size, REGION(size), .least = 32, .most = SYSTEM_REGION_BYTES_MAX},
    {"memory", map_read_region_memory, .offset = 0},
    {"address", map_read_region_address, .offset = 0},
    {"cached", read_cached, .offset = 0},
    {"line", read_line, REGION(line), .least = 32, .most = 4096},
    {"heap", value_boolean, REGION(heap)},
    {"valid", value_boolean, REGION(valid)},
    {"cores", read_core_set, REGION(cores), .least = 1, .most = YOKE_CORES_MAX},
    {"owner", read_core_reference, REGION(owner)},
    {"rpmsg", read_core_reference, REGION(rpmsg)},
};

static struct system_region *add_region(struct system *system)
{
    int id = system->region_count++;
    struct system_region *region = &system->regions[id];
    *region = (struct system_region){
        .size = 4u << 20,
        .line = 64,
        .cores = UINT64_MAX >> (64 - system->core_count),
        .owner = -1,
        .heap = true,
        .valid = true,
        .rpmsg = -1,
    };
    snprintf(region->name, sizeof region->name, "SR%d", id);
    return region;
}

static int default_owner(const struct system *system, const struct system_region *region)
{
    int host = system_find_core(system, "HOST");
    return host >= 0 && region->cores >> host & 1 ? host : __builtin_ctzll(region->cores);
}

/* Such a region is the rings' alone. */
static bool reserve_for_rpmsg(const struct value *item, struct system_region *region)
{
    const char *core = item->system->cores[region->rpmsg].name;
    for (const struct system_region *other = item->system->regions; other < region; other++) {
        if (other->rpmsg == region->rpmsg)
            return VALUE_FAIL(item, "region %s holds the RPMsg rings of %s already; remove one 'rpmsg'",
                              other->name, core);
    }
    if (region->cached || (region->owner >= 0 && region->owner != region->rpmsg))
        return VALUE_FAIL(
            item, "region %s holds the RPMsg rings of %s, so it cannot be cached or have another owner",
            region->name, core);
    region->owner = region->rpmsg;
    region->heap = false;
    return true;
}

static bool read_region(const struct value *item)
{
    const struct system *system = item->system;
    struct system_region *region = item->field;
    region->file_line = node_line(item->node);
    if (!value_mapping(item, region_keys, "a region"))
        return false;

    for (const struct system_region *other = system->regions; other < region; other++) {
        if (strcmp(other->name, region->name) == 0)
            return VALUE_FAIL(item, "duplicate region name '%s', first on line %d; rename one", region->name,
                              other->file_line);
    }
    if (region->size < region->line)
        return VALUE_FAIL(item,
                          "region %s has %u bytes, less than its cache line of %u; is a K or M missing?",
                          region->name, region->size, region->line);
    if (region == system->regions && region->line > YOKE_WIRE_LINE)
        return VALUE_FAIL(item, "the first region cannot lie in a memory whose 'line' exceeds %u",
                          YOKE_WIRE_LINE);
    if (region->rpmsg >= 0 && !reserve_for_rpmsg(item, region))
        return false;
    if (region->owner < 0)
        region->owner = default_owner(system, region);
    if (!(region->cores >> region->owner & 1))
        return VALUE_FAIL(item, "core %s owns region %s but does not see it; add it to the region's 'cores'",
                          system->cores[region->owner].name, region->name);
    return true;
}

static bool read_regions(const struct value *value)
{
    if (!value_list(value))
        return false;
    for (int id = 0; id < node_length(value->node); id++) {
        struct value item = value_item(value, id, add_region(value->system));
        if (!read_region(&item))
            return false;
    }
    return true;
}

static void add_default_region(struct system *system)
{
    struct system_region *region = add_region(system);
    region->owner = default_owner(system, region);
}

/* The rest */

static bool read_members(const struct value *value)
{
    struct key key = *value->key;
    key.least = (uint32_t)value->system->core_count;
    struct value number = *value;
    number.key = &key;
    return value_number(&number);
}

#define LIMIT(field) .offset = offsetof(struct system_limits, field)
static const struct key limit_keys[KEYS_MAX] = {
    {"members", read_members, LIMIT(members), .most = YOKE_WIRE_MEMBERS_MAX - 1},
    {"queues", value_number, LIMIT(queues), .least = 1, .most = 65528},
    {"names", value_number, LIMIT(names), .least = 1, .most = INT32_MAX},
    {"objects", value_number, LIMIT(objects), .least = 1, .most = YOKE_WIRE_INDEXES},
    {"lanes", value_number, LIMIT(lanes), .least = 1, .most = 512},
    {"state", value_size, LIMIT(state), .least = 4096, .most = 2u << 30},
    {"trace", value_size, LIMIT(trace), .least = 1024, .most = 256u << 20},
    {"trace_rings", value_number, LIMIT(trace_rings), .least = 1, .most = 512},
};

static bool read_limits(const struct value *value)
{
    return value_mapping(value, limit_keys, "'limits'");
}

static bool read_system_name(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    size_t length = 0;
    while ((unsigned char)text[length] >= ' ')
        length++;
    if (length == 0 || length > 255 || text[length])
        return VALUE_FAIL(value, "'%.64s' cannot be the system's name; give one line of 1 to 255 bytes",
                          text);
    value->system->name = allocated(strdup(text));
    return true;
}

static const struct key system_keys[KEYS_MAX] = {
    {"cores", read_cores, .least = 1, .most = YOKE_CORES_MAX},
    {"name", read_system_name, .offset = 0},
    {"board", map_note_key, .least = MAP_BOARD},
    {"variant", map_note_key, .least = MAP_VARIANT},
    {"kconfig", map_note_key, .least = MAP_KCONFIG},
    {"settings", map_note_key, .least = MAP_SETTINGS},
    {"checks", map_note_key, .least = MAP_CHECKS},
    {"memories", map_read, .most = YOKE_MEMORIES_MAX, .always = true},
    {"shared_memory", system_shared_memory_read, .offset = offsetof(struct system, shared_memory)},
    {"regions", read_regions, .least = 1, .most = YOKE_REGIONS_MAX},
    {"limits", read_limits, .offset = offsetof(struct system, limits)},
};

static char *last_part(const char *path)
{
    char *copy = allocated(strdup(path));
    char *part = allocated(strdup(basename(copy)));
    free(copy);
    return part;
}

static bool read_system(struct system *system, struct document *document)
{
    system->path = realpath(document->path, NULL);
    if (!system->path)
        return document_fail(document, 0, "%s", strerror(errno));
    struct value root = {document, system, NULL, yaml_document_get_root_node(&document->yaml), system};
    if (!value_mapping(&root, system_keys, "a system file"))
        return false;

    if (!system->name) {
        char *folder = folder_of(system->path);
        system->name = last_part(folder[0] ? folder : "/");
        free(folder);
    }
    if (system->region_count == 0)
        add_default_region(system);
    return map_finish(system, document) && system_bios_check(system, document) &&
           system_remoteproc_check(system, document) && system_check_fit(system, document);
}

struct system *system_read(const char *path, struct problem *problem)
{
    struct document document = {.path = path, .problem = problem};
    if (!document_load(&document))
        return NULL;
    struct system *system = allocated(calloc(1, sizeof *system));
    system->reading = allocated(calloc(1, sizeof *system->reading));
    bool good = read_system(system, &document);
    map_end_reading(system->reading);
    system->reading = NULL;
    if (!good) {
        system_free(system);
        system = NULL;
    }
    yaml_document_delete(&document.yaml);
    return system;
}

struct system *system_for_program(const char *program, enum target target, char *const *arguments)
{
    struct system *system = allocated(calloc(1, sizeof *system));
    system->name = last_part(program);

    struct system_core *core = system_add_core(system);
    snprintf(core->name, sizeof core->name, "%s", target == TARGET_NATIVE ? "HOST" : "CORE");
    core->target = target;
    char *folder = getcwd(NULL, 0);
    core->program = join_path(folder ? folder : ".", program);
    free(folder);

    words_free(core->arguments);
    core->arguments = allocated(words_copy(NULL, arguments));

    add_default_region(system);
    return system;
}

void system_free(struct system *system)
{
    if (!system)
        return;
    for (int id = 0; id < system->core_count; id++) {
        struct system_core *core = &system->cores[id];
        words_free(core->arguments);
        free(core->program);
        free(core->remoteproc.device);
        system_bios_free(core->bios);
    }
    map_free(system->map);
    free(system->name);
    free(system->path);
    free(system);
}
