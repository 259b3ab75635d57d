/* Serves one host program after another. */
#include <xdc/std.h>

#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/Notify.h>
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Semaphore.h>
#include <ti/sysbios/knl/Task.h>
#include <xdc/runtime/System.h>

#include "protocol.h"

static Semaphore_Handle ready;

static Void onReady(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload)
{
    (Void) procId, (Void)lineId, (Void)eventId, (Void)arg, (Void)payload;
    Semaphore_post(ready);
}

static Void serve(UInt16 host)
{
    Notify_registerEventSingle(host, 0, APP_READY_EVENT, onReady, 0);
    Semaphore_pend(ready, (UInt)BIOS_WAIT_FOREVER);

    HeapBufMP_Handle heap;
    if (HeapBufMP_open(APP_HEAP_NAME, &heap) < 0 || MessageQ_registerHeap(heap, APP_HEAP_ID) < 0)
        System_abort("The host's heap is missing\n");
    MessageQ_Handle queue = MessageQ_create(APP_SERVER_QUEUE, NULL);

    for (Bool quit = FALSE; !quit;) {
        MessageQ_Msg msg;
        if (MessageQ_get(queue, &msg, (UInt)MessageQ_FOREVER) < 0)
            System_abort("MessageQ_get failed\n");
        for (Int i = 0; i < APP_SAMPLES; i++)
            ((App_Msg *)msg)->samples[i] *= ((App_Msg *)msg)->gain;
        quit = MessageQ_getMsgId(msg) == APP_QUIT;
        if (quit) {
            /* Not before: if the host dies, the next one sends the event and carries on with this queue. */
            Notify_unregisterEventSingle(host, 0, APP_READY_EVENT);
            Semaphore_reset(ready, 0);
        }
        if (MessageQ_put(MessageQ_getReplyQueue(msg), msg) < 0)
            MessageQ_free(msg);
    }

    MessageQ_delete(&queue);
    MessageQ_unregisterHeap(APP_HEAP_ID);
    HeapBufMP_close(&heap);
}

static Void serverTask(UArg arg0, UArg arg1)
{
    (Void) arg0, (Void)arg1;
    UInt16 host = MultiProc_getId("HOST");
    for (;;) {
        while (Ipc_start() == Ipc_E_NOTREADY)
            continue;
        while (Ipc_attach(host) == Ipc_E_NOTREADY)
            continue;
        serve(host);
        while (Ipc_detach(host) == Ipc_E_NOTREADY)
            continue;
        Ipc_stop();
    }
}

Int main(Void)
{
    ready = Semaphore_create(0, NULL, NULL);
    Task_create(serverTask, NULL, NULL);
    BIOS_start();
    return 0;
}
