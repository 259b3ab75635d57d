#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/serve.h"

/* Reports to the waiting command: a problem, whose text is empty if there is none. */
static int supervise(const struct system *system, int report)
{
    struct supervisor_options options = {.mode = SUPERVISOR_BACKGROUND, .lead = -1, .founder = -1};
    struct supervisor *supervisor;
    struct problem problem = {0};
    int result = serve_open(&supervisor, system, options, &problem);
    if (result == 0)
        problem.text[0] = '\0';
    send(report, &problem, sizeof problem, MSG_NOSIGNAL);
    close(report);
    return result == 0 ? serve_to_end(supervisor) : CLI_FAILURE;
}

static int start_in_background(const struct system *system)
{
    int ends[2];
    pid_t child = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? serve_fork(&ends[1]) : -1;
    if (child < 0)
        return cli_fail("cannot start the supervisor: %s", strerror(errno));
    if (child == 0)
        return supervise(system, ends[1]);
    close(ends[1]);
    struct problem problem;
    if (recv(ends[0], &problem, sizeof problem, 0) != sizeof problem)
        return cli_fail("the supervisor ended as it was starting");
    if (!problem.text[0])
        return 0;
    waitpid(child, NULL, 0);
    return cli_fail("%s", problem.text);
}

int command_up(int argc, char **argv)
{
    struct argp parser = {
        .doc = "Starts the system in the background, with every core that has a program. It runs "
               "until `yoke down`; `yoke log` shows its output.",
        .children = cli_file_option};
    argp_parse(&parser, argc, argv, 0, NULL, NULL);
    struct system *system = cli_read_system(NULL);
    if (!system)
        return CLI_FAILURE;
    int status = start_in_background(system);
    system_free(system);
    return status;
}
