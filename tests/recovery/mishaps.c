/* Accidents that are known to wedge libraries of this kind. */
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/wait.h"
#include "host.h"
#include "ipc/lane.h"

#define SUBJECT_SLEEPS "any(.waits[]; .core == \"DSP\" and .name == \"subject\")"

static void a_blocked_receiver_is_killed_restarted_and_sent_to(void **state)
{
    (void)state;
    uint32_t boot = ask(ORDER_ECHO);
    await_status(SUBJECT_SLEEPS);
    OK(yoke_core_stop(DSP));
    OK(yoke_core_start(DSP));
    assert_int_equal(yoke_queue_core(subject), YOKE_ERROR_BAD_HANDLE);
    find_subject();
    await_status(SUBJECT_SLEEPS);
    assert_int_equal(ask(ORDER_ECHO), boot + 1);
}

/* Returns once a process of HOST that runs `body` has been killed, some microseconds after it attached. */
static void kill_in(void (*body)(void), unsigned microseconds)
{
    int ready[2];
    char byte;
    OK(pipe(ready));
    pid_t child = fork();
    if (child == 0) {
        if (yoke_attach() < 0 || write(ready[1], "", 1) != 1)
            _exit(1);
        for (;;)
            body();
    }
    close(ready[1]);
    assert_int_equal(read(ready[0], &byte, 1), 1);
    close(ready[0]);
    usleep(microseconds);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
}

static void create_and_close(void)
{
    yoke_pool made;
    if (yoke_pool_create("contested", 64, 4000, &made) == YOKE_OK)
        yoke_pool_close(made);
}

static void a_kill_while_creating_leaves_the_name_free(void **state)
{
    OK(end(state));
    for (unsigned round = 0; round < 20; round++) {
        kill_in(create_and_close, 37 * round);
        await_status("all(.members[]; .core != \"HOST\")");
        yoke_pool made;
        OK(yoke_attach());
        OK(yoke_pool_create("contested", 128, 3, &made));
        OK(yoke_detach());
    }
    OK(yoke_attach());
}

static void idle(void)
{
    pause();
}

static void the_host_dies_and_comes_back(void **state)
{
    have_done(ORDER_WATCH, YOKE_NO_HANDLE);
    uint32_t boot = ask(ORDER_ECHO);
    OK(end(state));
    kill_in(idle, 0);
    await_status("all(.members[]; .core != \"HOST\")");
    OK(yoke_attach());
    OK(yoke_pool_create(NULL, sizeof(uint32_t), BLOCKS, &pool));
    OK(yoke_queue_create(NULL, &replies));
    assert_int_equal(ask(ORDER_ECHO), boot);
    for (yoke_time deadline = patiently(); ask(ORDER_COUNT) != 4;) /* down, up, down, up */
        assert_true(yoke_now() < deadline);
}

static void memory_may_be_full_of_garbage(void **state)
{
    (void)state;
    yoke_pool_stats stats;
    OK(yoke_pool_close(pool));
    yoke_region_info region;
    OK(yoke_region_describe(1, &region));
    for (int fill = 0; fill < 4; fill++) {
        if (fill < 3) /* the last round finds what the one before has left */
            memset(region.base, (int[]){0xFF, 0xA5, 0x01}[fill], region.size);
        OK(yoke_pool_create_with(NULL, &(yoke_pool_config){.blocks = {{4, BLOCKS}}, .region = 1}, &pool));
        OK(yoke_core_stop(DSP));
        OK(yoke_core_start(DSP));
        find_subject();
        ask(ORDER_ECHO);
        OK(yoke_pool_describe(pool, 0, &stats));
        assert_int_equal(stats.free, BLOCKS);
        OK(yoke_pool_close(pool));
    }
}

static void doorbells_are_only_hints(void **state)
{
    (void)state;
    OK(yoke_core_stop(DSP));
    for (int ring = 0; ring < 1000; ring++)
        yoke_port_ring(DSP, UINT32_MAX);
    OK(yoke_core_start(DSP));
    find_subject();
    await_status(SUBJECT_SLEEPS);
    /* This is what a sender leaves that dies between clearing the signal and ringing. */
    yoke_poke(&yoke_queue_find(subject)->signal.wanted, 0);
    send_order(ORDER_ECHO, replies);
    kill_in(idle, 0);
    OK(get_and_free(replies, patiently()));
}

static void a_timed_send_to_a_halted_peer_ends(void **state)
{
    (void)state;
    have_done(ORDER_LISTEN, YOKE_NO_HANDLE);
    OK(yoke_event_send(DSP, EVENT_MASKED, 0, patiently()));
    assert_int_equal(yoke_event_send(DSP, EVENT_MASKED, 0, yoke_after_ms(5)), YOKE_ERROR_TIMEOUT);
    OK(yoke_core_halt(DSP));
    assert_int_equal(yoke_event_send(DSP, EVENT_MASKED, 0, patiently()), YOKE_ERROR_PEER_GONE);
    void *message;
    OK(yoke_pool_alloc(pool, 1, YOKE_NO_WAIT, &message));
    assert_int_equal(yoke_queue_put(subject, message), YOKE_ERROR_BAD_HANDLE);
    OK(yoke_message_free(message));
}

static void ignore(int number)
{
    (void)number;
}

#define LASTS(call, result)                     \
    do {                                        \
        yoke_time deadline = yoke_after_ms(20); \
        assert_int_equal(call, result);         \
        assert_true(yoke_now() >= deadline);    \
    } while (0)

static void signals_neither_end_nor_prolong_a_wait(void **state)
{
    (void)state;
    void *message;
    yoke_handle handle;
    yoke_gate gate;
    OK(yoke_gate_create("gate", &gate));
    have_done(ORDER_GATE, YOKE_NO_HANDLE);
    for (int block = 0; block < BLOCKS; block++)
        OK(yoke_pool_alloc(pool, 1, patiently(), &message));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    LASTS(yoke_queue_get(replies, deadline, &message), YOKE_ERROR_TIMEOUT);
    LASTS(yoke_wait_any(&replies, 1, deadline), YOKE_ERROR_TIMEOUT);
    LASTS(yoke_pool_alloc(pool, 1, deadline, &message), YOKE_ERROR_TIMEOUT);
    LASTS(yoke_gate_enter(gate, deadline), YOKE_ERROR_TIMEOUT);
    LASTS(yoke_queue_open("nothing", deadline, &handle), YOKE_ERROR_NOT_FOUND);
    LASTS(yoke_event_send(DSP, 0, 0, deadline), YOKE_ERROR_NO_LISTENER);
    LASTS((yoke_sleep_until(deadline), 0), 0);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

int test_mishaps(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_blocked_receiver_is_killed_restarted_and_sent_to),
        TEST(a_kill_while_creating_leaves_the_name_free),
        TEST(the_host_dies_and_comes_back),
        TEST(memory_may_be_full_of_garbage),
        TEST(doorbells_are_only_hints),
        TEST(a_timed_send_to_a_halted_peer_ends),
        TEST(signals_neither_end_nor_prolong_a_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
