/* Readers for the kinds of value that the memories' keys share. */
#include <inttypes.h>

#include "host/map/read.h"
#include "host/spelling.h"

const char *const abi_names[] = {[ABI_NONE] = "", [ABI_CALL0] = "call0", [ABI_WINDOW] = "window", NULL};

bool map_evaluate(const struct value *value, bool is_condition, int64_t *number)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    if (value->node->tag[0] == '!')
        return VALUE_FAIL(value, "YAML takes a leading '!' for a tag; put the expression in quotes");
    struct problem problem;
    *number = 0;
    return value->system->reading->skipping ||
           settings_evaluate(&value->system->map->settings, text, is_condition, number, &problem) == 0 ||
           VALUE_FAIL(value, "'%s' cannot be '%.100s': %s", value->key->name, text, problem.text);
}

bool map_number(const struct value *value)
{
    int64_t number;
    if (!map_evaluate(value, false, &number))
        return false;
    const struct key *key = value->key;
    uint32_t most = key->most ? key->most : UINT32_MAX;
    if (!value->system->reading->skipping && (number < key->least || number > most))
        return VALUE_FAIL(value, "'%s' cannot be '%.100s', which is %" PRId64 "; give from %u to %u",
                          key->name, node_text(value->node), number, key->least, most);
    *(uint32_t *)value->field = (uint32_t)number;
    return true;
}

bool map_condition(const struct value *value)
{
    int64_t number;
    if (!map_evaluate(value, true, &number))
        return false;
    *(bool *)value->field = number != 0;
    return true;
}

bool map_when(const struct value *value)
{
    int64_t number;
    if (!map_evaluate(value, true, &number))
        return false;
    value->system->reading->skipping = number == 0;
    return true;
}

bool map_applies(const struct value *entry)
{
    bool skipped = entry->system->reading->skipping;
    entry->system->reading->skipping = false;
    return !skipped;
}

bool map_identifier(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    size_t length = identifier_length(text);
    if (length == 0 || length >= MEMORY_NAME_BYTES || text[length])
        return VALUE_FAIL(value,
                          "'%s' cannot be '%.64s'; it becomes part of symbols, so use 1 to %d ASCII letters, "
                          "digits and '_', and no digit first",
                          value->key->name, text, MEMORY_NAME_BYTES - 1);
    memcpy(value->field, text, length + 1);
    return true;
}

bool map_choice(const struct value *value, const char *const *words)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    char known[512] = "";
    for (int index = 0; words[index]; index++) {
        if (!words[index][0])
            continue;
        if (strcasecmp(words[index], text) == 0) {
            *(int *)value->field = index;
            return true;
        }
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", words[index]);
    }
    return VALUE_FAIL(value, "'%s' cannot be '%.64s'; the choices are: %s", value->key->name, text,
                      known[0] ? known : "none");
}

bool map_holds(const struct value *value)
{
    return map_choice(
        value,
        (const char *[]){"", [HOLDS_CODE] = "code", [HOLDS_DATA] = "data", [HOLDS_BOTH] = "both", NULL});
}

bool map_abi(const struct value *value)
{
    return map_choice(value, abi_names);
}

bool map_memory(const struct value *value)
{
    const struct memory_map *map = value->system->map;
    const char *names[YOKE_MEMORIES_MAX + 1] = {NULL};
    if (!map)
        return VALUE_FAIL(value, "the system has no memories; add 'board' or 'memories'");
    for (int index = 0; index < map->count; index++)
        names[index] = map->memories[index].name;
    return map_choice(value, names);
}

const struct board_core *map_board_core(const struct map_reading *reading, const char *name)
{
    for (int index = 0; index < reading->board_core_count; index++) {
        if (strcmp(reading->board_cores[index].name, name) == 0)
            return &reading->board_cores[index];
    }
    return NULL;
}

bool map_core(const struct value *value, int *core)
{
    const struct system *system = value->system;
    const char *name = value_text(value);
    if (!name)
        return false;
    *core = value->document == &system->reading->board ? -1 : system_find_core(system, name);
    for (int id = 0; *core < 0 && id < system->core_count; id++) {
        if (strcmp(system->map->cores[id].role, name) == 0)
            *core = id;
    }
    return *core >= 0 || map_board_core(system->reading, name) ||
           VALUE_FAIL(value, "'%s' names '%.64s', which is not a core%s", value->key->name, name,
                      system_hint_core(system, name).text);
}

bool map_pairs(const struct value *value, bool (*read)(const struct value *name, const struct value *value))
{
    if (!value->node)
        return true;
    if (value->node->type != YAML_MAPPING_NODE)
        return VALUE_FAIL(value, "'%s' must consist of 'name: value' pairs", value->key->name);
    for (const yaml_node_pair_t *pair = value->node->data.mapping.pairs.start;
         pair < value->node->data.mapping.pairs.top; pair++) {
        struct value name = *value, member = *value;
        name.node = yaml_document_get_node(&value->document->yaml, pair->key);
        member.node = yaml_document_get_node(&value->document->yaml, pair->value);
        struct key key = {.name = value_text(&name)};
        member.key = &key;
        if (!key.name || !read(&name, &member))
            return false;
    }
    return true;
}
