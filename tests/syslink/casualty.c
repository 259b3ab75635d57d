/* A slave that answers requests, and fails in the middle of one that says so. See survivor.c. */
#include <xdc/std.h>

#include <ti/ipc/GateMP.h>
#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Task.h>
#include <xdc/runtime/System.h>

#include "request.h"

static Void ignore(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload)
{
    (void)procId, (void)lineId, (void)eventId, (void)arg, (void)payload;
}

static Void serve(UArg arg0, UArg arg1)
{
    (void)arg0, (void)arg1;
    Notify_registerEventSingle(0, 0, 7, ignore, 0);
    Notify_disable(0, 0); /* so that the host's second event has to wait */
    MessageQ_Handle queue = MessageQ_create("server", NULL);
    while (Ipc_start() < 0 || Ipc_attach(0) < 0)
        continue;
    for (MessageQ_Msg msg; MessageQ_get(queue, &msg, (UInt)MessageQ_FOREVER) == MessageQ_S_SUCCESS;) {
        if (!((struct request *)msg)->number++) {
            GateMP_enter(GateMP_getDefaultRemote());
            Task_sleep(50);
            System_abort("as asked\n");
        }
        MessageQ_put(MessageQ_getReplyQueue(msg), msg);
    }
}

int main(void)
{
    Task_create(serve, NULL, NULL);
    BIOS_start();
}
