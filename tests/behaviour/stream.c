/* Streams between two cores: A writes and B reads, unless a case says otherwise. */
#include <string.h>

#include "harness/harness.h"
#include "ipc/stream_wire.h"

#ifdef __linux__
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#endif

static yoke_stream stream;
static yoke_stream_end end;
static yoke_stream_span span;

static void close_handle(yoke_handle handle)
{
    CHECK_OK(yoke_stream_close(handle));
}

static void create(yoke_stream_config config)
{
    if (role == C) {
        CHECK_OK(yoke_stream_create("s", &config, &stream));
        after_case(close_handle, stream);
    }
    stream = share(C, stream);
}

static void open_end(yoke_stream_role which)
{
    CHECK_OK(yoke_stream_open("s", which, YOKE_NO_WAIT, &end));
}

static void open_both(yoke_stream_config config)
{
    create(config);
    if (role != C) {
        open_end(role == A ? YOKE_STREAM_WRITER : YOKE_STREAM_READER);
        after_case(close_handle, end);
    }
    meet();
}

static yoke_stream_status status(void)
{
    yoke_stream_status result;
    CHECK_OK(yoke_stream_describe(end, &result));
    return result;
}

static int try_acquire(size_t least, size_t most)
{
    return yoke_stream_acquire(end, least, most, YOKE_NO_WAIT, &span);
}

static void write_block(uint32_t size, uint32_t seed)
{
    CHECK_OK(yoke_stream_acquire(end, size, size, patiently(), &span));
    fill_pattern(span.bytes, size, seed);
    CHECK_OK(yoke_stream_release(end, size));
}

static void read_block(uint32_t size, uint32_t seed)
{
    CHECK_OK(yoke_stream_acquire(end, size, size, patiently(), &span));
    CHECK(has_pattern(span.bytes, size, seed));
    CHECK_OK(yoke_stream_release(end, size));
}

static void put_mark(uint32_t value)
{
    CHECK_OK(yoke_stream_put_attribute(end, &(yoke_stream_attribute){.value = value}, NULL, patiently()));
}

static uint32_t take_mark(void)
{
    yoke_stream_attribute attribute;
    CHECK_OK(yoke_stream_take_attribute(end, patiently(), &attribute, NULL, 0));
    return attribute.value;
}

static void mistakes_are_refused(void)
{
    yoke_handle other;
    open_both((yoke_stream_config){.capacity = 40});
    CHECK_FAILS(yoke_stream_create("s", &(yoke_stream_config){.capacity = 40}, &other), EXISTS);
    CHECK_FAILS(yoke_stream_create("t", &(yoke_stream_config){0}, &other), ARGUMENT);
    CHECK_FAILS(yoke_stream_create("t", &(yoke_stream_config){.capacity = UINT32_MAX}, &other), TOO_BIG);
    CHECK_FAILS(
        yoke_stream_create("t", &(yoke_stream_config){.capacity = 1, .attribute_area = 1 << 28}, &other),
        NO_MEMORY);
    CHECK_FAILS(yoke_stream_create("t", &(yoke_stream_config){.capacity = 1, .memory = &other}, &other),
                FOREIGN);
    CHECK_FAILS(yoke_stream_open("t", YOKE_STREAM_READER, briefly(), &other), NOT_FOUND);
    CHECK_FAILS(yoke_stream_open("s", YOKE_STREAM_WRITER, YOKE_NO_WAIT, &other), EXISTS);
    CHECK_FAILS(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &other), EXISTS);
    CHECK_FAILS(yoke_stream_release(stream, 0), BAD_HANDLE);
    CHECK_FAILS(yoke_stream_close(YOKE_NO_HANDLE), BAD_HANDLE);
    yoke_stream_end writer = share(A, end);
    if (role != A) {
        CHECK_FAILS(yoke_stream_cancel(writer), BAD_HANDLE);
        CHECK_FAILS(yoke_stream_close(writer), BAD_HANDLE);
    }
    if (role == C)
        return;
    CHECK_FAILS(try_acquire(0, 1), ARGUMENT);
    CHECK_FAILS(try_acquire(2, 1), ARGUMENT);
    CHECK_FAILS(try_acquire(41, SIZE_MAX), TOO_BIG);
    CHECK_FAILS(yoke_stream_release(end, 1), NOT_OWNER);
    CHECK_FAILS(yoke_stream_set_watermark(end, 41), TOO_BIG);
    CHECK_FAILS(yoke_stream_set_note(end, YOKE_STREAM_NOTES, 0), ARGUMENT);
    CHECK_EQUAL(yoke_stream_put_attribute(end, &(yoke_stream_attribute){0}, NULL, patiently()),
                role == A ? YOKE_ERROR_TOO_BIG : YOKE_ERROR_BAD_HANDLE);
    if (role == B)
        CHECK_FAILS(yoke_stream_acquire(end, 1, 1, briefly(), &span), TIMEOUT);
}

static void own_memory_is_used(void)
{
    char *memory = scratch();
    open_both((yoke_stream_config){
        .capacity = 40, .attribute_area = 16, .memory = memory + 1, .attribute_memory = memory + 41});
    yoke_stream other;
    CHECK_FAILS(yoke_stream_create(NULL, &(yoke_stream_config){.capacity = 8, .memory = memory + 56}, &other),
                EXISTS);
    for (uint32_t round = 0; role != C && round < 3; round++) {
        if (role == A) {
            put_mark(round);
            write_block(40, round);
        } else {
            CHECK_EQUAL(take_mark(), round);
            read_block(40, round);
        }
        CHECK(span.bytes == memory + 1);
    }
}

static void ends_see_each_other(void)
{
    open_both((yoke_stream_config){.capacity = 40});
    if (role != C)
        CHECK_OK(yoke_stream_set_note(end, 3, 100 + (uint32_t)role));
    meet();
    if (role == C)
        return;
    uint32_t note;
    CHECK_OK(yoke_stream_peer_note(end, 3, &note));
    CHECK_EQUAL(note, 100 + !role);
    CHECK_EQUAL(status().peer, core_of(!role));
}

static void watermarks_decide_readiness(void)
{
    open_both((yoke_stream_config){.capacity = 40});
    if (role != C)
        CHECK_OK(yoke_stream_set_watermark(end, 30));
    if (role == A)
        write_block(29, 1);
    meet();
    if (role != C)
        CHECK_FAILS(yoke_wait_any(&end, 1, briefly()), TIMEOUT);
    meet();
    if (role == A) {
        linger();
        write_block(1, 2);
        CHECK_EQUAL(yoke_wait_any(&end, 1, patiently()), 0);
        CHECK(status().room >= 30);
        linger();
        CHECK_OK(yoke_stream_finish(end));
        CHECK_FAILS(try_acquire(1, 1), END);
    }
    if (role == B) {
        CHECK_EQUAL(yoke_wait_any(&end, 1, patiently()), 0);
        CHECK_EQUAL(status().data, 30);
        linger();
        read_block(29, 1);
        CHECK_EQUAL(yoke_wait_any(&end, 1, patiently()), 0);
        CHECK_FAILS(try_acquire(2, 2), TOO_BIG);
        read_block(1, 2);
        CHECK_FAILS(try_acquire(1, 1), END);
    }
}

static void a_closed_end_is_reported_and_reopened(void)
{
    create((yoke_stream_config){.capacity = 40, .attribute_area = 32});
    if (role == B) {
        open_end(YOKE_STREAM_READER);
        CHECK_FAILS(status().peer, NOT_FOUND);
        CHECK_FAILS(yoke_stream_acquire(end, 1, 1, briefly(), &span), TIMEOUT);
    }
    meet();
    if (role == A) {
        open_end(YOKE_STREAM_WRITER);
        write_block(10, 1);
        CHECK_OK(try_acquire(5, 5));
        put_mark(666);
        linger();
        close_handle(end);
    }
    if (role == B) {
        read_block(10, 1);
        CHECK_FAILS(yoke_stream_acquire(end, 1, 1, patiently(), &span), PEER_GONE);
        CHECK_EQUAL(yoke_wait_any(&end, 1, YOKE_NO_WAIT), 0);
    }
    meet();
    if (role == C) {
        linger();
        open_end(YOKE_STREAM_WRITER);
        after_case(close_handle, end);
        write_block(40, 2);
        CHECK_FAILS(yoke_stream_acquire(end, 1, 1, patiently(), &span), PEER_GONE);
    }
    if (role == B) {
        CHECK_EQUAL(yoke_stream_await_peer(end, patiently()), core_of(C));
        CHECK_OK(yoke_stream_acquire(end, 40, 40, patiently(), &span));
        close_handle(end);
    }
    meet();
    if (role == A) {
        open_end(YOKE_STREAM_READER);
        read_block(40, 2);
        close_handle(end);
    }
}

/* Traffic in which each byte and each attribute follows from its position, whatever is cancelled or flushed.
 */

static uint8_t byte_at(uint32_t position)
{
    return (uint8_t)(position * 0x9E3779B1u >> 24);
}

static void fill_from(uint32_t position)
{
    for (uint32_t i = 0; i < span.size; i++)
        ((uint8_t *)span.bytes)[i] = byte_at(position + i);
}

static void check_from(uint32_t position)
{
    for (uint32_t i = 0; i < span.size; i++)
        CHECK_EQUAL(((volatile uint8_t *)span.bytes)[i], byte_at(position + i));
}

static uint32_t flush_randomly(uint32_t *seed)
{
    yoke_stream_flushed flushed;
    CHECK_OK(yoke_stream_flush(end, (yoke_stream_flush_mode)random_below(seed, 2), patiently(), &flushed));
    return flushed.size;
}

static void write_randomly(uint32_t capacity, uint32_t steps, bool flushing)
{
    uint32_t seed = capacity;
    uint32_t position = 0;
    uint32_t attributes = 0;
    uint8_t payload[20];
    while (steps--) {
        uint32_t most = 1 + random_below(&seed, capacity);
        CHECK_OK(yoke_stream_acquire(end, random_below(&seed, 2) ? 1 : most, most, patiently(), &span));
        uint32_t choice = random_below(&seed, 16);
        if (choice == 0) {
            memset(span.bytes, 0xEE, span.size);
            put_mark(~position);
            CHECK_EQUAL(yoke_stream_cancel(end), span.size);
            continue;
        }
        if (choice < 4) {
            yoke_stream_attribute attribute = {attributes++, position, random_below(&seed, sizeof payload)};
            fill_pattern(payload, attribute.size, position);
            CHECK_OK(yoke_stream_put_attribute(end, &attribute, payload, patiently()));
        }
        fill_from(position);
        CHECK_OK(yoke_stream_release(end, span.size));
        position += span.size;
        if (flushing && random_below(&seed, 4) == 0)
            position -= flush_randomly(&seed);
    }
    CHECK_OK(yoke_stream_set_note(end, 0, position));
    CHECK_OK(yoke_stream_set_note(end, 1, attributes));
    CHECK_OK(yoke_stream_finish(end));
}

static void read_randomly(uint32_t capacity, bool flushing)
{
    uint32_t seed = capacity + 1;
    uint32_t position = 0;
    uint32_t attributes = 0;
    uint8_t payload[20];
    for (int result = YOKE_OK; result != YOKE_ERROR_END;) {
        result = yoke_stream_acquire(end, 1, 1 + random_below(&seed, capacity), patiently(), &span);
        if (result == YOKE_OK) {
            check_from(position);
            uint32_t size = random_below(&seed, 4) ? span.size : random_below(&seed, span.size);
            CHECK_OK(yoke_stream_release(end, size));
            CHECK_EQUAL(yoke_stream_cancel(end), span.size - size);
            position += size;
            if (flushing && random_below(&seed, 16) == 0)
                position += flush_randomly(&seed);
        } else if (result == YOKE_ERROR_ATTRIBUTE) {
            yoke_stream_attribute attribute;
            int taken = yoke_stream_take_attribute(end, patiently(), &attribute, payload, sizeof payload);
            if (flushing && (taken == YOKE_ERROR_STATE || taken == YOKE_ERROR_END))
                continue;
            CHECK_OK(taken);
            CHECK_EQUAL(attribute.value, position);
            CHECK(has_pattern(payload, attribute.size, position));
            CHECK(flushing ? attribute.type >= attributes : attribute.type == attributes);
            attributes = attribute.type + 1;
        } else {
            CHECK_FAILS(result, END);
        }
    }
    uint32_t note;
    CHECK_OK(yoke_stream_peer_note(end, 0, &note));
    CHECK_EQUAL(position, note);
    CHECK_OK(yoke_stream_peer_note(end, 1, &note));
    CHECK(flushing || attributes == note);
}

static void exchange(yoke_stream_config config, bool flushing)
{
    open_both(config);
    if (role == A)
        write_randomly(config.capacity, is_linux(A) && is_linux(B) ? 10000 : 400, flushing);
    if (role == B)
        read_randomly(config.capacity, flushing);
}

static void random_traffic_arrives_whole(void)
{
    exchange((yoke_stream_config){.capacity = 40, .attribute_area = 77}, false);
}

static void random_traffic_arrives_through_caches_and_the_foot(void)
{
    exchange(
        (yoke_stream_config){
            .capacity = 301, .foot = 50, .attribute_area = 200, .region = yoke_region_id("CACHED")},
        false);
}

static void flushes_race_with_the_other_end(void)
{
    exchange((yoke_stream_config){.capacity = 97, .foot = 8, .attribute_area = 100}, true);
}

/* Whatever one word holds, each call returns and each span lies in the ring. */
static void use_scribbled(yoke_stream_end either, const uint8_t *ring, uint32_t *corruptions)
{
    uint8_t payload[8];
    for (uint32_t round = 0; round < 3; round++) {
        int result = yoke_stream_acquire(either, 1, 15, YOKE_NO_WAIT, &span);
        *corruptions += result == YOKE_ERROR_CORRUPT;
        CHECK(result < 0 ||
              ((uint8_t *)span.bytes >= ring && (uint8_t *)span.bytes + span.size <= ring + 48));
        yoke_stream_put_attribute(either, &(yoke_stream_attribute){0}, NULL, YOKE_NO_WAIT);
        yoke_stream_take_attribute(either, YOKE_NO_WAIT, &(yoke_stream_attribute){0}, payload,
                                   sizeof payload);
        yoke_stream_release(either, span.size);
        yoke_stream_describe(either, &(yoke_stream_status){0});
        if (round)
            yoke_stream_flush(either, (yoke_stream_flush_mode)(round % 2), YOKE_NO_WAIT, NULL);
    }
}

static void scribble_once(uint32_t *seed, uint32_t *corruptions)
{
    uint8_t *ring = scratch();
    memset(ring + 48, 0x5A, 80);
    yoke_stream_config config = {
        .capacity = 40, .foot = 8, .attribute_area = 64, .memory = ring, .attribute_memory = ring + 128};
    yoke_stream_end ends[2];
    CHECK_OK(yoke_stream_create(NULL, &config, &stream));
    for (int which = 0; which < 2; which++)
        CHECK_OK(yoke_stream_open_handle(stream, (yoke_stream_role)which, &ends[which]));
    end = ends[YOKE_STREAM_WRITER];
    write_block(20, 0);
    put_mark(0);
    write_block(10, 0);

    uint32_t size;
    struct yoke_wire_stream *wire = yoke_object_state(stream, YOKE_KIND_STREAM, &size);
    uint32_t which = random_below(seed, 2);
    struct yoke_wire_stream_end *victim = &wire->ends[which];
    yoke_word *lines[] = {&victim->released, &victim->released, &victim->acquired,
                          &victim->flushes,  wire->owners,      (yoke_word *)(ring + 128)};
    uint32_t value =
        random_below(seed, 2) ? random_below(seed, 130) - 20 : random_below(seed, UINT32_MAX) << 8;
    yoke_poke(lines[random_below(seed, COUNT_OF(lines))] + random_below(seed, 4), value);
    use_scribbled(ends[!which], ring, corruptions);
    close_handle(ends[which]);
    int result = yoke_stream_open_handle(stream, (yoke_stream_role)which, &ends[which]);
    if (result == YOKE_OK) {
        use_scribbled(ends[which], ring, corruptions);
        close_handle(ends[which]);
    } else {
        CHECK_FAILS(result, CORRUPT);
    }
    close_handle(ends[!which]);
    close_handle(stream);
    for (uint32_t i = 48; i < 128; i++)
        CHECK_EQUAL(ring[i], 0x5A);
}

static void scribbled_state_is_an_error(void)
{
    if (role != A)
        return;
    uint32_t seed = 1 + (uint32_t)core_of(A);
    uint32_t corruptions = 0;
    for (int round = is_linux(A) ? 400 : 25; round--;)
        scribble_once(&seed, &corruptions);
    CHECK(corruptions > 0);
}

#ifdef __linux__
static void poll_for_data(void)
{
    CHECK_OK(yoke_stream_set_watermark(end, 8));
    CHECK_FAILS(yoke_descriptor_next(&end, 1), TIMEOUT);
    announce(1);
    do
        CHECK_EQUAL(poll(&(struct pollfd){.fd = yoke_descriptor(), .events = POLLIN}, 1, 60000), 1);
    while (yoke_descriptor_next(&end, 1) != 0);
    read_block(8, 1);
}

#define RECORD 8u

/* Each record is its number twice, behind an attribute with that number. It never ends by itself. */
static void write_records(uint32_t number)
{
    open_end(YOKE_STREAM_WRITER);
    for (uint32_t seed = number + 1;; number++) {
        CHECK_OK(yoke_stream_acquire(end, RECORD, RECORD, patiently(), &span));
        put_mark(number);
        memcpy(span.bytes, (uint32_t[]){number, number}, RECORD);
        CHECK_OK(yoke_stream_release(end, RECORD));
        yoke_stream_flushed flushed = {0};
        if (random_below(&seed, 8) == 0)
            CHECK_OK(yoke_stream_flush(end, YOKE_STREAM_FLUSH_AT_ATTRIBUTE, YOKE_NO_WAIT, &flushed));
        number -= flushed.size / RECORD;
    }
}

/* Reads record `number` and its attribute; false if the writer has gone. */
static bool read_record(uint32_t number)
{
    yoke_stream_attribute attribute;
    int result = yoke_stream_take_attribute(end, patiently(), &attribute, NULL, 0);
    if (result == YOKE_ERROR_PEER_GONE)
        return false;
    CHECK_EQUAL(result, 0);
    CHECK_EQUAL(attribute.value, number);
    CHECK_OK(yoke_stream_acquire(end, RECORD, RECORD, patiently(), &span));
    CHECK(memcmp(span.bytes, (uint32_t[]){number, number}, RECORD) == 0);
    CHECK_OK(yoke_stream_release(end, RECORD));
    return true;
}

static void kill_child(int child)
{
    int how;
    CHECK_OK(kill(child, SIGKILL));
    CHECK_EQUAL(waitpid(child, &how, 0), child);
    CHECK(WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL);
}

static void kill_writers(void)
{
    open_end(YOKE_STREAM_READER);
    uint32_t seed = 5;
    uint32_t number = 0;
    for (int round = 0; round < 25; round++) {
        int child = start_member(write_records, number);
        CHECK_OK(yoke_stream_await_peer(end, patiently()));
        for (uint32_t left = random_below(&seed, 100); left; left--)
            CHECK(read_record(number++));
        kill_child(child);
        AWAIT(status().peer == YOKE_ERROR_PEER_GONE);
        uint32_t last = number + status().data / RECORD;
        while (read_record(number))
            number++;
        CHECK_EQUAL(number, last);
        CHECK_EQUAL(status().room, status().capacity);
    }
    close_handle(end);
}

/* It never ends by itself. */
static void read_bytes(uint32_t position)
{
    open_end(YOKE_STREAM_READER);
    for (;;) {
        CHECK_OK(yoke_stream_acquire(end, 1, 7, patiently(), &span));
        check_from(position);
        CHECK_OK(yoke_stream_release(end, span.size));
        position += span.size;
    }
}

static void kill_readers(void)
{
    open_end(YOKE_STREAM_WRITER);
    uint32_t seed = 6;
    uint32_t position = 0;
    for (int round = 0; round < 25; round++) {
        int child = start_member(read_bytes, position - status().data);
        CHECK_OK(yoke_stream_await_peer(end, patiently()));
        int result = YOKE_OK;
        for (int left = 20 + (int)random_below(&seed, 100); result == YOKE_OK; left--) {
            if (left == 0)
                kill_child(child);
            result = yoke_stream_acquire(end, 1, 13, patiently(), &span);
            fill_from(position);
            CHECK_OK(yoke_stream_release(end, span.size));
            position += span.size;
            CHECK(result == YOKE_OK || left <= 0);
        }
        CHECK_FAILS(result, PEER_GONE);
        CHECK_EQUAL(status().data, status().capacity);
    }
    close_handle(end);
}

static void hold_and_stop(uint32_t size)
{
    open_end(YOKE_STREAM_READER);
    CHECK_OK(try_acquire(size, size));
    CHECK_OK(raise(SIGSTOP));
    CHECK(has_pattern(span.bytes, size, 1));
    read_block(30, 3);
    close_handle(end); /* or the next role's create could adopt this stream */
}

static void flush_past_a_stopped_reader(void)
{
    open_end(YOKE_STREAM_WRITER);
    write_block(10, 1);
    write_block(30, 2);
    int child = start_member(hold_and_stop, 10);
    CHECK_EQUAL(waitpid(child, NULL, WUNTRACED), child);
    yoke_stream_flushed flushed;
    CHECK_OK(yoke_stream_flush(end, YOKE_STREAM_FLUSH_ALL, YOKE_NO_WAIT, &flushed));
    CHECK_EQUAL(flushed.size, 30);
    write_block(30, 3);
    CHECK_OK(kill(child, SIGCONT));
    finish_child(child);
    close_handle(end);
}
#endif

static void the_descriptor_tells_of_data(void)
{
    create((yoke_stream_config){.capacity = 40});
    if (role == C)
        return;
    open_end(role == A ? YOKE_STREAM_READER : YOKE_STREAM_WRITER);
    after_case(close_handle, end);
    if (role == A) {
        ON_LINUX(poll_for_data());
    } else {
        AWAIT(announced(A));
        write_block(8, 1);
    }
}

static void killed_writers_leave_whole_records(void)
{
    create((yoke_stream_config){.capacity = 100, .attribute_area = 150});
    if (role == A)
        ON_LINUX(kill_writers());
}

static void killed_readers_lose_nothing(void)
{
    create((yoke_stream_config){.capacity = 100, .foot = 4});
    if (role == A)
        ON_LINUX(kill_readers());
}

static void a_flush_needs_no_help(void)
{
    create((yoke_stream_config){.capacity = 40});
    if (role == A)
        ON_LINUX(flush_past_a_stopped_reader());
}

CASES(CASE(mistakes_are_refused), CASE(own_memory_is_used), CASE(ends_see_each_other),
      CASE(watermarks_decide_readiness), CASE(a_closed_end_is_reported_and_reopened),
      CASE(random_traffic_arrives_whole), CASE(random_traffic_arrives_through_caches_and_the_foot),
      CASE(flushes_race_with_the_other_end), CASE(scribbled_state_is_an_error),
      LINUX_CASE(the_descriptor_tells_of_data), LINUX_CASE(killed_writers_leave_whole_records),
      LINUX_CASE(killed_readers_lose_nothing), LINUX_CASE(a_flush_needs_no_help))
