/* The board, its variants and the settings, and the order in which the memories' keys are read. */
#include <dirent.h>
#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "host/allocated.h"
#include "host/install.h"
#include "host/map/read.h"

bool map_note_key(const struct value *value)
{
    value->system->reading->keys[value->key->least] = *value;
    return true;
}

bool map_note_core_key(const struct value *value)
{
    value->system->reading->core_keys[value->system->core_count - 1][value->key->least] = *value;
    return true;
}

static bool note(const struct value *value)
{
    *(struct value *)value->field = *value;
    return true;
}

/* The board's file */

#define BOARD_CORE(key) .offset = offsetof(struct board_core, keys[key])
static const struct key board_core_keys[KEYS_MAX] = {
    {"name", value_name, .most = YOKE_CORE_NAME_MAX, .required = "name: DSP"},
    {"processor", note, BOARD_CORE(MAP_CORE_PROCESSOR)},
    {"abi", note, BOARD_CORE(MAP_CORE_ABI)},
    {"mpu", note, BOARD_CORE(MAP_CORE_MPU)},
    {"segments", note, BOARD_CORE(MAP_CORE_SEGMENTS)},
};

static bool read_board_cores(const struct value *value)
{
    struct map_reading *reading = value->system->reading;
    if (!value_list(value))
        return false;
    for (int index = 0; index < node_length(value->node); index++) {
        struct board_core *core = &reading->board_cores[index];
        struct value item = value_item(value, index, core);
        if (!value_mapping(&item, board_core_keys, "a board's core"))
            return false;
        if (map_board_core(reading, core->name))
            return VALUE_FAIL(&item, "duplicate core name '%s'; rename one", core->name);
        reading->board_core_count++;
    }
    return true;
}

#define BOARD(field) .offset = offsetof(struct map_reading, field)
static const struct key board_keys[KEYS_MAX] = {
    {"memories", note, BOARD(board_memories), .most = YOKE_MEMORIES_MAX, .required = "memories: [...]"},
    {"cores", read_board_cores, .least = 1, .most = YOKE_CORES_MAX},
    {"settings", note, BOARD(board_settings)},
    {"variants", note, BOARD(board_variants)},
    {"checks", note, BOARD(board_checks)},
};

/* Shipped boards lie in the install of the running program. */
static char *find_shipped_board(const struct value *value)
{
    char folder[PATH_MAX];
    install_path(folder, "share/yoke/boards");

    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    const char **names = allocated(calloc(count < 0 ? 1 : (size_t)count + 1, sizeof *names));
    for (int index = 0; index < count; index++) {
        char *suffix = strstr(entries[index]->d_name, ".yaml");
        names[index] = suffix ? entries[index]->d_name : "";
        if (suffix)
            *suffix = '\0';
    }
    int chosen;
    struct value choice = *value;
    choice.field = &chosen;
    char *path = NULL;
    if (map_choice(&choice, names))
        path = allocated(asprintf(&path, "%s/%s.yaml", folder, names[chosen]) < 0 ? NULL : path);
    for (int index = 0; index < count; index++)
        free(entries[index]);
    free(entries);
    free(names);
    return path;
}

static bool read_board(const struct value *value)
{
    struct map_reading *reading = value->system->reading;
    const char *text = value_text(value);
    if (!text)
        return false;
    char *path = strpbrk(text, "/.") ? value_path(value) : find_shipped_board(value);
    if (!path)
        return false;
    reading->board = (struct document){.path = path, .problem = value->document->problem};
    bool found = access(path, F_OK) == 0 || VALUE_FAIL(value, "there is no board file %s", path);
    if (!found || !document_load(&reading->board)) {
        free(path);
        reading->board.path = NULL;
        return false;
    }
    struct value root = {&reading->board, value->system, NULL,
                         yaml_document_get_root_node(&reading->board.yaml), reading};
    return value_mapping(&root, board_keys, "a board");
}

void map_end_reading(struct map_reading *reading)
{
    if (reading->board.path)
        yaml_document_delete(&reading->board.yaml);
    free((char *)reading->board.path);
    free(reading);
}

/* Which of the board's cores each of the system's is */

static bool read_role(struct system *system, struct document *document, int id)
{
    const struct map_reading *reading = system->reading;
    const char *names[YOKE_CORES_MAX + 1] = {NULL};
    const char *role = system->cores[id].name;
    struct value as = reading->core_keys[id][MAP_CORE_AS];
    int line = system->cores[id].file_line, chosen;
    for (int index = 0; index < reading->board_core_count; index++) {
        names[index] = reading->board_cores[index].name;
        if (!as.node && strcasecmp(role, names[index]) == 0 && !map_board_core(reading, role))
            return document_fail(document, line, "the board calls core '%s' %s; rename it, or add 'as: %s'",
                                 role, names[index], names[index]);
    }
    as.field = &chosen;
    if (as.node && !map_choice(&as, names))
        return false;
    snprintf(system->map->cores[id].role, sizeof system->map->cores[id].role, "%s",
             as.node ? names[chosen] : role);
    for (int other = 0; other < id; other++) {
        if (strcmp(system->map->cores[other].role, system->map->cores[id].role) == 0)
            return document_fail(document, line, "cores %s and %s are both the board's %s; change an 'as'",
                                 system->cores[other].name, role, system->map->cores[id].role);
    }
    return true;
}

static bool read_roles(struct system *system, struct document *document)
{
    const struct map_reading *reading = system->reading;
    bool on_board = reading->board_core_count == 0;
    bool has_own = system->core_count > 0;
    for (int index = 0; !has_own && index < reading->board_core_count; index++)
        memcpy(system_add_core(system)->name, reading->board_cores[index].name, YOKE_CORE_NAME_MAX + 1);
    for (int id = 0; id < system->core_count; id++) {
        if (!read_role(system, document, id))
            return false;
        on_board |= map_board_core(reading, system->map->cores[id].role) != NULL;
    }
    return on_board || !reading->keys[MAP_BOARD].node ||
           VALUE_FAIL(&reading->keys[MAP_BOARD],
                      "no core is one of the board's; name one %s, or give it 'as: %s'",
                      reading->board_cores[0].name, reading->board_cores[0].name);
}

/* Settings. The first source that has a name gives its value. */

static bool read_default(const struct value *name, const struct value *value)
{
    struct settings *settings = &value->system->map->settings;
    const char *text = node_text(name->node);
    if (!text[0] || text[identifier_length(text)] || strlen(text) > 100)
        return VALUE_FAIL(name, "'%.64s' cannot be a setting; use up to 100 ASCII letters, digits and '_'",
                          text);
    if (settings_find(settings, text))
        return true;
    int64_t number;
    if (!map_evaluate(value, false, &number))
        return false;
    settings_put(settings, text, number);
    return true;
}

/* A variant must not be overruled in silence. `field` is the user's word for it. */
static bool read_demand(const struct value *name, const struct value *value)
{
    int64_t number;
    if (!read_default(name, value) || !map_evaluate(value, false, &number))
        return false;
    const struct setting *setting = settings_find(&value->system->map->settings, node_text(name->node));
    const struct value *variant = value->field;
    return setting->value == number ||
           VALUE_FAIL(variant, "variant %s needs %s to be %lld, but %s makes it %lld; change one of them",
                      node_text(variant->node), setting->name, (long long)number,
                      setting->kconfig_line ? "the 'kconfig' file" : "another variant or 'settings'",
                      (long long)setting->value);
}

enum {
    VARIANTS_MAX = 32
};

struct variants {
    int count;
    const char *names[VARIANTS_MAX + 1];
    struct value settings[VARIANTS_MAX];
};

static bool note_variant(const struct value *name, const struct value *value)
{
    struct variants *variants = value->field;
    if (variants->count == VARIANTS_MAX)
        return VALUE_FAIL(name, "a board has at most %d variants", VARIANTS_MAX);
    variants->names[variants->count] = node_text(name->node);
    variants->settings[variants->count] = *value;
    variants->settings[variants->count++].key = name->key;
    return true;
}

static bool read_variants(struct map_reading *reading)
{
    const struct value *wanted = &reading->keys[MAP_VARIANT];
    struct variants variants = {0};
    reading->board_variants.field = &variants;
    bool good = map_pairs(&reading->board_variants, note_variant);
    reading->board_variants.field = NULL;
    bool is_list = wanted->node && wanted->node->type == YAML_SEQUENCE_NODE;
    for (int index = 0; good && wanted->node && index < (is_list ? node_length(wanted->node) : 1); index++) {
        int chosen;
        struct value item = is_list ? value_item(wanted, index, NULL) : *wanted;
        item.field = &chosen;
        if (!map_choice(&item, variants.names))
            return false;
        variants.settings[chosen].field = &item;
        good = map_pairs(&variants.settings[chosen], read_demand);
    }
    return good;
}

static bool read_kconfig(const struct value *value)
{
    char *path = value_path(value);
    struct problem problem;
    bool good = path && (settings_read_kconfig(&value->system->map->settings, path, &problem) == 0 ||
                         VALUE_FAIL(value, "%s", problem.text));
    free(path);
    return good;
}

/* Checks */

struct check {
    bool holds;
    struct value message;
};

static const struct key check_keys[KEYS_MAX] = {
    {"require", map_condition, .required = "require: CONFIG_SIZE > 4"},
    {"else", note, offsetof(struct check, message), .required = "else: the size must exceed 4"},
};

static bool run_checks(const struct value *checks, struct document *document)
{
    if (!checks->node)
        return true;
    struct value list = *checks;
    list.key = &(struct key){.name = "checks", .most = 256};
    if (!value_list(&list))
        return false;
    for (int index = 0; index < node_length(list.node); index++) {
        struct check check = {0};
        struct value item = value_item(&list, index, &check);
        if (!value_mapping(&item, check_keys, "a check") || !value_text(&check.message))
            return false;
        if (!check.holds)
            return document_fail(document, list.document == document ? node_line(item.node) : 0, "%s",
                                 node_text(check.message.node));
    }
    return true;
}

static const struct value *first_noted(const struct system *system)
{
    for (int key = 0; key < MAP_KEYS; key++) {
        if (system->reading->keys[key].node)
            return &system->reading->keys[key];
    }
    for (int key = 0; key < system->core_count * MAP_CORE_KEYS; key++) {
        const struct value *value = &system->reading->core_keys[key / MAP_CORE_KEYS][key % MAP_CORE_KEYS];
        if (value->node)
            return value;
    }
    return NULL;
}

bool map_read(const struct value *memories)
{
    struct system *system = memories->system;
    struct document *document = memories->document;
    struct map_reading *reading = system->reading;
    const struct value *keys = reading->keys;
    if (keys[MAP_BOARD].node || memories->node) {
        system->map = allocated(calloc(1, sizeof *system->map));
        if ((keys[MAP_BOARD].node && !read_board(&keys[MAP_BOARD])) || !read_roles(system, document))
            return false;
    }
    if (system->core_count == 0)
        return document_fail(document, node_line(yaml_document_get_root_node(&document->yaml)),
                             "a system file needs 'cores'; add, for example, 'cores: [{name: HOST}]'");
    if (!system->map) {
        const struct value *stray = first_noted(system);
        return !stray ||
               VALUE_FAIL(stray, "'%s' needs memories; add 'board' or 'memories'", stray->key->name);
    }
    return (!keys[MAP_KCONFIG].node || read_kconfig(&keys[MAP_KCONFIG])) &&
           map_pairs(&keys[MAP_SETTINGS], read_default) && read_variants(reading) &&
           map_pairs(&reading->board_settings, read_default) &&
           run_checks(&reading->board_checks, document) && run_checks(&keys[MAP_CHECKS], document) &&
           map_read_memories(&reading->board_memories) && map_read_memories(memories);
}

bool map_finish(struct system *system, struct document *document)
{
    if (!system->map)
        return true;
    bool good = map_place(system, document);
    for (int id = 0; good && id < system->core_count; id++)
        good = map_read_core(system, document, id);
    return good;
}

void map_free(struct memory_map *map)
{
    if (!map)
        return;
    for (struct core_memory *core = map->cores; core < map->cores + YOKE_CORES_MAX; core++) {
        for (int index = 0; index < core->file_count; index++)
            free(core->files[index].path);
        free(core->files);
    }
    settings_free(&map->settings);
    free(map);
}
