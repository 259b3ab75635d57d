/* yoke complete: the names that the shell's completion cannot take from a command's help. */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

static int list_cores(const char *file)
{
    struct system *system = cli_read_system(file);
    if (!system)
        return CLI_FAILURE;
    for (int id = 0; id < system->core_count; id++)
        puts(system->cores[id].name);
    system_free(system);
    return 0;
}

/* Each TARGET/INTERFACE.recipe of the install gives one name: the target's if the interface is yoke. */
static int list_recipes(bool targets)
{
    glob_t found;
    if (chdir(cli_prefix()) != 0 || chdir("lib/yoke") != 0 || glob("*/*.recipe", 0, NULL, &found) != 0)
        return cli_fail("%s/lib/yoke is damaged; install Yoke again", cli_prefix());
    for (size_t index = 0; index < found.gl_pathc; index++) {
        char *interface = found.gl_pathv[index];
        const char *target = strsep(&interface, "/");
        *strrchr(interface, '.') = '\0';
        if (targets == (strcmp(interface, "yoke") == 0))
            puts(targets ? target : interface);
    }
    globfree(&found);
    return 0;
}

int command_complete(int argc, char **argv)
{
    const char *kind = argc > 1 ? argv[1] : "";
    if (strcmp(kind, "cores") == 0)
        return list_cores(argv[2]);
    if (strcmp(kind, "targets") == 0 || strcmp(kind, "interfaces") == 0)
        return list_recipes(strcmp(kind, "targets") == 0);
    fputs("Usage: yoke complete cores [FILE] | targets | interfaces\n", stderr);
    return CLI_USAGE;
}
