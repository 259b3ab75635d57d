#include <ti/syslink/Std.h>

#include <string.h>
#include <ti/syslink/FrameQBufMgr_ShMem.h>
#include <ti/syslink/FrameQ_ShMem.h>
#include <ti/syslink/RingIOShm.h>

#include "syslink_streams.h"

static String names[] = {"to side 0", "to side 1"};
static struct bench_side side;
static struct streams_semaphore semaphore;
static bool is_ring, is_trip, is_notified;
static RingIO_Handle ring_reader, ring_writer;
static FrameQ_Handle frame_reader, frame_writer;

BENCH_INLINE void check(bool succeeded, const char *action)
{
    if (!succeeded)
        bench_fail("cannot %s", action);
}

/* Neither module has a call that waits. */
BENCH_INLINE void wait_after(Int status, Int shortage)
{
    check(status == shortage, "acquire or get");
    if (is_notified)
        semaphore.pend();
    else
        bench_relax();
}

static void on_ring(RingIO_Handle handle, Ptr context, RingIO_NotifyMsg message)
{
    (void)handle, (void)context, (void)message;
    semaphore.post();
}

static RingIO_Handle open_ring(String name, RingIO_OpenMode mode)
{
    RingIO_Handle end;
    while (RingIO_open(name, &(RingIO_openParams){0, mode}, NULL, &end) == RingIO_E_NOTFOUND)
        continue;
    check(end && (!is_notified ||
                  RingIO_registerNotifier(end, RingIO_NOTIFICATION_ONCE, BENCH_SMALL, on_ring, NULL) == 0),
          "open a RingIO");
    return end;
}

static void open_rings(void)
{
    RingIOShm_Params params = {.commonParams.name = names[side.index],
                               .dataSharedAddrSize = STREAMS_RING_BYTES};
    check(RingIO_create(&params), "create a RingIO");
    ring_reader = open_ring(names[side.index], RingIO_MODE_READER);
    ring_writer = open_ring(names[!side.index], RingIO_MODE_WRITER);
}

BENCH_INLINE void *acquire(RingIO_Handle end, size_t bytes, Int shortage)
{
    RingIO_BufPtr data;
    Int status;
    for (UInt32 size; size = (UInt32)bytes, status = RingIO_acquire(end, &data, &size);)
        wait_after(status, shortage);
    return data;
}

BENCH_INLINE void write_ring(size_t size, uint64_t sequence)
{
    bench_fill(acquire(ring_writer, size, RingIO_E_BUFFULL), size, sequence);
    check(RingIO_release(ring_writer, (UInt32)size) == 0, "release");
}

BENCH_INLINE void read_ring(size_t size, uint64_t sequence)
{
    bench_read(acquire(ring_reader, size, RingIO_E_BUFEMPTY), size, sequence);
    check(RingIO_release(ring_reader, (UInt32)size) == 0, "release");
}

static void on_frames(FrameQ_Handle handle, Ptr context, FrameQ_NotifyMsg message)
{
    (void)handle, (void)context, (void)message;
    semaphore.post();
}

static FrameQ_Handle open_queue(String name, FrameQ_OpenMode mode)
{
    FrameQ_Handle end;
    FrameQ_NotifyParams notify = {
        .notifyType = FrameQ_NOTIFICATION_ONCE, .watermark = 1, .cbFxnPtr = on_frames};
    while (FrameQ_open(&(FrameQ_ShMem_OpenParams){{.name = name, .openMode = mode}}, &end) ==
           FrameQ_E_NOTFOUND)
        continue;
    check(end && (!is_notified || FrameQ_registerNotifier(end, &notify) == 0), "open a FrameQ");
    return end;
}

static void open_queues(void)
{
    FrameQBufMgr_ShMem_Params pools = {
        .commonCreateParams.name = names[side.index],
        .numFreeFramePools = 1,
        .numFreeFramesInPool = {STREAMS_FRAMES},
        .frameHeaderBufSize = {sizeof(Frame_FrameHeader)},
        .numFrameBufsInFrame = {1},
        .frameBufParams = {&(FrameQBufMgr_FrameBufParams){.size = BENCH_LARGE}}};
    FrameQ_ShMem_Params params = {.commonCreateParams.name = names[side.index],
                                  .numReaders = 1,
                                  .numQueues = 1,
                                  .frameQBufMgrName = names[side.index]};
    check(FrameQBufMgr_create(&pools) && FrameQ_create(&params), "create a FrameQ");
    frame_reader = open_queue(names[side.index], FrameQ_MODE_READER);
    frame_writer = open_queue(names[!side.index], FrameQ_MODE_WRITER);
}

BENCH_INLINE void put_frame(size_t size, uint64_t sequence)
{
    Frame frame;
    for (Int status; (status = FrameQ_alloc(frame_writer, &frame));)
        wait_after(status, FrameQ_E_FAIL);
    bench_fill(FrameQ_getFrameBuffer(frame, 0), size, sequence);
    check(FrameQ_put(frame_writer, frame) == 0, "put");
}

BENCH_INLINE void get_frame(size_t size, uint64_t sequence)
{
    Frame frame;
    for (Int status; (status = FrameQ_get(frame_reader, &frame));)
        wait_after(status, FrameQ_E_EMPTY);
    bench_read(FrameQ_getFrameBuffer(frame, 0), size, sequence);
    check(FrameQ_free(frame_reader, frame) == 0, "free");
}

void streams_open(int index, const char *scenario, const char *contender, struct streams_semaphore given)
{
    side.index = index;
    semaphore = given;
    is_ring = strstr(scenario, "ringio");
    is_trip = strstr(scenario, "trip");
    is_notified = strstr(contender, "notified");
    if (is_ring)
        open_rings();
    else
        open_queues();
}

BENCH_INLINE void run_with(uint64_t count, uint64_t *stamps, bench_step *send, bench_step *receive)
{
    if (is_trip)
        bench_laps(&side, count, stamps, BENCH_SMALL, 0, send, receive);
    else if (side.index == 0)
        bench_repeat(&side, count, send);
    else
        bench_repeat(&side, count, receive);
}

void streams_run(uint64_t done, uint64_t count, uint64_t *stamps)
{
    side.done = done;
    if (is_ring)
        run_with(count, stamps, write_ring, read_ring);
    else
        run_with(count, stamps, put_frame, get_frame);
}
