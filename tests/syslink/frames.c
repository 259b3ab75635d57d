/* FrameQ and FrameQBufMgr. A writes, B reads, and C creates and may be the second reader. */
#include "calls.h"

#include <ti/syslink/FrameQBufMgr_ShMem.h>
#include <ti/syslink/FrameQ_ShMem.h>

#define FRAMES 3
#define SPARES 2

static FrameQBufMgr_Handle manager;
static FrameQ_Handle created, end;
static struct calls calls;

/* Pool 0 has frames of two buffers and spare headers. Pool 1 has one frame and none. */
static FrameQBufMgr_ShMem_Params *manager_params(void)
{
    static FrameQBufMgr_FrameBufParams buffers[] = {{100, 7, 10, 11, 0}, {50, 8, 5, 6, 256}};
    static FrameQBufMgr_ShMem_Params params;
    FrameQBufMgr_ShMem_Params_init(&params);
    params.commonCreateParams.name = "manager";
    params.frmBuf_regionId = core_of(A) == 1 ? 2 : 0;
    params.numFreeFramePools = 2;
    for (int pool = 0; pool < 2; pool++) {
        params.numFreeFramesInPool[pool] = pool ? 1 : FRAMES;
        params.numFreeHeaderBufsInPool[pool] = pool ? 0 : SPARES;
        params.numFrameBufsInFrame[pool] = pool ? 1 : 2;
        params.frameHeaderBufSize[pool] = FrameQBufMgr_getBaseHeaderSize(pool ? 1 : 2) + 4;
        params.frameBufParams[pool] = buffers;
    }
    return &params;
}

static Int32 open_as(UInt32 mode, FrameQ_Handle *handle)
{
    return FrameQ_open(&(FrameQ_ShMem_OpenParams){{"queue", NULL, mode, FrameQ_FRAMEBUF0_CPUACCESS}}, handle);
}

static void start(void)
{
    FrameQ_ShMem_Params params;
    FrameQ_ShMem_Params_init(&params);
    CHECK(params.numReaders == 1 && params.numQueues == 1 && FrameQ_ShMem_sharedMemReq(&params));
    params.commonCreateParams.name = "queue";
    params.sharedAddr = scratch();
    params.frameQBufMgrName = "manager";
    params.numReaders = params.numQueues = 2;
    calls = (struct calls){0};
    TURN (C) {
        CHECK_EQUAL(open_as(FrameQ_MODE_READER, &end), FrameQ_E_NOTFOUND);
        CHECK(!FrameQ_create(&params) && !FrameQ_create(NULL));
        CHECK(manager = FrameQBufMgr_create(manager_params()));
        CHECK((created = FrameQ_create(&params)) && !FrameQ_create(&params));
    }
    if (role != C)
        PASSES(open_as(role == A ? FrameQ_MODE_WRITER : FrameQ_MODE_READER, &end));
}

static UInt32 free_frames(void)
{
    UInt32 count;
    PASSES(end ? FrameQ_getNumFreeFrames(end, &count) : FrameQBufMgr_getNumFreeFrames(manager, &count));
    return count;
}

static void finish(void)
{
    meet();
    if (end)
        PASSES(FrameQ_close(&end));
    TURN (C) {
        CHECK_EQUAL(free_frames(), FRAMES);
        PASSES(FrameQ_delete(&created));
        PASSES(FrameQBufMgr_delete(&manager));
    }
}

static Frame number(Frame frame, UInt32 value)
{
    *(UInt32 *)FrameQ_getExtendedHeaderPtr(frame) = value;
    for (UInt32 index = 0; index < FrameQ_getNumFrameBuffers(frame); index++)
        fill_pattern(FrameQ_getFrameBuffer(frame, index), FrameQ_getFrameBufSize(frame, index),
                     value + index);
    return frame;
}

static Frame numbered(Frame frame, UInt32 value)
{
    CHECK_EQUAL(*(UInt32 *)FrameQ_getExtendedHeaderPtr(frame), value);
    for (UInt32 index = 0; index < FrameQ_getNumFrameBuffers(frame); index++)
        CHECK(has_pattern(FrameQ_getFrameBuffer(frame, index), FrameQ_getFrameBufSize(frame, index),
                          value + index));
    return frame;
}

static Frame new_frame(UInt32 value)
{
    Frame frame;
    PASSES(FrameQ_alloc(end, &frame));
    return number(frame, value);
}

static Frame get(UInt32 value)
{
    Frame frame;
    PASSES(FrameQ_get(end, &frame));
    return numbered(frame, value);
}

static void on_level(FrameQ_Handle handle, Ptr context, FrameQ_NotifyMsg message)
{
    CHECK(handle == (Ptr)&end);
    note_call(context, message);
}

static void on_free(FrameQBufMgr_Handle handle, Ptr context, UInt32 message)
{
    CHECK(handle == manager);
    note_call(context, message);
}

static Int32 listen_for(int type, UInt32 watermark)
{
    return FrameQ_registerNotifier(end, &(FrameQ_NotifyParams){type, watermark, on_level, &calls, &end});
}

static void set_up_modules(void)
{
    FrameQ_Config config;
    FrameQBufMgr_Config manager_config;
    FrameQ_getConfig(&config);
    FrameQBufMgr_getConfig(&manager_config);
    CHECK(config.eventNo == 1 && config.maxInstances == 64 && manager_config.eventNo == 0);
    PASSES(FrameQ_setup(NULL));
    CHECK_EQUAL(FrameQ_setup(&config), FrameQ_S_ALREADYSETUP);
    PASSES(FrameQBufMgr_setup(&manager_config));
    PASSES(FrameQ_destroy() | FrameQBufMgr_destroy());
    PASSES(FrameQ_destroy());
    CHECK_EQUAL(FrameQ_destroy(), FrameQ_S_ALREADYDESTROYED);
    CHECK(FrameQ_isSupportedInterface(FrameQ_INTERFACE_SHAREDMEM) &&
          !FrameQ_isSupportedInterface(FrameQ_INTERFACE_NONE));
}

static void use_manager(void)
{
    Frame frames[4], copies[2][2], frame;
    UInt8 count = 4;
    PASSES(FrameQBufMgr_allocv(manager, frames, (UInt32[]){0, 1, 0, 0}, &count));
    CHECK_EQUAL(FrameQBufMgr_alloc(manager, &frame), FrameQBufMgr_E_ALLOC_FRAME);
    CHECK(!frame && count == 4 && frames[1]->freeFrmQueueNo == 1 && frames[1]->baseHeaderSize == 56);
    frame = frames[0];
    const Frame_FrameBufInfo *second = (Ptr)((char *)frame + 56);
    CHECK(frame->baseHeaderSize == 88 && frame->headerSize == 92 && frame->numFrameBuffers == 2);
    CHECK(second->bufSize == 50 && second->pixelFormat == 8 && second->height == 5 && second->width == 6);
    CHECK(second->bufPtr % 256 == 0 && second->bufPtr - (uintptr_t)scratch() < SCRATCH_BYTES);
    CHECK(FrameQBufMgr_getHandle(frame->frmAllocaterId) == manager && !FrameQBufMgr_getHandle(0));
    CHECK_EQUAL(FrameQBufMgr_getId(manager), frame->frmAllocaterId);

    number(frame, 5);
    Ptr buffer = FrameQ_getFrameBuffer(frame, 0);
    PASSES(FrameQBufMgr_writeBack(manager, frame) | FrameQBufMgr_writeBackHeaderBuf(manager, frame) |
           FrameQBufMgr_writeBackFrameBuf(manager, buffer, 100, 0));
    PASSES(FrameQBufMgr_invalidate(manager, frame) | FrameQBufMgr_invalidateHeaderBuf(manager, frame) |
           FrameQBufMgr_invalidateFrameBuf(manager, buffer, 100, 0));
    CHECK_EQUAL(FrameQBufMgr_writeBack(manager, NULL), FrameQBufMgr_E_INVALIDARG);
    CHECK_EQUAL(FrameQBufMgr_invalidateFrameBuf(manager, &count, 1, 0), FrameQBufMgr_E_INVALIDARG);
    Frame *rows[] = {copies[0], copies[1]};
    CHECK_EQUAL(FrameQBufMgr_dupv(manager, frames, rows, 1, 2), FrameQBufMgr_E_INSUFFICIENT_HDRBUFS);
    PASSES(FrameQBufMgr_dupv(manager, &frames[2], rows, 1, 2));
    CHECK(copies[1][0]->frameBufInfo[0].bufPtr == frames[3]->frameBufInfo[0].bufPtr);
    PASSES(FrameQBufMgr_freev(manager, (Frame[]){copies[0][0], copies[1][0]}, 2));
    PASSES(FrameQBufMgr_dup(manager, frame, copies[0], SPARES));
    CHECK_EQUAL(FrameQBufMgr_freev(manager, (Frame[]){frame, frame}, 2), FrameQBufMgr_E_INVALIDARG);
    PASSES(FrameQBufMgr_freev(manager, frames, 4));
    CHECK_EQUAL(FrameQBufMgr_free(manager, frame), FrameQBufMgr_E_INVALIDARG);
    for (int copy = 0; copy < SPARES; copy++) {
        CHECK_EQUAL(free_frames(), FRAMES - 1);
        PASSES(FrameQBufMgr_free(manager, numbered(copies[0][copy], 5)));
    }
    CHECK_EQUAL(free_frames(), FRAMES);
    count = 2;
    CHECK_EQUAL(FrameQBufMgr_allocv(manager, frames, (UInt32[]){0, 2}, &count), FrameQBufMgr_E_INVALIDARG);
    CHECK_EQUAL(FrameQBufMgr_allocv(manager, frames, (UInt32[]){1, 1}, &count), FrameQBufMgr_E_ALLOC_FRAME);
    CHECK(!count && !FrameQBufMgr_add(manager, 0));
    CHECK_EQUAL(FrameQBufMgr_remove(manager, 0, frame), FrameQBufMgr_E_NOTIMPLEMENTED);
    CHECK_EQUAL(FrameQBufMgr_control(manager, 0, NULL), FrameQBufMgr_E_NOTIMPLEMENTED);
}

void frame_managers(void)
{
    set_up_modules();
    FrameQBufMgr_ShMem_Params *params = manager_params();
    FrameQBufMgr_ShMem_OpenParams open = {{"manager", 0, scratch()}};
    UInt32 header_bytes;
    params->sharedAddr = scratch();
    params->sharedAddrFrmBuf = (char *)scratch() + 1024;
    CHECK(FrameQBufMgr_ShMem_sharedMemReq(params, &header_bytes, &params->sharedAddrFrmBufSize) &&
          header_bytes);
    CHECK_EQUAL(FrameQBufMgr_open(&manager, &open), FrameQBufMgr_E_NOTFOUND);
    CHECK_EQUAL(FrameQBufMgr_open(&manager, NULL), FrameQBufMgr_E_INVALIDARG);
    TURN (C) {
        UInt32 *fields[] = {&params->bufInterfaceType,        &params->numFreeFramePools,
                            &params->numFreeFramesInPool[1],  &params->frameHeaderBufSize[0],
                            &params->numFrameBufsInFrame[1],  &params->sharedAddrFrmBufSize,
                            &params->frameBufParams[0]->align};
        const UInt32 mistakes[] = {FrameQBufMgr_BUFINTERFACE_TILERMEM, 65, 0, 70000, 9, 100, 3};
        for (size_t i = 0; i < COUNT_OF(fields); i++) {
            UInt32 right = *fields[i];
            *fields[i] = mistakes[i];
            CHECK(!FrameQBufMgr_create(params));
            *fields[i] = right;
        }
        CHECK((manager = FrameQBufMgr_create(params)) && !FrameQBufMgr_create(params) &&
              !FrameQBufMgr_create(NULL));
    }
    if (role != C)
        PASSES((role == A ? FrameQBufMgr_open : FrameQBufMgr_openByAddr)(&manager, &open));
    CHECK_EQUAL((role == C ? FrameQBufMgr_close : FrameQBufMgr_delete)(&manager),
                FrameQBufMgr_E_ACCESSDENIED);
    TURN (A)
        use_manager();

    calls = (struct calls){0};
    FrameQBufMgr_NotifyParams notify = {SysLink_NOTIFICATION_ALWAYS, 1, on_free, &calls, manager};
    TURN (B) {
        PASSES(FrameQBufMgr_registerNotifier(manager, &notify));
        CHECK_EQUAL(FrameQBufMgr_registerNotifier(manager, &notify), FrameQBufMgr_E_FAIL);
    }
    TURN (C) {
        Frame frame;
        PASSES(FrameQBufMgr_alloc(manager, &frame));
        PASSES(FrameQBufMgr_free(manager, frame));
    }
    TURN (B) {
        AWAIT(calls.count == 1);
        PASSES(FrameQBufMgr_unregisterNotifier(manager));
    }
    PASSES((role == C ? FrameQBufMgr_delete : FrameQBufMgr_close)(&manager));
}

static void refuse_bad_handles(FrameQ_Handle bad, Int32 expected)
{
    Frame frame = scratch();
    UInt32 zero = 0;
    UInt8 one = 1;
    const Int32 statuses[] = {FrameQ_alloc(bad, &frame),
                              FrameQ_allocv(bad, &frame, &zero, &one),
                              FrameQ_free(bad, frame),
                              FrameQ_freev(bad, &frame, 1),
                              FrameQ_put(bad, frame),
                              FrameQ_get(bad, &frame),
                              FrameQ_getv(bad, &frame, &zero, &one),
                              FrameQ_dup(bad, frame, &frame),
                              FrameQ_sendNotify(bad, 1),
                              FrameQ_getNumFrames(bad, &zero),
                              FrameQ_unregisterNotifier(bad),
                              FrameQ_close(&bad)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        CHECK_EQUAL(statuses[i], expected);
}

void frame_queues(void)
{
    Frame frames[3], frame = NULL;
    FrameQ_Handle other;
    UInt32 counts[2];
    UInt8 count = 3;
    start();
    refuse_bad_handles(role == C ? created : NULL, role == C ? FrameQ_E_ACCESSDENIED : FrameQ_E_INVALIDARG);
    TURN (B) {
        CHECK_EQUAL(open_as(FrameQ_MODE_WRITER, &other), FrameQ_E_WRITER_EXISTS);
        CHECK_EQUAL(open_as(FrameQ_MODE_NONE, &other), FrameQ_E_INVALIDARG);
        CHECK_EQUAL(FrameQ_alloc(end, &frame), FrameQ_E_ACCESSDENIED);
        CHECK_EQUAL(FrameQ_sendNotify(end, 1), FrameQ_E_ACCESSDENIED);
        CHECK_EQUAL(FrameQ_control(end, 1, NULL), FrameQ_E_NOTIMPLEMENTED);
        CHECK(FrameQ_get(end, &frames[0]) == FrameQ_E_EMPTY && !frames[0]);
        PASSES(FrameQ_close(&end));
    }
    TURN (A) {
        CHECK_EQUAL(FrameQ_get(end, &frame), FrameQ_E_ACCESSDENIED);
        CHECK_EQUAL(FrameQ_put(end, (Frame)counts), FrameQ_E_INVALIDARG);
        frame = new_frame(1);
        PASSES(FrameQ_setFrameBufValidSize(frame, 1, 30));
        PASSES(FrameQ_setFrameBufDataStartOffset(frame, 1, 20));
        CHECK_EQUAL(FrameQ_setFrameBufDataStartOffset(frame, 1, 21), FrameQ_E_INVALIDARG);
        CHECK_EQUAL(FrameQ_setFrameBufValidSize(frame, 1, (UInt32)-1), FrameQ_E_INVALIDARG);
        CHECK_EQUAL(FrameQ_setFrameBufValidSize(frame, 2, 0), FrameQ_E_INVALIDARG);
        CHECK(!FrameQ_getFrameBuffer(frame, 2) && !FrameQ_getFrameBufSize(NULL, 0) &&
              !FrameQ_getExtendedHeaderPtr(NULL));
        PASSES(FrameQ_put(end, frame));
        CHECK(FrameQ_allocv(end, frames, (UInt32[]){0, 0, 0}, &count) == FrameQ_E_FAIL && !count);
        count = 3;
        PASSES(FrameQ_allocv(end, frames, (UInt32[]){0, 0, 1}, &count));
        CHECK(FrameQ_alloc(end, &frame) == FrameQ_E_FAIL && !frame);
        CHECK_EQUAL(FrameQ_dup(end, frames[2], &frame), FrameQBufMgr_E_INSUFFICIENT_HDRBUFS);
        for (UInt32 i = 0; i < 3; i++)
            number(frames[i], 2 + i);
        CHECK_EQUAL(FrameQ_putv(end, frames, (UInt32[]){0, 1, 2}, 3), FrameQ_E_INVALIDARG);
        PASSES(FrameQ_putv(end, frames, (UInt32[]){0, 0, 1}, 3));
        PASSES(FrameQ_getvNumFrames(end, counts, (UInt8[]){0, 1}, 2));
        CHECK(counts[0] == 3 && counts[1] == 1);
    }
    TURN (B) {
        PASSES(FrameQ_openByAddr(&end, &(FrameQ_ShMem_OpenParams){{NULL, scratch(), FrameQ_MODE_READER, 0}}));
        frame = get(1);
        CHECK(FrameQ_getFrameBufValidSize(frame, 1) == 30 &&
              FrameQ_getFrameBufDataStartOffset(frame, 1) == 20);
        PASSES(FrameQ_put(end, frame));
        CHECK(FrameQ_getv(end, frames, (UInt32[]){0, 1, 1}, &count) == FrameQ_E_INSUFFICENT_FRAMES && !count);
        for (int round = 0; round < 2; round++) {
            count = 3;
            PASSES(FrameQ_getv(end, frames, (UInt32[]){0, 1, 0}, &count));
            CHECK(numbered(frames[0], 1) && numbered(frames[1], 4) && numbered(frames[2], 2));
            PASSES(round ? FrameQ_freev(end, &frames[1], 2)
                         : FrameQ_putv(end, frames, (UInt32[]){0, 1, 0}, 3));
        }
        PASSES(FrameQ_dup(end, frames[0], &frame));
        PASSES(FrameQ_free(end, frames[0]));
        PASSES(FrameQ_getvNumFreeFrames(end, counts, (UInt8[]){0, 1}, 2));
        CHECK(counts[0] == 1 && counts[1] == 1);
        PASSES(FrameQ_free(end, numbered(frame, 1)));
        PASSES(FrameQ_free(end, get(3)));
    }
    TURN (C) {
        PASSES(open_as(FrameQ_MODE_READER, &end));
        CHECK_EQUAL(open_as(FrameQ_MODE_READER, &other), FrameQ_E_MAX_READERS);
    }
    TURN (A) {
        PASSES(FrameQ_allocv(end, frames, (UInt32[]){0, 0, 0}, &count));
        UInt32 kept = 0;
        for (UInt32 i = 0; i < FRAMES; i++)
            kept += FrameQ_getFrameBufValidSize(number(frames[i], i), 1);
        CHECK_EQUAL(kept, 30);
        PASSES(FrameQ_putv(end, frames, (UInt32[]){0, 0}, SPARES));
        CHECK_EQUAL(FrameQ_put(end, frames[2]), FrameQBufMgr_E_INSUFFICIENT_HDRBUFS);
        PASSES(FrameQ_free(end, frames[2]));
    }
    for (int reader = B; reader <= C; reader++) {
        TURN (reader) {
            PASSES(FrameQ_free(end, get(0)));
            CHECK_EQUAL(free_frames(), reader == B ? 1 : 2);
            CHECK(FrameQ_getNumFrames(end, counts) == 0 && counts[0] == 1);
        }
    }
    finish();
}

/* A puts all frames, B counts the calls. */
static void expect_calls(unsigned expected)
{
    TURN (A) {
        for (UInt32 i = 0; i < FRAMES; i++)
            PASSES(FrameQ_put(end, new_frame(i)));
        PASSES(FrameQ_sendNotify(end, MARK));
    }
    TURN (B) {
        CHECK_EQUAL(take_calls(&calls), expected);
        for (UInt32 i = 0; i < FRAMES; i++)
            PASSES(FrameQ_free(end, get(i)));
    }
}

void frame_notifiers(void)
{
    /* Calls: after registering; after a failed get; later. */
    static const unsigned expected[5][3] = {{0, 0, 0}, {0, 2, 2}, {0, 1, 0}, {2, 2, 2}, {0, 1, 0}};
    Frame frame;
    start();
    TURN (A)
        CHECK_EQUAL(FrameQ_sendNotify(end, 1), FrameQ_E_FAIL);
    for (int type = FrameQ_NOTIFICATION_NONE; type <= FrameQ_NOTIFICATION_HDWRFIFO_ONCE; type++) {
        if (role == B) {
            CHECK_EQUAL(listen_for(5, 2), FrameQ_E_INVALIDARG);
            PASSES(listen_for(type, 2));
            CHECK_EQUAL(listen_for(type, 2), FrameQ_E_ALREADYREGISTERED);
        }
        expect_calls(expected[type][0]);
        if (role == B)
            CHECK_EQUAL(FrameQ_get(end, &frame), FrameQ_E_EMPTY);
        expect_calls(expected[type][1]);
        expect_calls(expected[type][2]);
        if (role == B)
            PASSES(FrameQ_unregisterNotifier(end));
    }

    /* The writer hears once, at its watermark, also if it is a close that frees the frames. */
    TURN (A) {
        PASSES(listen_for(FrameQ_NOTIFICATION_ONCE, 2));
        while (FrameQ_alloc(end, &frame) == FrameQ_S_SUCCESS)
            PASSES(FrameQ_put(end, number(frame, 0)));
    }
    TURN (B)
        PASSES(FrameQ_free(end, get(0)));
    linger();
    CHECK_EQUAL(calls.count, 0);
    TURN (B)
        PASSES(FrameQ_close(&end));
    TURN (A) {
        AWAIT(calls.count == 1);
        PASSES(FrameQ_free(end, new_frame(0)));
        linger();
        CHECK_EQUAL(calls.count, 1);
    }
    finish();
}

/* The usual pattern, in which a lost notification is a hang. */
void frames_under_load(void)
{
    for (int type = FrameQ_NOTIFICATION_ALWAYS; type <= FrameQ_NOTIFICATION_HDWRFIFO_ONCE; type++) {
        start();
        if (role != C)
            PASSES(listen_for(type, 1));
        for (unsigned value = 0, taken = 0; role != C && value < 100; value++) {
            Frame frame;
            while ((role == A ? FrameQ_alloc : FrameQ_get)(end, &frame) < 0)
                pend(&calls, &taken);
            PASSES(role == A ? FrameQ_put(end, number(frame, value))
                             : FrameQ_free(end, numbered(frame, value)));
        }
        finish();
    }
}

#ifdef __linux__
static void read_and_die(uint32_t value)
{
    SysLink_setup();
    PASSES(open_as(FrameQ_MODE_READER, &end));
    get(value);
}
#endif

/* Here B writes, and a second process of A's core reads. */
void frames_outlive_a_reader(void)
{
    start();
    TURN (A)
        PASSES(FrameQ_close(&end));
    TURN (B) {
        Frame frame;
        PASSES(FrameQ_close(&end));
        PASSES(open_as(FrameQ_MODE_WRITER, &end));
        PASSES(listen_for(FrameQ_NOTIFICATION_ONCE, FRAMES));
        while (FrameQ_alloc(end, &frame) == FrameQ_S_SUCCESS)
            PASSES(FrameQ_put(end, number(frame, 1)));
    }
    TURN (A)
        ON_LINUX(finish_child(start_member(read_and_die, 1)));
    TURN (B) {
        AWAIT(calls.count == 1);
        PASSES(FrameQ_put(end, new_frame(2)));
    }
    TURN (A) {
        PASSES(open_as(FrameQ_MODE_READER, &end));
        PASSES(FrameQ_free(end, get(2)));
    }
    finish();
}
