/* The tables that the terminal and the page both show, as cells of text. */
#ifndef YOKE_HOST_PROFILE_TABLES_H
#define YOKE_HOST_PROFILE_TABLES_H

#include "host/profile/profile.h"

enum {
    COLUMNS_MAX = 10
};

struct cell {
    char text[640];
};

struct column {
    const char *title; /* NULL ends a table */
    struct cell (*cell)(const json_t *row, const char *key);
    const char *key;
    bool is_name; /* rather than a figure */
};

struct table {
    const char *title;
    const char *key; /* of its rows in the profile */
    struct column columns[COLUMNS_MAX];
};

extern const struct table table_of_caches, table_of_functions, table_of_lines, table_of_collisions;

/* A new list of one core's rows. */
json_t *table_rows(const struct table *table, const json_t *profile, const json_t *core);

/* Sentences about the whole profile, and about one core. */
struct cell table_preface(const json_t *profile);
struct cell table_core_note(const json_t *core);

#endif
