/* MessageQ and Notify. */
#include "cases.h"

static MessageQ_Msg get(MessageQ_Handle queue)
{
    MessageQ_Msg msg;
    PASSES(MessageQ_get(queue, &msg, 30000));
    return msg;
}

void messages_keep_their_order(void)
{
    static const UInt16 priorities[] = {0, 1, 3, 0, 1, 3}, order[] = {5, 2, 1, 4, 0, 3};
    HeapBufMP_Handle heap = NULL;
    MessageQ_QueueId id;
    MessageQ_Handle queue = MessageQ_create(role == B ? "reader" : NULL, NULL);
    meet();
    if (role == A) {
        heap = HeapBufMP_create(&(HeapBufMP_Params){.blockSize = 64, .numBlocks = 6});
        PASSES(MessageQ_registerHeap(heap, 1));
        PASSES(MessageQ_open("reader", &id));
        CHECK_EQUAL(MessageQ_getProcId(id), ID(B));
        for (UInt16 i = 0; i < 6; i++) {
            MessageQ_Msg msg = MessageQ_alloc(1, 40);
            CHECK(msg && msg->flags == 0x2000 && MessageQ_getDstQueue(msg) == MessageQ_INVALIDMESSAGEQ);
            MessageQ_setMsgId(msg, i);
            MessageQ_setMsgPri(msg, priorities[i]);
            MessageQ_setMsgTrace(msg, TRUE);
            MessageQ_setReplyQueue(queue, msg);
            PASSES(MessageQ_put(id, msg));
        }
        CHECK(!MessageQ_alloc(1, 40));
        PASSES(MessageQ_close(&id));
    }
    meet();
    if (role == B)
        CHECK_EQUAL(MessageQ_count(queue), 6);
    for (int i = 0; i < 6 && role != C; i++) {
        MessageQ_Msg msg = get(queue);
        CHECK(MessageQ_getMsgId(msg) == order[i] && MessageQ_getMsgSize(msg) == 40 && msg->srcProc == ID(A));
        CHECK_EQUAL(MessageQ_getDstQueue(msg), MessageQ_getQueueId(queue));
        CHECK_EQUAL(MessageQ_free(msg), role == A ? 0 : MessageQ_E_UNREGISTEREDHEAPID);
        if (role == B) {
            MessageQ_setMsgPri(msg, MessageQ_NORMALPRI);
            PASSES(MessageQ_put(MessageQ_getReplyQueue(msg), msg));
        }
    }
    if (role == A)
        PASSES(HeapBufMP_delete(&heap) | MessageQ_unregisterHeap(1));
    PASSES(MessageQ_delete(&queue));
}

void messages_of_every_kind(void)
{
    static MessageQ_MsgHeader private_message;
    MessageQ_Handle queue = MessageQ_create("everywhere", NULL);
    MessageQ_QueueId own, reader = share(B, MessageQ_getQueueId(queue));
    PASSES(MessageQ_open("everywhere", &own) | MessageQ_registerHeap(SharedRegion_getHeap(2), 0));
    CHECK_EQUAL(own, MessageQ_getQueueId(queue));
    MessageQ_staticMsgInit(&private_message, sizeof private_message);
    if (role == A) {
        CHECK_EQUAL(MessageQ_put(reader, &private_message), MessageQ_E_INVALIDARG);
        CHECK_EQUAL(MessageQ_put(own, &private_message), YOKE_TI_BIOS ? 0 : MessageQ_E_INVALIDARG);
        CHECK(!YOKE_TI_BIOS || get(queue) == &private_message);
        MessageQ_staticMsgInit(scratch(), 48);
        PASSES(MessageQ_put(reader, scratch()) | MessageQ_put(reader, MessageQ_alloc(0, 5000)));
    }
    if (role == B) {
        CHECK(get(queue) == scratch());
        CHECK_EQUAL(MessageQ_free(scratch()), MessageQ_E_CANNOTFREESTATICMSG);
        MessageQ_Msg msg = get(queue);
        CHECK_EQUAL(MessageQ_getMsgSize(msg), 5000);
        PASSES(MessageQ_free(msg));
        CHECK(MessageQ_free(msg) < 0);
    }
    PASSES(MessageQ_unregisterHeap(0) | MessageQ_delete(&queue));
}

void queues_refuse_mistakes(void)
{
    MessageQ_Params params;
    MessageQ_Params_init(&params);
    MessageQ_Handle queue = MessageQ_create("once", &params);
    MessageQ_QueueId id, stale = share(B, MessageQ_getQueueId(queue));
    CHECK(!MessageQ_create("once", NULL) && !MessageQ_create("a name of more than thirty-two bytes", NULL));
    CHECK_EQUAL(MessageQ_open("nowhere", &id), MessageQ_E_NOTFOUND);
    CHECK_EQUAL(MessageQ_open(NULL, &id), MessageQ_E_INVALIDARG);
    PASSES(MessageQ_registerHeap(SharedRegion_getHeap(0), 0));
    CHECK_EQUAL(MessageQ_registerHeap(SharedRegion_getHeap(0), 0), MessageQ_E_ALREADYEXISTS);
    CHECK_EQUAL(MessageQ_registerHeap(SharedRegion_getHeap(0), 8), MessageQ_E_INVALIDHEAPID);
    CHECK(!MessageQ_alloc(5, 64) && !MessageQ_alloc(0, 31) && MessageQ_free(NULL) == MessageQ_E_INVALIDARG);

    MessageQ_Msg msg;
    CHECK(MessageQ_get(queue, &msg, 2) == MessageQ_E_TIMEOUT && !msg);
    PASSES(MessageQ_put(MessageQ_getQueueId(queue), MessageQ_alloc(0, 32)));
    MessageQ_unblock(queue);
    MessageQ_Msg held = get(queue);
    CHECK_EQUAL(MessageQ_get(queue, &msg, (UInt)MessageQ_FOREVER), MessageQ_E_UNBLOCKED);
    PASSES(MessageQ_delete(&queue));
    queue = MessageQ_create("once", NULL);
    meet();
    CHECK_EQUAL(MessageQ_put(stale, held), MessageQ_E_NOTFOUND);
    CHECK_EQUAL(MessageQ_put(0x90100, held), MessageQ_E_INVALIDPROCID);
    CHECK_EQUAL(MessageQ_put(MessageQ_getReplyQueue(held), held), MessageQ_E_INVALIDARG);
    PASSES(MessageQ_free(held) | MessageQ_unregisterHeap(0) | MessageQ_delete(&queue));
}

static _Atomic UInt32 heard;

/* Appends the digit `arg + payload`. */
static Void note(UInt16 procId, UInt16 lineId, UInt32 eventId, UArg arg, UInt32 payload)
{
    CHECK(procId == ID(A) && lineId == 0 && (eventId == 7 || eventId == 2));
    heard = heard * 10 + (UInt32)(uintptr_t)arg + payload;
}

void events_report_the_receiver(void)
{
    const UInt32 reserved = Notify_SYSTEMKEY << 16 | 2;
    UInt outer = 0;
    heard = 0;
    if (role == A) {
        CHECK_EQUAL(Notify_sendEvent(ID(B), 0, 7, 0, TRUE), Notify_E_EVTNOTREGISTERED);
        CHECK_EQUAL(Notify_sendEvent(ID(B), 0, 32, 0, TRUE), Notify_E_EVTNOTREGISTERED);
        CHECK_EQUAL(Notify_sendEvent(ID(B), 0, 2, 0, TRUE), Notify_E_EVTRESERVED);
        CHECK_EQUAL(Notify_sendEvent(9, 0, 7, 0, TRUE), Notify_E_INVALIDARG);
        CHECK(Notify_intLineRegistered(ID(B), 0) && !Notify_intLineRegistered(ID(B), 1));
        CHECK(Notify_numIntLines(ID(B)) == 1 && Notify_sharedMemReq(ID(B), NULL) == 0);
        PASSES(Notify_attach(ID(B), NULL) | Notify_registerEventSingle(ID(A), 0, 7, note, 0));
        PASSES(Notify_sendEvent(ID(A), 0, 7, 9, TRUE));
        CHECK(!YOKE_TI_BIOS || heard == 9);
        AWAIT(heard == 9);
        PASSES(Notify_unregisterEventSingle(ID(A), 0, 7));
    }
    meet();
    if (role == B) {
        PASSES(Notify_registerEvent(ID(A), 0, 7, note, (UArg)1));
        PASSES(Notify_registerEvent(ID(A), 0, 7, note, (UArg)2));
        PASSES(Notify_registerEventSingle(ID(A), 0, reserved, note, 0));
        CHECK_EQUAL(Notify_registerEventSingle(ID(A), 0, 7, note, 0), Notify_E_ALREADYEXISTS);
        CHECK(!Notify_eventAvailable(ID(A), 0, 7) && Notify_eventAvailable(ID(C), 0, 7));
        outer = Notify_disable(ID(A), 0);
        Notify_restore(ID(A), 0, Notify_disable(ID(A), 0));
    }
    meet();
    if (role == A)
        PASSES(Notify_sendEvent(ID(B), 0, 7, 1, TRUE) | Notify_sendEvent(ID(B), 0, reserved, 9, TRUE));
    if (role == A)
        PASSES(Notify_sendEvent(ID(B), 0, 7, 4, FALSE));
    meet();
    if (role == B) {
        CHECK_EQUAL(heard, 0);
        Notify_disableEvent(ID(A), 0, 7);
        Notify_restore(ID(A), 0, outer);
        AWAIT(heard == 956);
    }
    meet();
    if (role == A)
        CHECK_EQUAL(Notify_sendEvent(ID(B), 0, 7, 0, TRUE), Notify_E_EVTDISABLED);
    meet();
    if (role == B) {
        heard = 0;
        Notify_enableEvent(ID(A), 0, 7);
        PASSES(Notify_unregisterEvent(ID(A), 0, 7, note, (UArg)2));
        CHECK_EQUAL(Notify_unregisterEvent(ID(A), 0, 7, note, (UArg)2), Notify_E_NOTFOUND);
    }
    meet();
    for (UInt32 payload = 0; role == A && payload < 8; payload++)
        PASSES(Notify_sendEvent(ID(B), 0, 7, payload, TRUE));
    if (role == B) {
        AWAIT(heard == 12345678);
        PASSES(Notify_unregisterEvent(ID(A), 0, 7, note, (UArg)1));
        PASSES(Notify_unregisterEventSingle(ID(A), 0, reserved));
        CHECK_EQUAL(Notify_unregisterEventSingle(ID(A), 0, reserved), Notify_E_FAIL);
    }
}
