#include "cli/serve.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "model/profile/recording.h"
#include "model/shadow.h"
#include "port/check.h"

void serve_fill_standard_streams(void)
{
    int spare;
    do
        spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0)
        close(spare);
}

int serve_lead(const struct system *system)
{
    int host = system_find_core(system, "HOST");
    return host >= 0 && system->cores[host].program ? host : -1;
}

char **serve_lead_arguments(const struct argp_state *state)
{
    if (!state->quoted || state->next < state->quoted)
        argp_error(state, "unexpected '%s': arguments for HOST go after --, and a system file after -f",
                   state->argv[state->next]);
    return state->argv + state->next;
}

static bool has_bandwidth(const struct system *system)
{
    for (int index = 0; system->map && index < system->map->count; index++)
        if (system->map->memories[index].read_bandwidth || system->map->memories[index].write_bandwidth)
            return true;
    return false;
}

bool serve_can_run(const struct system *system, char *const *lead_arguments)
{
    bool has_program = false;
    for (int id = 0; id < system->core_count; id++)
        has_program |= system->cores[id].program != NULL;
    if (!has_program)
        return !cli_fail("%s: no core has a `program`; add one, or use `yoke up`", system->path);
    if (lead_arguments && serve_lead(system) < 0)
        return !cli_fail("%s: the arguments are for HOST's `program`, and there is none", system->path);
    if (system->timed && !has_bandwidth(system))
        return !cli_fail("%s: --timing needs a memory with a `bandwidth`, or a `board`", system->path);
    return true;
}

void serve_forget_outer_run(void)
{
    unsetenv(SHADOW_VARIABLE);
    unsetenv(YOKE_ADOPT_VARIABLE);
    unsetenv(RECORDING_VARIABLE);
}

int serve_open(struct supervisor **supervisor, const struct system *system, struct supervisor_options options,
               struct problem *problem)
{
    serve_fill_standard_streams();
    options.owns_process = true;
    int result = supervisor_open(supervisor, system, &options, problem);
    if (result != 0 || options.mode == SUPERVISOR_ON_DEMAND)
        return result;
    result = supervisor_start_cores(*supervisor, problem);
    if (result != 0)
        supervisor_close(*supervisor);
    return result;
}

int serve_to_end(struct supervisor *supervisor)
{
    supervisor_run(supervisor);
    return serve_exit_status(supervisor_close(supervisor));
}

int serve_exit_status(int status)
{
    if (status >= 0)
        return status;
    /* A shell ends a loop on Ctrl-C only if the command died of it. */
    signal(-status, SIG_DFL);
    raise(-status);
    return 128 - status;
}

int serve_with(struct system *system, struct supervisor_options options)
{
    options.mode = SUPERVISOR_FOREGROUND;
    struct supervisor *supervisor;
    struct problem problem;
    int status = serve_open(&supervisor, system, options, &problem) == 0 ? serve_to_end(supervisor)
                                                                         : cli_fail("%s", problem.text);
    system_free(system);
    return status;
}

int serve_in_foreground(struct system *system, int lead, char *const *lead_arguments)
{
    return serve_with(
        system, (struct supervisor_options){.lead = lead, .lead_arguments = lead_arguments, .founder = -1});
}

pid_t serve_fork(int *keep)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    setsid();
    const int kept = STDERR_FILENO + 1;
    dup2(*keep, kept);
    fcntl(kept, F_SETFD, FD_CLOEXEC);
    *keep = kept;
    closefrom(kept + 1);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    serve_fill_standard_streams();
    /* Every path is absolute by now; the caller's directory should stay free to unmount. */
    if (chdir("/") != 0)
        _exit(CLI_FAILURE);
    return 0;
}
