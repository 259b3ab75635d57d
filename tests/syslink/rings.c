/* RingIO. A writes, B reads and C creates. */
#include "calls.h"

#include <ti/syslink/RingIOShm.h>

#define CAPACITY 40

static RingIO_Handle created, end;
static struct calls calls;
static UInt32 position; /* of this end in the data, whose bytes count up */
static UInt8 *granted;

static Int open_as(RingIO_OpenMode mode, UInt32 flags, RingIO_Handle *handle)
{
    return RingIO_open("ring", &(RingIO_openParams){flags, mode}, NULL, handle);
}

static void start(UInt32 flags, UInt32 foot, UInt32 attribute_area)
{
    RingIOShm_Params params;
    RingIOShm_Params_init(&params);
    params.commonParams.name = "ring";
    params.dataRegionId = core_of(A) == 1 ? 2 : 0;
    params.dataSharedAddrSize = CAPACITY;
    params.footBufSize = foot;
    params.attrSharedAddrSize = attribute_area;
    TURN (C)
        CHECK(created = RingIO_create(&params));
    if (role != C)
        PASSES(open_as(role == A ? RingIO_MODE_WRITER : RingIO_MODE_READER, flags, &end));
    position = 0;
    calls = (struct calls){0};
}

static void finish(void)
{
    meet();
    if (end)
        PASSES(RingIO_close(&end));
    TURN (C)
        PASSES(RingIO_delete(&created));
}

/* Acquires, and then fills or checks the grant. */
static Int acquire(UInt32 *size)
{
    RingIO_BufPtr data = size;
    UInt32 first = position + RingIO_getAcquiredSize(end);
    Int status = RingIO_acquire(end, &data, size);
    granted = data;
    CHECK(!*size == !data);
    for (UInt32 i = 0; i < *size; i++) {
        if (role == A)
            granted[i] = (UInt8)(first + i);
        CHECK_EQUAL(granted[i], (UInt8)(first + i));
    }
    return status;
}

#define ACQUIRE(request, status, grant)               \
    do {                                              \
        UInt32 size = request;                        \
        CHECK_EQUAL(acquire(&size), RingIO_##status); \
        CHECK_EQUAL(size, grant);                     \
    } while (0)

static void release(UInt32 size)
{
    PASSES(RingIO_release(end, size));
    position += size;
}

static void move(UInt32 bytes)
{
    ACQUIRE(bytes, S_SUCCESS, bytes);
    release(bytes);
}

static void on_level(RingIO_Handle handle, Ptr context, RingIO_NotifyMsg message)
{
    CHECK(handle == end);
    note_call(context, message);
}

void ring_handles(void)
{
    RingIO_openParams reads = {RingIO_DATABUF_MAINTAINCACHE, RingIO_MODE_READER};
    RingIO_Handle other;
    RingIO_sharedMemReqDetails needs;
    RingIOShm_Params params = {.commonParams = {"stale", 1}};
    RingIO_Params_init(&params);
    CHECK(!RingIO_create(&params) && !RingIO_create(NULL) && !RingIO_sharedMemReq(NULL, NULL));
    params.commonParams.name = "ring";
    params.dataSharedAddrSize = CAPACITY;
    params.footBufSize = 200;
    params.attrSharedAddrSize = 16;
    UInt32 total = RingIO_sharedMemReq(&params, &needs);
    CHECK(needs.ctrlSharedMemReq && needs.dataSharedMemReq >= 240 && needs.attrSharedMemReq >= 16);
    CHECK_EQUAL(total, needs.ctrlSharedMemReq + needs.dataSharedMemReq + needs.attrSharedMemReq);
    params.ctrlSharedAddr = scratch();
    params.dataSharedAddr = (char *)scratch() + needs.ctrlSharedMemReq;
    params.attrSharedAddr = (char *)scratch() + total - needs.attrSharedMemReq;
    CHECK_EQUAL(RingIO_open("ring", &reads, NULL, &end), RingIO_E_NOTFOUND);
    CHECK_EQUAL(RingIO_open(NULL, &reads, NULL, &end), RingIO_E_INVALIDARG);
    CHECK_EQUAL(RingIO_open("ring", NULL, NULL, &end), RingIO_E_INVALIDARG);
    CHECK_EQUAL(open_as(2, 0, &end), RingIO_E_INVALIDARG);
    CHECK_EQUAL(open_as(0, 0, NULL), RingIO_E_INVALIDARG);
    position = 0;
    TURN (C) {
        CHECK((created = RingIO_create(&params)) && !RingIO_create(&params));
        CHECK_EQUAL(RingIO_close(&created), RingIO_E_INVALIDCONTEXT);
    }
    TURN (A) {
        reads.openMode = RingIO_MODE_WRITER;
        CHECK_EQUAL(RingIO_open("ring", &reads, (UInt16[]){ID(B), MultiProc_INVALIDID}, &end),
                    RingIO_E_NOTFOUND);
        PASSES(RingIO_open("ring", &reads, (UInt16[]){ID(B), ID(C), MultiProc_INVALIDID}, &end));
        CHECK_EQUAL(RingIO_delete(&end), RingIO_E_INVALIDCONTEXT);
        move(4);
        CHECK(granted == params.dataSharedAddr);
    }
    TURN (B) {
        PASSES(RingIO_openByAddr(scratch(), &reads, &end));
        move(4);
        ACQUIRE(0, E_INVALIDARG, 0);
        CHECK_EQUAL(RingIO_acquire(end, NULL, &total), RingIO_E_INVALIDARG);
        CHECK_EQUAL(RingIO_getAttribute(end, NULL, NULL), RingIO_E_INVALIDARG);
        CHECK_EQUAL(RingIO_flush(end, TRUE, NULL, NULL, NULL), RingIO_E_INVALIDARG);
        CHECK_EQUAL(RingIO_registerNotifier(end, 5, 0, on_level, NULL), RingIO_E_INVALIDARG);
        CHECK_EQUAL(RingIO_registerNotifier(end, 1, 0, NULL, NULL), RingIO_E_INVALIDARG);
    }
    CHECK_EQUAL(open_as(RingIO_MODE_READER, 0, &other), RingIO_E_FAIL);
    CHECK_EQUAL(open_as(RingIO_MODE_WRITER, 0, &other), RingIO_E_FAIL);

    RingIO_Handle bad = role == C ? created : NULL;
    UInt16 type;
    Ptr data;
    const Int statuses[] = {RingIO_acquire(bad, &data, &total),
                            RingIO_release(bad, 1),
                            RingIO_cancel(bad),
                            RingIO_flush(bad, TRUE, &type, &total, &total),
                            RingIO_setAttribute(bad, 1, 1, FALSE),
                            RingIO_getAttribute(bad, &type, &total),
                            RingIO_registerNotifier(bad, 1, 0, on_level, NULL),
                            RingIO_unregisterNotifier(bad),
                            RingIO_setNotifyType(bad, 1),
                            RingIO_setWaterMark(bad, 1),
                            RingIO_sendNotify(bad, 1),
                            RingIO_close(&bad)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        CHECK_EQUAL(statuses[i], bad ? RingIO_E_INVALIDCONTEXT : RingIO_E_INVALIDARG);
    CHECK(RingIO_getValidSize(bad) == (UInt)-1 && RingIO_getWaterMark(bad) == (UInt)-1);
    CHECK_EQUAL(RingIO_delete(NULL), RingIO_E_INVALIDARG);
    finish();
}

void ring_grants(void)
{
    start(0, 0, 0);
    TURN (B)
        ACQUIRE(1, E_BUFEMPTY, 0);
    TURN (A) {
        CHECK_EQUAL(RingIO_setAttribute(end, 1, 1, FALSE), RingIO_E_FAIL);
        ACQUIRE(10, S_SUCCESS, 10);
        ACQUIRE(20, S_SUCCESS, 20);
        CHECK_EQUAL(RingIO_release(end, 31), RingIO_E_FAIL);
        release(25);
        CHECK(RingIO_getAcquiredOffset(end) == 25 && RingIO_getAcquiredSize(end) == 5);
        CHECK(RingIO_getValidSize(end) == 25 && RingIO_getEmptySize(end) == 10);
        ACQUIRE(11, E_BUFFULL, 10);
        ACQUIRE(1, E_BUFFULL, 0);
        PASSES(RingIO_cancel(end));
        CHECK_EQUAL(RingIO_cancel(end), RingIO_E_FAIL);
        move(5);
    }
    TURN (B) {
        ACQUIRE(31, S_NOTCONTIGUOUSDATA, 30);
        release(20);
        CHECK(RingIO_getValidSize(end) == 0 && RingIO_getEmptySize(end) == 30);
        PASSES(RingIO_cancel(end));
    }
    TURN (A) {
        ACQUIRE(31, E_BUFFULL, 10);
        PASSES(RingIO_cancel(end));
        ACQUIRE(30, E_BUFWRAP, 10);
        ACQUIRE(5, S_SUCCESS, 5);
        release(15);
    }
    TURN (B) {
        ACQUIRE(25, S_NOTCONTIGUOUSDATA, 20);
        release(20);
        move(5);
    }
    TURN (A) {
        ACQUIRE(CAPACITY, S_SUCCESS, CAPACITY);
        CHECK_EQUAL(RingIO_getAcquiredOffset(end), 0);
    }
    finish();

    start(0, 8, 0);
    TURN (A)
        move(CAPACITY);
    TURN (B)
        move(30);
    TURN (A)
        move(20);
    TURN (B) {
        ACQUIRE(30, S_NOTCONTIGUOUSDATA, 18);
        release(18);
        move(12);
    }
    finish();
}

void ring_exact_grants(void)
{
    for (UInt32 foot = 0; foot <= 4; foot += 4) {
        start(RingIO_NEED_EXACT_SIZE, foot, 16);
        TURN (B)
            ACQUIRE(50, E_BUFEMPTY, 0);
        TURN (A) {
            ACQUIRE(41, E_FAIL, 0);
            move(30);
            ACQUIRE(11, E_FAIL, 0);
        }
        TURN (B) {
            ACQUIRE(31, E_FAIL, 0);
            move(20);
        }
        TURN (A) {
            ACQUIRE(21, E_FAIL, 0);
            ACQUIRE(20, S_SUCCESS, 20);
            CHECK_EQUAL(RingIO_getAcquiredOffset(end), 0);
            release(20);
            ACQUIRE(1, E_BUFFULL, 0);
        }
        TURN (B) {
            ACQUIRE(foot ? 25 : 11, E_FAIL, 0);
            move(foot ? 24 : 10);
        }
        TURN (A) {
            PASSES(RingIO_setAttribute(end, 1, 1, FALSE));
            move(5);
        }
        TURN (B) {
            UInt32 left = RingIO_getValidSize(end) - 5;
            ACQUIRE(left + 1, E_FAIL, 0);
            move(left);
            ACQUIRE(5, E_PENDINGATTRIBUTE, 0);
        }
        finish();
    }
}

#define GET_ATTRIBUTE(status, expected)                                        \
    do {                                                                       \
        UInt16 type = 0;                                                       \
        UInt32 param = 0;                                                      \
        CHECK_EQUAL(RingIO_getAttribute(end, &type, &param), RingIO_##status); \
        CHECK(type == (expected) && param == 100 * (expected));                \
    } while (0)

static void set_attribute(UInt16 type)
{
    PASSES(RingIO_setAttribute(end, type, 100u * type, FALSE));
}

void ring_attributes(void)
{
    start(0, 0, 53);
    TURN (A) {
        GET_ATTRIBUTE(E_INVALIDSTATE, 0);
        move(4);
        ACQUIRE(4, S_SUCCESS, 4);
        set_attribute(9);
        PASSES(RingIO_cancel(end));
        ACQUIRE(4, S_SUCCESS, 4);
        set_attribute(1);
        PASSES(RingIO_setvAttribute(end, 2, 200, "text", 5, FALSE));
        CHECK_EQUAL(RingIO_setvAttribute(end, 2, 200, NULL, 5, FALSE), RingIO_E_INVALIDARG);
        CHECK_EQUAL(RingIO_getEmptyAttrSize(end), 16);
    }
    TURN (B) {
        CHECK_EQUAL(RingIO_setAttribute(end, 1, 1, FALSE), RingIO_E_INVALIDSTATE);
        GET_ATTRIBUTE(E_FAIL, 0);
    }
    TURN (A) {
        release(4);
        set_attribute(3);
        CHECK_EQUAL(RingIO_setAttribute(end, 4, 400, FALSE), RingIO_E_FAIL);
    }
    TURN (B) {
        CHECK_EQUAL(RingIO_getValidAttrSize(end), 53);
        GET_ATTRIBUTE(E_PENDINGDATA, 0);
        ACQUIRE(8, S_PENDINGATTRIBUTE, 4);
        ACQUIRE(1, E_PENDINGATTRIBUTE, 0);
        GET_ATTRIBUTE(S_PENDINGATTRIBUTE, 1);
        PASSES(RingIO_cancel(end));
        move(4);
        GET_ATTRIBUTE(S_PENDINGATTRIBUTE, 1);
        GET_ATTRIBUTE(E_VARIABLEATTRIBUTE, 2);
        char text[8];
        UInt16 type;
        UInt32 param, size = 4;
        CHECK_EQUAL(RingIO_getvAttribute(end, &type, &param, text, &size), RingIO_E_FAIL);
        CHECK_EQUAL(size, 5);
        size = sizeof text;
        PASSES(RingIO_getvAttribute(end, &type, &param, text, &size));
        CHECK(type == 2 && param == 200 && size == 5 && strcmp(text, "text") == 0);
    }
    TURN (B) {
        move(4);
        ACQUIRE(1, E_PENDINGATTRIBUTE, 0);
        GET_ATTRIBUTE(S_SUCCESS, 3);
        GET_ATTRIBUTE(E_FAIL, 0);
    }
    TURN (A) {
        move(CAPACITY);
        CHECK_EQUAL(RingIO_setAttribute(end, 1, 1, FALSE), RingIO_E_WRONGSTATE);
    }
    finish();
}

void ring_flushes(void)
{
    /* The reader holds 2 bytes. Then come 4, perhaps an attribute, and 8. */
    static const struct {
        int player;
        Bool hard, has_attribute;
        UInt32 flushed, attribute_bytes_left;
    } flushes[] = {{A, TRUE, TRUE, 12, 0},  {B, TRUE, TRUE, 12, 0},  {A, FALSE, TRUE, 8, 0},
                   {A, FALSE, FALSE, 0, 0}, {B, FALSE, TRUE, 4, 16}, {B, FALSE, FALSE, 12, 0}};
    for (size_t i = 0; i < COUNT_OF(flushes); i++) {
        start(0, 0, 16);
        TURN (A) {
            move(6);
            if (flushes[i].has_attribute)
                set_attribute(7);
            move(8);
        }
        TURN (B)
            ACQUIRE(2, S_SUCCESS, 2);
        TURN (flushes[i].player) {
            UInt16 type;
            UInt32 param, bytes;
            PASSES(RingIO_flush(end, flushes[i].hard, &type, &param, &bytes));
            CHECK_EQUAL(bytes, flushes[i].flushed);
            CHECK(!flushes[i].hard && flushes[i].has_attribute ? type == 7 && param == 700 : type == 0xFFFF);
        }
        TURN (B) {
            CHECK_EQUAL(RingIO_getValidSize(end), 12 - flushes[i].flushed);
            CHECK_EQUAL(RingIO_getValidAttrSize(end), flushes[i].attribute_bytes_left);
            CHECK(RingIO_getAcquiredSize(end) == 2 && granted[1] == 1);
            release(2);
        }
        finish();
    }
}

/* `player` makes two releases of `size`, and its peer counts the calls. */
static void expect_calls(int player, UInt32 size, unsigned expected)
{
    TURN (player) {
        move(size);
        move(size);
        PASSES(RingIO_sendNotify(end, MARK));
    }
    if (role == A + B - player)
        CHECK_EQUAL(take_calls(&calls), expected);
}

void ring_notifiers(void)
{
    /* Calls: after registering; after a failed acquire; later; after an acquire down to below the watermark.
     */
    static const unsigned expected[5][4] = {
        {0, 0, 0, 0}, {0, 2, 2, 0}, {0, 1, 0, 0}, {1, 2, 2, 2}, {1, 1, 0, 1}};
    for (int type = RingIO_NOTIFICATION_NONE; type <= RingIO_NOTIFICATION_HDWRFIFO_ONCE; type++) {
        start(0, 0, 16);
        TURN (A)
            CHECK_EQUAL(RingIO_sendNotify(end, 1), RingIO_E_NOTIFYFAIL);
        TURN (B) {
            PASSES(RingIO_registerNotifier(end, type, 4, on_level, &calls));
            CHECK_EQUAL(RingIO_registerNotifier(end, type, 4, on_level, &calls), RingIO_E_FAIL);
        }
        expect_calls(A, 2, expected[type][0]);
        TURN (B) {
            move(4);
            ACQUIRE(1, E_BUFEMPTY, 0);
        }
        expect_calls(A, 4, expected[type][1]);
        expect_calls(A, 4, expected[type][2]);
        TURN (B)
            move(13);
        expect_calls(A, 4, expected[type][3]);
        finish();
    }

    start(0, 0, 16);
    TURN (A) {
        PASSES(RingIO_registerNotifier(end, RingIO_NOTIFICATION_NONE, 1, on_level, &calls));
        PASSES(RingIO_setNotifyType(end, RingIO_NOTIFICATION_ALWAYS));
        PASSES(RingIO_setWaterMark(end, 10));
        CHECK_EQUAL(RingIO_getWaterMark(end), 10);
        ACQUIRE(CAPACITY + 1, E_BUFFULL, CAPACITY);
        release(CAPACITY);
    }
    expect_calls(B, 5, 1);
    TURN (B)
        PASSES(RingIO_registerNotifier(end, RingIO_NOTIFICATION_NONE, 0, on_level, &calls));
    TURN (A) {
        PASSES(RingIO_setAttribute(end, 1, 1, TRUE));
        PASSES(RingIO_sendNotify(end, MARK));
        PASSES(RingIO_unregisterNotifier(end));
        CHECK_EQUAL(RingIO_unregisterNotifier(end), RingIO_E_FAIL);
    }
    TURN (B) {
        CHECK_EQUAL(take_calls(&calls), 1);
        CHECK_EQUAL(RingIO_sendNotify(end, 1), RingIO_E_NOTIFYFAIL);
    }
    finish();
}

/* A reader that takes no events does not hold the writer up, and still hears of each arming. */
void ring_notifies_a_deaf_reader(void)
{
    UInt key = 0;
    start(0, 0, 0);
    TURN (B) {
        PASSES(RingIO_registerNotifier(end, RingIO_NOTIFICATION_ONCE, 1, on_level, &calls));
        key = Notify_disable(ID(A), 0);
    }
    for (int round = 0; round < 2; round++) {
        TURN (B)
            ACQUIRE(1, E_BUFEMPTY, 0);
        TURN (A)
            move(1);
        TURN (B)
            move(1);
    }
    TURN (B) {
        Notify_restore(ID(A), 0, key);
        AWAIT(calls.count == 2);
    }
    finish();
}

/* The usual pattern, in which a lost notification is a hang. */
static void transfer(UInt32 total, uint32_t seed)
{
    for (unsigned taken = 0; position < total;) {
        UInt32 size = 1 + random_below(&seed, 25);
        size = size < total - position ? size : total - position;
        Int status = acquire(&size);
        release(size);
        if (status == RingIO_E_BUFEMPTY || status == RingIO_E_BUFFULL)
            pend(&calls, &taken);
    }
}

void ring_under_load(void)
{
    for (int type = RingIO_NOTIFICATION_ALWAYS; type <= RingIO_NOTIFICATION_HDWRFIFO_ONCE; type++) {
        start(0, 0, 0);
        if (role != C) {
            PASSES(RingIO_registerNotifier(end, type, 1, on_level, &calls));
            transfer(1500, (uint32_t)(type * 2 + role));
        }
        finish();
    }
}

#ifdef __linux__
/* Fires the reader's notifier, and dies holding bytes. */
static void write_and_die(uint32_t first)
{
    SysLink_setup();
    position = first;
    PASSES(open_as(RingIO_MODE_WRITER, 0, &end));
    PASSES(RingIO_registerNotifier(end, RingIO_NOTIFICATION_ONCE, 1, on_level, &calls));
    move(5);
    ACQUIRE(9, S_SUCCESS, 9);
}
#endif

void ring_outlives_a_peer(void)
{
    start(0, 0, 0);
    if (role == B)
        PASSES(RingIO_registerNotifier(end, RingIO_NOTIFICATION_ONCE, 1, on_level, &calls));
    for (unsigned life = 0, taken = 0; life < 2; life++) {
        TURN (B)
            ACQUIRE(1, E_BUFEMPTY, 0);
        TURN (A) {
            PASSES(RingIO_close(&end));
            ON_LINUX(finish_child(start_member(write_and_die, 5 * life)));
            AWAIT(open_as(RingIO_MODE_WRITER, 0, &end) == RingIO_S_SUCCESS);
        }
        TURN (B) {
            pend(&calls, &taken);
            ACQUIRE(6, S_NOTCONTIGUOUSDATA, 5);
            release(5);
        }
    }
    finish();
}
