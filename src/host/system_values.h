/* Reads a YAML mapping into a struct, as a table of keys directs. Every function returns false after setting
 * the document's problem. */
#ifndef YOKE_HOST_SYSTEM_VALUES_H
#define YOKE_HOST_SYSTEM_VALUES_H

#include "host/system.h"
#include "host/system_document.h"

enum {
    KEYS_MAX = 32
}; /* in one table */

/* One key's value in the file, and where it goes. */
struct value {
    struct document *document;
    struct system *system; /* as far as it has been read */
    const struct key *key;
    const yaml_node_t *node;
    void *field;
};

struct key {
    const char *name; /* NULL ends a table */
    bool (*read)(const struct value *value);
    size_t offset; /* of the field */
    uint32_t least, most;
    const char *required; /* an example of the key's use if it has no default */
    bool always;          /* `read` is also called if the key is absent, with no node */
};

/* Reads `value->node` into the struct at `value->field`, in the order of the table, so that a key may refer
 * to those above it. A key that is absent or null leaves its field alone. `what` is, for example, "a core".
 */
bool value_mapping(const struct value *value, const struct key *keys, const char *what);

/* Checks that the value is a list of `least` to `most` items. */
bool value_list(const struct value *value);

/* An item of that list, to be read into `field`. */
struct value value_item(const struct value *list, int index, void *field);

/* The text of a single value, or NULL. */
const char *value_text(const struct value *value);

/* The value as an absolute path, to be freed: from the system file's folder, or with ~/ from home. Or NULL.
 */
char *value_path(const struct value *value);

bool parse_boolean(const char *text, bool *truth);

/* Returns what follows the digits, or NULL if there are none. A number too large becomes UINT64_MAX. */
const char *parse_digits(const char *text, uint64_t *number);

/* The power of two that a unit stands for, or -1. */
int parse_unit(const char *text);

/* Readers for `struct key`, by the type of their field. */
bool value_boolean(const struct value *value);  /* bool */
bool value_number(const struct value *value);   /* uint32_t or int, from `least` to `most` */
bool value_size(const struct value *value);     /* the same, with a unit */
bool value_duration(const struct value *value); /* the same, in milliseconds */
bool value_name(const struct value *value);     /* char[most + 1] */

#define VALUE_FAIL(value, ...) document_fail((value)->document, node_line((value)->node), __VA_ARGS__)

#endif
