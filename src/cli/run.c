#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/recipe.h"
#include "cli/serve.h"

enum {
    KEY_CHECK_CACHES = 0x200,
    KEY_EVICT,
    KEY_GDB,
    KEY_TIMING
};

static bool checks_caches, timed;
static const char *eviction_seed, *debugged;

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key == KEY_CHECK_CACHES) {
        checks_caches = true;
        return 0;
    }
    if (key == KEY_TIMING) {
        timed = true;
        return 0;
    }
    if (key == ARGP_KEY_SUCCESS && timed && checks_caches)
        argp_error(state, "--check-caches ends transfers as late as they may, so it excludes --timing");
    if (key == KEY_GDB) {
        if (debugged)
            argp_error(state, "--gdb takes one core");
        debugged = value;
        return 0;
    }
    if (key == ARGP_KEY_SUCCESS && debugged && checks_caches)
        argp_error(state, "--gdb excludes --check-caches");
    if (key == KEY_EVICT) {
        if (value[strspn(value, "0123456789")] || strtoull(value, NULL, 10) - 1 >= UINT32_MAX)
            argp_error(state, "--evict takes a seed from 1 to %u, not '%s'", UINT32_MAX, value);
        eviction_seed = value;
        return 0;
    }
    if (key == ARGP_KEY_SUCCESS && eviction_seed && !checks_caches)
        argp_error(state, "--evict needs --check-caches");
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    *(char ***)state->input = serve_lead_arguments(state);
    return 0;
}

/* Returns only after a failure. */
static void become_checker(char *const *arguments)
{
    static struct word_list command;
    char program[PATH_MAX];
    snprintf(program, sizeof program, "%s/lib/yoke-check-caches", cli_prefix());
    word_list_add(&command, program);
    word_list_add(&command, cli_system_path(NULL));
    word_list_add(&command, eviction_seed ? eviction_seed : "0");
    if (arguments)
        word_list_add(&command, "--");
    for (; arguments && *arguments; arguments++)
        word_list_add(&command, *arguments);
    execv(program, command.items);
    cli_fail("%s: %s; keep bin/yoke with the rest of its install, or install again", program,
             strerror(errno));
}

int command_run(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"check-caches", KEY_CHECK_CACHES, NULL, 0,
         "Give native cores non-coherent caches, and report the mistakes of `yoke cc --instrument` programs",
         0},
        {"evict", KEY_EVICT, "SEED", 0, "Have those caches also evict lines at random", 0},
        {"gdb", KEY_GDB, "CORE", 0, "Have that core wait for gdb, and print the command that connects it", 0},
        {"timing", KEY_TIMING, NULL, 0, "Have DMA take the time that the memories' bandwidths give", 0},
        {0},
    };
    struct argp parser = {
        .options = options,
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
    serve_forget_outer_run();
    system->timed = timed;
    int host = serve_lead(system);

    bool can_run = serve_can_run(system, arguments) && (!debugged || cli_find_core(system, debugged) >= 0);
    if (can_run && checks_caches)
        become_checker(arguments);
    else if (can_run)
        return serve_with(
            system, (struct supervisor_options){
                        .lead = host, .lead_arguments = arguments, .founder = -1, .debugged = debugged});
    system_free(system);
    return CLI_FAILURE;
}
