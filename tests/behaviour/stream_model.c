/* Both ends of a stream in one member, against a model that remembers where each byte lies. */
#include <string.h>

#include "harness/harness.h"

#define STEPS 250u
#define CAPACITY_MAX 48u
#define PAYLOAD_MAX 9u

/* Bytes and attributes are numbered from the start of a run. */
static struct model {
    yoke_stream_config config;
    uint32_t written, reserved; /* the writer holds the bytes between */
    uint32_t read, claimed;     /* the reader holds the bytes between */
    uint32_t stranded, oldest;  /* and these, from before its own flush */
    uint32_t pin_start, pin_end;
    uint32_t next_offset;
    uint32_t freed, taken, shown, put; /* attributes */
} model;

static struct {
    uint8_t offset;
    uint8_t value;
    uint8_t *seen_at; /* by the reader */
} bytes[STEPS * CAPACITY_MAX / 4];

static struct {
    uint32_t position;
    yoke_stream_attribute attribute;
} attributes[STEPS];

static yoke_stream_end reader, writer;
static uint8_t *ring;
static uint32_t seed;

static uint32_t below(uint32_t bound)
{
    return random_below(&seed, bound);
}

static uint32_t least_of(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* The oldest byte whose place the writer must leave alone. */
static uint32_t oldest_in_use(void)
{
    uint32_t oldest = model.stranded ? model.oldest : model.read;
    return oldest >= model.pin_start && oldest < model.pin_end ? model.pin_start - 1 : oldest;
}

/* The room at the next offset, and then at the start of the ring. */
static uint32_t room_ahead(uint32_t *at_start)
{
    uint32_t oldest = oldest_in_use();
    uint32_t first = oldest == model.reserved ? model.next_offset : bytes[oldest].offset;
    bool wrapped = oldest != model.reserved && first >= model.next_offset;
    *at_start = wrapped ? 0 : first;
    return (wrapped ? first : model.config.capacity) - model.next_offset;
}

static uint32_t attribute_bytes(uint32_t from, uint32_t to)
{
    uint32_t size = 0;
    for (; from < to; from++)
        size += YOKE_STREAM_ATTRIBUTE_BYTES + attributes[from].attribute.size;
    return size;
}

static void restart_if_empty(void)
{
    if (oldest_in_use() == model.reserved && model.freed == model.put)
        model.next_offset = 0;
}

static void check_span(const yoke_stream_span *span, uint32_t position, uint32_t size, uint32_t most,
                       uint32_t level, yoke_stream_cut cut)
{
    CHECK_EQUAL((uint8_t *)span->bytes - ring, bytes[position].offset);
    CHECK_EQUAL(span->size, least_of(size, most));
    CHECK_EQUAL(span->level, level - span->size);
    CHECK_EQUAL(span->cut, size >= most ? YOKE_STREAM_WHOLE : cut);
}

static void writer_acquires(void)
{
    if (model.reserved + CAPACITY_MAX > COUNT_OF(bytes))
        return;
    uint32_t most = 1 + below(model.config.capacity / (1 + below(3)) + 1);
    uint32_t least = 1 + below(least_of(most, model.config.capacity));
    yoke_stream_span span;
    int result = yoke_stream_acquire(writer, least, most, YOKE_NO_WAIT, &span);
    restart_if_empty();
    uint32_t at_start;
    uint32_t size = room_ahead(&at_start);
    if (size < least && at_start < least) {
        CHECK_FAILS(result, TIMEOUT);
        return;
    }
    CHECK_OK(result);
    if (size < least) {
        model.next_offset = 0;
        size = at_start;
        at_start = 0;
    }
    bytes[model.reserved].offset = (uint8_t)model.next_offset;
    check_span(&span, model.reserved, size, most, size + at_start,
               at_start ? YOKE_STREAM_WRAP : YOKE_STREAM_LEVEL);
    for (uint32_t i = 0; i < span.size; i++, model.reserved++) {
        bytes[model.reserved].offset = (uint8_t)model.next_offset++;
        bytes[model.reserved].value = ((uint8_t *)span.bytes)[i] = (uint8_t)below(256);
    }
}

static void writer_releases(void)
{
    uint32_t held = model.reserved - model.written;
    CHECK_FAILS(yoke_stream_release(writer, held + 1), NOT_OWNER);
    uint32_t size = below(2) ? held : below(held + 1);
    CHECK_OK(yoke_stream_release(writer, size));
    model.written += size;
    if (size)
        model.shown = model.put;
}

static void take_back(uint32_t position, uint32_t attribute)
{
    if (position != model.reserved)
        model.next_offset =
            position == oldest_in_use() ? bytes[position].offset : bytes[position - 1].offset + 1u;
    model.written = model.reserved = position;
    model.shown = model.put = attribute;
}

static void writer_cancels(void)
{
    CHECK_EQUAL(yoke_stream_cancel(writer), model.reserved - model.written);
    take_back(model.written, model.shown);
}

static void writer_puts(void)
{
    yoke_stream_attribute attribute = {below(9), below(1000), below(2) * below(PAYLOAD_MAX + 1)};
    uint8_t payload[PAYLOAD_MAX];
    fill_pattern(payload, attribute.size, attribute.value);
    int result = yoke_stream_put_attribute(writer, &attribute, payload, YOKE_NO_WAIT);
    attributes[model.put].position = model.written;
    attributes[model.put].attribute = attribute;
    if (attribute_bytes(model.shown, model.put + 1) > model.config.attribute_area) {
        CHECK_FAILS(result, TOO_BIG);
    } else if (attribute_bytes(model.freed, model.put + 1) > model.config.attribute_area) {
        CHECK_FAILS(result, TIMEOUT);
    } else {
        CHECK_OK(result);
        restart_if_empty();
        model.put++;
        if (model.reserved == model.written)
            model.shown = model.put;
    }
}

/* Flushes, and returns whether that should have met an attribute. */
static bool flush(yoke_stream_end end, bool all, yoke_stream_flushed *flushed)
{
    CHECK_OK(yoke_stream_flush(end, all ? YOKE_STREAM_FLUSH_ALL : YOKE_STREAM_FLUSH_AT_ATTRIBUTE,
                               YOKE_NO_WAIT, flushed));
    CHECK_EQUAL(flushed->found, !all && model.taken < model.shown);
    if (flushed->found)
        CHECK_EQUAL(flushed->attribute.value, attributes[model.taken].attribute.value);
    return flushed->found;
}

static void writer_flushes(void)
{
    bool all = below(2);
    yoke_stream_flushed flushed;
    bool found = flush(writer, all, &flushed);
    uint32_t position = all ? model.claimed : found ? attributes[model.taken].position : model.written;
    CHECK_EQUAL(flushed.size, model.written - position);
    if (all || found)
        take_back(position, model.taken);
}

static uint32_t bytes_before_attribute(void)
{
    return model.taken < model.shown ? attributes[model.taken].position - model.claimed : UINT32_MAX;
}

static void reader_acquires(void)
{
    uint32_t most = 1 + below(model.config.capacity + 1);
    uint32_t least = below(2) ? 1 : least_of(most, model.config.capacity);
    yoke_stream_span span;
    int result = yoke_stream_acquire(reader, least, most, YOKE_NO_WAIT, &span);
    uint32_t level = model.written - model.claimed;
    uint32_t before = bytes_before_attribute();
    if (!before || !level) {
        CHECK_EQUAL(result, before ? YOKE_ERROR_TIMEOUT : YOKE_ERROR_ATTRIBUTE);
        return;
    }
    uint32_t offset = bytes[model.claimed].offset;
    uint32_t in_lap = 1;
    while (in_lap < level && bytes[model.claimed + in_lap].offset)
        in_lap++;
    uint32_t reach = model.config.capacity + model.config.foot - offset;
    uint32_t size = model.config.foot ? least_of(level, reach) : in_lap;
    yoke_stream_cut cut = before <= size ? YOKE_STREAM_ATTRIBUTE
                          : size < level ? YOKE_STREAM_WRAP
                                         : YOKE_STREAM_LEVEL;
    size = least_of(size, before);
    if (size < least) {
        CHECK_EQUAL(result,
                    cut == YOKE_STREAM_LEVEL && least <= reach ? YOKE_ERROR_TIMEOUT : YOKE_ERROR_TOO_BIG);
        return;
    }
    CHECK_OK(result);
    check_span(&span, model.claimed, size, most, level, cut);
    if (span.size > in_lap && offset + in_lap < model.config.capacity) {
        model.pin_start = model.claimed + in_lap;
        model.pin_end = model.claimed + span.size;
    }
    for (uint32_t i = 0; i < span.size; i++)
        bytes[model.claimed++].seen_at = (uint8_t *)span.bytes + i;
}

static void reader_releases(void)
{
    uint32_t held = model.stranded + model.claimed - model.read;
    CHECK_FAILS(yoke_stream_release(reader, held + 1), NOT_OWNER);
    uint32_t size = below(2) ? held : below(held + 1);
    CHECK_OK(yoke_stream_release(reader, size));
    uint32_t stranded = least_of(size, model.stranded);
    model.stranded -= stranded;
    model.oldest += stranded;
    model.read += size - stranded;
    while (model.freed < model.taken && attributes[model.freed].position <= model.read)
        model.freed++;
}

static void reader_cancels(void)
{
    CHECK_EQUAL(yoke_stream_cancel(reader), model.stranded + model.claimed - model.read);
    model.claimed = model.read;
    model.taken = model.freed;
    model.stranded = model.pin_start = model.pin_end = 0;
}

static void reader_takes(void)
{
    yoke_stream_attribute attribute;
    uint8_t payload[PAYLOAD_MAX];
    uint32_t capacity = below(4) ? PAYLOAD_MAX : 0;
    int result = yoke_stream_take_attribute(reader, YOKE_NO_WAIT, &attribute, payload, capacity);
    if (bytes_before_attribute()) {
        CHECK_EQUAL(result, model.written > model.claimed ? YOKE_ERROR_STATE : YOKE_ERROR_TIMEOUT);
        return;
    }
    CHECK(memcmp(&attribute, &attributes[model.taken].attribute, sizeof attribute) == 0);
    if (attribute.size > capacity) {
        CHECK_FAILS(result, TOO_BIG);
        return;
    }
    CHECK(has_pattern(payload, attribute.size, attribute.value));
    model.taken++;
    CHECK_EQUAL(result, bytes_before_attribute() == 0);
    if (model.read == model.claimed)
        model.freed = model.taken;
}

static void reader_flushes(void)
{
    bool all = below(2);
    yoke_stream_flushed flushed;
    uint32_t size = flush(reader, all, &flushed) ? bytes_before_attribute() : model.written - model.claimed;
    CHECK_EQUAL(flushed.size, size);
    if (!size && !(all && model.taken < model.shown))
        return;
    if (!model.stranded)
        model.oldest = model.read;
    model.stranded += model.claimed - model.read;
    while (size--)
        bytes[model.claimed++].seen_at = NULL;
    model.read = model.claimed;
    model.freed = model.taken = all ? model.shown : model.taken;
}

static void compare(void)
{
    uint32_t reader_holds = model.stranded + model.claimed - model.read;
    for (uint32_t position = model.claimed, left = reader_holds; left; position--) {
        if (bytes[position - 1].seen_at) {
            CHECK_EQUAL(*bytes[position - 1].seen_at, bytes[position - 1].value);
            left--;
        }
    }
    uint32_t at_start;
    uint32_t room = room_ahead(&at_start);
    for (int writes = 0; writes < 2; writes++) {
        yoke_stream_status status;
        CHECK_OK(yoke_stream_describe(writes ? writer : reader, &status));
        CHECK_EQUAL(status.data, model.written - model.claimed);
        CHECK_EQUAL(status.room, room + at_start);
        CHECK_EQUAL(status.attribute_data, attribute_bytes(model.taken, model.shown));
        CHECK_EQUAL(status.attribute_room,
                    model.config.attribute_area - attribute_bytes(model.freed, model.put));
        CHECK_EQUAL(status.held, writes ? model.reserved - model.written : reader_holds);
        if (status.held && (writes || !model.stranded))
            CHECK_EQUAL(status.offset, bytes[writes ? model.written : model.read].offset);
    }
}

static void run_once(void)
{
    static void (*const operations[])(void) = {
        writer_acquires, writer_acquires, writer_acquires, writer_releases, writer_releases, writer_releases,
        reader_acquires, reader_acquires, reader_acquires, reader_releases, reader_releases, reader_takes,
        reader_takes,    writer_puts,     writer_cancels,  reader_cancels,  writer_flushes,  reader_flushes};
    model = (struct model){.config = {.capacity = 1 + below(CAPACITY_MAX),
                                      .foot = below(2) * below(20),
                                      .attribute_area = below(3) ? below(80) : 0,
                                      .region = below(2) ? 0 : yoke_region_id("CACHED")}};
    yoke_stream stream;
    CHECK_OK(yoke_stream_create(NULL, &model.config, &stream));
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
    CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &writer));
    CHECK_OK(yoke_stream_close(stream));
    yoke_stream_span span;
    CHECK_OK(yoke_stream_acquire(writer, 1, 1, YOKE_NO_WAIT, &span));
    CHECK_EQUAL(yoke_stream_cancel(writer), 1);
    ring = span.bytes;

    uint32_t choices =
        (uint32_t)COUNT_OF(operations) - below(5); /* some runs do without flushes or cancels */
    for (uint32_t step = 0; step < STEPS; step++) {
        operations[below(choices)]();
        compare();
    }
    CHECK_OK(yoke_stream_close(reader));
    CHECK_OK(yoke_stream_close(writer));
    CHECK_FAILS(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader), BAD_HANDLE);
}

static void random_operations_match_the_model(void)
{
    seed = 1 + (uint32_t)core_of(A);
    for (int runs = is_linux(A) ? 800 : 40; role == A && runs; runs--)
        run_once();
}

CASES(CASE(random_operations_match_the_model))
