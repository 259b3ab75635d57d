/* Named numbers, from a Kconfig file or the system file, and expressions over them. */
#ifndef YOKE_HOST_MAP_SETTINGS_H
#define YOKE_HOST_MAP_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "host/problem.h"

struct setting {
    char *name;
    int64_t value;
    bool is_text;     /* a Kconfig value that is no number */
    bool used;        /* by an expression */
    int kconfig_line; /* 0 if it comes from elsewhere */
};

/* Start with all zero. */
struct settings {
    void *tree;
};

/* NULL if there is none. */
struct setting *settings_find(const struct settings *settings, const char *name);

/* Adds or replaces one. */
struct setting *settings_put(struct settings *settings, const char *name, int64_t value);

void settings_remove(struct settings *settings, const char *name);

/* In the order of their names. */
void settings_visit(const struct settings *settings, void (*visit)(const struct setting *, void *),
                    void *context);

void settings_free(struct settings *settings);

/* The length of the C identifier that `text` starts with. */
unsigned identifier_length(const char *text);

/* Adds the symbols of a .config file. Returns 0 or a yoke_error. */
int settings_read_kconfig(struct settings *settings, const char *path, struct problem *problem);

/* Evaluates C's integer operators over settings and sizes such as 4K. In a condition an unknown CONFIG_ name
 * is 0, because Kconfig leaves out the symbols that do not apply. Returns 0 or a yoke_error. */
int settings_evaluate(const struct settings *settings, const char *text, bool is_condition, int64_t *value,
                      struct problem *problem);

#endif
