/* IPC 3's Linux side, against server.c. With an argument it uses the server's reserved index. */
#include <ti/ipc/Std.h>

#include <ti/ipc/GateMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/NameServer.h>
#include <ti/ipc/transports/TransportRpmsg.h>

#include "request.h"

_Static_assert(sizeof(MessageQ_MsgHeader) == 40, "late IPC 3");

static int hooked;

static Void on_free(Bits16 heapId, Bits16 msgId)
{
    hooked += heapId == 0 && msgId == MessageQ_INVALIDMSGID;
}

static Void on_put(MessageQ_QueueId id, MessageQ_Msg msg)
{
    hooked += MessageQ_getDstQueue(msg) == id;
}

int main(int argc, char **argv)
{
    (void)argv;
    CHECK(Ipc_start() == Ipc_E_INVALIDSTATE && Ipc_transportConfig(&TransportRpmsg_Factory) == 0);
    CHECK(Ipc_start() == 0);
    CHECK(Ipc_start() == Ipc_S_ALREADYSETUP && Ipc_stop() == 0);
    CHECK(Ipc_clusterConfig() == 0 && Ipc_isAttached(1) && MultiProc_self() == 0);
    MessageQ_QueueId server, own;
    while (MessageQ_open("server", &server) == MessageQ_E_NOTFOUND)
        continue;
    CHECK(argc == 1 || (MessageQ_openQueueId(3, 1) == server && MessageQ_getQueueIndex(server) == 3));

    MessageQ_Params2 params;
    MessageQ_Params2_init(&params);
    params.queueIndex = 5;
    MessageQ_Handle replies = MessageQ_create2(NULL, &params);
    CHECK(replies && !MessageQ_create2(NULL, &params) && MessageQ_announce("late", &replies) == 0);
    CHECK(MessageQ_open("late", &own) == 0 && own == 0x85 && MessageQ_getLocalHandle(own) == replies);
    MessageQ_setFreeHookFxn(on_free);
    MessageQ_setPutHookFxn(on_put);
    call_server(server, replies);
    CHECK(hooked == 2 && MessageQ_count(replies) == -1);

    static struct request fixed;
    MessageQ_Msg msg = &fixed.header;
    MessageQ_staticMsgInit(msg, sizeof fixed);
    MessageQ_setTransportId(msg, 5);
    MessageQ_setMsgPri(msg, MessageQ_HIGHPRI);
    MessageQ_setReplyQueue(replies, msg);
    CHECK(MessageQ_put(server, msg) == 0 && MessageQ_get(replies, &msg, 30000000) == 0);
    CHECK(((struct request *)msg)->number == 1 && MessageQ_getTransportId(msg) == 5);
    CHECK(MessageQ_put(own, msg) == 0);
    MessageQ_shutdown(replies);
    CHECK(MessageQ_get(replies, &msg, 0) == MessageQ_E_SHUTDOWN && MessageQ_delete(&replies) == 0);

    UInt32 value;
    NameServer_Handle table = NameServer_create("table", NULL);
    CHECK(NameServer_getUInt32(table, "more than sixteen bytes", &value, NULL) == NameServer_E_NAMETOOLONG);
    GateMP_Handle gate = GateMP_getDefaultRemote();
    CHECK(GateMP_getRemoteProtect(gate) == GateMP_RemoteProtect_SYSTEM);
    GateMP_leave(gate, GateMP_enter(gate));
    CHECK(Ipc_stop() == 0 && MessageQ_open("server", &server) == MessageQ_E_INVALIDSTATE);
    return 0;
}
