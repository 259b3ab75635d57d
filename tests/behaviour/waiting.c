/* Waiting: no lost wake-up, one wait over several queues, and on Linux the descriptor and signals. */
#include "harness/harness.h"

#ifdef __linux__
#include <signal.h>
#include <sys/epoll.h>
#include <sys/time.h>
#include <unistd.h>
#endif

enum {
    QUEUES = 3,
    ROUNDS = 60
};
static yoke_queue queues[QUEUES];

static yoke_pool make_queues(int reader)
{
    yoke_pool pool = shared_pool(reader, 4, 2 * ROUNDS);
    for (int index = 0; index < QUEUES; index++)
        queues[index] = shared_queue(reader);
    return pool;
}

static void pass_a_token(yoke_wait_policy policy)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    for (int player = A; player < ROLES; player++)
        queues[player] = shared_queue(player);
    yoke_wait_set_policy(policy);
    uint32_t random = (uint32_t)role;
    for (uint32_t hop = 0; hop < 900; hop++) {
        if ((int)(hop % ROLES) == role) {
            /* Varied pauses make the put land in every phase of the reader's falling asleep. */
            for (yoke_time end = yoke_after_us(random_below(&random, 60)); yoke_now() < end;)
                continue;
            put_number(queues[(role + 1) % ROLES], pool, hop);
        }
        if ((int)((hop + 1) % ROLES) == role) {
            void *token;
            CHECK_OK(yoke_queue_get(queues[role], YOKE_FOREVER, &token));
            CHECK_EQUAL(number_in(token), hop);
            CHECK_OK(yoke_message_free(token));
        }
    }
    yoke_wait_set_policy(YOKE_WAIT_ADAPTIVE);
}

static void adaptive_waiters_always_wake(void)
{
    pass_a_token(YOKE_WAIT_ADAPTIVE);
}

static void sleeping_waiters_always_wake(void)
{
    pass_a_token(YOKE_WAIT_SLEEP);
}

/* B and C send to A's queues, now and then after a pause. Each message holds its queue's index. */
static void trickle(yoke_pool pool)
{
    uint32_t random = (uint32_t)role;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % 20 == 0)
            linger();
        uint32_t index = random_below(&random, QUEUES);
        put_number(queues[index], pool, index);
    }
}

static void take_from(int ready)
{
    CHECK(yoke_queue_count(queues[ready]) > 0);
    CHECK_EQUAL(get_number(queues[ready]), ready);
}

static void one_wait_covers_several_queues(void)
{
    yoke_pool pool = make_queues(A);
    if (role != A) {
        trickle(pool);
        return;
    }
    for (int taken = 0; taken < 2 * ROUNDS; taken++)
        take_from(CHECK_OK(yoke_wait_any(queues, QUEUES, YOKE_FOREVER)));
    yoke_time deadline = briefly();
    CHECK_FAILS(yoke_wait_any(queues, QUEUES, deadline), TIMEOUT);
    CHECK(yoke_now() >= deadline);
    CHECK_OK(yoke_queue_unblock(queues[1]));
    CHECK_EQUAL(yoke_wait_any(queues, QUEUES, YOKE_NO_WAIT), 1);
    CHECK_FAILS(yoke_wait_any(queues, 0, YOKE_FOREVER), ARGUMENT);
    CHECK_FAILS(yoke_wait_any(NULL, 1, YOKE_FOREVER), ARGUMENT);
}

static void a_busy_queue_starves_no_other(void)
{
    yoke_pool pool = make_queues(A);
    for (uint32_t index = 0; role == B && index < QUEUES; index++)
        put_number(queues[index], pool, index);
    meet();
    if (role == A) {
        unsigned reported = 0;
        for (int call = 0; call < QUEUES; call++)
            reported |= 1u << CHECK_OK(yoke_wait_any(queues, QUEUES, YOKE_NO_WAIT));
        CHECK_EQUAL(reported, (1u << QUEUES) - 1);
    }
}

#ifdef __linux__
static void serve_from_epoll(void)
{
    int loop = CHECK_OK(epoll_create1(0));
    struct epoll_event event = {.events = EPOLLIN};
    CHECK_OK(epoll_ctl(loop, EPOLL_CTL_ADD, CHECK_OK(yoke_descriptor()), &event));
    for (int taken = 0; taken < 2 * ROUNDS;) {
        int ready = yoke_descriptor_next(queues, QUEUES);
        if (ready == YOKE_ERROR_TIMEOUT) {
            CHECK_EQUAL(epoll_wait(loop, &event, 1, 30000), 1);
        } else {
            take_from(CHECK_OK(ready));
            taken++;
        }
    }
    /* With nothing to report it must fall quiet, or the user's loop would spin. */
    AWAIT(yoke_descriptor_next(queues, QUEUES) == YOKE_ERROR_TIMEOUT && epoll_wait(loop, &event, 1, 2) == 0);
    CHECK_OK(yoke_queue_unblock(queues[2]));
    CHECK_EQUAL(epoll_wait(loop, &event, 1, 30000), 1);
    CHECK_EQUAL(yoke_descriptor_next(queues, QUEUES), 2);
    close(loop);
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    (void)number;
    signals++;
}

static void wait_amid_signals(yoke_pool empty)
{
    void *message;
    signals = 0;
    CHECK_OK(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL));
    CHECK_OK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 300}, {0, 300}}, NULL));
    while (signals < 20) {
        yoke_time deadline = briefly();
        CHECK_FAILS(yoke_queue_get(queues[0], deadline, &message), TIMEOUT);
        CHECK(yoke_now() >= deadline);
        deadline = briefly();
        CHECK_FAILS(yoke_pool_alloc(empty, 4, deadline, &message), TIMEOUT);
        CHECK(yoke_now() >= deadline);
        deadline = briefly();
        yoke_sleep_until(deadline);
        CHECK(yoke_now() >= deadline);
        CHECK_FAILS(yoke_name_find("absent", &message, 1, briefly()), NOT_FOUND);
    }
    announce(1);
    CHECK_EQUAL(get_number(queues[0]), 8);
    CHECK_OK(setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL));
}
#endif

static void the_descriptor_wakes_an_epoll_loop(void)
{
    yoke_pool pool = make_queues(A);
    if (role == A)
        ON_LINUX(serve_from_epoll());
    else
        trickle(pool);
}

static void signals_do_not_end_a_wait(void)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    void *only = role == B ? new_number(pool, 8) : NULL;
    queues[0] = shared_queue(A);
    if (role == A)
        ON_LINUX(wait_amid_signals(pool));
    if (role == B) {
        AWAIT(announced(A));
        linger();
        CHECK_OK(yoke_queue_put(queues[0], only));
    }
}

CASES(CASE(adaptive_waiters_always_wake), CASE(sleeping_waiters_always_wake),
      CASE(one_wait_covers_several_queues), CASE(a_busy_queue_starves_no_other),
      LINUX_CASE(the_descriptor_wakes_an_epoll_loop), LINUX_CASE(signals_do_not_end_a_wait))
