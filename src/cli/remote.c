#include "cli/remote.h"

#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

int remote_fail_missing(const char *file)
{
    return cli_fail("%s: %s; name the system file with -f FILE", file, strerror(errno));
}

int remote_try_connect(const char *file, struct yoke_cause *cause)
{
    struct yoke_address address;
    yoke_protocol_address(file, &address);
    return yoke_protocol_connect(&address, cause);
}

int remote_connect(void)
{
    const char *file = cli_system_path(NULL);
    struct yoke_cause cause;
    int socket = remote_try_connect(file, &cause);
    if (socket == YOKE_ERROR_NOT_FOUND && access(file, F_OK) != 0)
        remote_fail_missing(file);
    else if (socket == YOKE_ERROR_NOT_FOUND)
        cli_fail("%s is not running; `yoke up` starts it", file);
    else if (socket < 0)
        cli_fail("%s", cause.text);
    return socket < 0 ? -1 : socket;
}

struct yoke_packet remote_request(enum yoke_request_kind kind, char *core)
{
    return (struct yoke_packet){.header = {.kind = kind, .core = core ? YOKE_PROTOCOL_BY_NAME : 0},
                                .data = core,
                                .data_size = core ? strnlen(core, YOKE_NAME_MAX) : 0};
}

int remote_fetch(int socket, struct yoke_packet *request, int seconds, FILE **document,
                 struct yoke_header *reply, struct yoke_cause *cause)
{
    int file = -1;
    struct yoke_packet packet = {.descriptors = &file, .descriptor_count = 1};
    int result = yoke_protocol_ask(socket, request, &packet, seconds, cause);
    if (result < 0)
        return result;
    *reply = packet.header;
    *document = fdopen(file, "r");
    if (!*document)
        return yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM, "cannot read the answer: %s", strerror(errno));
    return result;
}

json_t *remote_fetch_status(int socket, bool with_flows, int seconds, struct yoke_cause *cause)
{
    struct yoke_packet request = remote_request(YOKE_REQUEST_STATUS, NULL);
    request.header.value = with_flows;
    FILE *document = NULL;
    struct yoke_header reply;
    if (remote_fetch(socket, &request, seconds, &document, &reply, cause) < 0)
        return NULL;
    json_error_t error;
    json_t *report = json_loadf(document, 0, &error);
    fclose(document);
    if (!report)
        yoke_protocol_fail(cause, 0, "cannot read the supervisor's answer: %s", error.text);
    return report;
}

static error_t parse_core(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "which core?");
    if (key != ARGP_KEY_ARG || state->arg_num > 0)
        return ARGP_ERR_UNKNOWN;
    *(char **)state->input = value;
    return 0;
}

int remote_core_command(int argc, char **argv, enum yoke_request_kind kind, const char *help)
{
    char *core = NULL;
    struct argp parser = {.parser = parse_core, .args_doc = "CORE", .doc = help, .children = cli_file_option};
    argp_parse(&parser, argc, argv, 0, NULL, &core);
    int socket = remote_connect();
    if (socket < 0)
        return CLI_FAILURE;
    struct yoke_packet request = remote_request(kind, core), reply = {0};
    struct yoke_cause cause;
    if (yoke_protocol_ask(socket, &request, &reply, REMOTE_PATIENCE_SECONDS, &cause) < 0)
        return cli_fail("%s", cause.text);
    return 0;
}
