/* Handing over frames, beside a message. All rows do the same: each side allocates, writes the first 64 bytes
 * and puts, and the other gets, reads them and frees. */
#include "bench/contenders/member.h"
#include "bench/messaging.h"

enum {
    FRAMES = 4,
    VIDEO_WIDTH = 3840,
    VIDEO_HEIGHT = 2160
};

static yoke_frame_pool pool;
static yoke_frame_end reader, writer;

static void open_frames(struct bench_side *side, const yoke_frame_pool_config *config)
{
    yoke_frame_queue inbox, outbox;
    member_attach(side);
    if (side->index == 0)
        member_check(yoke_frame_pool_create("frames", config, &pool), "create a frame pool");
    else
        member_check(yoke_frame_pool_open("frames", YOKE_FOREVER, &pool), "open a frame pool");
    member_check(yoke_frame_queue_create(yoke_core_name(yoke_core_self()), NULL, &inbox),
                 "create a frame queue");
    member_check(yoke_frame_open_reader(inbox, &reader), "open a reader");
    member_check(yoke_frame_queue_open(yoke_core_name(member_next_core(side)), YOKE_FOREVER, &outbox),
                 "open a frame queue");
    member_check(yoke_frame_open_writer(outbox, &writer), "open a writer");
}

static void open_small(struct bench_side *side)
{
    open_frames(side, &(yoke_frame_pool_config){.count = FRAMES, .planes = {{BENCH_LARGE}}});
}

static void open_video(struct bench_side *side)
{
    open_frames(side, &(yoke_frame_pool_config){.count = FRAMES,
                                                .planes = {{VIDEO_WIDTH * VIDEO_HEIGHT, VIDEO_WIDTH},
                                                           {VIDEO_WIDTH * VIDEO_HEIGHT / 2, VIDEO_WIDTH}}});
}

BENCH_INLINE void *first_plane(const yoke_frame *frame)
{
    yoke_frame_view view;
    member_check(yoke_frame_plane(frame, 0, &view), "find a plane");
    return view.data;
}

BENCH_INLINE void send_frame(size_t size, uint64_t sequence)
{
    yoke_frame *frame;
    member_check(yoke_frame_alloc(pool, YOKE_FOREVER, &frame), "allocate");
    frame->timestamp = sequence;
    bench_fill(first_plane(frame), size, sequence);
    member_check(yoke_frame_put(writer, 0, frame), "put");
}

BENCH_INLINE void receive_frame(size_t size, uint64_t sequence)
{
    yoke_frame *frame;
    member_check(yoke_frame_get(reader, 0, YOKE_FOREVER, &frame), "get");
    bench_read(first_plane(frame), size, sequence);
    member_check(yoke_frame_free(frame), "free");
}

BENCH_LAPS(run_frames, send_frame, receive_frame)

BENCH_SCENARIO(.name = "frame-trip", .title = "frame hand-over, round trip", .unit = "ns", .order = 120,
               .sides = 2, .size = BENCH_SMALL, .depth = 1, .by_state = true, .trips = true,
               .targets = {{BENCH_AT_MOST, "yoke-4kib", "yoke", 2},
                           {BENCH_AT_MOST, "yoke-video", "yoke", 2},
                           {BENCH_AT_MOST, "yoke-video", "yoke-4kib", 1.1}})

#define FRAME_ROW \
    .scenario = "frame-trip", .service = &member_service, .close = member_detach, .run = run_frames
BENCH_ROW(FRAME_ROW, .contender = "yoke-4kib", .description = "a frame of 4 KiB", .open = open_small)
BENCH_ROW(FRAME_ROW, .contender = "yoke-video", .description = "a 3840x2160 NV12 frame of 12 MB",
          .open = open_video)
