/* The hidden command behind yoke_protocol_launch(). Standard input is a socket to the host program. */
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/serve.h"
#include "port/linux/protocol.h"

static int refuse(int founder, int error, struct problem *problem)
{
    struct yoke_packet reply = {
        .header.result = error, .data = problem->text, .data_size = strlen(problem->text)};
    yoke_protocol_send(founder, &reply);
    return CLI_FAILURE;
}

static int supervise(const struct system *system)
{
    struct supervisor_options options = {.mode = SUPERVISOR_ON_DEMAND, .lead = -1, .founder = STDIN_FILENO};
    struct problem problem;
    pid_t child = serve_fork(&options.founder);
    if (child > 0)
        return 0;
    struct supervisor *supervisor = NULL;
    int result = child == 0 ? serve_open(&supervisor, system, options, &problem)
                            : problem_set(&problem, YOKE_ERROR_SYSTEM, "cannot start the supervisor: %s",
                                          strerror(errno));
    return result == 0 ? serve_to_end(supervisor) : refuse(options.founder, result, &problem);
}

int command_supervise(int argc, char **argv)
{
    struct argp parser = {.doc = "For the library's use: supervises on behalf of a host program.",
                          .children = cli_file_option};
    argp_parse(&parser, argc, argv, 0, NULL, NULL);
    if (yoke_protocol_peer(STDIN_FILENO) < 0)
        return cli_fail("`yoke supervise` is for the library's use; try `yoke up`");
    struct problem problem;
    struct system *system = system_read(cli_system_path(NULL), &problem);
    if (!system)
        return refuse(STDIN_FILENO, YOKE_ERROR_SUPERVISOR, &problem);
    int status = supervise(system);
    system_free(system);
    return status;
}
