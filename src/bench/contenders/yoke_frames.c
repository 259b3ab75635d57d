/* Handing over frames, beside a message. All rows do the same: each side allocates, writes the first 64 bytes
 * and puts, and the other gets, reads them and frees. */
#include "bench/contenders/frames.h"

enum {
    FRAMES = 4,
    VIDEO_WIDTH = 3840,
    VIDEO_HEIGHT = 2160
};

static void open_frames(struct bench_side *side, const yoke_frame_pool_config *config)
{
    member_attach(side);
    if (side->index == 0)
        member_check(yoke_frame_pool_create("frames", config, &pool), "create a frame pool");
    else
        member_check(yoke_frame_pool_open("frames", YOKE_FOREVER, &pool), "open a frame pool");
    frames_connect(side);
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
