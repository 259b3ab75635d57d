#include "cli/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    GAP = 2
};

/* The columns that the text takes on a terminal, or -1 if some of it is not printable. */
static int width_of(const char *text)
{
    size_t room = strlen(text) + 1;
    wchar_t *wide = calloc(room, sizeof *wide);
    int width = wide && mbstowcs(wide, text, room) != (size_t)-1 ? wcswidth(wide, room) : -1;
    free(wide);
    return width;
}

int table_show(FILE *file, const json_t *value)
{
    const char *text = !value || json_is_null(value) ? "-" : json_string_value(value);
    int width = text ? width_of(text) : -1;
    char *encoded = NULL;
    if (width < 0) {
        encoded = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        text = encoded ? encoded : "?";
        width = (int)strlen(text);
    }
    if (file)
        fputs(text, file);
    free(encoded);
    return width;
}

/* An object from each key that the rows have to the width of its column. */
static json_t *measure_columns(const json_t *rows)
{
    json_t *columns = json_object();
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const char *key;
        json_t *value;
        json_object_foreach(json_array_get(rows, index), key, value)
        {
            if (!json_object_get(columns, key))
                json_object_set_new(columns, key, json_integer((json_int_t)strlen(key)));
            json_t *column = json_object_get(columns, key);
            int width = table_show(NULL, value);
            if (width > json_integer_value(column))
                json_integer_set(column, width);
        }
    }
    return columns;
}

static int print_heading(FILE *file, const char *key)
{
    for (const char *letter = key; *letter; letter++)
        putc(toupper((unsigned char)*letter), file);
    return (int)strlen(key);
}

/* Without a row, prints the headings. */
static void print_row(FILE *file, json_t *columns, const json_t *row)
{
    int padding = GAP;
    const char *key;
    json_t *column;
    json_object_foreach(columns, key, column)
    {
        fprintf(file, "%*s", padding, "");
        int width = row ? table_show(file, json_object_get(row, key)) : print_heading(file, key);
        padding = (int)json_integer_value(column) - width + GAP;
    }
    putc('\n', file);
}

void table_print(FILE *file, const char *title, const json_t *rows)
{
    json_t *columns = measure_columns(rows);
    fprintf(file, "\n%s:\n", title);
    print_row(file, columns, NULL);
    for (size_t index = 0; index < json_array_size(rows); index++)
        print_row(file, columns, json_array_get(rows, index));
    json_decref(columns);
}
