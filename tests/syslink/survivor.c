/* Usage: survivor IMAGE
 * Boots casualty.c three times, and has it fail while this program waits for it in a different call. */
#include <ti/syslink/Std.h>

#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <ti/syslink/IpcHost.h>
#include <ti/syslink/ProcMgr.h>
#include <ti/syslink/SysLink.h>
#include <unistd.h>

#include "request.h"

enum {
    SLAVE = 1,
    BOOTS = 3
};

static MessageQ_Msg await_block(void)
{
    MessageQ_Msg msg;
    while (!(msg = MessageQ_alloc(0, sizeof(struct request))))
        usleep(1000);
    return msg;
}

static void outlive(int boot, MessageQ_QueueId server, MessageQ_Handle replies)
{
    GateMP_Handle gate = GateMP_getDefaultRemote();
    CHECK(Notify_sendEvent(SLAVE, 0, 7, 0, TRUE) == Notify_S_SUCCESS);
    MessageQ_Msg msg = await_block();
    ((struct request *)msg)->number = 0;
    MessageQ_setReplyQueue(replies, msg);
    CHECK(MessageQ_put(server, msg) == MessageQ_S_SUCCESS);
    if (boot == 1)
        CHECK(Notify_sendEvent(SLAVE, 0, 7, 0, TRUE) < 0);
    if (boot == 2)
        CHECK(MessageQ_free(await_block()) == MessageQ_S_SUCCESS);
    CHECK(MessageQ_get(replies, &msg, (UInt)MessageQ_FOREVER) == MessageQ_E_FAIL && !msg);
    GateMP_leave(gate, GateMP_enter(gate));
    CHECK(Notify_sendEvent(SLAVE, 0, 7, 0, TRUE) == Notify_E_NOTINITIALIZED);
}

static void is_stale(MessageQ_QueueId id)
{
    MessageQ_Msg msg = await_block();
    CHECK(MessageQ_put(id, msg) == MessageQ_E_NOTFOUND && MessageQ_free(msg) == MessageQ_S_SUCCESS);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    SysLink_setup();
    HeapBufMP_Handle heap =
        HeapBufMP_create(&(HeapBufMP_Params){.blockSize = sizeof(struct request), .numBlocks = 1});
    MessageQ_Handle replies = MessageQ_create("replies", NULL), unnamed = MessageQ_create(NULL, NULL);
    ProcMgr_Handle slave;
    UInt32 file;
    CHECK(MessageQ_registerHeap(heap, 0) == 0 && ProcMgr_open(&slave, SLAVE) >= 0);
    CHECK(ProcMgr_attach(slave, NULL) >= 0 && ProcMgr_load(slave, argv[1], 0, NULL, NULL, &file) >= 0);
    MessageQ_QueueId servers[BOOTS];
    for (int boot = 0; boot < BOOTS; boot++) {
        CHECK(Ipc_control(SLAVE, Ipc_CONTROLCMD_LOADCALLBACK, NULL) == 0 && ProcMgr_start(slave, NULL) >= 0);
        CHECK(Ipc_control(SLAVE, Ipc_CONTROLCMD_STARTCALLBACK, NULL) == 0);
        CHECK(MessageQ_open("server", &servers[boot]) == MessageQ_S_SUCCESS);
        for (int earlier = 0; earlier < boot; earlier++)
            is_stale(servers[earlier]);
        MessageQ_Msg none; /* the last boot's death is no news any more */
        CHECK(MessageQ_get(unnamed, &none, 0) == MessageQ_E_TIMEOUT);
        call_server(servers[boot], unnamed);
        call_server(servers[boot], replies);
        outlive(boot, servers[boot], replies);
        is_stale(servers[boot]);
        while (ProcMgr_getState(slave) != ProcMgr_State_Unavailable)
            usleep(1000);
        CHECK(Ipc_control(SLAVE, Ipc_CONTROLCMD_STOPCALLBACK, NULL) == 0 && ProcMgr_stop(slave) >= 0);
    }
    CHECK(ProcMgr_detach(slave) >= 0 && ProcMgr_close(&slave) >= 0);
    SysLink_destroy();
    return 0;
}
