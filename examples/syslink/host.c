/* Has the DSP scale a few blocks of samples. */
#include <ti/syslink/Std.h>

#include <stdlib.h>
#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <ti/syslink/IpcHost.h>
#include <ti/syslink/SysLink.h>

#include "protocol.h"

static Void check(Int status, CString step)
{
    if (status < 0) {
        fprintf(stderr, "%s failed with status %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

/* Sends a command, and returns the sum of the samples that come back. */
static Int32 call(MessageQ_QueueId server, MessageQ_Handle replies, UInt16 command, Int32 gain)
{
    MessageQ_Msg msg = MessageQ_alloc(APP_HEAP_ID, sizeof(App_Msg));
    check(msg ? 0 : MessageQ_E_MEMORY, "MessageQ_alloc");
    MessageQ_setMsgId(msg, command);
    MessageQ_setReplyQueue(replies, msg);
    ((App_Msg *)msg)->gain = gain;
    for (Int i = 0; i < APP_SAMPLES; i++)
        ((App_Msg *)msg)->samples[i] = i;
    check(MessageQ_put(server, msg), "MessageQ_put");

    check(MessageQ_get(replies, &msg, (UInt)MessageQ_FOREVER), "MessageQ_get");
    Int32 sum = 0;
    for (Int i = 0; i < APP_SAMPLES; i++)
        sum += ((App_Msg *)msg)->samples[i];
    MessageQ_free(msg);
    return sum;
}

Int main(Void)
{
    SysLink_setup();
    UInt16 dsp = MultiProc_getId("DSP");
    check(Ipc_control(dsp, Ipc_CONTROLCMD_LOADCALLBACK, NULL), "LOADCALLBACK");
    check(Ipc_control(dsp, Ipc_CONTROLCMD_STARTCALLBACK, NULL), "STARTCALLBACK");

    HeapBufMP_Params params;
    HeapBufMP_Params_init(&params);
    params.name = APP_HEAP_NAME;
    params.blockSize = sizeof(App_Msg);
    params.numBlocks = 4;
    HeapBufMP_Handle heap = HeapBufMP_create(&params);
    check(MessageQ_registerHeap(heap, APP_HEAP_ID), "MessageQ_registerHeap");
    MessageQ_Handle replies = MessageQ_create(NULL, NULL);

    Int status;
    do {
        status = Notify_sendEvent(dsp, 0, APP_READY_EVENT, 0, TRUE);
    } while (status == Notify_E_EVTNOTREGISTERED);
    check(status, "Notify_sendEvent");

    MessageQ_QueueId server;
    do {
        status = MessageQ_open(APP_SERVER_QUEUE, &server);
    } while (status == MessageQ_E_NOTFOUND);
    check(status, "MessageQ_open");

    for (Int32 gain = 1; gain <= 3; gain++)
        printf("gain %d: sum %d\n", gain, call(server, replies, APP_SCALE, gain));
    call(server, replies, APP_QUIT, 0);

    MessageQ_close(&server);
    MessageQ_delete(&replies);
    MessageQ_unregisterHeap(APP_HEAP_ID);
    HeapBufMP_delete(&heap);
    check(Ipc_control(dsp, Ipc_CONTROLCMD_STOPCALLBACK, NULL), "STOPCALLBACK");
    SysLink_destroy();
    return 0;
}
