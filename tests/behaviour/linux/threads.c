/* Several threads in one member. */
#include <pthread.h>
#include <stdatomic.h>

#include "harness/harness.h"

enum {
    THREADS = 4,
    EACH = 3000
};

static yoke_pool pool;
static yoke_queue queue;
static _Atomic uint32_t next_thread;

static void run_threads(void *(*body)(void *), void (*meanwhile)(void))
{
    pthread_t threads[THREADS];
    next_thread = 0;
    for (int index = 0; index < THREADS; index++)
        CHECK_EQUAL(pthread_create(&threads[index], NULL, body, NULL), 0);
    if (meanwhile)
        meanwhile();
    for (int index = 0; index < THREADS; index++)
        CHECK_EQUAL(pthread_join(threads[index], NULL), 0);
}

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static uint32_t next_number;

static void *send_in_turn(void *unused)
{
    for (int sent = 0; sent < EACH; sent++) {
        uint32_t *message = new_number(pool, 0);
        pthread_mutex_lock(&turn);
        *message = next_number++;
        CHECK_OK(yoke_queue_put(queue, message));
        pthread_mutex_unlock(&turn);
    }
    return unused;
}

static void order_holds_across_a_members_threads(void)
{
    pool = shared_pool(A, 4, 6000);
    queue = shared_queue(B);
    next_number = 0;
    if (role == A)
        run_threads(send_in_turn, NULL);
    for (uint32_t number = 0; role == B && number < THREADS * EACH; number++)
        CHECK_EQUAL(get_number(queue), number);
}

static void *send_freely(void *unused)
{
    uint32_t sender = (uint32_t)role * THREADS + next_thread++;
    for (uint32_t number = 0; number < EACH; number++)
        put_number(queue, pool, sender * EACH + number);
    return unused;
}

static _Atomic bool arrived[2 * THREADS * EACH];

static void *receive_a_share(void *unused)
{
    uint32_t lowest[2 * THREADS] = {0};
    for (int taken = 0; taken < 2 * EACH; taken++) {
        uint32_t number = get_number(queue);
        CHECK(number < COUNT_OF(arrived) && !atomic_exchange(&arrived[number], true));
        CHECK(number >= lowest[number / EACH]);
        lowest[number / EACH] = number;
    }
    return unused;
}

static void many_threads_send_and_many_receive(void)
{
    pool = shared_pool(A, 4, 500);
    queue = shared_queue(C);
    for (size_t index = 0; index < COUNT_OF(arrived); index++)
        arrived[index] = false;
    run_threads(role == C ? receive_a_share : send_freely, NULL);
}

static void *churn(void *unused)
{
    uint32_t mark = ((uint32_t)role * THREADS + next_thread++) << 16;
    for (int round = 0; round < 50; round++) {
        void *held[40];
        for (uint32_t index = 0; index < COUNT_OF(held); index++)
            held[index] = new_number(pool, mark + index);
        for (uint32_t index = 0; index < COUNT_OF(held); index++) {
            CHECK_EQUAL(number_in(held[index]), mark + index);
            CHECK_OK(yoke_message_free(held[index]));
        }
    }
    return unused;
}

static void threads_allocate_and_free_and_end(void)
{
    pool = shared_pool(A, 4, ROLES * THREADS * 40);
    for (int generation = 0; generation < 3; generation++)
        run_threads(churn, NULL);
    meet();
    if (role == B)
        take_every_block(pool, ROLES * THREADS * 40);
}

static int expected_error;

static void *wait_for_error(void *unused)
{
    void *message;
    CHECK_EQUAL(yoke_queue_get(queue, YOKE_FOREVER, &message), expected_error);
    return unused;
}

static void end_the_waits(void)
{
    linger();
    CHECK_OK(expected_error == YOKE_ERROR_UNBLOCKED ? yoke_queue_unblock(queue) : yoke_queue_delete(queue));
}

static void unblocking_wakes_every_waiter(void)
{
    CHECK_OK(yoke_queue_create(NULL, &queue));
    expected_error = YOKE_ERROR_UNBLOCKED;
    run_threads(wait_for_error, end_the_waits);
    CHECK_OK(yoke_queue_delete(queue));
}

static void deleting_wakes_every_waiter(void)
{
    CHECK_OK(yoke_queue_create(NULL, &queue));
    expected_error = YOKE_ERROR_BAD_HANDLE;
    run_threads(wait_for_error, end_the_waits);
}

static void *set_up_and_tear_down(void *unused)
{
    for (uint32_t round = 0; round < 100; round++) {
        yoke_queue own_queue;
        yoke_pool own_pool;
        CHECK_OK(yoke_queue_create(NULL, &own_queue));
        CHECK_OK(yoke_pool_create(NULL, 4, 2, &own_pool));
        put_number(own_queue, own_pool, round);
        put_number(own_queue, own_pool, 0);
        CHECK_EQUAL(get_number(own_queue), round);
        CHECK_OK(yoke_pool_close(own_pool));
        CHECK_OK(yoke_queue_delete(own_queue));
    }
    return unused;
}

static void threads_set_up_at_the_same_time(void)
{
    run_threads(set_up_and_tear_down, NULL);
}

static void *open_by_name(void *unused)
{
    yoke_queue found;
    CHECK_OK(yoke_queue_open("awaited", patiently(), &found));
    return unused;
}

static void create_by_name(void)
{
    linger();
    CHECK_OK(yoke_queue_create("awaited", &queue));
}

static void a_waiting_open_lets_another_thread_create(void)
{
    if (role == A) {
        run_threads(open_by_name, create_by_name);
        CHECK_OK(yoke_queue_delete(queue));
    }
}

static _Atomic uint32_t payload_sum;

static void add_payload(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    payload_sum += payload;
}

static void *send_events(void *unused)
{
    for (uint32_t payload = 1; payload <= 100; payload++)
        CHECK_OK(yoke_event_send(core_of(B), 0, payload, patiently()));
    return unused;
}

static void threads_share_one_lossless_event(void)
{
    if (role == A)
        run_threads(send_events, NULL);
    if (role == B) {
        yoke_listener listener;
        payload_sum = 0;
        CHECK_OK(yoke_event_listen(&listener, core_of(A), 0, add_payload, NULL));
        AWAIT(payload_sum == THREADS * 5050);
        CHECK_OK(yoke_event_unlisten(&listener));
    }
}

enum {
    LINES = 512,
    WORDS_IN_LINE = 32
};

static volatile uint32_t (*lines)[WORDS_IN_LINE];
static _Atomic uint32_t current_line;

static void *keep_writing_back(void *unused)
{
    if (next_thread++ == 0) {
        for (uint32_t line; (line = current_line) < LINES;)
            CHECK_OK(yoke_cache_write_back((const void *)lines[line], sizeof *lines));
    }
    return unused;
}

/* A line's first store makes it dirty, so the checker takes its shortcut for the others. */
static void fill_lines(void)
{
    for (int pass = 0; pass < 100; pass++) {
        for (uint32_t line = 0; line < LINES; line++) {
            current_line = line;
            for (uint32_t word = 0; word <= line % 8; word++)
                lines[line][word] = line;
        }
    }
    current_line = LINES;
}

static void a_store_may_meet_another_threads_write_back(void)
{
    void *block = NULL;
    size_t size = LINES * sizeof *lines;
    if (role == A)
        CHECK_OK(yoke_heap_alloc(yoke_heap_of_region(0), size, 0, &block));
    lines = block = yoke_pointer_address(share(A, yoke_pointer_from(block)));
    current_line = 0;
    if (role == A) {
        run_threads(keep_writing_back, fill_lines);
        CHECK_OK(yoke_cache_write_back(block, size));
    }
    meet();
    CHECK_OK(yoke_cache_invalidate(block, size));
    for (uint32_t line = 0; line < LINES; line++)
        CHECK_EQUAL(lines[line][line % 8], line);
    meet();
    if (role == A)
        CHECK_OK(yoke_heap_free(yoke_heap_of_region(0), block));
}

CASES(CASE(order_holds_across_a_members_threads), CASE(many_threads_send_and_many_receive),
      CASE(threads_allocate_and_free_and_end), CASE(unblocking_wakes_every_waiter),
      CASE(deleting_wakes_every_waiter), CASE(threads_set_up_at_the_same_time),
      CASE(a_waiting_open_lets_another_thread_create), CASE(threads_share_one_lossless_event),
      CASE(a_store_may_meet_another_threads_write_back))
