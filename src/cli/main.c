/* The `yoke` program: picks the command. */
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "host/spelling.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary; /* NULL hides it */
} commands[] = {
    {"new", command_new, "Make a project with two cores"},
    {"cc", command_cc, "Compile and link a core's program"},
    {"layout", command_layout, "Show the memory map, and generate what follows from it"},
    {"check", command_check, "Validate the system file and its programs"},
    {"run", command_run, "Run the system until HOST ends"},
    {"exec", command_exec, "Run one image alone"},
    {"embed", command_embed, "Wrap an image for linking into a host program"},
    {"up", command_up, "Start the system in the background"},
    {"down", command_down, "End the running system"},
    {"start", command_start, "Start a core"},
    {"stop", command_stop, "Stop a core"},
    {"restart", command_restart, "Stop a core and start it again"},
    {"status", command_status, "Show what runs"},
    {"top", command_top, "Watch load, traffic and free blocks"},
    {"log", command_log, "Show the cores' output"},
    {"prof", command_prof, "Run the system, and show where its caches miss"},
    {"trace", command_trace, "Record one timeline of all cores"},
    {"bench", command_bench, "Measure this machine"},
    {"complete", command_complete, NULL},
    {"supervise", command_supervise, NULL},
    {0},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: yoke COMMAND [ARGS]\n"
          "Runs one application across cores that share memory.\n\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        if (command->summary)
            fprintf(stream, "  %-9s %s\n", command->name, command->summary);
    fputs("\n`yoke COMMAND --help` describes a command; `yoke --version` prints the version.\n", stream);
}

static int dispatch(int argc, char **argv)
{
    struct spelling spelling = {.word = argv[0]};
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(command->name, argv[0]) == 0) {
            static char title[32];
            snprintf(title, sizeof title, "yoke %s", command->name);
            argv[0] = title;
            return command->run(argc, argv);
        }
        if (command->summary)
            spelling_offer(&spelling, command->name);
    }
    if (argv[0][0] == '-')
        cli_fail("the command comes first, then options such as '%s'; see `yoke --help`", argv[0]);
    else
        cli_fail("unknown command '%s' (see `yoke --help`)%s", argv[0], spelling_hint(&spelling).text);
    return CLI_USAGE;
}

int main(int argc, char **argv)
{
    argp_err_exit_status = CLI_USAGE;
    if (argc < 2) {
        print_usage(stderr);
        return CLI_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("yoke " YOKE_RELEASE);
        return 0;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2)
        return dispatch(2, (char *[]){argv[2], "--help", NULL});
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return 0;
    }
    return dispatch(argc - 1, argv + 1);
}
