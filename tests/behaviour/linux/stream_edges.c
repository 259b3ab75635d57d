/* Streams at their edges: threads that share an end, positions past 4 GiB, and a death at a chosen access. */
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/harness.h"

enum {
    THREADS = 4,
    TURNS = 2000,
    PAGE = 4096
};

static yoke_stream stream;
static yoke_stream_end writer;
static yoke_stream_end reader;

static void open_both(yoke_stream_config config)
{
    CHECK_OK(yoke_stream_create(NULL, &config, &stream));
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &writer));
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
}

static void close_both(void)
{
    CHECK_OK(yoke_stream_close(writer));
    CHECK_OK(yoke_stream_close(reader));
    CHECK_OK(yoke_stream_close(stream));
}

static void *pass_bytes(void *end)
{
    for (int turn = 0; turn < TURNS; turn++) {
        yoke_stream_span span;
        CHECK_OK(yoke_stream_acquire(*(yoke_stream_end *)end, 1, 1, patiently(), &span));
        CHECK_OK(yoke_stream_release(*(yoke_stream_end *)end, 1));
    }
    return NULL;
}

static void no_thread_of_an_end_misses_its_wake_up(void)
{
    pthread_t threads[2 * THREADS];
    yoke_stream_status status;
    if (role != A)
        return;
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
    open_both((yoke_stream_config){.capacity = 3});
    for (int index = 0; index < 2 * THREADS; index++)
        CHECK_EQUAL(pthread_create(&threads[index], NULL, pass_bytes, index % 2 ? &writer : &reader), 0);
    for (int index = 0; index < 2 * THREADS; index++)
        CHECK_EQUAL(pthread_join(threads[index], NULL), 0);
    CHECK_OK(yoke_stream_describe(reader, &status));
    CHECK(status.data == 0 && status.held == 0 && status.room == 3);
    close_both();
    yoke_wait_set_policy(YOKE_WAIT_ADAPTIVE);
}

static void *wait_until_closed(void *unused)
{
    yoke_stream_span span;
    CHECK_FAILS(yoke_stream_acquire(reader, 1, 1, patiently(), &span), BAD_HANDLE);
    return unused;
}

static void closing_an_end_wakes_its_threads(void)
{
    pthread_t thread;
    if (role != A)
        return;
    open_both((yoke_stream_config){.capacity = 3});
    CHECK_EQUAL(pthread_create(&thread, NULL, wait_until_closed, NULL), 0);
    linger();
    CHECK_OK(yoke_stream_close(reader));
    CHECK_EQUAL(pthread_join(thread, NULL), 0);
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
    close_both();
}

/* No byte is touched, so this takes a few milliseconds. The cache checker follows every byte all the same, so
 * there it stops well before the wrap. */
static void positions_wrap_round(void)
{
    enum {
        FOOT = 16,
        CHUNK = 1000003
    };
    yoke_stream_span written;
    yoke_stream_span read;
    if (role != A)
        return;
    open_both((yoke_stream_config){.capacity = 2 * CHUNK + 1, .foot = FOOT, .attribute_area = 40});
    CHECK_OK(yoke_stream_acquire(writer, CHUNK, CHUNK, YOKE_NO_WAIT, &written));
    CHECK_OK(yoke_stream_release(writer, CHUNK));
    for (uint32_t chunk = 0; (uint64_t)chunk * CHUNK < UINT64_C(9) << (IS_CHECKED ? 20 : 30); chunk++) {
        yoke_stream_attribute attribute = {.value = chunk};
        CHECK_OK(yoke_stream_acquire(reader, CHUNK, SIZE_MAX, YOKE_NO_WAIT, &read));
        CHECK(read.bytes == written.bytes && read.size == CHUNK);
        CHECK_OK(yoke_stream_acquire(writer, CHUNK, CHUNK, YOKE_NO_WAIT, &written));
        CHECK_OK(yoke_stream_put_attribute(writer, &attribute, NULL, YOKE_NO_WAIT));
        CHECK_OK(yoke_stream_release(writer, CHUNK));
        CHECK_OK(yoke_stream_take_attribute(reader, YOKE_NO_WAIT, &attribute, NULL, 0));
        CHECK_EQUAL(attribute.value, chunk);
        CHECK_OK(yoke_stream_release(reader, CHUNK));
    }
    close_both();
}

static void end_quietly(int number)
{
    (void)number;
    _exit(0);
}

/* The release looks at the attribute that was taken, which is where this dies. */
static void die_in_a_release(uint32_t unused)
{
    yoke_stream_span span;
    yoke_stream_attribute attribute;
    (void)unused;
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
    CHECK_OK(yoke_stream_acquire(reader, 1, 1, YOKE_NO_WAIT, &span));
    CHECK_OK(yoke_stream_take_attribute(reader, YOKE_NO_WAIT, &attribute, NULL, 0));
    CHECK_OK(yoke_stream_acquire(reader, 1, 1, YOKE_NO_WAIT, &span));
    signal(SIGSEGV, end_quietly);
    CHECK_OK(mprotect(scratch(), PAGE, PROT_NONE));
    yoke_stream_release(reader, 2);
    CHECK(!"the release faults");
}

static void a_dead_readers_attribute_keeps_its_place(void)
{
    yoke_stream_span span;
    yoke_stream_attribute attribute = {0};
    if (role != A)
        return;
    open_both((yoke_stream_config){.capacity = 8, .attribute_area = PAGE, .attribute_memory = scratch()});
    CHECK_OK(yoke_stream_close(reader));
    CHECK_OK(yoke_stream_acquire(writer, 2, 2, YOKE_NO_WAIT, &span));
    CHECK_OK(yoke_stream_release(writer, 1));
    CHECK_OK(yoke_stream_put_attribute(writer, &attribute, NULL, YOKE_NO_WAIT));
    CHECK_OK(yoke_stream_release(writer, 1));
    finish_child(start_member(die_in_a_release, 0));
    AWAIT(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader) == YOKE_OK);
    CHECK_OK(yoke_stream_acquire(reader, 1, 2, YOKE_NO_WAIT, &span));
    CHECK(span.size == 1 && span.cut == YOKE_STREAM_ATTRIBUTE);
    close_both();
}

CASES(CASE(no_thread_of_an_end_misses_its_wake_up), CASE(closing_an_end_wakes_its_threads),
      CASE(positions_wrap_round), CASE(a_dead_readers_attribute_keeps_its_place))
