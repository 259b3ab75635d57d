#include "cli/cli.h"
#include "cli/remote.h"

int command_stop(int argc, char **argv)
{
    return remote_core_command(argc, argv, YOKE_REQUEST_STOP,
                               "Stops a core of the running system, and releases what it held.");
}
