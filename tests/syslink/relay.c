/* Both sides of an application that sleeps on semaphores which its notifiers post. The host sends numbers
 * through a RingIO, and a BIOS task returns each in a frame, while a less urgent task spins. The slave
 * creates everything, and serves one host program after another. */
#include <ti/syslink/Std.h>

#include <stdlib.h>
#include <string.h>
#include <ti/syslink/FrameQBufMgr_ShMem.h>
#include <ti/syslink/FrameQ_ShMem.h>
#include <ti/syslink/RingIOShm.h>

#if YOKE_TI_BIOS
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Semaphore.h>
#include <ti/sysbios/knl/Task.h>

static Semaphore_Handle semaphores[2];
#define pend(which) Semaphore_pend(semaphores[which], (UInt)BIOS_WAIT_FOREVER)
#define post(which) Semaphore_post(semaphores[which])
#else
#include <semaphore.h>

static sem_t semaphores[2];
#define pend(which) sem_wait(&semaphores[which])
#define post(which) sem_post(&semaphores[which])
#endif

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

enum {
    RING,
    QUEUE
};

static RingIO_Handle ring;
static FrameQ_Handle queue;

static void on_ring(RingIO_Handle handle, Ptr context, RingIO_NotifyMsg message)
{
    (void)handle, (void)context, (void)message;
    post(RING);
}

static void on_queue(FrameQ_Handle handle, Ptr context, FrameQ_NotifyMsg message)
{
    (void)handle, (void)context, (void)message;
    post(QUEUE);
}

static void open_ends(RingIO_OpenMode ring_mode, FrameQ_OpenMode queue_mode)
{
    while (RingIO_open("numbers", &(RingIO_openParams){RingIO_NEED_EXACT_SIZE, ring_mode}, NULL, &ring) < 0)
        continue;
    while (FrameQ_open(&(FrameQ_ShMem_OpenParams){{.name = "numbers", .openMode = queue_mode}}, &queue) < 0)
        continue;
    FrameQ_NotifyParams params = {
        .notifyType = FrameQ_NOTIFICATION_ONCE, .watermark = 1, .cbFxnPtr = on_queue};
    REQUIRE(RingIO_registerNotifier(ring, RingIO_NOTIFICATION_ONCE, sizeof(UInt32), on_ring, NULL) == 0);
    REQUIRE(FrameQ_registerNotifier(queue, &params) == 0);
}

static UInt32 *acquire(void)
{
    RingIO_BufPtr data;
    while (RingIO_acquire(ring, &data, &(UInt32){sizeof(UInt32)}) < 0)
        pend(RING);
    return data;
}

static Frame take_frame(Int32 (*take)(FrameQ_Handle, Frame *))
{
    Frame frame;
    while (take(queue, &frame) < 0)
        pend(QUEUE);
    return frame;
}

#if YOKE_TI_BIOS
static Void serve(UArg arg0, UArg arg1)
{
    (void)arg0, (void)arg1;
    static FrameQBufMgr_FrameBufParams buffer = {.size = sizeof(UInt32)};
    static FrameQBufMgr_ShMem_Params pools = {.commonCreateParams.name = "frames",
                                              .numFreeFramePools = 1,
                                              .numFreeFramesInPool = {2},
                                              .numFrameBufsInFrame = {1},
                                              .frameBufParams = {&buffer}};
    REQUIRE(RingIO_create(&(RingIOShm_Params){.commonParams.name = "numbers", .dataSharedAddrSize = 14}));
    REQUIRE(FrameQBufMgr_create(&pools));
    REQUIRE(FrameQ_create(&(FrameQ_ShMem_Params){.commonCreateParams.name = "numbers",
                                                 .numReaders = 1,
                                                 .numQueues = 1,
                                                 .frameQBufMgrName = "frames"}));
    open_ends(RingIO_MODE_READER, FrameQ_MODE_WRITER);
    for (;;) {
        Frame frame = take_frame(FrameQ_alloc);
        memcpy(FrameQ_getFrameBuffer(frame, 0), acquire(), sizeof(UInt32));
        REQUIRE(RingIO_release(ring, sizeof(UInt32)) == 0 && FrameQ_put(queue, frame) == 0);
    }
}

static Void spin(UArg arg0, UArg arg1)
{
    (void)arg0, (void)arg1;
    for (;;)
        continue;
}

int main(void)
{
    SysLink_setup();
    semaphores[RING] = Semaphore_create(0, NULL, NULL);
    semaphores[QUEUE] = Semaphore_create(0, NULL, NULL);
    Task_Params params;
    Task_Params_init(&params);
    Task_create(spin, &params, NULL);
    params.priority++;
    Task_create(serve, &params, NULL);
    BIOS_start();
    return 0;
}
#else
int main(void)
{
    enum {
        UNDER_WAY = 5,
        NUMBERS = 20 * UNDER_WAY
    }; /* as many as the ring and the frames hold */
    SysLink_setup();
    sem_init(&semaphores[RING], 0, 0);
    sem_init(&semaphores[QUEUE], 0, 0);
    open_ends(RingIO_MODE_WRITER, FrameQ_MODE_READER);
    for (UInt32 sent = 0, received = 0; received < NUMBERS;) {
        do {
            *acquire() = sent;
            REQUIRE(RingIO_release(ring, sizeof sent) == 0);
        } while (++sent % UNDER_WAY);
        for (; received < sent; received++) {
            Frame frame = take_frame(FrameQ_get);
            REQUIRE(*(UInt32 *)FrameQ_getFrameBuffer(frame, 0) == received && FrameQ_free(queue, frame) == 0);
        }
    }
    REQUIRE(RingIO_close(&ring) == 0 && FrameQ_close(&queue) == 0);
    SysLink_destroy();
    return 0;
}
#endif
