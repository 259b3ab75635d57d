/* yoke/rpmsg_host.h against echo.c on the core ECHO. The other cores each lack something. */
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>
#include <yoke/yoke.h>

#define PATIENCE yoke_after_ms(60000)

enum {
    ECHO = 1,
    NO_REGION,
    TIGHT,
    NO_TABLE
};

static yoke_handle open_service(const char *name)
{
    yoke_handle service = YOKE_NO_HANDLE;
    int result = yoke_service_open(ECHO, name, PATIENCE, &service);
    if (result < 0)
        fail_msg("%s: %s", yoke_error_text(result), yoke_control_message());
    return service;
}

static void expect(yoke_handle service, const void *bytes, size_t size)
{
    char answer[YOKE_SERVICE_MESSAGE_MAX];
    assert_int_equal(yoke_service_receive(service, answer, sizeof answer, PATIENCE), size);
    assert_memory_equal(answer, bytes, size);
}

static void echo(yoke_handle service, const void *bytes, size_t size)
{
    assert_int_equal(yoke_service_send(service, bytes, size, PATIENCE), YOKE_OK);
    expect(service, bytes, size);
}

static int set_up(void **state)
{
    (void)state;
    return yoke_attach() || yoke_core_stop(ECHO) || yoke_core_start(ECHO);
}

static int tear_down(void **state)
{
    (void)state;
    return yoke_core_stop(ECHO) || yoke_detach();
}

static void sizes_are_kept_and_never_cut(void **state)
{
    (void)state;
    char bytes[YOKE_SERVICE_MESSAGE_MAX + 1];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i * 3);
    yoke_handle service = open_service("echo");
    for (size_t size = 0; size <= YOKE_SERVICE_MESSAGE_MAX; size += size < 9 ? 1 : 487)
        echo(service, bytes, size);
    assert_int_equal(yoke_service_send(service, bytes, sizeof bytes, PATIENCE), YOKE_ERROR_TOO_BIG);
    assert_int_equal(yoke_service_send(service, "abcd", 4, PATIENCE), YOKE_OK);
    assert_int_equal(yoke_service_receive(service, bytes, 3, PATIENCE), YOKE_ERROR_TOO_BIG);
    expect(service, "abcd", 4);
    assert_int_equal(yoke_service_receive(service, bytes, 3, yoke_after_ms(5)), YOKE_ERROR_TIMEOUT);
    assert_int_equal(yoke_service_close(service), YOKE_OK);
    assert_int_equal(yoke_service_close(service), YOKE_ERROR_BAD_HANDLE);
    assert_int_equal(yoke_service_send(service, "a", 1, PATIENCE), YOKE_ERROR_BAD_HANDLE);
}

static void many_rings_full_arrive_in_order_at_each_endpoint(void **state)
{
    (void)state;
    yoke_handle services[3] = {open_service("echo"), open_service("second")};
    assert_int_equal(yoke_service_open_at(ECHO, 61, PATIENCE, &services[2]), YOKE_OK);
    for (uint32_t i = 0; i < 600; i++)
        assert_int_equal(yoke_service_send(services[i % 3], &i, sizeof i, PATIENCE), YOKE_OK);
    for (uint32_t which = 3; which--;) {
        for (uint32_t i = which; i < 600; i += 3)
            expect(services[which], &i, sizeof i);
    }
}

static void it_is_a_source_beside_a_queue(void **state)
{
    (void)state;
    yoke_handle sources[2] = {YOKE_NO_HANDLE, open_service("echo")};
    assert_int_equal(yoke_queue_create("beside", &sources[0]), YOKE_OK);
    assert_int_equal(yoke_service_send(sources[1], "!s", 2, PATIENCE), YOKE_OK);
    assert_int_equal(yoke_wait_any(sources, 2, PATIENCE), 1);
    expect(sources[1], "!s", 2);

    assert_int_equal(yoke_descriptor_next(sources, 2), YOKE_ERROR_TIMEOUT);
    assert_int_equal(yoke_service_send(sources[1], "!s", 2, PATIENCE), YOKE_OK);
    do
        assert_int_equal(poll(&(struct pollfd){yoke_descriptor(), POLLIN, 0}, 1, 60000), 1);
    while (yoke_descriptor_next(sources, 2) != 1);
    expect(sources[1], "!s", 2);
}

static void *converse(void *service)
{
    for (uint32_t i = 0, answer = 0; i < 700; i++) {
        if (yoke_service_send(*(yoke_handle *)service, &i, sizeof i, PATIENCE) != YOKE_OK ||
            yoke_service_receive(*(yoke_handle *)service, &answer, sizeof answer, PATIENCE) != 4 ||
            answer != i)
            return service;
    }
    return NULL;
}

static void threads_each_get_their_own(void **state)
{
    (void)state;
    yoke_handle services[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        services[i] = open_service("echo");
        pthread_create(&threads[i], NULL, converse, &services[i]);
    }
    for (int i = 0; i < 3; i++) {
        void *failure = NULL;
        pthread_join(threads[i], &failure);
        assert_null(failure);
    }
}

static void an_end_comes_after_the_last_message(void **state)
{
    (void)state;
    char byte = 0;
    yoke_handle second = open_service("second");
    echo(second, "!w", 2);
    assert_int_equal(yoke_service_receive(second, &byte, 1, PATIENCE), YOKE_ERROR_PEER_GONE);
    assert_int_equal(yoke_service_open(ECHO, "second", yoke_after_ms(5), &second), YOKE_ERROR_NOT_FOUND);
    assert_non_null(strstr(yoke_control_message(), "has not announced the service 'second'; it has 'echo'"));

    yoke_handle old = open_service("echo");
    echo(old, "!x", 2);
    assert_int_equal(yoke_service_receive(old, &byte, 1, PATIENCE), YOKE_ERROR_PEER_GONE);
    assert_int_equal(yoke_wait_any(&old, 1, PATIENCE), 0);
    assert_int_equal(yoke_core_stop(ECHO), YOKE_OK);
    assert_int_equal(yoke_service_open(ECHO, "echo", yoke_after_ms(5), &second), YOKE_ERROR_NOT_FOUND);
    assert_int_equal(yoke_core_start(ECHO), YOKE_OK);
    echo(open_service("echo"), "new", 3);
    assert_int_equal(yoke_service_send(old, "old", 3, PATIENCE), YOKE_ERROR_PEER_GONE);
}

static void a_bad_index_breaks_the_link(void **state)
{
    (void)state;
    char byte = 0;
    yoke_handle service = open_service("echo");
    assert_int_equal(yoke_service_send(service, "!c", 2, PATIENCE), YOKE_OK);
    assert_int_equal(yoke_service_receive(service, &byte, 1, PATIENCE), YOKE_ERROR_CORRUPT);
}

static void the_next_process_takes_over_from_one_that_left(void **state)
{
    (void)state;
    int status = 0;
    echo(open_service("echo"), "one", 3);
    if (fork() == 0) {
        yoke_handle service = YOKE_NO_HANDLE;
        _exit(yoke_attach() || yoke_service_open(ECHO, "echo", PATIENCE, &service) != YOKE_ERROR_EXISTS);
    }
    wait(&status);
    assert_int_equal(status, 0);
    assert_int_equal(yoke_detach(), YOKE_OK);
    assert_int_equal(yoke_attach(), YOKE_OK);
    echo(open_service("echo"), "two", 3);
}

static void refuses(int core, int error, const char *cause)
{
    yoke_handle service = YOKE_NO_HANDLE;
    assert_int_equal(yoke_core_load(core, NULL, NULL), YOKE_OK);
    assert_int_equal(yoke_core_start(core), YOKE_OK);
    assert_int_equal(yoke_service_open(core, "echo", PATIENCE, &service), error);
    if (!strstr(yoke_control_message(), cause))
        fail_msg("%s", yoke_control_message());
    assert_int_equal(yoke_core_stop(core), YOKE_OK);
}

static void what_is_missing_is_named(void **state)
{
    (void)state;
    refuses(NO_REGION, YOKE_ERROR_UNSUPPORTED, "rpmsg: NO_REGION");
    refuses(TIGHT, YOKE_ERROR_NO_MEMORY, "region has 8192");
    refuses(NO_TABLE, YOKE_ERROR_IMAGE, "no section .resource_table");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(sizes_are_kept_and_never_cut),
        TEST(many_rings_full_arrive_in_order_at_each_endpoint),
        TEST(it_is_a_source_beside_a_queue),
        TEST(threads_each_get_their_own),
        TEST(an_end_comes_after_the_last_message),
        TEST(a_bad_index_breaks_the_link),
        TEST(the_next_process_takes_over_from_one_that_left),
        TEST(what_is_missing_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
