/* Usage: visitor POLICY DEATHS stay|die
 * Attaches to server.c, waits until that has counted DEATHS, and leaves in good order or not. */
#include <ti/syslink/Std.h>

#include <signal.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <ti/ipc/SharedRegion.h>
#include <ti/syslink/IpcHost.h>
#include <ti/syslink/SysLink.h>
#include <yoke/core.h>

#include "request.h"

static Void ignore(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload)
{
    (void)procId, (void)lineId, (void)eventId, (void)arg, (void)payload;
}

int main(int argc, char **argv)
{
    CHECK(argc == 4);
    SysLink_setup();
    Ipc_Terminate terminate = {atoi(argv[1])};
    CHECK(!terminate.policy || Ipc_control(1, Ipc_CONTROLCMD_SETTERMINATEPOLICY, &terminate) == 0);
    CHECK(Ipc_control(1, Ipc_CONTROLCMD_LOADCALLBACK, NULL) == 0);
    CHECK(Ipc_control(1, Ipc_CONTROLCMD_STARTCALLBACK, NULL) == 0);
    MessageQ_QueueId server;
    CHECK(MessageQ_registerHeap(SharedRegion_getHeap(0), 0) == 0 && MessageQ_open("server", &server) == 0);
    MessageQ_Handle replies = MessageQ_create(NULL, NULL);
    while (call_server(server, replies) != (UInt32)atoi(argv[2]))
        continue;
    CHECK(Notify_registerEventSingle(1, 0, 7, ignore, 0) == 0);
    if (*argv[3] == 'd')
        raise(SIGKILL);
    CHECK(Ipc_control(1, Ipc_CONTROLCMD_STOPCALLBACK, NULL) == 0);

    /* A member that outlasts SysLink must not keep what that set up. */
    CHECK(yoke_attach() == 0);
    SysLink_destroy();
    SysLink_setup();
    CHECK(Notify_registerEventSingle(1, 0, 7, ignore, 0) == 0);
    SysLink_destroy();
    return 0;
}
