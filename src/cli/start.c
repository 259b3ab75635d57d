#include "cli/cli.h"
#include "cli/remote.h"

int command_start(int argc, char **argv)
{
    return remote_core_command(
        argc, argv, YOKE_REQUEST_START,
        "Starts a core of the running system: with the image last loaded, else with its program.");
}
