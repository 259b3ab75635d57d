/* The steps of the rows that hand native frames over. A row sets `pool` itself. */
#ifndef YOKE_BENCH_FRAMES_H
#define YOKE_BENCH_FRAMES_H

#include "bench/contenders/member.h"
#include "bench/messaging.h"

static yoke_frame_pool pool;
static yoke_frame_end reader, writer;

static inline void frames_connect(const struct bench_side *side)
{
    yoke_frame_queue inbox, outbox;
    member_check(yoke_frame_queue_create(yoke_core_name(yoke_core_self()), NULL, &inbox),
                 "create a frame queue");
    member_check(yoke_frame_open_reader(inbox, &reader), "open a reader");
    member_check(yoke_frame_queue_open(yoke_core_name(member_next_core(side)), YOKE_FOREVER, &outbox),
                 "open a frame queue");
    member_check(yoke_frame_open_writer(outbox, &writer), "open a writer");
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

#endif
