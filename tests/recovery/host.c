#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

yoke_pool pool;
yoke_queue subject, replies;
static _Atomic unsigned orders_done;

static void note_done(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload, (void)context;
    orders_done++;
}

yoke_time patiently(void)
{
    return yoke_after_ms(20000);
}

void find_subject(void)
{
    OK(yoke_queue_open("subject", patiently(), &subject));
}

int begin(void **state)
{
    static yoke_listener listener;
    (void)state;
    OK(yoke_attach());
    OK(yoke_core_stop(DSP));
    OK(yoke_core_start(DSP));
    OK(yoke_event_listen(&listener, DSP, EVENT_DONE, note_done, NULL));
    OK(yoke_pool_create("orders", sizeof(uint32_t), BLOCKS, &pool));
    OK(yoke_queue_create(NULL, &replies));
    find_subject();
    return 0;
}

int end(void **state)
{
    (void)state;
    return yoke_detach();
}

void send_order_to(yoke_queue server, enum order order, yoke_queue reply)
{
    void *message;
    OK(yoke_pool_alloc(pool, sizeof(uint32_t), patiently(), &message));
    *(uint32_t *)message = order;
    OK(yoke_message_set_reply(message, reply));
    OK(yoke_queue_put(server, message));
}

void send_order(enum order order, yoke_queue reply)
{
    send_order_to(subject, order, reply);
}

void have_done(enum order order, yoke_queue reply)
{
    unsigned before = orders_done;
    send_order(order, reply);
    for (yoke_time deadline = patiently(); orders_done == before; usleep(200))
        assert_true(yoke_now() < deadline);
}

uint32_t ask(enum order order)
{
    void *message;
    send_order(order, replies);
    OK(yoke_queue_get(replies, patiently(), &message));
    uint32_t answer = *(uint32_t *)message;
    OK(yoke_message_free(message));
    return answer;
}

int get_and_free(yoke_queue queue, yoke_time deadline)
{
    void *message;
    int result = yoke_queue_get(queue, deadline, &message);
    return result < 0 ? result : yoke_message_free(message);
}

void crash_subject(void)
{
    yoke_life before, now;
    OK(yoke_core_life(DSP, &before));
    send_order(ORDER_CRASH, YOKE_NO_HANDLE);
    for (yoke_time deadline = patiently(); yoke_core_life(DSP, &now) == 0 && now.boot == before.boot;
         usleep(200))
        assert_true(yoke_now() < deadline);
    find_subject();
}

void await_status(const char *filter)
{
    setenv("FILTER", filter, 1);
    /* NOLINTNEXTLINE(cert-env33-c) */
    for (yoke_time deadline = patiently(); system("yoke status --json | jq -e \"$FILTER\" >/dev/null") != 0;)
        if (yoke_now() > deadline)
            fail_msg("never true: %s", filter);
}

int main(void)
{
    return test_peers() + test_mishaps();
}
