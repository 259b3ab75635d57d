#include <ctype.h>
#include <jansson.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "cli/cli.h"
#include "cli/remote.h"

enum {
    KEY_JSON = 'j',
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

/* Prints a value unless only measuring, and returns its width. What a terminal might act on is shown as JSON.
 */
static int show(const json_t *value, bool print)
{
    const char *text = !value || json_is_null(value) ? "-" : json_string_value(value);
    int width = text ? width_of(text) : -1;
    char *encoded = NULL;
    if (width < 0) {
        encoded = json_dumps(value, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        text = encoded ? encoded : "?";
        width = (int)strlen(text);
    }
    if (print)
        fputs(text, stdout);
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
            int width = show(value, false);
            if (width > json_integer_value(column))
                json_integer_set(column, width);
        }
    }
    return columns;
}

static int print_heading(const char *key)
{
    for (const char *letter = key; *letter; letter++)
        putchar(toupper((unsigned char)*letter));
    return (int)strlen(key);
}

/* Without a row, prints the headings. */
static void print_row(json_t *columns, const json_t *row)
{
    int padding = GAP;
    const char *key;
    json_t *column;
    json_object_foreach(columns, key, column)
    {
        printf("%*s", padding, "");
        int width = row ? show(json_object_get(row, key), true) : print_heading(key);
        padding = (int)json_integer_value(column) - width + GAP;
    }
    putchar('\n');
}

static void print_table(const char *title, const json_t *rows)
{
    json_t *columns = measure_columns(rows);
    printf("\n%s:\n", title);
    print_row(columns, NULL);
    for (size_t index = 0; index < json_array_size(rows); index++)
        print_row(columns, json_array_get(rows, index));
    json_decref(columns);
}

static void print_report(json_t *report)
{
    const char *key;
    json_t *value;
    json_object_foreach(report, key, value)
    {
        if (json_is_array(value))
            continue;
        printf("%s: ", key);
        show(value, true);
        putchar('\n');
    }
    json_object_foreach(report, key, value)
    {
        if (json_array_size(value) > 0)
            print_table(key, value);
    }
}

static error_t parse(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != KEY_JSON)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

int command_status(int argc, char **argv)
{
    static const struct argp_option options[] = {{"json", KEY_JSON, NULL, 0, "Print one JSON object", 0},
                                                 {0}};
    struct argp parser = {.options = options,
                          .parser = parse,
                          .doc = "Shows the running system's cores, members, regions, queues and pools.",
                          .children = cli_file_option};
    bool as_json = false;
    argp_parse(&parser, argc, argv, 0, NULL, &as_json);
    int socket = remote_connect();
    if (socket < 0)
        return CLI_FAILURE;

    struct yoke_packet request = remote_request(YOKE_REQUEST_STATUS, NULL);
    FILE *document;
    struct yoke_header reply;
    struct yoke_cause cause;
    if (remote_fetch(socket, &request, REMOTE_PATIENCE_SECONDS, &document, &reply, &cause) < 0)
        return cli_fail("%s", cause.text);
    json_error_t error;
    json_t *report = json_loadf(document, 0, &error);
    fclose(document);
    if (!report)
        return cli_fail("cannot read the supervisor's answer: %s", error.text);

    setlocale(LC_CTYPE, "");
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
        putchar('\n');
    } else {
        print_report(report);
    }
    json_decref(report);
    return fflush(stdout) == 0 && !ferror(stdout) ? 0
                                                  : cli_fail("cannot write the status: %s", strerror(errno));
}
