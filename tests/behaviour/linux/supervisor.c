/* The death of a supervisor. A child of A joins a system of its own for this, since the harness needs its
 * one. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/harness.h"

static yoke_queue queue;
static yoke_pool empty_pool;

static void *wait_for_a_message(void *unused)
{
    void *message;
    CHECK_FAILS(yoke_queue_get(queue, YOKE_FOREVER, &message), SUPERVISOR);
    return unused;
}

static void *wait_for_any(void *unused)
{
    CHECK_FAILS(yoke_wait_any(&queue, 1, YOKE_FOREVER), SUPERVISOR);
    return unused;
}

static void *wait_for_a_block(void *unused)
{
    void *message;
    CHECK_FAILS(yoke_pool_alloc(empty_pool, 4, YOKE_FOREVER, &message), SUPERVISOR);
    return unused;
}

static void *wait_for_a_name(void *unused)
{
    yoke_queue absent;
    CHECK_FAILS(yoke_queue_open("absent", YOKE_FOREVER, &absent), SUPERVISOR);
    return unused;
}

static void *wait_for_a_listener(void *unused)
{
    CHECK_FAILS(yoke_event_send(0, 0, 0, YOKE_FOREVER), SUPERVISOR);
    return unused;
}

static void *wait_for_the_descriptor(void *unused)
{
    struct pollfd descriptor = {.fd = CHECK_OK(yoke_descriptor()), .events = POLLIN};
    int result;
    while ((result = yoke_descriptor_next(&queue, 1)) == YOKE_ERROR_TIMEOUT)
        CHECK_EQUAL(poll(&descriptor, 1, 30000), 1);
    CHECK_FAILS(result, SUPERVISOR);
    return unused;
}

static void *(*const waits[])(void *) = {wait_for_a_message, wait_for_any,        wait_for_a_block,
                                         wait_for_a_name,    wait_for_a_listener, wait_for_the_descriptor};

static int find_supervisor(void)
{
    char line[32];
    CHECK_OK(setenv("YOKE", YOKE_PROGRAM, 1));
    FILE *status = popen("\"$YOKE\" status --json | jq .supervisor", "r");
    CHECK(status && fgets(line, sizeof line, status));
    CHECK_EQUAL(pclose(status), 0);
    int process = (int)strtol(line, NULL, 10);
    CHECK(process > 1);
    return process;
}

static void outlive_the_supervisor(void)
{
    CHECK_OK(yoke_attach());
    CHECK_EQUAL(yoke_core_count(), 1);
    CHECK_OK(yoke_queue_create("queue", &queue));
    CHECK_OK(yoke_pool_create("pool", 4, 1, &empty_pool));
    void *held = new_number(empty_pool, 3);

    pthread_t threads[COUNT_OF(waits)];
    for (size_t index = 0; index < COUNT_OF(waits); index++)
        CHECK_EQUAL(pthread_create(&threads[index], NULL, waits[index], NULL), 0);
    linger();
    CHECK_OK(kill(find_supervisor(), SIGKILL));
    for (size_t index = 0; index < COUNT_OF(waits); index++) {
        CHECK_EQUAL(pthread_join(threads[index], NULL), 0);
        waits[index](NULL); /* a wait that begins afterwards fails too */
    }

    yoke_core_status status;
    CHECK_FAILS(yoke_queue_put(queue, held), SUPERVISOR);
    CHECK_FAILS(yoke_name_add("name", "", 1), SUPERVISOR);
    CHECK_FAILS(yoke_core_describe(0, &status), SUPERVISOR);
    CHECK_EQUAL(number_in(held), 3);
    CHECK_OK(yoke_detach());
}

static void start_afresh(void)
{
    CHECK_OK(yoke_attach());
    CHECK_OK(yoke_queue_create("queue", &queue));
    CHECK_OK(yoke_pool_create("pool", 4, 1, &empty_pool));
    put_number(queue, empty_pool, 4);
    CHECK_EQUAL(get_number(queue), 4);
    CHECK_OK(yoke_detach());
}

static void in_a_system_of_its_own(uint32_t unused)
{
    (void)unused;
    static const char system[] = "cores: [{name: HOST}]\n";
    char path[] = "/tmp/yoke-behaviour-XXXXXX";
    int file = CHECK_OK(mkstemp(path));
    CHECK_EQUAL(write(file, system, sizeof system - 1), sizeof system - 1);
    close(file);
    leave_system();
    CHECK_OK(setenv("YOKE_SYSTEM", path, 1));
    CHECK_OK(unsetenv("YOKE_CORE"));
    outlive_the_supervisor();
    start_afresh();
    unlink(path);
}

static void every_wait_fails_and_the_next_start_is_clean(void)
{
    if (role == A)
        finish_child(start_member(in_a_system_of_its_own, 0));
}

CASES(CASE(every_wait_fails_and_the_next_start_is_clean))
