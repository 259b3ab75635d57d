/* Frame pools and frame queues. */
#include "frame_fixtures.h"

#ifdef __linux__
#include <poll.h>
#endif

static const yoke_frame_queue_config defaults;

static void a_frame_has_its_pools_shape(void)
{
    yoke_frame_pool_config config = two_planes(ROLES, 0);
    config.format = 7;
    config.width = 16;
    config.height = 9;
    config.alignment = 512;
    config.region = yoke_region_id("CACHED");
    yoke_frame_pool pool = shared_frame_pool("frames", config);
    yoke_frame *frame;
    yoke_frame_view view;
    CHECK_OK(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame));
    CHECK(frame->format == 7 && frame->width == 16 && frame->height == 9 && frame->planes[1].stride == 10);
    CHECK_EQUAL(yoke_frame_origin(frame), pool);
    CHECK_EQUAL(yoke_region_of(plane_of(frame, 1).buffer), config.region);
    CHECK_EQUAL((uintptr_t)plane_of(frame, 1).buffer % 512, 0);
    CHECK_EQUAL(plane_of(frame, 1).length, CHROMA_BYTES);
    CHECK_FAILS(yoke_frame_plane(frame, 2, &view), NOT_FOUND);
    numbered(frame, (uint32_t)role);
    frame->planes[1].offset = 1;
    CHECK_FAILS(yoke_frame_plane(frame, 1, &view), TOO_BIG);
    frame->planes[1].length--;
    CHECK(plane_of(frame, 1).data == (char *)view.buffer + 1);
    frame->planes[1].offset = 0;
    meet();
    CHECK_EQUAL(stats_of(pool).free, 0);
    meet();
    CHECK_EQUAL(consume(frame), role);
}

static void a_pool_stays_inside_the_memory_it_is_given(void)
{
    yoke_frame_pool_config config = two_planes(ROLES, 0);
    config.region = yoke_region_id("BOARD");
    config.memory = (char *)scratch() + 1001;
    char *end = (char *)config.memory + CHECK_OK(yoke_frame_pool_bytes(&config));
    if (role == A) {
        fill_pattern(scratch(), 1001, 1);
        fill_pattern(end, 1000, 2);
    }
    yoke_frame_pool pool = shared_frame_pool("frames", config);
    yoke_frame *frame = new_frame(pool, 5);
    meet();
    CHECK_FAILS(yoke_frame_pool_create(NULL, &config, &pool), EXISTS);
    CHECK_EQUAL(consume(frame), 5);
    CHECK(has_pattern(scratch(), 1001, 1) && has_pattern(end, 1000, 2));
}

static void bad_parameters_are_refused(void)
{
    yoke_handle handle;
    const yoke_frame_pool_config senseless[] = {{.count = 0},
                                                {.count = 1, .alignment = 96},
                                                {.count = 1, .alignment = 8192},
                                                {.count = 1, .region = -1}};
    for (size_t index = 0; index < COUNT_OF(senseless); index++)
        CHECK_FAILS(yoke_frame_pool_create("bad", &senseless[index], &handle), ARGUMENT);
    const yoke_frame_pool_config huge[] = {{.count = YOKE_FRAME_COUNT_MAX + 1},
                                           {.count = 1, .duplicates = YOKE_FRAME_DUPLICATES_MAX + 1},
                                           {.count = 1, .extension = UINT32_MAX},
                                           {.count = 1, .planes = {{UINT32_MAX}, {UINT32_MAX}}}};
    for (size_t index = 0; index < COUNT_OF(huge); index++)
        CHECK_FAILS(yoke_frame_pool_create("bad", &huge[index], &handle), TOO_BIG);
    CHECK_FAILS(
        yoke_frame_pool_create("bad", &(yoke_frame_pool_config){.count = 9, .planes = {{1 << 20}}}, &handle),
        NO_MEMORY);
    CHECK_FAILS(yoke_frame_pool_create("bad", NULL, &handle), ARGUMENT);
    CHECK_FAILS(yoke_frame_queue_create("bad", &(yoke_frame_queue_config){.readers = 9}, &handle), TOO_BIG);
    CHECK_FAILS(yoke_frame_queue_open("bad", YOKE_NO_WAIT, &handle), NOT_FOUND);
    CHECK_FAILS(yoke_frame_open_reader(YOKE_NO_HANDLE, &handle), BAD_HANDLE);
}

static void a_vector_that_can_never_arrive_is_refused(void)
{
    yoke_frame_queue queue = shared_frame_queue((yoke_frame_queue_config){.channels = 2, .depth = 2});
    yoke_frame_end end = shared_ends(queue, A, 1 << B);
    yoke_frame *frames[3];
    if (role != B)
        return;
    CHECK_FAILS(yoke_frame_get_many(end, NULL, YOKE_FOREVER, frames, 3), TOO_BIG);
    CHECK_FAILS(yoke_frame_get_many(end, (uint32_t[]){0, 1, 0}, YOKE_NO_WAIT, frames, 3), TIMEOUT);
}

static void misuse_is_an_error_and_loses_nothing(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(2, 0));
    yoke_frame_queue queue = shared_frame_queue((yoke_frame_queue_config){.readers = 1});
    yoke_frame_end end = shared_ends(queue, A, 1 << B);
    yoke_frame_end writer = share(A, end);
    yoke_frame_end other;
    CHECK_FAILS(yoke_frame_open_writer(queue, &other), EXISTS);
    CHECK_FAILS(yoke_frame_open_reader(queue, &other), LIMIT);
    yoke_frame *none;
    yoke_frame *frame = role == A ? new_frame(pool, 1) : NULL;
    frame = yoke_pointer_address(share(A, yoke_pointer_from(frame)));
    CHECK_FAILS(yoke_frame_free(NULL), FOREIGN);
    CHECK_FAILS(yoke_frame_free(&(yoke_frame){0}), FOREIGN);
    CHECK_FAILS(yoke_frame_free((yoke_frame *)((char *)frame + 8)), FOREIGN);
    if (role != A) {
        CHECK_FAILS(yoke_frame_free(frame), NOT_OWNER);
        CHECK_FAILS(yoke_frame_put(end, 0, frame), BAD_HANDLE);
        CHECK_FAILS(yoke_frame_put(writer, 0, frame), BAD_HANDLE);
        CHECK_FAILS(yoke_frame_close_end(writer), BAD_HANDLE);
    }
    meet();
    if (role == A) {
        CHECK_FAILS(yoke_frame_get(writer, 0, YOKE_NO_WAIT, &none), BAD_HANDLE);
        CHECK_FAILS(yoke_frame_put(writer, 1, frame), ARGUMENT);
        CHECK_FAILS(yoke_frame_put_many(writer, NULL, (yoke_frame *[]){frame, frame}, 2), NOT_OWNER);
        CHECK_FAILS(yoke_frame_free_many((yoke_frame *[]){frame, NULL}, 2), FOREIGN);
        frame->planes[0].offset = UINT32_MAX;
        CHECK_FAILS(yoke_frame_put(writer, 0, frame), TOO_BIG);
        frame->planes[0].offset = 0;
        CHECK_OK(yoke_frame_put(writer, 0, frame));
        CHECK_FAILS(yoke_frame_put(writer, 0, frame), NOT_OWNER);
    }
    if (role == B) {
        CHECK_EQUAL(consume(get_frame(end, 0)), 1);
        CHECK_FAILS(yoke_frame_free(frame), NOT_OWNER);
        CHECK_FAILS(yoke_frame_get(end, 0, briefly(), &none), TIMEOUT);
        CHECK_FAILS(yoke_frame_get(end, 1, YOKE_FOREVER, &none), ARGUMENT);
    }
}

static void every_reader_gets_every_frame(void)
{
    enum {
        FRAMES = 600
    };
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(4, 0));
    yoke_frame_end end =
        shared_ends(shared_frame_queue((yoke_frame_queue_config){.channels = 3}), A, 1 << B | 1 << C);
    for (uint32_t number = 0; number < FRAMES; number++) {
        if (role == A)
            CHECK_OK(yoke_frame_put(end, number % 3, new_frame(pool, number)));
        else
            CHECK_EQUAL(consume(get_frame(end, number % 3)), number);
    }
}

/* B swaps each frame for a duplicate of a duplicate, while A looks for free frames to overwrite. */
static void a_reader_forwards_duplicates(void)
{
    enum {
        FRAMES = 400
    };
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(3, 8));
    yoke_frame_end first = shared_ends(shared_frame_queue(defaults), A, 1 << B);
    yoke_frame_end second = shared_ends(shared_frame_queue(defaults), B, 1 << C);
    for (uint32_t number = 0; number < FRAMES; number++) {
        if (role == A)
            CHECK_OK(yoke_frame_put(first, 0, new_frame(pool, number)));
        if (role == C)
            CHECK_EQUAL(consume(get_frame(second, 0)), number);
        if (role != B)
            continue;
        yoke_frame *frame = get_frame(first, 0);
        for (uint32_t swaps = number % 8; swaps; swaps--) {
            yoke_frame *duplicate;
            CHECK_OK(yoke_frame_duplicate(frame, &duplicate));
            CHECK_EQUAL(consume(frame), number);
            frame = duplicate;
        }
        CHECK_OK(yoke_frame_put(second, 0, frame));
    }
}

static void three_cores_contend_for_two_frames(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(2, 0));
    for (uint32_t number = (uint32_t)role; number < 900; number += ROLES)
        CHECK_EQUAL(consume(new_frame(pool, number)), number);
}

static void frames_wait_for_the_first_reader(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(3, 0));
    yoke_frame_queue queue = shared_frame_queue(defaults);
    yoke_frame *frame;
    if (role == A) {
        yoke_frame_end writer = open_writer(queue);
        for (uint32_t number = 0; number < 3; number++)
            CHECK_OK(yoke_frame_put(writer, 0, new_frame(pool, number)));
        CHECK_EQUAL(yoke_frame_count(writer, 0), 3);
        CHECK_FAILS(yoke_frame_alloc(pool, briefly(), &frame), TIMEOUT);
        close_end(writer);
        CHECK_FAILS(yoke_frame_count(writer, 0), BAD_HANDLE);
    }
    meet();
    yoke_frame_end reader = shared_ends(queue, ROLES, 1 << B | 1 << C);
    for (uint32_t number = 0; role == B && number < 3; number++)
        CHECK_EQUAL(consume(get_frame(reader, 0)), number);
    if (role != A)
        CHECK_FAILS(yoke_frame_get(reader, 0, YOKE_FOREVER, &frame), END);
}

static void a_frame_outlives_its_pools_last_close(void)
{
    yoke_frame_end end = shared_ends(shared_frame_queue(defaults), A, 1 << B);
    if (role == A) {
        yoke_frame_pool pool;
        yoke_frame_pool_config config = two_planes(1, 0);
        CHECK_OK(yoke_frame_pool_create(NULL, &config, &pool));
        CHECK_OK(yoke_frame_put(end, 0, new_frame(pool, 8)));
        CHECK_OK(yoke_frame_pool_close(pool));
    }
    meet();
    if (role == B)
        CHECK_EQUAL(consume(get_frame(end, 0)), 8);
}

static void a_reader_must_see_the_pool(void)
{
    yoke_region_info pair;
    yoke_frame_pool_config config = two_planes(1, 0);
    config.region = yoke_region_id("PAIR");
    CHECK_OK(yoke_region_describe(config.region, &pair));
    yoke_frame_queue queue = shared_frame_queue(defaults);
    yoke_frame_pool pool = YOKE_NO_HANDLE;
    yoke_frame_end end = shared_ends(queue, role_of(pair.owner), 0);
    if (end) {
        CHECK_OK(yoke_frame_pool_create(NULL, &config, &pool));
        after_case(close_frame_pool, pool);
        CHECK_OK(yoke_frame_put(end, 0, new_frame(pool, 1)));
    }
    meet();
    yoke_frame *frame;
    yoke_frame_end reader = pair.base ? YOKE_NO_HANDLE : open_reader(queue);
    if (reader) {
        CHECK_FAILS(yoke_frame_get(reader, 0, YOKE_NO_WAIT, &frame), UNREACHABLE);
        close_end(reader);
        after_case(close_end, open_reader(queue));
    }
    meet();
    if (end) {
        frame = new_frame(pool, 2);
        CHECK_FAILS(yoke_frame_put(end, 0, frame), UNREACHABLE);
        CHECK_EQUAL(consume(frame), 2);
    }
}

static void wait_for_source(yoke_handle source, bool by_descriptor)
{
#ifdef __linux__
    struct pollfd watch = {.fd = yoke_descriptor(), .events = POLLIN};
    while (by_descriptor && yoke_descriptor_next(&source, 1) == YOKE_ERROR_TIMEOUT)
        CHECK_EQUAL(poll(&watch, 1, 60000), 1);
#else
    (void)by_descriptor;
#endif
    CHECK_EQUAL(yoke_wait_any(&source, 1, patiently()), 0);
}

static void watermarks_hold_back_the_common_wait(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(3, 0));
    yoke_frame_end end = shared_ends(shared_frame_queue((yoke_frame_queue_config){.channels = 2}), A, 1 << B);
    yoke_handle source = role == B ? end : pool;
    CHECK_FAILS(yoke_frame_set_watermark(source, 257), TOO_BIG);
    CHECK_OK(yoke_frame_set_watermark(source, 3));
    for (int by_descriptor = 0; by_descriptor < 2; by_descriptor++) {
        for (uint32_t number = 0; role == A && number < 2; number++)
            CHECK_OK(yoke_frame_put(end, 1, new_frame(pool, number)));
        meet();
        CHECK_FAILS(yoke_wait_any(&source, 1, briefly()), TIMEOUT);
        meet();
        if (role == A) {
            linger();
            CHECK_OK(yoke_frame_put(end, 1, new_frame(pool, 2)));
        }
        wait_for_source(source, by_descriptor);
        if (role == B) {
            CHECK_EQUAL(yoke_frame_count(end, 1), 3);
            linger();
            for (uint32_t number = 0; number < 3; number++)
                CHECK_EQUAL(consume(get_frame(end, 1)), number);
        }
        CHECK_EQUAL(stats_of(pool).free, 3);
        meet();
    }
}

static void vector_calls_wait_for_all(void)
{
    yoke_frame_pool small = shared_frame_pool("small", two_planes(1, 0));
    yoke_frame_pool large = shared_frame_pool("large", two_planes(2, 0));
    yoke_frame_end end = shared_ends(shared_frame_queue((yoke_frame_queue_config){.channels = 2}), A, 1 << B);
    const uint32_t channels[] = {1, 0, 1};
    yoke_frame *frames[3];
    CHECK_FAILS(yoke_frame_alloc_many((yoke_frame_pool[]){small, small}, YOKE_FOREVER, frames, 2), TOO_BIG);
    for (uint32_t first = 0; first < 150 && role != C; first += 3) {
        if (role == A) {
            CHECK_OK(yoke_frame_alloc_many((yoke_frame_pool[]){large, small, large}, patiently(), frames, 3));
            for (uint32_t index = 0; index < 3; index++)
                CHECK_OK(yoke_frame_put(end, channels[index], numbered(frames[index], first + index)));
            continue;
        }
        CHECK_OK(yoke_frame_get_many(end, channels, patiently(), frames, 3));
        CHECK_EQUAL(yoke_frame_origin(frames[1]), small);
        for (uint32_t index = 0; index < 3; index++)
            CHECK_EQUAL(consume(frames[index]), first + index);
    }
}

static void ends_see_each_other(void)
{
    yoke_frame_pool pool = shared_frame_pool("frames", two_planes(1, 0));
    yoke_frame_queue queue = shared_frame_queue((yoke_frame_queue_config){.readers = 3});
    yoke_frame_end end = shared_ends(queue, A, 1 << B | 1 << C);
    CHECK_OK(yoke_frame_set_note(end, 3, 40 + (uint32_t)role));
    CHECK_FAILS(yoke_frame_set_note(end, YOKE_FRAME_NOTES, 1), ARGUMENT);
    CHECK_OK(yoke_frame_set_touched(end, 3));
    CHECK_OK(yoke_frame_set_touched(pool, 3));
    if (role == A)
        CHECK_OK(yoke_frame_put(end, 0, new_frame(pool, 1)));
    meet();
    yoke_frame_peer peer;
    for (int player = A; player < ROLES; player++) {
        CHECK_OK(yoke_frame_describe_peer(end, YOKE_FRAME_WRITER + player, 0, &peer));
        CHECK_EQUAL(peer.core, core_of(player));
        CHECK_EQUAL(peer.self, player == role);
        CHECK_EQUAL(peer.queued, player != A);
        CHECK_EQUAL(peer.notes[3], 40 + player);
    }
    CHECK_FAILS(yoke_frame_describe_peer(end, 2, 0, &peer), NOT_FOUND);
    CHECK_FAILS(yoke_frame_describe_peer(end, 3, 0, &peer), ARGUMENT);
}

CASES(CASE(a_frame_has_its_pools_shape), CASE(a_pool_stays_inside_the_memory_it_is_given),
      CASE(bad_parameters_are_refused), CASE(misuse_is_an_error_and_loses_nothing),
      CASE(a_vector_that_can_never_arrive_is_refused), CASE(every_reader_gets_every_frame),
      CASE(a_reader_forwards_duplicates), CASE(three_cores_contend_for_two_frames),
      CASE(frames_wait_for_the_first_reader), CASE(a_frame_outlives_its_pools_last_close),
      CASE(a_reader_must_see_the_pool), CASE(watermarks_hold_back_the_common_wait),
      CASE(vector_calls_wait_for_all), CASE(ends_see_each_other))
