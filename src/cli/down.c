#include <poll.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/remote.h"

int command_down(int argc, char **argv)
{
    struct argp parser = {
        .doc = "Stops every core and the supervisor, and waits until they are gone. A system that "
               "is not running is no error.",
        .children = cli_file_option};
    argp_parse(&parser, argc, argv, 0, NULL, NULL);
    const char *file = cli_system_path(NULL);
    struct yoke_cause cause;
    int socket = remote_try_connect(file, &cause);
    if (socket == YOKE_ERROR_NOT_FOUND)
        return access(file, F_OK) == 0 ? 0 : remote_fail_missing(file);
    if (socket < 0)
        return cli_fail("%s", cause.text);

    pid_t process = yoke_protocol_peer(socket);
    int supervisor = pidfd_open(process, 0);
    struct yoke_packet request = remote_request(YOKE_REQUEST_DOWN, NULL), reply = {0};
    int result = yoke_protocol_ask(socket, &request, &reply, REMOTE_PATIENCE_SECONDS, &cause);
    if (result < 0 && result != YOKE_ERROR_PEER_GONE)
        return cli_fail("%s (process %d)", cause.text, process);
    /* If its process is out of our sight, the socket's closing is the last sign of it. */
    struct pollfd end = {.fd = supervisor < 0 ? socket : supervisor, .events = POLLIN};
    if (poll(&end, 1, REMOTE_PATIENCE_SECONDS * 1000) != 1)
        return cli_fail("the supervisor (process %d) has not ended", process);
    return 0;
}
