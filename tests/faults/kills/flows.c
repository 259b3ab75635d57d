/* Deaths at the ends of streams and frame queues. */
#include <string.h>

#include "scenario.h"

#define RECORD sizeof(struct ticket)

static yoke_handle end; /* this member's */

static bool would_wait(int result)
{
    if (result == YOKE_ERROR_TIMEOUT || result == YOKE_ERROR_PEER_GONE || result == YOKE_ERROR_END)
        return true;
    MUST(result);
    return false;
}

/* Streams. The ring is so short that it wraps, and a writer may find it full. */

static yoke_stream stream;

static void build_stream(void)
{
    yoke_stream_config config = {.capacity = 4 * RECORD + 4, .foot = RECORD, .attribute_area = 128};
    MUST(yoke_stream_create("stream", &config, &stream));
    audit_closes(stream);
}

static bool write_record(bool with_attribute)
{
    yoke_stream_span span;
    if (would_wait(yoke_stream_acquire(end, RECORD, RECORD, YOKE_NO_WAIT, &span)))
        return false;
    struct ticket ticket = tally_offer(YOKE_PRIORITY_NORMAL);
    memcpy(span.bytes, &ticket, RECORD);
    if (with_attribute)
        would_wait(yoke_stream_put_attribute(end, &(yoke_stream_attribute){1, ticket.number, RECORD}, &ticket,
                                             YOKE_NO_WAIT));
    MUST(yoke_stream_release(end, RECORD));
    tally_accept(ticket);
    return true;
}

static bool flushes;

static bool read_record(void)
{
    yoke_stream_span span;
    yoke_stream_attribute attribute = {0};
    struct ticket ticket;
    int result;
    while ((result = yoke_stream_acquire(end, RECORD, RECORD, YOKE_NO_WAIT, &span)) == YOKE_ERROR_ATTRIBUTE) {
        result = yoke_stream_take_attribute(end, YOKE_NO_WAIT, &attribute, &ticket, RECORD);
        if (result < 0 && flushes)
            return false; /* the writer has taken it back */
        MUST(result);
        REQUIRE(attribute.size == RECORD && ticket.number == attribute.value);
    }
    if (would_wait(result))
        return false;
    memcpy(&ticket, span.bytes, RECORD);
    REQUIRE(!attribute.value || attribute.value == ticket.number || flushes);
    tally_taking(1);
    MUST(yoke_stream_release(end, RECORD));
    tally_taking(0);
    tally_receive(ticket);
    return true;
}

static void open_stream_reader(void)
{
    tally_open_reader();
    MUST(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &end));
}

static void open_stream_writer(void)
{
    MUST(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &end));
}

static void begin_writing(void)
{
    open_stream_writer();
    write_record(true);
    write_record(false);
}

static void acquire_and_cancel(void)
{
    yoke_stream_span span;
    int result = yoke_stream_acquire(end, 1, RECORD, YOKE_NO_WAIT, &span);
    if (result != YOKE_ERROR_ATTRIBUTE && !would_wait(result))
        MUST(yoke_stream_cancel(end));
}

static void write_stream(void)
{
    write_record(true);
    acquire_and_cancel();
    write_record(false);
    write_record(true);
    MUST(yoke_stream_close(end));
    open_stream_writer();
}

static void read_stream(void)
{
    read_record();
    acquire_and_cancel();
    read_record();
    read_record();
    MUST(yoke_stream_close(end));
    open_stream_reader();
}

static void read_the_rest(void)
{
    while (read_record())
        continue;
}

static void build_flushed_stream(void)
{
    build_stream();
    flushes = true;
}

static void flush(void)
{
    MUST(yoke_stream_flush(end, YOKE_STREAM_FLUSH_AT_ATTRIBUTE, PATIENTLY, NULL));
    MUST(yoke_stream_flush(end, YOKE_STREAM_FLUSH_ALL, PATIENTLY, NULL));
}

static void write_and_flush(void)
{
    write_record(true);
    flush();
    write_record(true);
}

static void read_and_flush(void)
{
    read_record();
    flush();
}

static void check_stream(void)
{
    yoke_stream_status status;
    yoke_stream_span span;
    if (!flushes)
        tally_check(0);
    flushes = false;
    open_stream_reader();
    audit_closes(end);
    REQUIRE(!read_record());
    open_stream_writer();
    audit_closes(end);
    MUST(yoke_stream_describe(end, &status));
    REQUIRE(status.room == status.capacity && status.attribute_data == 0);
    MUST(yoke_stream_acquire(end, status.capacity, status.capacity, YOKE_NO_WAIT, &span));
}

/* Frames. HOST is a second reader, so that every put makes duplicates. */

static yoke_frame_pool frame_pool;
static yoke_frame_queue frame_queue;

static void open_frame_reader(void)
{
    MUST(yoke_frame_open_reader(frame_queue, &end));
}

static void build_frames(void)
{
    yoke_frame_pool_config config = {.count = 16, .duplicates = 24, .planes = {{.size = RECORD}}};
    MUST(yoke_frame_pool_create("frames", &config, &frame_pool));
    MUST(yoke_frame_queue_create("frames", &(yoke_frame_queue_config){.depth = 16}, &frame_queue));
    audit_closes(frame_pool);
    audit_closes(frame_queue);
}

static void build_shared_frames(void)
{
    build_frames();
    open_frame_reader();
}

static struct ticket *ticket_in(const yoke_frame *frame)
{
    yoke_frame_view view;
    MUST(yoke_frame_plane(frame, 0, &view));
    return view.buffer;
}

static void put_frames(size_t count)
{
    yoke_frame *frames[2];
    struct ticket tickets[2];
    MUST(yoke_frame_alloc_many((yoke_frame_pool[]){frame_pool, frame_pool}, PATIENTLY, frames, count));
    for (size_t index = 0; index < count; index++)
        tickets[index] = *ticket_in(frames[index]) = tally_offer(YOKE_PRIORITY_NORMAL);
    MUST(yoke_frame_put_many(end, NULL, frames, count));
    for (size_t index = 0; index < count; index++)
        tally_accept(tickets[index]);
}

static void open_frame_writer(void)
{
    MUST(yoke_frame_pool_open("frames", YOKE_NO_WAIT, &frame_pool));
    MUST(yoke_frame_open_writer(frame_queue, &end));
    put_frames(2);
}

static void write_frames(void)
{
    put_frames(2);
    MUST(yoke_frame_close_end(end));
}

static void duplicate_frames(void)
{
    yoke_frame *frame, *duplicate;
    MUST(yoke_frame_alloc(frame_pool, PATIENTLY, &frame));
    MUST(yoke_frame_duplicate(frame, &duplicate));
    MUST(yoke_frame_free(frame));
    MUST(yoke_frame_free(duplicate));
}

static void open_frame_pool(void)
{
    MUST(yoke_frame_pool_open("frames", YOKE_NO_WAIT, &frame_pool));
}

/* With `counts`, this is the reader that the tally follows. */
static bool get_frame(bool counts)
{
    static uint32_t last;
    yoke_frame *frame;
    if (would_wait(yoke_frame_get(end, 0, YOKE_NO_WAIT, &frame)))
        return false;
    struct ticket ticket = *ticket_in(frame);
    MUST(yoke_frame_put_back(end, 0, frame));
    MUST(yoke_frame_get(end, 0, YOKE_NO_WAIT, &frame));
    REQUIRE(ticket_in(frame)->number == ticket.number);
    if (counts) {
        tally_receive(ticket);
    } else {
        REQUIRE(ticket.number > last);
        last = ticket.number;
    }
    MUST(yoke_frame_free(frame));
    return true;
}

static void read_copies(void)
{
    get_frame(false);
    MUST(yoke_frame_close_end(end));
}

static void check_frame_pool(void)
{
    audit_frame_pool(frame_pool);
}

static void check_shared_frames(void)
{
    while (get_frame(true))
        continue;
    tally_check(0);
    MUST(yoke_frame_close_end(end));
    check_frame_pool();
}

/* Frames that were put with no reader open wait for this one. */
static void open_late_and_read(void)
{
    tally_open_reader();
    open_frame_reader();
    get_frame(true);
}

static void get_the_rest(void)
{
    while (get_frame(true))
        continue;
}

static void check_frames(void)
{
    tally_check(ANY_NUMBER);
    check_frame_pool();
}

static const struct part stream_writer = {.name = "writer", .prepare = begin_writing, .act = write_stream},
                         stream_reader = {.name = "reader",
                                          .prepare = open_stream_reader,
                                          .act = read_stream,
                                          .finish = read_the_rest},
                         flushing_writer = {.name = "writer",
                                            .prepare = begin_writing,
                                            .act = write_and_flush},
                         flushing_reader = {.name = "reader",
                                            .prepare = open_stream_reader,
                                            .act = read_and_flush,
                                            .finish = read_the_rest},
                         frame_writer = {.name = "writer", .prepare = open_frame_writer, .act = write_frames},
                         copy_reader = {.name = "reader", .prepare = open_frame_reader, .act = read_copies},
                         late_reader = {.name = "reader", .act = open_late_and_read, .finish = get_the_rest},
                         duplicator = {.name = "user", .prepare = open_frame_pool, .act = duplicate_frames};

const struct scenario flow_scenarios[] = {
    {"stream", build_stream, {&stream_writer, &stream_reader}, check_stream, ALONE},
    {"flush", build_flushed_stream, {&flushing_writer, &flushing_reader}, check_stream, ALONE},
    {"frame-pool", build_frames, {&duplicator, &duplicator}, check_frame_pool, ALONE},
    {"two-readers", build_shared_frames, {&frame_writer, &copy_reader}, check_shared_frames, ALONE},
    {"late-reader", build_frames, {&frame_writer, &late_reader}, check_frames, ALONE},
    {0},
};
