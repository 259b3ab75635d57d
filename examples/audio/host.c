/* The core HOST: sends a recording through FILTER and METER, checks what comes back, and writes it. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

#include "report.h"
#include "wav.h"

#define HIGH_PASS_HERTZ 100
#define LOW_PASS_HERTZ 4000

struct pipeline {
    yoke_pool pool;
    yoke_queue filter;
    yoke_queue results;
    int rate;
    uint32_t channels;
    size_t block_bytes;
    uint64_t sent;
    uint64_t received;
    bool input_ended;
    /* For each block under way, by its number modulo BLOCKS. */
    struct block *copies[BLOCKS];
    yoke_time put_times[BLOCKS];
};

static int check(int result, const char *action)
{
    if (result < 0)
        errx(EXIT_FAILURE, "cannot %s: %s", action, yoke_error_text(result));
    return result;
}

/* Whether a wait that gave this result is worth repeating: a slow core is no error, but a dead one is. */
static bool keep_waiting(int result)
{
    if (result != YOKE_ERROR_TIMEOUT && result != YOKE_ERROR_NOT_FOUND)
        return false;
    for (int core = 0; core < yoke_core_count(); core++) {
        yoke_core_status status;
        check(yoke_core_describe(core, &status), "ask for a core's state");
        if (status.state == YOKE_CORE_FAILED || status.state == YOKE_CORE_OFFLINE)
            errx(EXIT_FAILURE, "the core %s has stopped", yoke_core_name(core));
    }
    return true;
}

static void wait_for_queue(const char *name, yoke_queue *queue)
{
    int result;
    do
        result = yoke_queue_open(name, yoke_after_ms(1000), queue);
    while (keep_waiting(result));
    check(result, "find a core's queue");
}

static void set_up(struct pipeline *pipeline)
{
    pipeline->block_bytes = sizeof(struct block) + pipeline->channels * sizeof(struct level);
    for (int index = 0; index < BLOCKS; index++)
        if (!(pipeline->copies[index] = malloc(pipeline->block_bytes)))
            err(EXIT_FAILURE, "cannot allocate memory");

    check(yoke_attach(), "attach");
    check(yoke_pool_create(NULL, (uint32_t)pipeline->block_bytes, BLOCKS, &pipeline->pool),
          "create the pool");
    check(yoke_queue_create(RESULT_QUEUE, &pipeline->results), "create the result queue");
    yoke_queue meter;
    wait_for_queue(METER_QUEUE, &meter); /* only to keep its booting out of the measurements */
    wait_for_queue(FILTER_QUEUE, &pipeline->filter);
}

static uint32_t coefficient(double hertz, int rate)
{
    return (uint32_t)lround(ldexp(1 - exp(-2 * M_PI * fmin(hertz, rate / 2.0) / rate), COEFFICIENT_BITS));
}

/* Sends until the pool is empty. That is all the flow control there is, and it bounds the memory. */
static void send_blocks(struct pipeline *pipeline)
{
    while (!pipeline->input_ended) {
        void *message;
        int result = yoke_pool_alloc(pipeline->pool, pipeline->block_bytes, YOKE_NO_WAIT, &message);
        if (result == YOKE_ERROR_TIMEOUT)
            return;
        check(result, "allocate a block");

        struct block *block = message;
        block->channels = pipeline->channels;
        block->high_pass = coefficient(HIGH_PASS_HERTZ, pipeline->rate);
        block->low_pass = coefficient(LOW_PASS_HERTZ, pipeline->rate);
        wav_read(block);
        pipeline->input_ended = block->frames == 0;

        uint64_t slot = pipeline->sent++ % BLOCKS;
        memcpy(pipeline->copies[slot], block, pipeline->block_bytes);
        pipeline->put_times[slot] = yoke_now();
        check(yoke_queue_put(pipeline->filter, block), "send a block");
    }
}

static void receive_blocks(struct pipeline *pipeline)
{
    void *batch[BLOCKS];
    int count;
    do
        count = yoke_queue_get_many(pipeline->results, yoke_after_ms(1000), batch, BLOCKS);
    while (keep_waiting(count));
    check(count, "get results");
    yoke_time now = yoke_now();

    for (int index = 0; index < count; index++) {
        const struct block *block = batch[index];
        uint64_t slot = pipeline->received++ % BLOCKS;
        struct block *expected = pipeline->copies[slot];
        filter_block(expected);
        meter_block(expected);
        if (memcmp(block, expected, pipeline->block_bytes) != 0)
            errx(EXIT_FAILURE, "block %llu differs from the same arithmetic in one process",
                 (unsigned long long)pipeline->received);
        if (block->frames > 0) {
            wav_write(block);
            report_add(block, now - pipeline->put_times[slot]);
        }
        check(yoke_message_free(batch[index]), "free a block");
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: yoke run -- IN.wav OUT.wav");
    SF_INFO info = wav_open(argv[1], argv[2]);
    struct pipeline pipeline = {.rate = info.samplerate, .channels = (uint32_t)info.channels};
    set_up(&pipeline);

    yoke_time start = yoke_now();
    while (!pipeline.input_ended || pipeline.received < pipeline.sent) {
        send_blocks(&pipeline);
        receive_blocks(&pipeline);
    }
    yoke_time elapsed = yoke_now() - start;
    wav_finish();

    printf("input       %s\noutput      %s\n", argv[1], argv[2]);
    printf("filter      high-pass at %d Hz, low-pass at %d Hz\n", HIGH_PASS_HERTZ, LOW_PASS_HERTZ);
    report_print(pipeline.rate, pipeline.channels, elapsed);
    for (int index = 0; index < BLOCKS; index++)
        free(pipeline.copies[index]);
    return EXIT_SUCCESS;
}
