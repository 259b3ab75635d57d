/* A slave that stays attached, for SysLink and IPC 3 hosts alike. It answers with its count of host deaths.
 */
#include <xdc/std.h>

#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <xdc/runtime/System.h>

#include "request.h"

static volatile UInt32 deaths;

static Void count_death(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload)
{
    (void)procId, (void)lineId, (void)eventId, (void)arg;
    deaths += payload > 0;
}

int main(void)
{
    MessageQ_Params params;
    MessageQ_Params_init(&params);
#ifdef YOKE_IPC3
    params.queueIndex = 3;
#endif
    MessageQ_Handle queue = MessageQ_create("server", &params);
    Notify_registerEventSingle(0, 0, 30, count_death, 0);
    while (Ipc_start() < 0 || Ipc_attach(0) < 0)
        continue;
    for (MessageQ_Msg msg; MessageQ_get(queue, &msg, (UInt)MessageQ_FOREVER) == MessageQ_S_SUCCESS;) {
        if (MessageQ_getMsgSize(msg) != sizeof(struct request))
            System_abort("wrong size\n");
        ((struct request *)msg)->number++;
        ((struct request *)msg)->deaths = deaths;
        MessageQ_put(MessageQ_getReplyQueue(msg), msg);
    }
    return 1;
}
