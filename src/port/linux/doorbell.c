/* Doorbells and sleep: a futex between processes, an eventfd for epoll loops, a byte to firmware. */
#include <errno.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "port/dma.h"
#include "port/linux/futex.h"
#include "port/linux/threads.h"

#define MICROSECOND UINT64_C(1000)
#define MILLISECOND UINT64_C(1000000)

#define YIELD_PHASE (50 * MICROSECOND) /* a few times what sleeping and waking cost */
#define YIELD_SWITCHED 1200u           /* nanoseconds: a yield this long ran somebody else */
#define YIELD_SLOW (500 * MICROSECOND) /* and one this long gave away a whole time slice */
#define YIELD_PAUSE_MAX (4 * YOKE_SECOND)
#define YIELDS_TO_TRUST 256u

static const struct yoke_link *system_link;
static struct yoke_wire_member *member_table;
static struct yoke_wire_member *bell_table;
static struct yoke_wire_bell unattached;
static struct yoke_wire_bell *own = &unattached;

static void ring_bell(struct yoke_wire_bell *bell, uint32_t channels)
{
    __atomic_fetch_add(&bell->rings, 1, __ATOMIC_SEQ_CST);
    /* Rings on all channels are rare, and include those that must get through whatever the count says. */
    if (channels == UINT32_MAX || __atomic_load_n(&bell->sleepers, __ATOMIC_SEQ_CST))
        yoke_futex_wake(&bell->rings, YOKE_FUTEX_SHARED, YOKE_FUTEX_EVERYONE, channels);
}

void yoke_port_ring_self(uint32_t channels)
{
    ring_bell(own, channels);
}

struct yoke_wire_bell *yoke_port_bell(uint32_t member)
{
    return &bell_table[member].bell;
}

void yoke_port_set_doorbells(const struct yoke_link *link, struct yoke_wire_member *members,
                             struct yoke_wire_member *bells)
{
    bell_table = bells;
    system_link = link;
    member_table = members;
    own = link ? yoke_port_bell(link->member) : &unattached;
    ring_bell(&unattached, UINT32_MAX); /* whoever waits for DMA there has to move */
}

yoke_time yoke_port_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (yoke_time)now.tv_sec * YOKE_SECOND + (yoke_time)now.tv_nsec;
}

void yoke_port_ring(uint32_t member, uint32_t channels)
{
    if (member >= system_link->members)
        return;
    int descriptor = system_link->doorbells[member];
    /* If the socket is full, rings are waiting already. If it is no socket, the word was overwritten. */
    if (member_table[member].firmware &&
        (send(descriptor, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0 || errno != ENOTSOCK))
        return;
    struct yoke_wire_bell *bell = yoke_port_bell(member);
    ring_bell(bell, channels);
    if ((__atomic_load_n(&bell->polled, __ATOMIC_SEQ_CST) & channels) &&
        __atomic_exchange_n(&bell->polled, 0, __ATOMIC_SEQ_CST))
        eventfd_write(descriptor, 1);
}

uint32_t yoke_port_ticket(void)
{
    return __atomic_load_n(&own->rings, __ATOMIC_ACQUIRE);
}

static void sleep_on_bell(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    if (!channels) {
        /* Not on the bell, which a detach on another thread would unmap. */
        struct timespec until = yoke_timespec(deadline);
        if (yoke_is_bounded(deadline))
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        else
            pause();
        return;
    }
    struct yoke_wire_bell *bell = own;
    __atomic_fetch_add(&bell->sleepers, 1, __ATOMIC_SEQ_CST);
    yoke_futex_wait(&bell->rings, YOKE_FUTEX_SHARED, ticket, channels, deadline);
    __atomic_fetch_sub(&bell->sleepers, 1, __ATOMIC_RELAXED);
}

void yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    yoke_port_note_sleep(true);
    sleep_on_bell(ticket, channels, deadline);
    yoke_port_note_sleep(false);
}

/* Yielding is the fastest way to pass the processor among members, but beside a busy process each yield loses
 * a time slice. So a slow yield pauses yielding, for longer each time, until many in a row were quick. */
enum yoke_yield yoke_port_yield(yoke_time *yielding, yoke_time deadline)
{
    static _Thread_local struct {
        yoke_time paused_until;
        yoke_time pause;
        uint32_t quick;
    } guard;

    yoke_time before = yoke_port_now();
    if (!*yielding)
        *yielding = before + YIELD_PHASE;
    if (before >= *yielding || before >= deadline || before < guard.paused_until)
        return YOKE_YIELD_STOP;
    sched_yield();
    yoke_time took = yoke_port_now() - before;
    if (took > YIELD_SLOW) {
        guard.pause = guard.pause ? guard.pause * 128 : took;
        if (guard.pause > YIELD_PAUSE_MAX)
            guard.pause = YIELD_PAUSE_MAX;
        guard.paused_until = before + took + guard.pause;
        guard.quick = 0;
    } else if (++guard.quick == YIELDS_TO_TRUST) {
        guard.pause = 0;
    }
    return took < YIELD_SWITCHED ? YOKE_YIELD_ALONE : YOKE_YIELD_CROWDED;
}

int yoke_port_descriptor(void)
{
    return system_link->doorbells[system_link->member];
}

void yoke_port_descriptor_open(void)
{
    eventfd_t rings;
    eventfd_read(yoke_port_descriptor(), &rings);
    __atomic_store_n(&own->polled, UINT32_MAX, __ATOMIC_SEQ_CST);
}

void yoke_port_descriptor_narrow(uint32_t channels)
{
    __atomic_fetch_and(&own->polled, channels, __ATOMIC_SEQ_CST);
}
