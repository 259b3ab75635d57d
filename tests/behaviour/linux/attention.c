/* A reader goes by a queue's `attention` alone, even before a sleep. This reaches into the wire format. */
#ifdef __SANITIZE_THREAD__
#define YOKE_CHECKED /* for the upkeep in yoke_store() */
#endif

#include <poll.h>

#include "harness/harness.h"
#include "ipc/lane.h"

enum {
    HAS_PUT = 1,
    MAY_DIE
};

/* Leaves the queue as a sender does that stops just short of setting `attention`. */
static void die_before_attention(uint32_t queue)
{
    yoke_pool pool;
    CHECK_OK(yoke_pool_open("unattended", patiently(), &pool));
    put_number(queue, pool, 7);
    yoke_store(&yoke_queue_find(queue)->attention, 0);
    announce(HAS_PUT);
    AWAIT(announced(A) == MAY_DIE);
}

static void a_sleeper_gets_the_message_of_a_sender_that_died_before_attention(void)
{
    if (role != A)
        return;
    yoke_pool pool;
    yoke_queue queue;
    CHECK_OK(yoke_pool_create("unattended", 4, 1, &pool));
    CHECK_OK(yoke_queue_create(NULL, &queue));
    struct pollfd descriptor = {.fd = CHECK_OK(yoke_descriptor()), .events = POLLIN};
    int child = start_member(die_before_attention, queue);
    AWAIT(announced(A) == HAS_PUT);
    CHECK_FAILS(yoke_descriptor_next(&queue, 1), TIMEOUT); /* it has not looked at the members */
    announce(MAY_DIE);
    int ready;
    do
        CHECK_EQUAL(poll(&descriptor, 1, 60000), 1);
    while ((ready = yoke_descriptor_next(&queue, 1)) == YOKE_ERROR_TIMEOUT);
    CHECK_EQUAL(ready, 0);
    CHECK_EQUAL(get_number(queue), 7);
    finish_child(child);
    CHECK_OK(yoke_queue_delete(queue));
    CHECK_OK(yoke_pool_close(pool));
}

CASES(CASE(a_sleeper_gets_the_message_of_a_sender_that_died_before_attention))
