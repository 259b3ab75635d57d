/* Both sides of the tests' system. Core 0 leads, as its arguments say, and core 1 obeys its messages.
 *
 *   tour N     N rounds through every kind of object
 *   ping N MS  N messages and their answers, with a pause after each; with N 0, for ever
 *   late       a message that waits for a busy reader
 *   crash      core 1 crashes, and answers once it has been restarted */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

enum order {
    ECHO,
    TOUR,
    DAWDLE,
    CRASH,
    QUIT
};

enum {
    EVENT = 5,
    BYTES = 48,
    DAWDLE_MILLISECONDS = 200
};

static yoke_queue requests, answers;
static yoke_pool pool;
static yoke_gate gate;
static yoke_stream_end stream;
static yoke_frame_end frames;
static volatile uint32_t events;
volatile uint32_t answered; /* for a debugger to read and change */

static void check_at(int result, int line)
{
    if (result < 0) {
        printf("line %d: %s\n", line, yoke_error_text(result));
        exit(1);
    }
}
#define CHECK(call) check_at(call, __LINE__)

static void send_order(enum order order)
{
    void *message;
    CHECK(yoke_pool_alloc(pool, sizeof(uint32_t), YOKE_FOREVER, &message));
    *(uint32_t *)message = order;
    CHECK(yoke_queue_put(requests, message));
}

static void await_answer(void)
{
    void *message;
    CHECK(yoke_queue_get(answers, YOKE_FOREVER, &message));
    CHECK(yoke_message_free(message));
}

static void move_bytes(void)
{
    yoke_stream_span span;
    CHECK(yoke_stream_acquire(stream, BYTES, BYTES, YOKE_FOREVER, &span));
    CHECK(yoke_stream_release(stream, BYTES));
}

static void lead_tour(yoke_frame_pool frame_pool, uint32_t round)
{
    yoke_trace_begin("round");
    send_order(TOUR);
    CHECK(yoke_event_send(1, EVENT, round, YOKE_FOREVER));
    move_bytes();
    yoke_frame *frame;
    CHECK(yoke_frame_alloc(frame_pool, YOKE_FOREVER, &frame));
    CHECK(yoke_frame_put(frames, 0, frame));
    await_answer();
    yoke_trace_end();
    yoke_sleep_until(yoke_after_ms(2));
}

static void follow_tour(void)
{
    static char from[256], to[sizeof from];
    static yoke_dma *dma;
    if (!dma)
        CHECK(yoke_dma_open(NULL, &dma));
    yoke_trace_begin("a \"name\" with \\, \n, </script> and \xc3\xa9");
    move_bytes();
    yoke_frame *frame;
    CHECK(yoke_frame_get(frames, 0, YOKE_FOREVER, &frame));
    CHECK(yoke_frame_free(frame));
    CHECK(yoke_gate_enter(gate, YOKE_FOREVER));
    yoke_dma_task task = {.copies = &(yoke_dma_copy){.to = to, .from = from, .size = sizeof from},
                          .count = 1};
    CHECK(yoke_dma_wait(dma, yoke_dma_start(dma, &task), YOKE_FOREVER));
    CHECK(yoke_gate_leave(gate));
    while (events <= answered)
        yoke_sleep_until(yoke_after_us(100));
    yoke_trace_value("level", -(int32_t)answered);
    yoke_trace_end();
}

static void count_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload, (void)context;
    events++;
}

__attribute__((noinline)) static void answer(void *message)
{
    answered++;
    CHECK(yoke_queue_put(answers, message));
}

static int follow(void)
{
    static yoke_listener listener;
    yoke_frame_queue frame_queue;
    CHECK(yoke_event_listen(&listener, 0, EVENT, count_event, NULL));
    CHECK(yoke_queue_open("answers", YOKE_FOREVER, &answers));
    CHECK(yoke_gate_open("turn", YOKE_FOREVER, &gate));
    CHECK(yoke_stream_open("samples", YOKE_STREAM_READER, YOKE_FOREVER, &stream));
    CHECK(yoke_frame_queue_open("video", YOKE_FOREVER, &frame_queue));
    CHECK(yoke_frame_open_reader(frame_queue, &frames));
    CHECK(yoke_queue_create("requests \"\033[2J", &requests));
    for (void *message;;) {
        CHECK(yoke_queue_get(requests, YOKE_FOREVER, &message));
        uint32_t order = *(uint32_t *)message;
        if (order == QUIT)
            return printf("answered %u\n", (unsigned)answered) < 0;
        if (order == TOUR)
            follow_tour();
        if (order == CRASH) {
            yoke_trace_begin("doomed");
            yoke_trace_mark("last words", 42);
            __builtin_trap();
        }
        answer(message);
        if (order == DAWDLE)
            yoke_sleep_until(yoke_after_ms(DAWDLE_MILLISECONDS));
    }
}

static void find_follower(void)
{
    CHECK(yoke_queue_open("requests \"\033[2J", YOKE_FOREVER, &requests));
}

static void ping(void)
{
    send_order(ECHO);
    await_answer();
}

static void outlive_crash(void)
{
    send_order(CRASH);
    for (yoke_life life; yoke_core_life(1, &life) == YOKE_OK && life.boot < 2;)
        yoke_sleep_until(yoke_after_ms(1));
    find_follower();
    ping();
}

static int lead(const char *plan, uint32_t count, uint32_t pause)
{
    yoke_stream whole;
    yoke_frame_pool frame_pool;
    yoke_frame_queue frame_queue;
    CHECK(yoke_pool_create("blocks", 64, 8, &pool));
    CHECK(yoke_queue_create("answers", &answers));
    CHECK(yoke_gate_create("turn", &gate));
    CHECK(yoke_stream_create("samples", &(yoke_stream_config){.capacity = 4 * BYTES}, &whole));
    CHECK(yoke_stream_open_handle(whole, YOKE_STREAM_WRITER, &stream));
    CHECK(yoke_frame_pool_create("pictures", &(yoke_frame_pool_config){.count = 2}, &frame_pool));
    CHECK(yoke_frame_queue_create("video", NULL, &frame_queue));
    CHECK(yoke_frame_open_writer(frame_queue, &frames));
    find_follower();
    for (uint32_t round = 0; strcmp(plan, "tour") == 0 && round < count; round++)
        lead_tour(frame_pool, round);
    for (uint32_t round = 0; strcmp(plan, "ping") == 0 && (!count || round < count); round++) {
        ping();
        yoke_sleep_until(yoke_after_ms(pause));
    }
    if (strcmp(plan, "late") == 0) {
        send_order(DAWDLE);
        send_order(ECHO);
        await_answer();
        await_answer();
    }
    if (strcmp(plan, "crash") == 0)
        outlive_crash();
    send_order(QUIT);
    for (yoke_life life; yoke_core_life(1, &life) == YOKE_OK && life.up;)
        yoke_sleep_until(yoke_after_ms(1));
    return 0;
}

int main(int argc, char **argv)
{
    CHECK(yoke_attach());
    if (yoke_core_self() == 1)
        return follow();
    return lead(argc > 1 ? argv[1] : "", argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0,
                argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 10) : 0);
}
