#include <string.h>

#include "cli/cli.h"
#include "cli/remote.h"

enum {
    KEY_FOLLOW = 'F'
};

struct choices {
    char *core;
    bool follow;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct choices *choices = state->input;
    if (key == KEY_FOLLOW)
        choices->follow = true;
    else if (key == ARGP_KEY_ARG && !choices->core)
        choices->core = value;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool print_and_close(FILE *lines)
{
    char buffer[BUFSIZ];
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, lines)) > 0;)
        fwrite(buffer, 1, size, stdout);
    fclose(lines);
    return fflush(stdout) == 0 && !ferror(stdout);
}

int command_log(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"follow", KEY_FOLLOW, NULL, 0, "Go on printing new lines until the system ends", 0},
        {0},
    };
    struct argp parser = {.options = options,
                          .parser = parse,
                          .args_doc = "[CORE]",
                          .doc = "Prints the latest output of one core, or of all.",
                          .children = cli_file_option};
    struct choices choices = {0};
    argp_parse(&parser, argc, argv, 0, NULL, &choices);
    int socket = remote_connect();
    if (socket < 0)
        return CLI_FAILURE;

    struct yoke_packet request = remote_request(YOKE_REQUEST_LOG, choices.core);
    do {
        bool following = request.header.kind == YOKE_REQUEST_FOLLOW;
        FILE *lines;
        struct yoke_header reply;
        struct yoke_cause cause;
        int result =
            remote_fetch(socket, &request, following ? -1 : REMOTE_PATIENCE_SECONDS, &lines, &reply, &cause);
        if (result < 0)
            return following && result == YOKE_ERROR_PEER_GONE ? 0 : cli_fail("%s", cause.text);
        if (result > 0)
            cli_fail("some earlier lines are no longer kept");
        if (!print_and_close(lines))
            return cli_fail("cannot write the log: %s", strerror(errno));
        request.header.kind = YOKE_REQUEST_FOLLOW;
        request.header.value = reply.value;
    } while (choices.follow);
    return 0;
}
