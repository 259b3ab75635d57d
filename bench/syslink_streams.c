/* RingIO and FrameQ from a SysLink host to a BIOS task, beside native streams and frame queues of the same
 * sizes. */
#include <semaphore.h>

#include "bench/contenders/frames.h"
#include "syslink_host.h"
#include "syslink_streams.h"

static sem_t notified;

static void pend(void)
{
    while (sem_wait(&notified) != 0)
        continue;
}

static void post(void)
{
    sem_post(&notified);
}

static void open_host(struct bench_side *side)
{
    sem_init(&notified, 0, 0);
    if (open_syslink(side))
        streams_open(0, side->scenario->name, side->row->contender, (struct streams_semaphore){pend, post});
}

static void run_host(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    if (side->index == 1)
        run_task(count);
    else
        streams_run(side->done, count, stamps);
}

static void open_streams(struct bench_side *side)
{
    yoke_stream inbox;
    member_attach(side);
    member_check(yoke_stream_create(yoke_core_name(yoke_core_self()),
                                    &(yoke_stream_config){.capacity = STREAMS_RING_BYTES}, &inbox),
                 "create a stream");
    member_check(yoke_stream_open_handle(inbox, YOKE_STREAM_READER, &reader), "open a reader");
    member_check(
        yoke_stream_open(yoke_core_name(member_next_core(side)), YOKE_STREAM_WRITER, YOKE_FOREVER, &writer),
        "open a writer");
}

BENCH_INLINE void *acquire(yoke_stream_end end, size_t size)
{
    yoke_stream_span span;
    member_check(yoke_stream_acquire(end, size, size, YOKE_FOREVER, &span), "acquire");
    return span.bytes;
}

BENCH_INLINE void write_stream(size_t size, uint64_t sequence)
{
    bench_fill(acquire(writer, size), size, sequence);
    member_check(yoke_stream_release(writer, size), "release");
}

BENCH_INLINE void read_stream(size_t size, uint64_t sequence)
{
    bench_read(acquire(reader, size), size, sequence);
    member_check(yoke_stream_release(reader, size), "release");
}

static void open_frames(struct bench_side *side)
{
    member_attach(side);
    member_check(yoke_frame_pool_create(NULL,
                                        &(yoke_frame_pool_config){.count = STREAMS_FRAMES,
                                                                  .duplicates = YOKE_FRAME_NO_DUPLICATES,
                                                                  .planes = {{BENCH_LARGE}}},
                                        &pool),
                 "create a frame pool");
    frames_connect(side);
}

BENCH_LAPS(stream_laps, write_stream, read_stream)
BENCH_ONE_WAY(stream_one_way, write_stream, read_stream)
BENCH_LAPS(frame_laps, send_frame, receive_frame)
BENCH_ONE_WAY(frame_one_way, send_frame, receive_frame)

BENCH_SCENARIO(.name = "ringio-trip", .title = "RingIO round trip", .order = 204, TRIP)
BENCH_SCENARIO(.name = "ringio-one-way", .title = "RingIO one way", .unit = "ns per 64 B", .order = 205,
               .depth = BENCH_DEPTH, PAIR)
BENCH_SCENARIO(.name = "frameq-trip", .title = "FrameQ round trip", .order = 206, TRIP)
BENCH_SCENARIO(.name = "frameq-one-way", .title = "FrameQ one way", .unit = "ns per frame", .order = 207,
               .depth = STREAMS_FRAMES, PAIR)

#define ROWS(name, open_native, run_native)                                                            \
    BENCH_ROW(.scenario = (name), .open = (open_native), .run = (run_native), NATIVE)                  \
    BENCH_ROW(.scenario = (name), .open = open_host, .run = run_host, SYSLINK)                         \
    BENCH_ROW(.scenario = (name), .open = open_host, .run = run_host, .contender = "syslink-notified", \
              .description = "the same, sleeping on semaphores that notifiers post",                   \
              .service = &member_service, .close = close_syslink)
ROWS("ringio-trip", open_streams, stream_laps)
ROWS("ringio-one-way", open_streams, stream_one_way)
ROWS("frameq-trip", open_frames, frame_laps)
ROWS("frameq-one-way", open_frames, frame_one_way)
