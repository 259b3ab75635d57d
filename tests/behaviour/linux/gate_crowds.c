/* More processes and threads than an atomic gate's word has places, killed inside gates, heaps and lists. */
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

#include "harness/harness.h"

enum {
    CHILDREN = 5,
    KILLS = 20
};

static yoke_gate gate;
static yoke_heap heap;
static yoke_list list;

static void *work(void *unused)
{
    volatile uintptr_t *inside = scratch();
    uintptr_t self = (uintptr_t)yoke_now();
    for (uint32_t size = 1;; size = size * 7 % 1009) {
        void *message = NULL;
        yoke_list_element *element = NULL;
        CHECK_OK(yoke_gate_enter(gate, patiently()));
        *inside = self;
        CHECK_OK(yoke_list_take_head(list, &element));
        CHECK_OK(yoke_list_put_tail(list, element));
        CHECK(*inside == self);
        CHECK_OK(yoke_gate_leave(gate));
        CHECK_OK(yoke_heap_alloc_message(heap, size, &message));
        CHECK_OK(yoke_message_free(message));
    }
    return unused;
}

static void work_in_two_threads(uint32_t unused)
{
    pthread_t thread;
    (void)unused;
    CHECK_EQUAL(pthread_create(&thread, NULL, work, NULL), 0);
    work(NULL);
}

static void kill_child(int child)
{
    int status = 0;
    kill(child, SIGKILL);
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void kill_among(yoke_gate_method method)
{
    int children[CHILDREN];
    yoke_heap_stats stats;
    CHECK_OK(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = method}, &gate));
    CHECK_OK(yoke_heap_create(NULL, 65536, &heap));
    CHECK_OK(yoke_list_create(NULL, gate, &list));
    /* Each victim may take one element with it. */
    for (int index = 1; index <= KILLS + CHILDREN + 1; index++)
        CHECK_OK(yoke_list_put_tail(list, (yoke_list_element *)scratch() + index));
    for (int turn = 0; turn < KILLS + 2 * CHILDREN; turn++) {
        if (turn >= CHILDREN)
            kill_child(children[turn % CHILDREN]);
        if (turn < KILLS + CHILDREN)
            children[turn % CHILDREN] = start_member(work_in_two_threads, 0);
        yoke_sleep_until(yoke_after_ms(3));
    }
    CHECK_OK(yoke_list_check(list));
    AWAIT(yoke_heap_describe(heap, &stats) == 0 && stats.in_use == 0);
    CHECK_OK(yoke_heap_check(heap));
    CHECK_OK(yoke_list_close(list));
    CHECK_OK(yoke_heap_close(heap));
    CHECK_OK(yoke_gate_close(gate));
}

static void the_survivors_carry_on(void)
{
    if (role != A)
        return;
    kill_among(YOKE_GATE_AUTOMATIC);
    kill_among(YOKE_GATE_SOFTWARE);
}

static void *end_inside(void *expected)
{
    CHECK_EQUAL(yoke_gate_enter(gate, patiently()), *(int *)expected);
    CHECK_EQUAL(yoke_gate_enter(gate, patiently()), 0);
    return NULL;
}

/* The second thread gets the first one's stack, and so its address. */
static void a_thread_that_ends_abandons_its_gates(void)
{
    for (yoke_gate_method method = YOKE_GATE_AUTOMATIC; method <= YOKE_GATE_SOFTWARE; method += 2) {
        CHECK_OK(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = method}, &gate));
        for (int expected = 0; expected <= YOKE_GATE_ABANDONED; expected++) {
            pthread_t thread;
            CHECK_EQUAL(pthread_create(&thread, NULL, end_inside, &expected), 0);
            CHECK_EQUAL(pthread_join(thread, NULL), 0);
        }
        CHECK_EQUAL(yoke_gate_enter(gate, YOKE_NO_WAIT), YOKE_GATE_ABANDONED);
        CHECK_OK(yoke_gate_leave(gate));
        CHECK_OK(yoke_gate_close(gate));
    }
}

static void stop_inside(uint32_t unused)
{
    (void)unused;
    CHECK_OK(yoke_gate_enter(gate, patiently()));
    announce(1);
    CHECK_OK(raise(SIGSTOP));
}

static void stop_with_a_message(uint32_t unused)
{
    void *message;
    (void)unused;
    CHECK_OK(yoke_heap_alloc_message(heap, 100, &message));
    announce(2);
    CHECK_OK(raise(SIGSTOP));
}

/* The supervisor needs the heap's gate to free the dead member's message. */
static void a_stopped_holder_does_not_stop_the_supervisor(void)
{
    yoke_heap_stats stats;
    if (role != A)
        return;
    CHECK_OK(yoke_gate_create(NULL, &gate));
    CHECK_OK(yoke_heap_create_with(NULL, &(yoke_heap_config){.size = 4096, .gate = gate}, &heap));
    int victim = start_member(stop_with_a_message, 0);
    AWAIT(announced(A) == 2);
    int holder = start_member(stop_inside, 0);
    AWAIT(announced(A) == 1);
    kill_child(victim);
    for (int turn = 0; turn < 5; turn++) {
        linger();
        CHECK_OK(yoke_list_create(NULL, gate, &list));
        CHECK_OK(yoke_list_close(list));
    }
    kill_child(holder);
    AWAIT(yoke_heap_describe(heap, &stats) == YOKE_OK && stats.in_use == 0);
    CHECK_EQUAL(yoke_gate_enter(gate, patiently()), YOKE_GATE_ABANDONED); /* the heap's calls kept the news */
    CHECK_OK(yoke_gate_leave(gate));
    CHECK_OK(yoke_heap_close(heap));
    CHECK_OK(yoke_gate_close(gate));
}

CASES(CASE(the_survivors_carry_on), CASE(a_thread_that_ends_abandons_its_gates),
      CASE(a_stopped_holder_does_not_stop_the_supervisor))
