#include "host/system_values.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

#include "host/spelling.h"

static bool is_one_of(const char *text, const char *const *words)
{
    while (*words && strcasecmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

static bool is_null(const yaml_node_t *node)
{
    return node->type == YAML_SCALAR_NODE && node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           node->tag[0] != '!' && is_one_of(node_text(node), (const char *[]){"", "~", "null", NULL});
}

static int find_key(struct document *document, const yaml_node_t *name, const struct key *keys,
                    const char *what)
{
    struct spelling spelling = {.word = node_text(name)};
    char known[512] = "";
    for (int index = 0; keys[index].name; index++) {
        if (strcmp(keys[index].name, spelling.word) == 0)
            return index;
        spelling_offer(&spelling, keys[index].name);
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", index ? ", " : "", keys[index].name);
    }
    if (strchr(spelling.word, ':'))
        document_report(document, node_line(name), "unknown key '%.64s'; put a space after the colon",
                        spelling.word);
    else
        document_report(document, node_line(name),
                        "unknown key '%.64s'; did you mean '%s'? The keys of %s are %s", spelling.word,
                        spelling.nearest, what, known);
    return -1;
}

/* Fills the empty places of `found` with the mapping's values, then with those of its merge key, `<<`. */
static bool collect(struct document *document, const yaml_node_t *mapping, const struct key *keys,
                    const char *what, const yaml_node_t **found)
{
    if (mapping->type != YAML_MAPPING_NODE)
        return document_fail(
            document, node_line(mapping),
            "%s must consist of 'key: value' pairs, such as '%s: ...', with a space after the colon", what,
            keys[0].name);

    int lines[KEYS_MAX + 1] = {0}; /* the last is the merge key's */
    const yaml_node_t *merged = NULL;
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start; pair < mapping->data.mapping.pairs.top;
         pair++) {
        const yaml_node_t *name = yaml_document_get_node(&document->yaml, pair->key);
        const yaml_node_t *node = yaml_document_get_node(&document->yaml, pair->value);
        if (name->type != YAML_SCALAR_NODE)
            return document_fail(document, node_line(name), "a key must be a word, such as '%s'",
                                 keys[0].name);
        int index = strcmp(node_text(name), "<<") == 0 ? KEYS_MAX : find_key(document, name, keys, what);
        if (index < 0)
            return false;
        if (lines[index])
            return document_fail(
                document, node_line(name),
                "duplicate key '%s', first on line %d; remove one, or start a new entry with '-'",
                node_text(name), lines[index]);
        lines[index] = node_line(name);
        if (index == KEYS_MAX)
            merged = node;
        else if (!found[index])
            found[index] = node;
    }

    if (!merged)
        return true;
    if (merged->type != YAML_SEQUENCE_NODE)
        return collect(document, merged, keys, what, found);
    for (int item = 0; item < node_length(merged); item++) {
        if (!collect(document, node_item(document, merged, item), keys, what, found))
            return false;
    }
    return true;
}

bool value_mapping(const struct value *value, const struct key *keys, const char *what)
{
    const yaml_node_t *found[KEYS_MAX] = {0};
    if (!collect(value->document, value->node, keys, what, found))
        return false;
    for (int index = 0; keys[index].name; index++) {
        const struct key *key = &keys[index];
        struct value member = {value->document, value->system, key, found[index],
                               (char *)value->field + key->offset};
        if (member.node && !is_null(member.node)) {
            if (!key->read(&member))
                return false;
        } else if (key->always) {
            member.node = NULL;
            if (!key->read(&member))
                return false;
        } else if (key->required) {
            return VALUE_FAIL(value, "%s needs '%s'; add, for example, '%s'", what, key->name, key->required);
        }
    }
    return true;
}

bool value_list(const struct value *value)
{
    const struct key *key = value->key;
    if (value->node->type != YAML_SEQUENCE_NODE)
        return VALUE_FAIL(value, "'%s' must be a list; write [a, b], or start each entry with '- '",
                          key->name);
    uint32_t length = (uint32_t)node_length(value->node);
    if (length < key->least || length > key->most)
        return VALUE_FAIL(value, "'%s' has %u entries; give from %u to %u", key->name, length, key->least,
                          key->most);
    return true;
}

struct value value_item(const struct value *list, int index, void *field)
{
    struct value item = *list;
    item.node = node_item(list->document, list->node, index);
    item.field = field;
    return item;
}

const char *value_text(const struct value *value)
{
    if (value->node->type == YAML_SCALAR_NODE)
        return node_text(value->node);
    document_report(
        value->document, node_line(value->node),
        "'%s' needs a single value here, not a list or pairs; quote text that has ':', '[' or '{'",
        value->key->name);
    return NULL;
}

bool parse_boolean(const char *text, bool *truth)
{
    *truth = is_one_of(text, (const char *[]){"true", "yes", "on", NULL});
    return *truth || is_one_of(text, (const char *[]){"false", "no", "off", NULL});
}

bool value_boolean(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    bool truth;
    if (!parse_boolean(text, &truth))
        return VALUE_FAIL(value, "'%s' cannot be '%.64s'; write true or false", value->key->name, text);
    *(bool *)value->field = truth;
    return true;
}

const char *parse_digits(const char *text, uint64_t *number)
{
    if (!isdigit((unsigned char)text[0]))
        return NULL;
    char *end;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    return end;
}

int parse_unit(const char *text)
{
    static const char prefixes[] = "KMG";
    text += strspn(text, " \t");
    if (is_one_of(text, (const char *[]){"", "B", NULL}))
        return 0;
    const char *prefix = strchr(prefixes, toupper((unsigned char)text[0]));
    if (!prefix || !is_one_of(text + 1, (const char *[]){"", "B", "iB", NULL}))
        return -1;
    return 10 * (int)(prefix - prefixes + 1);
}

static bool store_number(const struct value *value, uint64_t number, const char *unit)
{
    const struct key *key = value->key;
    if (number < key->least || number > key->most)
        return VALUE_FAIL(value, "'%s' cannot be %.64s; give from %u to %u%s", key->name,
                          node_text(value->node), key->least, key->most, unit);
    *(uint32_t *)value->field = (uint32_t)number;
    return true;
}

bool value_number(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    uint64_t number;
    const char *rest = parse_digits(text, &number);
    if (!rest || *rest)
        return VALUE_FAIL(value, "'%s' cannot be '%.64s'; give a whole number from %u to %u",
                          value->key->name, text, value->key->least, value->key->most);
    return store_number(value, number, "");
}

bool value_size(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    uint64_t number;
    const char *rest = parse_digits(text, &number);
    int shift = rest ? parse_unit(rest) : -1;
    if (shift < 0)
        return VALUE_FAIL(value,
                          "'%s' cannot be '%.64s'; write a whole number of bytes, K, M or G, such as 4096, "
                          "0x1000, 1536K or 4M",
                          value->key->name, text);
    return store_number(value, number > UINT32_MAX ? number : number << shift, " bytes");
}

bool value_duration(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    uint64_t number;
    const char *unit = parse_digits(text, &number);
    if (unit)
        unit += strspn(unit, " \t");
    if (!unit || !is_one_of(unit, (const char *[]){"ms", "s", NULL}))
        return VALUE_FAIL(value,
                          "'%s' cannot be '%.64s'; write a whole number with ms or s, such as 500ms or 2s",
                          value->key->name, text);
    return store_number(value, strlen(unit) == 1 && number <= UINT32_MAX ? number * 1000 : number, " ms");
}

bool value_name(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    /* Names end up in command lines, log prefixes and generated files. */
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
           (length > 0 && (text[length] == '-' || text[length] == '.')))
        length++;
    if (length == 0 || text[length] || length > value->key->most)
        return VALUE_FAIL(
            value,
            "'%.64s' cannot be a name; use 1 to %u ASCII letters, digits and '_', and after the "
            "first also '-' and '.'",
            text, value->key->most);
    memcpy(value->field, text, length + 1);
    return true;
}
