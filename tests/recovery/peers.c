/* What a core sees when its peer dies. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/wire.h"
#include "host.h"

#define GONE(call) assert_int_equal(call, YOKE_ERROR_PEER_GONE)
#define STILL_WAITS(queue) assert_int_equal(get_and_free(queue, yoke_after_ms(5)), YOKE_ERROR_TIMEOUT)

static void a_held_request_ends_one_get(void **state)
{
    (void)state;
    yoke_queue named;
    OK(yoke_queue_create("replies", &named));
    have_done(ORDER_HOLD, named);
    send_order(ORDER_CRASH, YOKE_NO_HANDLE);
    GONE(get_and_free(named, patiently()));
    STILL_WAITS(named);
    STILL_WAITS(replies);
}

static void answers_come_before_the_error(void **state)
{
    (void)state;
    ask(ORDER_ECHO);
    send_order(ORDER_ECHO, replies);
    send_order(ORDER_ECHO, replies);
    have_done(ORDER_HOLD, replies);
    crash_subject();
    OK(get_and_free(replies, YOKE_NO_WAIT));
    OK(get_and_free(replies, YOKE_NO_WAIT));
    assert_int_equal(yoke_wait_any(&replies, 1, YOKE_NO_WAIT), 0);
    GONE(get_and_free(replies, YOKE_NO_WAIT));
    ask(ORDER_ECHO);
}

static void a_queued_request_is_counted_as_undelivered(void **state)
{
    (void)state;
    yoke_life before, after;
    OK(yoke_core_life(DSP, &before));
    send_order(ORDER_GATE, YOKE_NO_HANDLE);
    await_status(".waits == [{member: 1, core: \"DSP\", for: \"names\", name: \"gate\"}]");
    send_order(ORDER_ECHO, replies);
    OK(yoke_core_stop(DSP));
    GONE(get_and_free(replies, patiently()));
    OK(yoke_core_life(DSP, &after));
    assert_int_equal(after.undelivered, before.undelivered + 1);
    assert_false(after.up);
    assert_int_equal(after.state, YOKE_CORE_OFFLINE);
}

static void a_request_that_was_just_freed_counts(void **state)
{
    (void)state;
    have_done(ORDER_FREE, replies);
    OK(yoke_core_stop(DSP));
    GONE(get_and_free(replies, patiently()));
}

static void only_an_unnamed_queue_misses_its_last_sender(void **state)
{
    (void)state;
    yoke_queue named;
    OK(yoke_queue_create("server", &named));
    send_order(ORDER_ECHO, named);
    OK(get_and_free(named, patiently()));
    ask(ORDER_ECHO);
    OK(yoke_core_stop(DSP));
    GONE(get_and_free(replies, patiently()));
    STILL_WAITS(named);
}

/* Starts a second server, which takes one request. It gives that back when the next message comes; or, if it
 * is ORDER_FREE, frees it. Then it detaches. */
static pid_t start_second_server(yoke_queue *server)
{
    pid_t process = fork();
    if (process != 0) {
        OK(yoke_queue_open("second", patiently(), server));
        return process;
    }
    void *request;
    bool failed = yoke_attach() || yoke_queue_create("second", server) ||
                  yoke_queue_get(*server, patiently(), &request);
    if (!failed && *(uint32_t *)request == ORDER_FREE)
        failed = yoke_message_free(request);
    else if (!failed)
        failed = get_and_free(*server, patiently()) || yoke_queue_put(yoke_message_reply(request), request);
    _exit(failed || yoke_detach());
}

static void await_success(pid_t process)
{
    int status = -1;
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_int_equal(status, 0);
}

static void a_get_goes_on_while_another_server_has_a_request(void **state)
{
    (void)state;
    yoke_queue second;
    pid_t process = start_second_server(&second);
    send_order_to(second, ORDER_ECHO, replies);
    ask(ORDER_ECHO);
    OK(yoke_core_stop(DSP));
    STILL_WAITS(replies);
    send_order_to(second, ORDER_ECHO, YOKE_NO_HANDLE);
    OK(get_and_free(replies, patiently()));
    await_success(process);
}

static void a_server_that_frees_a_request_and_detaches_is_no_loss(void **state)
{
    (void)state;
    yoke_queue second;
    pid_t process = start_second_server(&second);
    send_order_to(second, ORDER_FREE, replies);
    await_success(process);
    await_status(".members | length == 2");
    STILL_WAITS(replies);
}

static void a_client_that_has_reconnected_gets_no_stale_error(void **state)
{
    (void)state;
    ask(ORDER_ECHO);
    crash_subject();
    STILL_WAITS(replies);
}

static void a_tied_queue_fails_while_its_core_is_down(void **state)
{
    (void)state;
    assert_int_equal(yoke_queue_tie(replies, 2), YOKE_ERROR_ARGUMENT);
    assert_int_equal(yoke_queue_tie(subject, DSP), YOKE_ERROR_BAD_HANDLE);
    OK(yoke_queue_tie(replies, DSP));
    STILL_WAITS(replies);
    crash_subject();
    GONE(get_and_free(replies, patiently()));
    STILL_WAITS(replies);
    OK(yoke_core_stop(DSP));
    GONE(get_and_free(replies, patiently()));
    GONE(get_and_free(replies, patiently()));
    OK(yoke_queue_untie(replies, DSP));
    STILL_WAITS(replies);
}

static void *send_event(void *result)
{
    *(int *)result = yoke_event_send(DSP, EVENT_MASKED, 0, patiently());
    return NULL;
}

static void a_send_ends_when_its_listener_dies(void **state)
{
    (void)state;
    have_done(ORDER_LISTEN, YOKE_NO_HANDLE);
    OK(yoke_event_send(DSP, EVENT_MASKED, 0, patiently()));
    pthread_t thread;
    int result = 0;
    OK(pthread_create(&thread, NULL, send_event, &result));
    await_status("any(.waits[]; .core == \"HOST\" and .for == \"events\" and .name == \"4 of DSP\")");
    crash_subject();
    pthread_join(thread, NULL);
    GONE(result);
}

static _Atomic uint32_t changes, disorders;

/* It is slow, so that changes pile up. */
static void note_change(int core, bool up, uint32_t boot, void *first_boot)
{
    uint32_t seen = changes;
    disorders += core != DSP || up != seen % 2 || boot != *(uint32_t *)first_boot + (seen + 1) / 2;
    usleep(20000);
    changes++;
}

static void no_change_is_missed(void **state)
{
    (void)state;
    uint32_t first_boot = ask(ORDER_ECHO);
    OK(yoke_cores_watch(note_change, &first_boot));
    assert_int_equal(yoke_cores_watch(note_change, NULL), YOKE_ERROR_EXISTS);
    for (int round = 0; round < 3; round++)
        crash_subject();
    for (yoke_time deadline = patiently(); changes < 6; usleep(1000))
        assert_true(yoke_now() < deadline);
    OK(yoke_cores_unwatch());
    assert_int_equal(disorders, 0);
    assert_int_equal(ask(ORDER_ECHO), first_boot + 3);
}

static void the_status_shows_who_has_what(void **state)
{
    (void)state;
    yoke_gate gate;
    OK(yoke_gate_create("gate", &gate));
    OK(yoke_gate_enter(gate, patiently()));
    have_done(ORDER_HOLD, YOKE_NO_HANDLE);
    have_done(ORDER_SHARE, YOKE_NO_HANDLE);
    send_order(ORDER_GATE, YOKE_NO_HANDLE);
    await_status(".waits == [{member: 1, core: \"DSP\", for: \"gates\", name: \"gate\"}] and "
                 "any(.gates[]; .name == \"gate\" and .holder == \"HOST\") and "
                 "([.blocks[] | [.use, .core, .blocks, .ended]] | sort) == "
                 "[[\"held\", \"DSP\", 1, false], [\"raw\", \"DSP\", 1, false]]");
    OK(yoke_core_stop(DSP));
    OK(yoke_core_start(DSP));
    await_status("[.blocks[] | [.from, .use, .core, .ended]] == [[\"orders\", \"raw\", \"DSP\", true]]");
}

static void the_status_shows_who_holds_frames(void **state)
{
    (void)state;
    yoke_frame_pool frames;
    yoke_frame *frame;
    OK(yoke_frame_pool_create("frames", &(yoke_frame_pool_config){.count = 3}, &frames));
    OK(yoke_frame_alloc(frames, patiently(), &frame));
    OK(yoke_frame_alloc(frames, patiently(), &frame));
    await_status(
        "[.blocks[] | select(.from == \"frames\") | [.use, .core, .blocks]] == [[\"held\", \"HOST\", 2]]");
}

static void a_dead_cores_heap_block_stays_and_bears_its_name(void **state)
{
    (void)state;
    have_done(ORDER_ALLOC, YOKE_NO_HANDLE);
    OK(yoke_core_stop(DSP));
    await_status("[.blocks[] | select(.from == \"SR0\") | [.use, .core, .blocks, .ended]] == [[\"raw\", "
                 "\"DSP\", 1, true]]");
}

static void the_status_shows_a_stuck_handshake(void **state)
{
    (void)state;
    OK(yoke_notice_post(yoke_core_self(), YOKE_WIRE_NOTICE_HANDSHAKE, YOKE_HANDSHAKE_AVAILABLE));
    OK(yoke_notice_post(DSP, YOKE_WIRE_NOTICE_HANDSHAKE, YOKE_HANDSHAKE_JOINED));
    await_status(".handshakes == [{member: 0, core: \"HOST\", peer: \"DSP\", stage: \"waits for the peer to "
                 "attach\"}]");
}

int test_peers(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_held_request_ends_one_get),
        TEST(answers_come_before_the_error),
        TEST(a_queued_request_is_counted_as_undelivered),
        TEST(a_request_that_was_just_freed_counts),
        TEST(only_an_unnamed_queue_misses_its_last_sender),
        TEST(a_get_goes_on_while_another_server_has_a_request),
        TEST(a_server_that_frees_a_request_and_detaches_is_no_loss),
        TEST(a_client_that_has_reconnected_gets_no_stale_error),
        TEST(a_tied_queue_fails_while_its_core_is_down),
        TEST(a_send_ends_when_its_listener_dies),
        TEST(no_change_is_missed),
        TEST(the_status_shows_who_has_what),
        TEST(the_status_shows_who_holds_frames),
        TEST(a_dead_cores_heap_block_stays_and_bears_its_name),
        TEST(the_status_shows_a_stuck_handshake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
