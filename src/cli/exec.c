#include "cli/cli.h"
#include "cli/serve.h"
#include "host/image.h"

static error_t parse(int key, char *value, struct argp_state *state)
{
    (void)value;
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "which image?");
    if (key != ARGP_KEY_ARGS)
        return ARGP_ERR_UNKNOWN;
    *(char ***)state->input = state->argv + state->next;
    return 0;
}

int command_exec(int argc, char **argv)
{
    struct argp parser = {
        .parser = parse,
        .args_doc = "IMAGE [ARGS]",
        .doc = "Runs one image of any target alone, with its output and exit status. It needs no "
               "system file."};
    char **command = NULL;
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &command);
    struct problem problem;
    struct image *image = image_open(command[0], &problem);
    if (!image)
        return cli_fail("%s", problem.text);
    struct system *system = system_for_program(command[0], image->target, command + 1);
    image_close(image);
    return system ? serve_in_foreground(system, 0, NULL) : cli_fail("out of memory");
}
