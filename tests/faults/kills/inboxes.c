/* Deaths at both ends of an inbox, and an end that changes hands while its peer is about to wake it. */
#include <string.h>

#include "actor.h"
#include "stores.h"

#define DEPTH 4

static yoke_inbox inbox;

static void create_inbox(void)
{
    MUST(yoke_inbox_create("inbox", &(yoke_inbox_config){.size = sizeof(struct ticket), .depth = DEPTH},
                           &inbox));
}

static void open_inbox(void)
{
    MUST(yoke_inbox_open("inbox", YOKE_NO_WAIT, &inbox));
}

static void begin_reading(void)
{
    tally_open_reader();
    create_inbox();
}

static bool send_one(yoke_time deadline)
{
    struct ticket ticket = tally_offer(YOKE_PRIORITY_NORMAL);
    int result = yoke_inbox_send(inbox, &ticket, sizeof ticket, deadline);
    if (result == YOKE_ERROR_TIMEOUT || result == YOKE_ERROR_PEER_GONE)
        return false;
    MUST(result);
    tally_accept(ticket);
    return true;
}

static bool receive_one(yoke_time deadline)
{
    struct ticket ticket;
    tally_taking(1);
    int size = yoke_inbox_receive(inbox, &ticket, sizeof ticket, deadline);
    tally_taking(0);
    if (size == YOKE_ERROR_TIMEOUT)
        return false;
    REQUIRE(size == sizeof ticket);
    tally_receive(ticket);
    return true;
}

static void begin_sending(void)
{
    open_inbox();
    send_one(YOKE_NO_WAIT);
}

static void send_some(void)
{
    send_one(YOKE_NO_WAIT);
    MUST(yoke_inbox_close(inbox));
    open_inbox();
    for (int turn = 0; turn < DEPTH; turn++)
        send_one(YOKE_NO_WAIT);
}

static void receive_some(void)
{
    receive_one(YOKE_NO_WAIT);
    MUST(yoke_inbox_close(inbox));
    create_inbox();
    receive_one(YOKE_NO_WAIT);
    receive_one(YOKE_NO_WAIT);
}

static void receive_the_rest(void)
{
    while (receive_one(YOKE_NO_WAIT))
        continue;
}

/* A wait that only its deadline ends has lost its wake-up, even if it then succeeds. */
static void wait_in(bool (*transfer)(yoke_time))
{
    yoke_time deadline = sleep_deadline();
    transfer(deadline);
    REQUIRE(deadline == YOKE_NO_WAIT || yoke_now() < deadline);
}

static void receive_asleep(void)
{
    wait_in(receive_one);
}

static void send_asleep(void)
{
    wait_in(send_one);
}

static void send_at_once(void)
{
    send_one(YOKE_NO_WAIT);
}

static void fill_inbox(void)
{
    open_inbox();
    while (send_one(YOKE_NO_WAIT))
        continue;
}

static void create_and_wait(void)
{
    begin_reading();
    REQUIRE(!receive_one(yoke_after_us(1)));
}

static void fill_and_wait(void)
{
    fill_inbox();
    REQUIRE(!send_one(yoke_after_us(1)));
}

static void create_and_drain(void)
{
    begin_reading();
    receive_the_rest();
}

static void do_nothing(void)
{
}

static const struct part founder = {.name = "founder", .prepare = create_inbox, .act = do_nothing},
                         sender = {.name = "sender", .prepare = begin_sending, .act = send_some},
                         reader = {.name = "reader",
                                   .prepare = begin_reading,
                                   .act = receive_some,
                                   .finish = receive_the_rest},
                         waker = {.name = "sender", .prepare = open_inbox, .act = send_at_once},
                         sleeper = {.name = "sleeper",
                                    .prepare = begin_reading,
                                    .act = receive_asleep,
                                    .finish = receive_the_rest,
                                    .sleeps = true},
                         old_reader = {.name = "reader", .prepare = create_and_wait, .act = do_nothing},
                         new_reader = {.name = "reader", .prepare = create_and_drain, .act = receive_asleep},
                         old_sender = {.name = "sender", .prepare = fill_and_wait, .act = do_nothing},
                         new_sender = {.name = "sender", .prepare = fill_inbox, .act = send_asleep};

/* HOST keeps the inbox open, so each boot of the reader adopts it. */
static void build(void)
{
    struct actor actor = {.seat = FIRST, .part = &founder};
    actor_boot(&actor);
    open_inbox();
    audit_closes(inbox);
    actor_kill(&actor);
}

static void check(void)
{
    tally_check(0);
}

const struct scenario inbox_scenarios[] = {
    {"inbox", build, {&sender, &reader}, check, ALONE},
    {"inbox-wake-up", build, {&waker, &sleeper}, check, ALONE},
    {0},
};

static struct actor leaving, coming;
static uint32_t stores_left;

static void change_hands_in_time(void)
{
    if (stores_left--)
        return;
    before_store = NULL;
    actor_kill(&leaving);
    actor_boot(&coming);
    actor_act(&coming, NEVER, true);
}

/* Returns whether HOST's transfer makes more than this many stores. */
static bool change_hands_after(uint32_t stores, bool host_sends)
{
    leaving = (struct actor){.seat = FIRST, .part = host_sends ? &old_reader : &old_sender};
    coming = (struct actor){.seat = SECOND, .part = host_sends ? &new_reader : &new_sender};
    bool (*transfer)(yoke_time) = host_sends ? send_one : receive_one;
    memset(ledger, 0, LEDGER_BYTES);
    if (host_sends) {
        build();
    } else {
        create_inbox();
        audit_closes(inbox);
    }
    actor_boot(&leaving);
    stores_left = stores;
    before_store = change_hands_in_time;
    REQUIRE(transfer(YOKE_NO_WAIT));
    bool interrupted = !before_store;
    before_store = NULL;
    if (interrupted) {
        REQUIRE(coming.state == ACTOR_ASLEEP && transfer(YOKE_NO_WAIT));
        actor_await_waking(&coming);
    }
    actor_kill(interrupted ? &coming : &leaving);
    audit_end();
    return interrupted;
}

/* HOST must not take the newcomer's wish for a ring, and then ring only the one that has left. */
void change_hands_during_a_wake_up(void)
{
    for (int host_sends = 0; host_sends < 2; host_sends++) {
        uint32_t stores = 0;
        while (change_hands_after(stores, host_sends))
            stores++;
        REQUIRE(stores > 1);
    }
}
