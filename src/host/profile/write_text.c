/* The profile for a terminal. */
#include <string.h>

#include "host/profile/tables.h"

/* A name must not steer the terminal, with either set of control characters. */
static void put_plainly(FILE *file, const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        bool is_high_control = byte[0] == 0xC2 && byte[1] >= 0x80 && byte[1] < 0xA0;
        byte += is_high_control;
        fputc(is_high_control || *byte < ' ' || *byte == 0x7F ? '?' : *byte, file);
    }
}

/* With no row, the titles. */
static void put_row(FILE *file, const struct table *table, const json_t *row, const int *widths)
{
    for (const struct column *column = table->columns; column->title; column++, widths++) {
        const struct cell cell = row ? column->cell(row, column->key) : (struct cell){""};
        const char *text = row ? cell.text : column->title;
        int gap = *widths - (int)strlen(text);
        fprintf(file, "  %*s", column->is_name ? 0 : gap, "");
        put_plainly(file, text);
        fprintf(file, "%*s", column->is_name && column[1].title ? gap : 0, "");
    }
    fputc('\n', file);
}

static void put_table(FILE *file, const struct table *table, json_t *rows, size_t most)
{
    size_t count = json_array_size(rows), shown = count < most ? count : most;
    int widths[COLUMNS_MAX] = {0};
    for (size_t at = 0; table->columns[at].title; at++) {
        const struct column *column = &table->columns[at];
        widths[at] = (int)strlen(column->title);
        for (size_t index = 0; index < shown; index++) {
            int width = (int)strlen(column->cell(json_array_get(rows, index), column->key).text);
            widths[at] = width > widths[at] ? width : widths[at];
        }
    }
    fprintf(file, "\n%s (modelled)", table->title);
    if (shown < count)
        fprintf(file, ", the first %zu of %zu", shown, count);
    fputs(count ? "\n" : ": none\n", file);
    if (count)
        put_row(file, table, NULL, widths);
    for (size_t index = 0; index < shown; index++)
        put_row(file, table, json_array_get(rows, index), widths);
    json_decref(rows);
}

void profile_write_text(FILE *file, const json_t *profile, size_t rows)
{
    fputs("\nProfile of ", file);
    put_plainly(file, row_text(profile, "system"));
    fprintf(file, ". %s\n", table_preface(profile).text);
    const json_t *cores = json_object_get(profile, "cores"), *core;
    size_t index;
    json_array_foreach(cores, index, core)
    {
        fprintf(file, "\n== Core %s (%s)\n", row_text(core, "name"), row_text(core, "target"));
        put_plainly(file, table_core_note(core).text);
        fputc('\n', file);
        if (!json_is_true(json_object_get(core, "profiled")))
            continue;
        put_table(file, &table_of_caches, table_rows(&table_of_caches, profile, core), CACHES);
        put_table(file, &table_of_functions, table_rows(&table_of_functions, profile, core), rows);
        put_table(file, &table_of_lines, table_rows(&table_of_lines, profile, core), rows);
        put_table(file, &table_of_collisions, table_rows(&table_of_collisions, profile, core), rows);
    }
}
