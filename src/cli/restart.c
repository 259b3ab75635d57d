#include "cli/cli.h"
#include "cli/remote.h"

int command_restart(int argc, char **argv)
{
    return remote_core_command(argc, argv, YOKE_REQUEST_RESTART,
                               "Stops a core of the running system, reads its image again and starts it.");
}
