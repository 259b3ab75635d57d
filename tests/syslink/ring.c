/* One image for every core: a message goes once round all of them. */
#include <xdc/std.h>

#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>

#include "request.h"

int main(void)
{
    UInt16 self = MultiProc_self(), count = MultiProc_getNumProcessors(), next = (UInt16)((self + 1) % count);
    CHECK(Ipc_start() == Ipc_S_SUCCESS && Ipc_isAttached(next));
    MessageQ_Handle queue = MessageQ_create(MultiProc_getName(self), NULL);
    MessageQ_QueueId outbox;
    while (MessageQ_open(MultiProc_getName(next), &outbox) < 0)
        continue;
    MessageQ_Msg msg = NULL;
    if (self == 0) {
        CHECK((msg = MessageQ_alloc(0, sizeof *msg)));
        MessageQ_setMsgId(msg, 1);
        CHECK(MessageQ_put(outbox, msg) == 0);
    }
    CHECK(MessageQ_get(queue, &msg, (UInt)MessageQ_FOREVER) == 0);
    if (self == 0)
        printf("%d hops\n", MessageQ_getMsgId(msg));
    msg->msgId++;
    CHECK((self == 0 ? MessageQ_free(msg) : MessageQ_put(outbox, msg)) == 0);
    return 0;
}
