/* Seeded random operations on a frame pool and a queue, against a model. The model knows frames by number: it
 * counts the headers of each, and keeps each channel as an array. */
#include <string.h>

#include "frame_fixtures.h"

enum {
    FRAMES = 6,
    DUPLICATES = 7,
    HEADERS = FRAMES + DUPLICATES,
    READERS = 3,
    CHANNELS = 2,
    DEPTH = 4,
    VECTOR = 3,
    STEPS = 4000,
};

struct header {
    uint32_t number;
    bool duplicate;
};

struct channel {
    struct header headers[HEADERS];
    uint32_t count;
    uint32_t put_back; /* the first so many, which do not count against the depth */
};

static struct {
    uint32_t random;
    yoke_frame_pool pool;
    yoke_frame_queue queue;
    yoke_frame_end writer;
    yoke_frame_end readers[READERS];
    struct channel channels[READERS][CHANNELS];
    struct header held[HEADERS];
    yoke_frame *frames[HEADERS];
    uint32_t held_count;
    uint32_t next_number;
    uint32_t free;
    uint32_t free_duplicates;
    uint8_t references[STEPS * VECTOR];
} model;

static uint32_t below(uint32_t bound)
{
    return random_below(&model.random, bound);
}

static struct header duplicate_of(struct header header)
{
    model.references[header.number]++;
    model.free_duplicates--;
    return (struct header){header.number, true};
}

static void release(struct header header)
{
    model.free_duplicates += header.duplicate;
    model.free += --model.references[header.number] == 0;
}

static void hold(yoke_frame *frame, struct header header)
{
    CHECK_EQUAL(number_of(frame), header.number);
    model.frames[model.held_count] = frame;
    model.held[model.held_count++] = header;
}

/* Moves up to `most` random held frames to the end of the list, and returns where they begin. */
static uint32_t choose(uint32_t most)
{
    uint32_t first = model.held_count;
    for (; most && first; most--, first--) {
        uint32_t chosen = below(first);
        struct header header = model.held[chosen];
        yoke_frame *frame = model.frames[chosen];
        CHECK_EQUAL(number_of(frame), header.number);
        model.held[chosen] = model.held[first - 1];
        model.frames[chosen] = model.frames[first - 1];
        model.held[first - 1] = header;
        model.frames[first - 1] = frame;
    }
    return first;
}

static void allocate(uint32_t count)
{
    yoke_frame *frames[VECTOR];
    const yoke_frame_pool pools[VECTOR] = {model.pool, model.pool, model.pool};
    int result = count == 1 ? yoke_frame_alloc(model.pool, YOKE_NO_WAIT, frames)
                            : yoke_frame_alloc_many(pools, YOKE_NO_WAIT, frames, count);
    if (count > model.free) {
        bool has_reader = model.readers[0] || model.readers[1] || model.readers[2];
        CHECK(result == YOKE_ERROR_TIMEOUT || (result == YOKE_ERROR_PEER_GONE && !has_reader));
        return;
    }
    CHECK_OK(result);
    for (uint32_t i = 0; i < count; i++, model.free--) {
        uint32_t number = model.next_number++;
        model.references[number] = 1;
        hold(numbered(frames[i], number), (struct header){number, false});
    }
}

static void free_some(uint32_t most)
{
    uint32_t first = choose(most);
    if (first < model.held_count)
        CHECK_OK(yoke_frame_free_many(&model.frames[first], model.held_count - first));
    while (model.held_count > first)
        release(model.held[--model.held_count]);
}

static void duplicate(uint32_t most)
{
    uint32_t first = choose(most);
    uint32_t count = model.held_count - first;
    yoke_frame *frames[VECTOR];
    int expected = !count                          ? YOKE_ERROR_ARGUMENT
                   : count > model.free_duplicates ? YOKE_ERROR_NO_MEMORY
                                                   : YOKE_OK;
    CHECK_EQUAL(yoke_frame_duplicate_many(&model.frames[first], frames, count), expected);
    for (uint32_t i = 0; expected == YOKE_OK && i < count; i++)
        hold(frames[i], duplicate_of(model.held[first + i]));
}

static void put(uint32_t most)
{
    uint32_t first = choose(most);
    uint32_t count = model.held_count - first;
    uint32_t seats[READERS] = {0};
    uint32_t audience = 0;
    for (uint32_t seat = 0; seat < READERS; seat++) {
        if (model.readers[seat])
            seats[audience++] = seat;
    }
    audience += !audience;
    int expected = count * (audience - 1) > model.free_duplicates ? YOKE_ERROR_NO_MEMORY : YOKE_OK;
    uint32_t channels[VECTOR] = {0};
    uint32_t added[CHANNELS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        added[channels[i] = below(CHANNELS)]++;
        for (uint32_t reader = 0; reader < audience; reader++) {
            const struct channel *channel = &model.channels[seats[reader]][channels[i]];
            if (channel->count - channel->put_back + added[channels[i]] > DEPTH)
                expected = YOKE_ERROR_LIMIT;
        }
    }
    CHECK_EQUAL(yoke_frame_put_many(model.writer, channels, &model.frames[first], count),
                count ? expected : YOKE_ERROR_ARGUMENT);
    if (expected != YOKE_OK)
        return;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t reader = 0; reader < audience; reader++) {
            struct channel *channel = &model.channels[seats[reader]][channels[i]];
            channel->headers[channel->count++] =
                reader ? duplicate_of(model.held[first + i]) : model.held[first + i];
        }
    }
    model.held_count = first;
}

static void get(uint32_t count)
{
    uint32_t seat = below(READERS);
    uint32_t channels[VECTOR] = {0};
    uint32_t wanted[CHANNELS] = {0};
    int expected = YOKE_OK;
    for (uint32_t i = 0; i < count; i++) {
        channels[i] = below(CHANNELS);
        if (++wanted[channels[i]] > model.channels[seat][channels[i]].count)
            expected = YOKE_ERROR_TIMEOUT;
    }
    if (!model.readers[seat])
        expected = YOKE_ERROR_BAD_HANDLE;
    yoke_frame *frames[VECTOR];
    CHECK_EQUAL(yoke_frame_get_many(model.readers[seat], channels, YOKE_NO_WAIT, frames, count), expected);
    for (uint32_t i = 0; expected == YOKE_OK && i < count; i++) {
        struct channel *channel = &model.channels[seat][channels[i]];
        hold(frames[i], channel->headers[0]);
        memmove(channel->headers, channel->headers + 1, --channel->count * sizeof(struct header));
        channel->put_back -= channel->put_back != 0;
    }
}

static void put_back(uint32_t random)
{
    uint32_t seat = below(READERS);
    uint32_t last = choose(1);
    if (!model.readers[seat] || last == model.held_count)
        return;
    struct channel *channel = &model.channels[seat][random % CHANNELS];
    CHECK_OK(yoke_frame_put_back(model.readers[seat], random % CHANNELS, model.frames[last]));
    memmove(channel->headers + 1, channel->headers, channel->count++ * sizeof(struct header));
    channel->headers[0] = model.held[--model.held_count];
    channel->put_back++;
}

static void close_reader(uint32_t seat)
{
    if (!model.readers[seat])
        return;
    close_end(model.readers[seat]);
    model.readers[seat] = YOKE_NO_HANDLE;
    for (struct channel *channel = model.channels[seat]; channel < model.channels[seat] + CHANNELS;
         channel++) {
        while (channel->count)
            release(channel->headers[--channel->count]);
        channel->put_back = 0;
    }
}

static void change_ends(void)
{
    uint32_t seat = 0;
    while (seat < READERS && model.readers[seat])
        seat++;
    uint32_t choice = below(5);
    if (choice == 0) {
        close_end(model.writer);
        model.writer = open_writer(model.queue);
    } else if (choice <= 2 && seat < READERS) {
        model.readers[seat] = open_reader(model.queue);
    } else {
        close_reader(below(READERS));
    }
}

static void compare(void)
{
    yoke_frame_pool_stats stats = stats_of(model.pool);
    CHECK_EQUAL(stats.free, model.free);
    CHECK_EQUAL(stats.free_duplicates, model.free_duplicates);
    uint32_t first = 0;
    uint32_t channel = below(CHANNELS);
    for (uint32_t seat = READERS; seat--;) {
        if (model.readers[seat])
            CHECK_EQUAL(yoke_frame_count(model.readers[first = seat], channel),
                        model.channels[seat][channel].count);
    }
    CHECK_EQUAL(yoke_frame_count(model.writer, channel), model.channels[first][channel].count);
}

/* The three cores run at once, each with its own objects. */
static void calls_agree_with_the_model(void)
{
    static void (*const steps[])(uint32_t) = {allocate, allocate, free_some, free_some, duplicate, put,
                                              put,      get,      get,       get,       get,       put_back};
    memset(&model, 0, sizeof model);
    model.random = 1 + (uint32_t)(role * ROLES + yoke_core_self());
    model.free = FRAMES;
    model.free_duplicates = DUPLICATES;
    yoke_frame_pool_config config = two_planes(FRAMES, DUPLICATES);
    config.region = role == B ? yoke_region_id("CACHED") : 0;
    CHECK_OK(yoke_frame_pool_create(NULL, &config, &model.pool));
    CHECK_OK(
        yoke_frame_queue_create(NULL, &(yoke_frame_queue_config){READERS, CHANNELS, DEPTH}, &model.queue));
    model.writer = open_writer(model.queue);

    for (uint32_t step = 0; step < STEPS; step++) {
        if (below(40) == 0)
            change_ends();
        else
            steps[below(COUNT_OF(steps))](1 + below(VECTOR));
        compare();
    }
    CHECK(model.next_number > STEPS / 50);
    free_some(HEADERS);
    for (uint32_t seat = 0; seat < READERS; seat++)
        close_reader(seat);
    close_end(model.writer);
    close_frame_queue(model.queue);
    close_frame_pool(model.pool);
}

CASES(CASE(calls_agree_with_the_model))
