/* Events. */
#include <stdatomic.h>

#include "harness/harness.h"

static yoke_listener listeners[ROLES][YOKE_EVENTS];

/* What the callbacks have seen. They run one at a time, and `calls` publishes each entry. */
static struct {
    int sender;
    unsigned id;
    uint32_t payload;
} seen[ROLES * YOKE_EVENTS];
static _Atomic uint32_t calls;
static _Atomic uint32_t latest;

static void record(int sender, unsigned id, uint32_t payload, void *context)
{
    CHECK(context == &listeners[role_of(sender)][id]);
    size_t entry = calls % COUNT_OF(seen);
    seen[entry].sender = sender;
    seen[entry].id = id;
    seen[entry].payload = payload;
    latest = payload;
    calls = calls + 1;
}

static void forget_listeners(yoke_handle unused)
{
    (void)unused;
    for (int sender = A; sender < ROLES; sender++)
        for (unsigned id = 0; id < YOKE_EVENTS; id++)
            yoke_event_unlisten(&listeners[sender][id]);
    calls = latest = 0;
}

static void begin(void)
{
    after_case(forget_listeners, YOKE_NO_HANDLE);
}

static yoke_listener *listen_to(int sender, unsigned id, yoke_event_callback *callback)
{
    yoke_listener *listener = &listeners[sender][id];
    CHECK_OK(yoke_event_listen(listener, core_of(sender), id, callback, listener));
    return listener;
}

static void send_to(int receiver, unsigned id, uint32_t payload)
{
    CHECK_OK(yoke_event_send(core_of(receiver), id, payload, patiently()));
}

static uint32_t payload_for(int sender, int receiver, unsigned id)
{
    return 0xFF000000u | (uint32_t)sender << 16 | (uint32_t)receiver << 8 | id;
}

static void every_event_joins_every_pair(void)
{
    begin();
    for (int sender = A; sender < ROLES; sender++)
        for (unsigned id = 0; id < YOKE_EVENTS; id++)
            listen_to(sender, id, record);
    for (int receiver = A; receiver < ROLES; receiver++)
        for (unsigned id = 0; id < YOKE_EVENTS; id++)
            send_to(receiver, id, payload_for(role, receiver, id));
    AWAIT(calls == COUNT_OF(seen));

    uint32_t arrived[ROLES] = {0};
    for (size_t entry = 0; entry < COUNT_OF(seen); entry++) {
        int sender = role_of(seen[entry].sender);
        CHECK_EQUAL(seen[entry].payload, payload_for(sender, role, seen[entry].id));
        arrived[sender] |= 1u << seen[entry].id;
    }
    CHECK_EQUAL(arrived[A] & arrived[B] & arrived[C], UINT32_MAX);
}

static void expect_next(int sender, unsigned id, uint32_t payload, void *context)
{
    CHECK_EQUAL(payload, calls);
    CHECK_EQUAL(((const uint32_t *)scratch())[payload], ~payload);
    record(sender, id, payload, context);
}

static void sends_lose_nothing_and_publish_earlier_writes(void)
{
    enum {
        SENDS = 300
    };
    begin();
    uint32_t *words = scratch();
    if (role == B) {
        fill_pattern(words, SENDS * sizeof *words, 0);
        listen_to(A, 9, expect_next);
    }
    meet();
    for (uint32_t payload = 0; role == A && payload < SENDS; payload++) {
        words[payload] = ~payload;
        send_to(B, 9, payload);
    }
    if (role == B)
        AWAIT(calls == SENDS);
}

static void expect_higher(int sender, unsigned id, uint32_t payload, void *context)
{
    CHECK(payload > latest);
    record(sender, id, payload, context);
}

static void posts_may_skip_values_but_end_with_the_last(void)
{
    enum {
        POSTS = 3000
    };
    begin();
    if (role == B)
        listen_to(A, 0, expect_higher);
    meet();
    for (uint32_t payload = 1; role == A && payload <= POSTS; payload++)
        CHECK_OK(yoke_event_post(core_of(B), 0, payload));
    if (role == B)
        AWAIT(latest == POSTS);
}

static void a_masked_event_stays_pending(void)
{
    begin();
    if (role == B) {
        CHECK_OK(yoke_event_mask(listen_to(A, 1, record)));
        CHECK_OK(yoke_event_mask(&listeners[A][1]));
        listen_to(A, 2, record);
    }
    meet();
    if (role == A) {
        send_to(B, 1, 10);
        CHECK_FAILS(yoke_event_send(core_of(B), 1, 11, YOKE_NO_WAIT), TIMEOUT);
        CHECK_FAILS(yoke_event_send(core_of(B), 1, 12, briefly()), TIMEOUT);
        send_to(B, 2, 20);
        send_to(B, 1, 13); /* waits for the unmask */
    }
    if (role == B) {
        AWAIT(calls == 1);
        linger();
        CHECK_OK(yoke_event_unmask(&listeners[A][1])); /* once, since masks do not nest */
        AWAIT(calls == 3);
        CHECK_EQUAL(seen[0].payload, 20);
        CHECK_EQUAL(seen[1].payload, 10);
        CHECK_EQUAL(seen[2].payload, 13);
    }
}

static void posts_to_a_masked_event_merge(void)
{
    begin();
    if (role == B)
        CHECK_OK(yoke_event_mask(listen_to(A, 31, record)));
    meet();
    for (uint32_t payload = 1; role == A && payload <= 5; payload++)
        CHECK_OK(yoke_event_post(core_of(B), 31, payload));
    meet();
    if (role == B) {
        CHECK_OK(yoke_event_unmask(&listeners[A][31]));
        AWAIT(calls > 0);
        linger();
        CHECK_EQUAL(calls, 1);
        CHECK_EQUAL(latest, 5);
    }
}

/* Unmasking inside a callback is the way to have several events become ready at one instant. */
static void record_and_unmask(int sender, unsigned id, uint32_t payload, void *context)
{
    if (id == 30) {
        CHECK_OK(yoke_event_unmask(&listeners[A][25]));
        CHECK_OK(yoke_event_unmask(&listeners[C][20]));
        CHECK_OK(yoke_event_unmask(&listeners[A][7]));
    }
    if (id == 20)
        CHECK_OK(yoke_event_unmask(&listeners[A][3]));
    record(sender, id, payload, context);
}

static void the_lowest_pending_id_runs_first(void)
{
    static const unsigned order[] = {30, 7, 20, 3, 25};
    begin();
    for (size_t index = 1; index < COUNT_OF(order); index++) {
        int sender = order[index] == 20 ? C : A;
        if (role == B)
            CHECK_OK(yoke_event_mask(listen_to(sender, order[index], record_and_unmask)));
        meet();
        if (role == sender)
            send_to(B, order[index], 0);
    }
    meet();
    if (role == B) {
        listen_to(B, 30, record_and_unmask);
        send_to(B, 30, 0);
        AWAIT(calls == COUNT_OF(order));
        for (size_t index = 0; index < COUNT_OF(order); index++)
            CHECK_EQUAL(seen[index].id, order[index]);
    }
}

static void a_send_waits_for_a_listener(void)
{
    begin();
    if (role == C)
        listen_to(A, 4, record);
    if (role == B)
        listen_to(C, 4, record);
    meet();
    if (role == A) {
        CHECK_FAILS(yoke_event_post(core_of(B), 4, 1), NO_LISTENER);
        CHECK_FAILS(yoke_event_send(core_of(B), 4, 2, YOKE_NO_WAIT), NO_LISTENER);
        CHECK_FAILS(yoke_event_send(core_of(B), 4, 3, briefly()), NO_LISTENER);
    }
    meet();
    if (role == A)
        send_to(B, 4, 4);
    if (role == B) {
        linger();
        listen_to(A, 4, record);
        AWAIT(calls == 1);
        CHECK_EQUAL(seen[0].payload, 4);
    }
    meet();
    CHECK_EQUAL(calls, role == B);
}

static void unlistening_drops_a_pending_payload(void)
{
    begin();
    if (role == B)
        CHECK_OK(yoke_event_mask(listen_to(A, 5, record)));
    meet();
    if (role == A)
        send_to(B, 5, 1);
    meet();
    if (role == B) {
        CHECK_OK(yoke_event_unlisten(&listeners[A][5]));
        listen_to(A, 5, record);
    }
    meet();
    if (role == A)
        CHECK_OK(yoke_event_send(core_of(B), 5, 2, YOKE_NO_WAIT));
    if (role == B) {
        AWAIT(calls == 1);
        CHECK_EQUAL(seen[0].payload, 2);
    }
}

static void record_once(int sender, unsigned id, uint32_t payload, void *context)
{
    CHECK_FAILS(yoke_detach(), STATE);
    CHECK_OK(yoke_event_unlisten(context));
    record(sender, id, payload, context);
}

static void a_callback_may_unlisten_but_not_detach(void)
{
    begin();
    if (role == B)
        listen_to(A, 6, record_once);
    if (role == A)
        send_to(B, 6, 1);
    if (role == B)
        AWAIT(calls == 1);
    meet();
    if (role == A)
        CHECK_FAILS(yoke_event_post(core_of(B), 6, 2), NO_LISTENER);
}

static _Atomic bool in_callback;

static void dawdle(int sender, unsigned id, uint32_t payload, void *context)
{
    in_callback = true;
    record(sender, id, payload, context);
    for (yoke_time end = briefly(); yoke_now() < end;)
        continue;
    in_callback = false;
}

static void unlistening_waits_for_the_callback(void)
{
    begin();
    yoke_listener *listener = listen_to(role, 0, dawdle);
    send_to(role, 0, 0);
    AWAIT(calls == 1);
    CHECK_OK(yoke_event_unlisten(listener));
    CHECK(!in_callback);
}

static yoke_pool relay_pool;
static yoke_queue relay_queue;

static void relay(int sender, unsigned id, uint32_t payload, void *context)
{
    void *message;
    CHECK_OK(yoke_pool_alloc(relay_pool, sizeof payload, YOKE_NO_WAIT, &message));
    *(uint32_t *)message = payload;
    CHECK_OK(yoke_queue_put(relay_queue, message));
    record(sender, id, payload, context);
}

static void callbacks_send_while_the_program_does(void)
{
    enum {
        EVENTS = 100,
        FROM_PROGRAM = 1 << 20,
        MOST_FROM_PROGRAM = 8000
    };
    begin();
    relay_pool = shared_pool(C, 4, EVENTS + MOST_FROM_PROGRAM + 1);
    relay_queue = shared_queue(C);
    if (role == A)
        for (uint32_t payload = 0; payload < EVENTS; payload++)
            send_to(B, 8, payload);
    if (role == B) {
        listen_to(A, 8, relay);
        for (uint32_t sent = 0; sent < MOST_FROM_PROGRAM && calls < EVENTS; sent++)
            put_number(relay_queue, relay_pool, FROM_PROGRAM + sent);
        AWAIT(calls == EVENTS);
        put_number(relay_queue, relay_pool, UINT32_MAX);
    }
    if (role == C) {
        uint32_t next[] = {0, FROM_PROGRAM};
        for (uint32_t number; (number = get_number(relay_queue)) != UINT32_MAX;)
            CHECK_EQUAL(number, next[number >= FROM_PROGRAM]++);
        CHECK_EQUAL(next[0], EVENTS);
    }
}

static void mistakes_are_errors(void)
{
    begin();
    yoke_listener spare;
    int self = yoke_core_self();
    yoke_listener *used = listen_to(role, 0, record);
    CHECK_FAILS(yoke_event_listen(&spare, self, 0, record, NULL), EXISTS);
    CHECK_FAILS(yoke_event_listen(used, self, 1, record, NULL), EXISTS);
    CHECK_FAILS(yoke_event_listen(NULL, self, 1, record, NULL), ARGUMENT);
    CHECK_FAILS(yoke_event_listen(&spare, self, 1, NULL, NULL), ARGUMENT);
    CHECK_FAILS(yoke_event_unlisten(&spare), NOT_FOUND);
    CHECK_FAILS(yoke_event_mask(&spare), NOT_FOUND);
    CHECK_FAILS(yoke_event_unmask(&spare), NOT_FOUND);

    const struct {
        int core;
        unsigned id;
    } bad[] = {{-1, 0}, {ROLES, 0}, {256, 0}, {self, YOKE_EVENTS}, {self, 256}};
    for (size_t index = 0; index < COUNT_OF(bad); index++) {
        CHECK_FAILS(yoke_event_listen(&spare, bad[index].core, bad[index].id, record, NULL), ARGUMENT);
        CHECK_FAILS(yoke_event_send(bad[index].core, bad[index].id, 0, YOKE_NO_WAIT), ARGUMENT);
        CHECK_FAILS(yoke_event_post(bad[index].core, bad[index].id, 0), ARGUMENT);
    }
    send_to(role, 0, 77);
    AWAIT(latest == 77);
}

enum {
    SHARED_SENDS = 50
};

#ifdef __linux__
static void listen_as_second_member(uint32_t unused)
{
    (void)unused;
    listen_to(B, 12, expect_next);
    announce(1);
    AWAIT(calls == SHARED_SENDS);
}

static void listen_with_two_members(void)
{
    int child = start_member(listen_as_second_member, 0);
    listen_to(B, 12, expect_next);
    AWAIT(announced(A) == 1);
    announce(2);
    AWAIT(calls == SHARED_SENDS);
    finish_child(child);
}
#endif

static void each_member_of_a_core_gets_the_event(void)
{
    begin();
    if (role == A)
        ON_LINUX(listen_with_two_members());
    if (role == B) {
        AWAIT(announced(A) == 2);
        for (uint32_t payload = 0; payload < SHARED_SENDS; payload++) {
            ((uint32_t *)scratch())[payload] = ~payload;
            send_to(A, 12, payload);
        }
    }
}

CASES(CASE(every_event_joins_every_pair), CASE(sends_lose_nothing_and_publish_earlier_writes),
      CASE(posts_may_skip_values_but_end_with_the_last), CASE(a_masked_event_stays_pending),
      CASE(posts_to_a_masked_event_merge), CASE(the_lowest_pending_id_runs_first),
      CASE(a_send_waits_for_a_listener), CASE(unlistening_drops_a_pending_payload),
      CASE(a_callback_may_unlisten_but_not_detach), CASE(unlistening_waits_for_the_callback),
      CASE(callbacks_send_while_the_program_does), CASE(mistakes_are_errors),
      LINUX_CASE(each_member_of_a_core_gets_the_event))
