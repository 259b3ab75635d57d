/* A core of any target that fails, hangs or works as its argument says. Without one it follows orders. */
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

#include "orders.h"

#ifdef __linux__
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#endif

#define VISIBLE __attribute__((noinline)) static

enum {
    WORK_MILLISECONDS = 2000 /* well beyond the watchdog's patience */
};

static volatile uintptr_t nowhere = 8;
static volatile uint32_t count;
static yoke_listener listener;
static yoke_queue queue;

static void check(int result)
{
    if (result < 0) {
        printf("subject: %s\n", yoke_error_text(result));
        exit(9);
    }
}

VISIBLE void crash(void)
{
    *(volatile uint32_t *)nowhere = 1; /* PLACE crash */
}

VISIBLE void give_up(void)
{
    abort(); /* PLACE give_up */
}

VISIBLE void crash_in_libc(void)
{
    count = (uint32_t)strlen((const char *)nowhere); /* PLACE crash_in_libc */
}

VISIBLE void crash_deep_in_libc(void)
{
    count = (uint32_t)printf("(%s)", (const char *)nowhere); /* PLACE crash_deep_in_libc */
}

VISIBLE void crash_in_yoke(void)
{
    count = (uint32_t)yoke_core_life(0, (yoke_life *)nowhere); /* PLACE crash_in_yoke */
}

VISIBLE void fail_assertion(void)
{
    assert(!nowhere); /* PLACE fail_assertion */
}

VISIBLE void spin(void)
{
    /* clang-format off */
    while (yoke_now() != YOKE_FOREVER) count++; /* PLACE spin */
    /* clang-format on */
}

static void spin_on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload, (void)context;
    spin();
}

static void stick_in_callback(void)
{
    check(yoke_event_listen(&listener, yoke_core_self(), 0, spin_on_event, NULL));
    check(yoke_event_post(yoke_core_self(), 0, 0));
    yoke_sleep_until(YOKE_FOREVER);
}

static void nap(void)
{
    yoke_sleep_until(yoke_after_ms(WORK_MILLISECONDS));
}

static void wait_in_vain(void)
{
    void *message;
    check(yoke_queue_get(queue, yoke_after_ms(WORK_MILLISECONDS), &message) == YOKE_ERROR_TIMEOUT ? 0 : -1);
}

static void compute(void)
{
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;)
        yoke_alive();
}

static void pass_messages(void)
{
    yoke_pool pool;
    void *message;
    check(yoke_pool_create(NULL, 8, 1, &pool));
    check(yoke_pool_alloc(pool, 8, YOKE_NO_WAIT, &message));
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;) {
        check(yoke_queue_put(queue, message));
        check(yoke_queue_get(queue, YOKE_NO_WAIT, &message));
    }
}

static void pass_bytes(void)
{
    yoke_stream stream;
    yoke_stream_end ends[2];
    yoke_stream_span span;
    check(yoke_stream_create(NULL, &(yoke_stream_config){.capacity = 64}, &stream));
    check(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &ends[0]));
    check(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &ends[1]));
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;) {
        for (int turn = 0; turn < 2; turn++) {
            check(yoke_stream_acquire(ends[turn], 64, 64, YOKE_NO_WAIT, &span));
            check(yoke_stream_release(ends[turn], span.size));
        }
    }
}

static void pass_frames(void)
{
    yoke_frame_pool pool;
    yoke_frame_queue frames;
    yoke_frame_end writer, reader;
    yoke_frame *frame;
    check(yoke_frame_pool_create(NULL, &(yoke_frame_pool_config){.count = 1}, &pool));
    check(yoke_frame_queue_create(NULL, NULL, &frames));
    check(yoke_frame_open_writer(frames, &writer));
    check(yoke_frame_open_reader(frames, &reader));
    check(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame));
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;) {
        check(yoke_frame_put(writer, 0, frame));
        check(yoke_frame_get(reader, 0, YOKE_NO_WAIT, &frame));
    }
}

/* Each wait is over before it would have gone to sleep. */
static void wait_briefly(void)
{
    void *message;
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;)
        check(yoke_queue_get(queue, yoke_now() + 1, &message) == YOKE_ERROR_TIMEOUT ? 0 : -1);
}

#ifdef __linux__
static void *crash_there(void *unused)
{
    crash();
    return unused;
}

static void crash_on_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, crash_there, NULL);
    pthread_join(thread, NULL);
}

VISIBLE void overflow(void) /* NOLINT(misc-no-recursion) */
{
    if (nowhere)
        overflow();
    count++;
}

static void poll_descriptor(void)
{
    for (yoke_time end = yoke_after_ms(WORK_MILLISECONDS); yoke_now() < end;) {
        check(yoke_descriptor_next(&queue, 1) == YOKE_ERROR_TIMEOUT ? 0 : -1);
        poll(&(struct pollfd){.fd = yoke_descriptor(), .events = POLLIN}, 1, WORK_MILLISECONDS);
    }
}

static void leave_with_7(int number)
{
    (void)number;
    _exit(7);
}

static void handle_own_crash(void)
{
    signal(SIGSEGV, leave_with_7);
    crash();
}

VISIBLE void deadlock(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    count = (uint32_t)pthread_mutex_lock(&mutex); /* PLACE deadlock */
}
#endif

static void count_change(int core, bool up, uint32_t boot, void *context)
{
    (void)up, (void)boot, (void)context;
    count += core == 0;
}

static void follow(uint32_t *message)
{
    yoke_life life;
    yoke_gate gate;
    enum order order = (enum order) * message;
    if (order == ORDER_CRASH)
        crash();
    if (order == ORDER_ECHO || order == ORDER_COUNT) {
        check(yoke_core_life(yoke_core_self(), &life));
        *message = order == ORDER_ECHO ? life.boot : count;
        check(yoke_queue_put(yoke_message_reply(message), message));
        return;
    }
    if (order != ORDER_HOLD)
        check(order == ORDER_SHARE ? yoke_message_share(message) : yoke_message_free(message));
    if (order == ORDER_LISTEN) {
        check(yoke_event_listen(&listener, 0, EVENT_MASKED, spin_on_event, NULL));
        check(yoke_event_mask(&listener));
    } else if (order == ORDER_GATE) {
        check(yoke_gate_open("gate", YOKE_FOREVER, &gate));
        check(yoke_gate_enter(gate, YOKE_FOREVER));
    } else if (order == ORDER_ALLOC) {
        check(yoke_heap_alloc(yoke_heap_of_region(0), 100, 0, &(void *){NULL}));
    } else if (order == ORDER_WATCH) {
        check(yoke_cores_watch(count_change, NULL));
    }
    check(yoke_event_send(0, EVENT_DONE, 0, YOKE_FOREVER));
}

static void serve(void)
{
    check(yoke_queue_create("subject", &queue));
    for (void *message;; follow(message))
        check(yoke_queue_get(queue, YOKE_FOREVER, &message));
}

/* clang-format off */
#define ACTION(name) {#name, name}
/* clang-format on */
static const struct {
    const char *name;
    void (*run)(void);
} actions[] = {
    ACTION(serve),
    ACTION(crash),
    ACTION(give_up),
    ACTION(crash_in_libc),
    ACTION(crash_deep_in_libc),
    ACTION(crash_in_yoke),
    ACTION(fail_assertion),
    ACTION(spin),
    ACTION(stick_in_callback),
    ACTION(nap),
    ACTION(wait_in_vain),
    ACTION(compute),
    ACTION(pass_messages),
    ACTION(pass_bytes),
    ACTION(pass_frames),
    ACTION(wait_briefly),
#ifdef __linux__
    ACTION(crash_on_thread),
    ACTION(overflow),
    ACTION(handle_own_crash),
    ACTION(deadlock),
    ACTION(poll_descriptor),
#endif
};

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "serve";
    if (strcmp(name, "stay_out") == 0)
        yoke_sleep_until(YOKE_FOREVER);
    check(yoke_attach());
    check(yoke_queue_create(NULL, &queue));
    printf("about to %s\n", name);
    for (size_t index = 0; index < sizeof actions / sizeof *actions; index++) {
        if (strcmp(actions[index].name, name) == 0) {
            actions[index].run();
            return 0;
        }
    }
    return 2;
}
