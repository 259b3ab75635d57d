#include "cli/cli.h"
#include "cli/serve.h"

static error_t parse(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    if (!state->quoted || state->next < state->quoted)
        argp_error(state, "unexpected '%s': arguments for HOST go after --, and a system file after -f",
                   state->argv[state->next]);
    *(char ***)state->input = state->argv + state->next;
    return 0;
}

static bool has_program(const struct system *system)
{
    for (int id = 0; id < system->core_count; id++)
        if (system->cores[id].program)
            return true;
    return false;
}

int command_run(int argc, char **argv)
{
    struct argp parser = {
        .parser = parse,
        .args_doc = "[-- ARGS]",
        .doc = "Starts every core that has a program, and ends when HOST's does, or without one "
               "when all have. ARGS replace HOST's `args`.\v"
               "The exit status is HOST's, and never 0 if a core failed and was not restarted.",
        .children = cli_file_option};
    char **arguments = NULL;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &arguments);
    struct system *system = cli_read_system(NULL);
    if (!system)
        return CLI_FAILURE;
    int host = system_find_core(system, "HOST");
    if (host >= 0 && !system->cores[host].program)
        host = -1;

    if (!has_program(system))
        cli_fail("%s: no core has a `program`; add one, or use `yoke up`", system->path);
    else if (arguments && host < 0)
        cli_fail("%s: the arguments are for HOST's `program`, and there is none", system->path);
    else
        return serve_in_foreground(system, host, arguments);
    system_free(system);
    return CLI_FAILURE;
}
