/* Frames when members close or die at any moment, and when shared state is overwritten. */
#include "frame_fixtures.h"

#ifdef __linux__
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ipc/frame_wire.h"
#endif

enum {
    KILLS = 25,
    FINISHED = 1000000
};

static yoke_frame_pool pool;
static yoke_frame_queue queue;

static void share_objects(void)
{
    pool = shared_frame_pool("frames", two_planes(4, 16));
    queue = shared_frame_queue((yoke_frame_queue_config){.readers = 3});
}

/* Puts until `player` announces that it has finished. */
static void write_for(int player, yoke_frame_end writer)
{
    for (uint32_t number = 0; announced(player) != FINISHED;) {
        yoke_frame *frame;
        int result = yoke_frame_alloc(pool, briefly(), &frame);
        if (result == YOKE_OK)
            CHECK_OK(yoke_frame_put(writer, 0, numbered(frame, number++)));
        else if (result == YOKE_ERROR_PEER_GONE)
            yoke_sleep_until(yoke_after_us(100));
        else
            CHECK_FAILS(result, TIMEOUT);
    }
}

static void readers_close_during_puts(void)
{
    share_objects();
    yoke_frame_end writer = shared_ends(queue, A, 0);
    if (role == A)
        write_for(B, writer);
    for (uint32_t round = 0; role == B && round < 100; round++) {
        yoke_frame_end reader = open_reader(queue);
        uint32_t first = consume(get_frame(reader, 0));
        for (uint32_t later = 1; later < round % 7; later++)
            CHECK_EQUAL(consume(get_frame(reader, 0)), first + later);
        close_end(reader);
    }
    announce(FINISHED);
}

#ifdef __linux__
static void kill_member(int process)
{
    int status;
    CHECK_OK(kill(process, SIGKILL));
    CHECK_EQUAL(waitpid(process, &status, 0), process);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

/* Starts a member, and kills it a random while after it has announced `round`. */
static void run_and_kill(void (*body)(uint32_t), uint32_t round)
{
    int process = start_member(body, round);
    AWAIT(announced(A) == round);
    uint32_t random = round;
    yoke_sleep_until(yoke_after_us(random_below(&random, 1000)));
    kill_member(process);
}

static void write_for_ever(uint32_t round)
{
    yoke_frame_end writer;
    CHECK_OK(yoke_frame_pool_open("frames", YOKE_NO_WAIT, &pool));
    AWAIT(yoke_frame_open_writer(queue, &writer) == YOKE_OK);
    volatile uint32_t *accepted = scratch();
    for (uint32_t number = 0;; number++) {
        CHECK_OK(yoke_frame_put(writer, 0, new_frame(pool, number)));
        *accepted = number + 1;
        announce(round);
    }
}

static void hold_and_pause(uint32_t round)
{
    yoke_frame_end reader = open_reader(queue);
    yoke_frame *duplicate;
    CHECK_OK(yoke_frame_duplicate(get_frame(reader, 0), &duplicate));
    CHECK_OK(yoke_frame_put_back(reader, 0, get_frame(reader, 0)));
    announce(round);
    pause();
}

static void read_for_ever(uint32_t round)
{
    yoke_frame_end reader;
    AWAIT(yoke_frame_open_reader(queue, &reader) == YOKE_OK);
    for (;;) {
        yoke_frame *frame = get_frame(reader, 0);
        yoke_frame *duplicate;
        CHECK_OK(yoke_frame_duplicate(frame, &duplicate));
        uint32_t number = consume(frame);
        CHECK_OK(yoke_frame_put_back(reader, 0, duplicate));
        CHECK_EQUAL(consume(get_frame(reader, 0)), number);
        announce(round);
    }
}

static void strand_the_writer(void)
{
    yoke_frame_end writer = open_writer(queue);
    for (uint32_t number = 0; number < 4; number++)
        CHECK_OK(yoke_frame_put(writer, 0, new_frame(pool, number)));
    run_and_kill(hold_and_pause, 1);
    for (uint32_t number = 4; number < 8; number++)
        CHECK_OK(yoke_frame_put(writer, 0, new_frame(pool, number)));
    yoke_frame *frame;
    int result;
    /* Puts that came before the reader's seat was taken back are freed with it. */
    while ((result = yoke_frame_alloc(pool, patiently(), &frame)) == YOKE_OK)
        CHECK_OK(yoke_frame_put(writer, 0, numbered(frame, 8)));
    CHECK_FAILS(result, PEER_GONE);
    yoke_frame_end reader = open_reader(queue);
    CHECK_FAILS(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame), TIMEOUT);
    CHECK(consume(get_frame(reader, 0)) >= 4);
    close_end(reader);
    close_end(writer);
}

static uint32_t consumed;

static void *read_until_closed(void *reader)
{
    yoke_frame *frame;
    int result;
    while ((result = yoke_frame_get(*(yoke_frame_end *)reader, 0, patiently(), &frame)) == YOKE_OK)
        __atomic_fetch_add(&consumed, consume(frame), __ATOMIC_RELAXED);
    CHECK_FAILS(result, BAD_HANDLE);
    return NULL;
}

static void close_under_threads(void)
{
    enum {
        FRAMES = 2000
    };
    yoke_frame_end writer = open_writer(queue);
    yoke_frame_end reader = open_reader(queue);
    pthread_t threads[3];
    consumed = 0;
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        CHECK_EQUAL(pthread_create(&threads[index], NULL, read_until_closed, &reader), 0);
    for (uint32_t number = 1; number <= FRAMES; number++)
        CHECK_OK(yoke_frame_put(writer, 0, new_frame(pool, number)));
    AWAIT(__atomic_load_n(&consumed, __ATOMIC_RELAXED) == FRAMES * (FRAMES + 1) / 2);
    linger();
    close_end(reader);
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        CHECK_EQUAL(pthread_join(threads[index], NULL), 0);
    close_end(writer);
}

static void exercise(yoke_frame_end writer, yoke_frame_end reader)
{
    for (int lap = 0; lap < 3; lap++) {
        yoke_frame *frames[2];
        yoke_frame_view view;
        yoke_frame_peer peer;
        if (yoke_frame_alloc(pool, YOKE_NO_WAIT, frames) == YOKE_OK &&
            yoke_frame_put(writer, 0, frames[0]) < 0)
            yoke_frame_free(frames[0]);
        yoke_frame_describe_peer(writer, 0, 0, &peer);
        yoke_wait_any((yoke_handle[]){reader, pool}, 2, YOKE_NO_WAIT);
        if (yoke_frame_get_many(reader, NULL, YOKE_NO_WAIT, frames, 2) != YOKE_OK)
            continue;
        for (int i = 0; i < 2; i++) {
            if (yoke_frame_plane(frames[i], 1, &view) == YOKE_OK)
                CHECK_EQUAL(yoke_region_of((char *)view.data + view.length - 1), 0);
            CHECK_OK(yoke_frame_free(frames[i]));
        }
    }
}

/* Sets up frames in every state, overwrites one word, and carries on. Returns whether there is such a word.
 */
static bool scribble(uint32_t target, uint32_t value)
{
    yoke_frame_pool_config config = two_planes(4, 8);
    CHECK_OK(yoke_frame_pool_create(NULL, &config, &pool));
    CHECK_OK(yoke_frame_queue_create(NULL, &(yoke_frame_queue_config){.depth = 8}, &queue));
    yoke_frame_end writer = open_writer(queue);
    yoke_frame_end readers[] = {open_reader(queue), open_reader(queue)};
    yoke_frame *frames[] = {new_frame(pool, 0), new_frame(pool, 1), new_frame(pool, 2)};
    CHECK_OK(yoke_frame_put_many(writer, NULL, frames, 3));
    CHECK_OK(yoke_frame_put_back(readers[0], 0, get_frame(readers[0], 0)));
    yoke_frame *duplicate = get_frame(readers[1], 0);
    CHECK_OK(yoke_frame_put_back(readers[1], 0, duplicate));

    uint32_t size;
    struct yoke_wire_frame_queue *wire = yoke_object_state(queue, YOKE_KIND_FRAME_QUEUE, &size);
    struct yoke_wire_frame_pool *wire_pool = yoke_object_state(pool, YOKE_KIND_FRAME_POOL, &size);
    struct yoke_wire_frame_lane *lane = yoke_frame_lane(wire, &wire->shape, 0, 0);
    uint32_t user_bytes = wire_pool->shape.user_bytes;
    const struct {
        volatile void *start;
        uint32_t words;
    } runs[] = {{yoke_ledger_of(frames[0]), 6 + 12},
                {yoke_ledger_of(frames[1]), 6},
                {yoke_ledger_of(duplicate), 6},
                {&wire->shape, 7},
                {&wire->writer.status, 5},
                {&wire->readers[0].status, 5},
                {&lane->tail, 2},
                {&lane->head, 3},
                {lane->slots, 16},
                {&yoke_frame_user(wire_pool, user_bytes, yoke_local.member)->claiming, 3},
                {yoke_frame_user(wire_pool, user_bytes, yoke_local.layout.members), 12}};
    size_t run = 0;
    for (; run < COUNT_OF(runs) && target >= runs[run].words; run++)
        target -= runs[run].words;
    if (run < COUNT_OF(runs))
        ((yoke_word *)runs[run].start)[target] = value;
    if (run == 1 && target < 3) { /* the state, pool or index of the second frame */
        yoke_frame *frame;
        CHECK_EQUAL(consume(get_frame(readers[0], 0)), 0);
        CHECK_FAILS(yoke_frame_get(readers[0], 0, YOKE_NO_WAIT, &frame), CORRUPT);
        CHECK_EQUAL(consume(get_frame(readers[0], 0)), 2);
    }
    exercise(writer, readers[0]);
    exercise(writer, readers[1]);

    close_end(writer);
    close_end(readers[0]);
    close_end(readers[1]);
    close_frame_queue(queue);
    CHECK_OK(yoke_frame_pool_close(pool));
    return run < COUNT_OF(runs);
}

static void scribble_on_every_word(void)
{
    static const uint32_t values[] = {0, 5, 0x7FFFFFF8, UINT32_MAX};
    for (size_t index = 0; index < COUNT_OF(values); index++) {
        for (uint32_t target = 0; scribble(target, values[index]);)
            target++;
    }
}
#endif

static void a_killed_writers_frames_arrive(void)
{
    share_objects();
    yoke_frame_end reader = shared_ends(queue, ROLES, 1 << B | 1 << C);
    for (uint32_t round = 1; round <= KILLS; round++) {
        uint32_t received = 0;
        if (role == A) {
            ON_LINUX(run_and_kill(write_for_ever, round));
        } else {
            AWAIT(announced(A) == round);
            yoke_frame *frame;
            int result;
            while ((result = yoke_frame_get(reader, 0, patiently(), &frame)) == YOKE_OK)
                CHECK_EQUAL(consume(frame), received++);
            CHECK_FAILS(result, PEER_GONE);
        }
        meet();
        if (role != A)
            CHECK(received - *(volatile uint32_t *)scratch() <= 1);
        AWAIT(is_whole(pool));
        meet();
    }
}

static void a_killed_reader_disturbs_no_other(void)
{
    share_objects();
    yoke_frame_end end = shared_ends(queue, B, 1 << C);
    for (uint32_t round = 1; role == A && round <= KILLS; round++)
        ON_LINUX(run_and_kill(read_for_ever, round));
    if (role == A)
        announce(FINISHED);
    if (role == B)
        write_for(C, end);
    for (uint32_t number = 0; role == C && announced(A) != FINISHED; number++)
        CHECK_EQUAL(consume(get_frame(end, 0)), number);
    announce(FINISHED);
}

static void a_writer_learns_that_its_reader_is_gone(void)
{
    share_objects();
    if (role == A)
        ON_LINUX(strand_the_writer());
}

static void threads_share_a_reader_until_it_closes(void)
{
    share_objects();
    if (role == A)
        ON_LINUX(close_under_threads());
}

static void stray_writes_give_errors(void)
{
    if (role == A)
        ON_LINUX(scribble_on_every_word());
}

CASES(CASE(readers_close_during_puts), LINUX_CASE(a_killed_writers_frames_arrive),
      LINUX_CASE(a_killed_reader_disturbs_no_other), LINUX_CASE(a_writer_learns_that_its_reader_is_gone),
      LINUX_CASE(threads_share_a_reader_until_it_closes), LINUX_CASE(stray_writes_give_errors))
