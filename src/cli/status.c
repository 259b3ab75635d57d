#include <jansson.h>
#include <locale.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/remote.h"
#include "cli/table.h"

enum {
    KEY_JSON = 'j'
};

static void print_report(json_t *report)
{
    const char *key;
    json_t *value;
    json_object_foreach(report, key, value)
    {
        if (json_is_array(value))
            continue;
        printf("%s: ", key);
        table_show(stdout, value);
        putchar('\n');
    }
    json_object_foreach(report, key, value)
    {
        if (json_array_size(value) > 0)
            table_print(stdout, key, value);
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

    struct yoke_cause cause;
    json_t *report = remote_fetch_status(socket, false, REMOTE_PATIENCE_SECONDS, &cause);
    if (!report)
        return cli_fail("%s", cause.text);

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
