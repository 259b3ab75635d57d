/* The supervisor as a library, on a thread and under the sanitizers, with clients that misbehave. */
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/supervisor/supervisor.h"
#include "port/linux/protocol.h"
#include "scratch.h"

enum {
    PATIENCE_SECONDS = 60
};

static struct system *the_system;
static struct supervisor *supervisor;
static struct yoke_address address;
static struct yoke_cause cause;
static pthread_t thread;

static int connect_client(void)
{
    int socket = yoke_protocol_connect(&address, &cause);
    assert_true(socket >= 0);
    return socket;
}

static int ask(struct yoke_header header)
{
    int socket = connect_client();
    int result = yoke_protocol_ask(socket, &(struct yoke_packet){.header = header}, &(struct yoke_packet){0},
                                   PATIENCE_SECONDS, &cause);
    close(socket);
    return result;
}

static void expect_service(void)
{
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_PING}), 0);
}

static void *serve(void *unused)
{
    supervisor_run(supervisor);
    supervisor_close(supervisor);
    return unused;
}

static int open_supervisor(void **state)
{
    (void)state;
    const char *path = scratch_system("cores:\n- {name: DSP, program: /usr/bin/yes}\n");
    struct problem problem;
    the_system = system_read(path, &problem);
    assert_non_null(the_system);
    yoke_protocol_address(path, &address);
    struct supervisor_options options = {.mode = SUPERVISOR_BACKGROUND, .lead = -1, .founder = -1};
    assert_int_equal(supervisor_open(&supervisor, the_system, &options, &problem), 0);
    return pthread_create(&thread, NULL, serve, NULL);
}

static int close_supervisor(void **state)
{
    (void)state;
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_DOWN}), 0);
    pthread_join(thread, NULL);
    system_free(the_system);
    assert_int_equal(yoke_protocol_connect(&address, &cause), YOKE_ERROR_NOT_FOUND);
    return 0;
}

static void another_user_is_refused_by_both_sides(void **state)
{
    (void)state;
    if (geteuid() != 0)
        skip();
    pid_t child = fork();
    if (child == 0) {
        int stranger = socket(AF_UNIX, SOCK_SEQPACKET, 0);
        struct yoke_packet ping = {.header.kind = YOKE_REQUEST_PING};
        char byte;
        bool refused = setuid(65534) == 0 &&
                       yoke_protocol_connect(&address, &cause) == YOKE_ERROR_SUPERVISOR &&
                       connect(stranger, (struct sockaddr *)&address.name, address.size) == 0 &&
                       (!yoke_protocol_send(stranger, &ping) || read(stranger, &byte, 1) <= 0);
        _exit(!refused);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void silent_clients_hold_nobody_up(void **state)
{
    (void)state;
    int sockets[300];
    for (size_t index = 0; index < sizeof sockets / sizeof *sockets; index++)
        sockets[index] = connect_client();
    expect_service();
    for (size_t index = 0; index < sizeof sockets / sizeof *sockets; index++)
        close(sockets[index]);
}

static void a_client_that_never_reads_is_dropped(void **state)
{
    (void)state;
    int socket = connect_client();
    struct pollfd watch = {.fd = socket, .events = POLLOUT};
    while (poll(&watch, 1, -1) == 1 && !(watch.revents & POLLHUP))
        yoke_protocol_send(socket, &(struct yoke_packet){.header.kind = YOKE_REQUEST_PING});
    close(socket);
    expect_service();
}

static void another_version_is_refused_by_both_sides(void **state)
{
    (void)state;
    struct yoke_header other = {.version = YOKE_PROTOCOL_VERSION + 256, .kind = YOKE_REQUEST_JOIN};
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    int senders[] = {connect_client(), ends[0]}, receivers[] = {senders[0], ends[1]};
    for (int side = 0; side < 2; side++) {
        assert_int_equal(write(senders[side], &other, sizeof other), sizeof other);
        assert_int_equal(
            yoke_protocol_await(receivers[side], &(struct yoke_packet){0}, PATIENCE_SECONDS, &cause),
            YOKE_ERROR_VERSION);
        assert_non_null(strstr(cause.text, "wire version"));
        close(senders[side]);
    }
    close(ends[1]);
}

static void bad_requests_get_errors_while_a_core_floods(void **state)
{
    (void)state;
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_START}), 0);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_KINDS}), YOKE_ERROR_VERSION);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_STOP, .core = -7}), YOKE_ERROR_ARGUMENT);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_READ, .size = UINT32_MAX}),
                     YOKE_ERROR_TOO_BIG);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_RESTART}), 0);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_STOP}), 0);
    assert_int_equal(ask((struct yoke_header){.kind = YOKE_REQUEST_LOAD}), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_user_is_refused_by_both_sides),
        cmocka_unit_test(silent_clients_hold_nobody_up),
        cmocka_unit_test(a_client_that_never_reads_is_dropped),
        cmocka_unit_test(another_version_is_refused_by_both_sides),
        cmocka_unit_test(bad_requests_get_errors_while_a_core_floods),
    };
    return cmocka_run_group_tests(tests, open_supervisor, close_supervisor);
}
