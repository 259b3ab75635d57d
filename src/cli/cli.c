#include "cli/cli.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/install.h"
#include "port/linux/protocol.h"

static const char *file_option;

int cli_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("yoke: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return CLI_FAILURE;
}

static error_t parse_file_option(int key, char *value, struct argp_state *state)
{
    (void)state;
    if (key != 'f')
        return ARGP_ERR_UNKNOWN;
    file_option = value;
    return 0;
}

static const struct argp_option file_options[] = {
    {"file", 'f', "FILE", 0, "The system file (default: $YOKE_SYSTEM, else ./yoke.yaml)", 0},
    {0},
};
static const struct argp file_parser = {.options = file_options, .parser = parse_file_option};
const struct argp_child cli_file_option[] = {{.argp = &file_parser}, {0}};

const char *cli_system_path(const char *file)
{
    if (file)
        return file;
    if (file_option)
        return file_option;
    return yoke_protocol_default_system();
}

int cli_run_tool(char *const *command, bool quiet)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int output = STDOUT_FILENO; quiet && output <= STDERR_FILENO; output++)
        posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int error = posix_spawnp(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        errno = error;
        return -1;
    }
    int status;
    if (waitpid(child, &status, 0) < 0)
        return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *cli_prefix(void)
{
    const char *prefix = install_prefix();
    if (!prefix)
        exit(cli_fail("cannot find its own install through /proc/self/exe: %s", strerror(errno)));
    return prefix;
}

struct system *cli_read_system(const char *file)
{
    struct problem problem;
    struct system *system = system_read(cli_system_path(file), &problem);
    if (!system)
        cli_fail("%s", problem.text);
    return system;
}

int cli_find_core(const struct system *system, const char *name)
{
    int id = system_find_core(system, name);
    if (id < 0)
        cli_fail("%s has no core '%s'%s", system->path, name, system_hint_core(system, name).text);
    return id;
}
