#include "actor.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/wait.h"
#include "stores.h"

struct order {
    uint32_t stop_after;
    uint32_t may_sleep;
};

struct report {
    enum actor_state state;
    uint32_t stores;
};

uint32_t seat = HOST;

/* In the member. */

static int line;
static struct order order;
static uint32_t stores;

static void report(enum actor_state state)
{
    MUST((int)write(line, &(struct report){state, stores}, sizeof(struct report)));
}

static void report_and_wait(enum actor_state state)
{
    report(state);
    if (read(line, &order, sizeof order) != sizeof order)
        _exit(1);
}

static void count_store(void)
{
    if (stores == order.stop_after)
        report_and_wait(ACTOR_STOPPED);
    stores++;
}

static void report_sleep(void)
{
    before_sleep = NULL;
    report(ACTOR_ASLEEP);
}

void may_die_here(void)
{
    if (before_store)
        before_store();
}

yoke_time sleep_deadline(void)
{
    return order.may_sleep ? PATIENTLY : YOKE_NO_WAIT;
}

static uint32_t member_of(const struct actor *actor)
{
    return actor->seat + 1;
}

static void play(const struct actor *actor)
{
    const struct part *part = actor->part;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    seat = actor->seat;
    setenv("YOKE_CORE", seat == FIRST ? "ONE" : "TWO", true);
    if (!part->attaches) {
        MUST(yoke_attach());
        REQUIRE(yoke_local.member == member_of(actor));
    }
    if (part->prepare)
        part->prepare();
    report_and_wait(ACTOR_READY);

    before_store = count_store;
    before_sleep = report_sleep;
    part->act();
    before_store = before_sleep = NULL;
    report_and_wait(ACTOR_DONE);

    if (part->finish)
        part->finish();
    for (;;)
        report_and_wait(ACTOR_DONE);
}

/* In HOST. */

static void hear(struct actor *actor)
{
    struct report heard;
    bool it_does_not_hang = poll(&(struct pollfd){.fd = actor->socket, .events = POLLIN}, 1, 40000) == 1;
    REQUIRE(it_does_not_hang);
    bool it_has_not_failed = read(actor->socket, &heard, sizeof heard) == sizeof heard;
    REQUIRE(it_has_not_failed);
    actor->state = heard.state;
    actor->stores = heard.stores;
}

void actor_boot(struct actor *actor)
{
    int ends[2];
    MUST(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
    actor->process = MUST(fork());
    actor->socket = ends[0];
    line = ends[1];
    if (actor->process == 0)
        play(actor);
    close(line);
    hear(actor);
}

void actor_act(struct actor *actor, uint32_t count, bool may_sleep)
{
    MUST((int)write(actor->socket, &(struct order){count, may_sleep}, sizeof(struct order)));
    hear(actor);
}

void actor_await_waking(struct actor *actor)
{
    if (actor->state == ACTOR_ASLEEP)
        hear(actor);
}

void actor_complete(struct actor *actor)
{
    for (actor_await_waking(actor); actor->state != ACTOR_DONE; actor_await_waking(actor))
        actor_act(actor, NEVER, false);
}

void actor_finish(struct actor *actor)
{
    if (actor->part->finish)
        actor_act(actor, NEVER, false);
}

void actor_kill(struct actor *actor)
{
    int status;
    MUST(kill(actor->process, SIGKILL));
    REQUIRE(waitpid(actor->process, &status, 0) == actor->process && WTERMSIG(status) == SIGKILL);
    close(actor->socket);

    const yoke_word *generation = &yoke_member(member_of(actor))->generation;
    uint32_t seen = *generation;
    if (seen % 2)
        MUST(yoke_wait_for_change(generation, seen, PATIENTLY));
    /* The generation changes first, and the directory answers only once it has done the rest. */
    REQUIRE(yoke_name_remove("nothing") == YOKE_ERROR_NOT_FOUND);
}
