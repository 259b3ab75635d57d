/* Fixtures for the tests of frames. All three cores call the shared_ ones. When the case ends everything is
 * closed, and each pool must have all its frames back. */
#ifndef BEHAVIOUR_FRAME_FIXTURES_H
#define BEHAVIOUR_FRAME_FIXTURES_H

#include "harness/harness.h"

enum {
    LUMA_BYTES = 256,
    CHROMA_BYTES = 100
};

static inline yoke_frame_pool_stats stats_of(yoke_frame_pool pool)
{
    yoke_frame_pool_stats stats;
    CHECK_OK(yoke_frame_pool_describe(pool, &stats));
    return stats;
}

static inline bool is_whole(yoke_frame_pool pool)
{
    yoke_frame_pool_stats stats = stats_of(pool);
    return stats.free == stats.count && stats.free_duplicates == stats.duplicates;
}

static inline void close_frame_pool(yoke_handle pool)
{
    AWAIT(is_whole(pool));
    CHECK_OK(yoke_frame_pool_close(pool));
}

static inline void close_frame_queue(yoke_handle queue)
{
    CHECK_OK(yoke_frame_queue_close(queue));
}

static inline void close_end(yoke_handle end)
{
    CHECK_OK(yoke_frame_close_end(end));
}

static inline yoke_frame_pool_config two_planes(uint32_t count, uint32_t duplicates)
{
    return (yoke_frame_pool_config){.count = count,
                                    .duplicates = duplicates,
                                    .planes = {{LUMA_BYTES, 16}, {CHROMA_BYTES, 10}},
                                    .extension = 12};
}

static inline yoke_frame_pool shared_frame_pool(const char *name, yoke_frame_pool_config config)
{
    yoke_frame_pool pool = YOKE_NO_HANDLE;
    if (role == A)
        CHECK_OK(yoke_frame_pool_create(name, &config, &pool));
    meet();
    if (role != A)
        CHECK_OK(yoke_frame_pool_open(name, YOKE_NO_WAIT, &pool));
    after_case(close_frame_pool, pool);
    return pool;
}

static inline yoke_frame_queue shared_frame_queue(yoke_frame_queue_config config)
{
    yoke_frame_queue queue = YOKE_NO_HANDLE;
    if (role == A) {
        CHECK_OK(yoke_frame_queue_create(NULL, &config, &queue));
        after_case(close_frame_queue, queue);
    }
    return share(A, queue);
}

static inline yoke_frame_end open_writer(yoke_frame_queue queue)
{
    yoke_frame_end end;
    CHECK_OK(yoke_frame_open_writer(queue, &end));
    return end;
}

static inline yoke_frame_end open_reader(yoke_frame_queue queue)
{
    yoke_frame_end end;
    CHECK_OK(yoke_frame_open_reader(queue, &end));
    return end;
}

/* Opens the writer for one role and a reader, in the order of the roles, for each bit of `readers`. */
static inline yoke_frame_end shared_ends(yoke_frame_queue queue, int writer, unsigned readers)
{
    yoke_frame_end end = role == writer ? open_writer(queue) : YOKE_NO_HANDLE;
    for (int player = A; player < ROLES; player++) {
        if (player == role && (readers >> role & 1))
            end = open_reader(queue);
        meet();
    }
    if (end)
        after_case(close_end, end);
    return end;
}

static inline yoke_frame_view plane_of(const yoke_frame *frame, unsigned plane)
{
    yoke_frame_view view;
    CHECK_OK(yoke_frame_plane(frame, plane, &view));
    return view;
}

/* Writes a number into the header, the extension and both planes. */
static inline yoke_frame *numbered(yoke_frame *frame, uint32_t number)
{
    frame->timestamp = number;
    fill_pattern(yoke_frame_extension(frame), 12, number);
    fill_pattern(plane_of(frame, 0).data, LUMA_BYTES, number + 1);
    fill_pattern(plane_of(frame, 1).data, CHROMA_BYTES, number + 2);
    return frame;
}

static inline uint32_t number_of(yoke_frame *frame)
{
    uint32_t number = (uint32_t)frame->timestamp;
    CHECK(has_pattern(yoke_frame_extension(frame), 12, number));
    CHECK(has_pattern(plane_of(frame, 0).data, LUMA_BYTES, number + 1));
    CHECK(has_pattern(plane_of(frame, 1).data, CHROMA_BYTES, number + 2));
    return number;
}

static inline yoke_frame *new_frame(yoke_frame_pool pool, uint32_t number)
{
    yoke_frame *frame;
    CHECK_OK(yoke_frame_alloc(pool, patiently(), &frame));
    return numbered(frame, number);
}

static inline yoke_frame *get_frame(yoke_frame_end reader, unsigned channel)
{
    yoke_frame *frame;
    CHECK_OK(yoke_frame_get(reader, channel, patiently(), &frame));
    return frame;
}

/* Frees a frame, and gives its number. */
static inline uint32_t consume(yoke_frame *frame)
{
    uint32_t number = number_of(frame);
    CHECK_OK(yoke_frame_free(frame));
    return number;
}

#endif
