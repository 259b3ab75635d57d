#include "host/profile/tables.h"

#include <stdarg.h>
#include <string.h>

#define NAMES_SHOWN 4u

__attribute__((format(printf, 2, 3))) static void append(struct cell *cell, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t length = strlen(cell->text);
    vsnprintf(cell->text + length, sizeof cell->text - length, format, values);
    va_end(values);
}

static struct cell text(const json_t *row, const char *key)
{
    struct cell cell = {""};
    append(&cell, "%s", row_text(row, key));
    return cell;
}

static struct cell count(const json_t *row, const char *key)
{
    if (!json_is_integer(json_object_get(row, key)))
        return (struct cell){"-"};
    char digits[24];
    struct cell cell = {""};
    int length = snprintf(digits, sizeof digits, "%" JSON_INTEGER_FORMAT, row_number(row, key));
    for (int index = 0; index < length; index++)
        append(&cell, "%s%c", index && (length - index) % 3 == 0 ? "," : "", digits[index]);
    return cell;
}

static struct cell rate(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);
    if (!json_is_real(value))
        return (struct cell){"-"};
    struct cell cell = {""};
    double percent = 100 * json_real_value(value);
    append(&cell, "%.2f%%", percent > 99.99 && percent < 100 ? 99.99 : percent); /* 100 means no miss */
    return cell;
}

static struct cell source_line(const json_t *row, const char *key)
{
    struct cell cell = {""};
    append(&cell, "%s:%d", basename(row_text(row, key)), (int)row_number(row, "line"));
    return cell;
}

static struct cell names(const json_t *row, const char *key)
{
    const json_t *list = json_object_get(row, key);
    struct cell cell = {""};
    for (size_t index = 0; index < json_array_size(list) && index < NAMES_SHOWN; index++)
        append(&cell, "%s%s", index ? ", " : "", row_text(json_array_get(list, index), "name"));
    if (json_array_size(list) > NAMES_SHOWN)
        append(&cell, " and %zu more", json_array_size(list) - NAMES_SHOWN);
    return cell;
}

static struct cell shape(const json_t *row, const char *key)
{
    const json_t *cache = json_object_get(row, key);
    int size = (int)row_number(cache, "size"), ways = (int)row_number(cache, "ways");
    struct cell cell = {""};
    append(&cell, "%d%s, %d-way, %d B%s", size % 1024 ? size : size / 1024, size % 1024 ? "" : "K", ways,
           (int)row_number(cache, "line"),
           json_is_true(json_object_get(cache, "prefetch")) ? ", prefetch" : "");
    return cell;
}

const struct table table_of_caches = {"Caches",
                                      NULL,
                                      {{"accesses", count, "accesses", false},
                                       {"misses", count, "misses", false},
                                       {"hit rate", rate, "hit_rate", false},
                                       {"cold", count, "cold_misses", false},
                                       {"capacity", count, "capacity_misses", false},
                                       {"conflict", count, "conflict_misses", false},
                                       {"prefetch hits", count, "prefetch_hits", false},
                                       {"cache", text, "name", true},
                                       {"geometry", shape, "shape", true}}};

#define FIGURES                                                                                         \
    {"data accesses", count, "data_accesses", false}, {"misses", count, "data_misses", false},          \
        {"hit rate", rate, "data_hit_rate", false}, {"conflict", count, "data_conflict_misses", false}, \
        {"instr. misses", count, "instruction_misses", false},                                          \
    {                                                                                                   \
        "L2 misses", count, "l2_misses", false                                                          \
    }

const struct table table_of_functions = {
    "Functions", "functions", {FIGURES, {"function", text, "name", true}}};

const struct table table_of_lines = {
    "Lines", "lines", {FIGURES, {"line", source_line, "file", true}, {"function", text, "function", true}}};

const struct table table_of_collisions = {"Collisions",
                                          "collisions",
                                          {{"conflict misses", count, "conflict_misses", false},
                                           {"cache", text, "cache", true},
                                           {"data", text, "name", true},
                                           {"evicted by", names, "evicted_by", true},
                                           {"missed in", names, "functions", true}}};

/* A core's figures for one cache, without that cache's name in front of their keys. */
static json_t *cache_row(const json_t *core, const char *cache, json_t *geometry)
{
    json_t *row = json_pack("{ss sO}", "name", cache, "shape", geometry), *value;
    const char *key;
    json_object_foreach((json_t *)core, key, value)
    {
        if (strncmp(key, cache, strlen(cache)) == 0 && key[strlen(cache)] == '_')
            json_object_set(row, key + strlen(cache) + 1, value);
    }
    return row;
}

json_t *table_rows(const struct table *table, const json_t *profile, const json_t *core)
{
    json_t *rows = json_array(), *row;
    for (enum cache_id cache = 0; !table->key && cache < CACHES; cache++) {
        json_t *geometry = json_object_get(json_object_get(core, "caches"), cache_name(cache));
        if (json_is_object(geometry))
            json_array_append_new(rows, cache_row(core, cache_name(cache), geometry));
    }
    const json_t *all = table->key ? json_object_get(profile, table->key) : NULL;
    size_t index;
    json_array_foreach(all, index, row)
    {
        if (strcmp(row_text(row, "core"), row_text(core, "name")) == 0)
            json_array_append(rows, row);
    }
    return rows;
}

struct cell table_preface(const json_t *profile)
{
    struct cell cell = {""};
    append(&cell, "The run took %.2f s (measured). All counts are modelled, not measured.",
           json_real_value(json_object_get(json_object_get(profile, "run"), "seconds")));
    if (!json_is_true(json_object_get(profile, "complete")))
        append(&cell, " The recording ran full, so they are INCOMPLETE.");
    return cell;
}

static void append_unseen(struct cell *cell, const json_t *tables)
{
    size_t total = json_array_size(tables);
    if (!total)
        return;
    append(cell, " NOT COUNTED: reads by name of the `const` tables");
    for (size_t index = 0; index < total && index < NAMES_SHOWN; index++) {
        const json_t *table = json_array_get(tables, index);
        append(cell, "%s %.60s (%s bytes)", index ? "," : "", row_text(table, "name"),
               count(table, "size").text);
    }
    if (total > NAMES_SHOWN)
        append(cell, " and %zu more", total - NAMES_SHOWN);
    append(cell, ". To count them, compile C with -Dconst= or profile the core as firmware.");
}

struct cell table_core_note(const json_t *core)
{
    struct cell cell = {""};
    bool is_native = strcmp(row_text(core, "target"), target_name(TARGET_NATIVE)) == 0;
    if (!json_is_true(json_object_get(core, "profiled"))) {
        append(&cell, "Not profiled: it ran no %s.",
               is_native ? "program built with `yoke cc --instrument`" : "firmware");
        return cell;
    }
    append(&cell, "Bus load (modelled): %s bytes of data, %s of instructions.",
           count(core, "bus_data_bytes").text, count(core, "bus_instruction_bytes").text);
    if (!is_native)
        append(&cell, " Instructions (emulated): %s.", count(core, "instructions").text);
    append_unseen(&cell, json_object_get(core, "unseen_tables"));
    return cell;
}
