/* The least that sleeping sides can do: one buffer, and the kernel's bare wake-up. */
#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench/messaging.h"
#include "bench/poller.h"

static struct mailbox {
    _Alignas(BENCH_APART) uint32_t bell;
    char bytes[BENCH_SMALL];
} * inbox, *outbox;

static void open_mailboxes(struct bench_side *side)
{
    struct mailbox *mailboxes = side->shared;
    inbox = &mailboxes[side->index];
    outbox = &mailboxes[!side->index];
}

BENCH_INLINE void send_futex(size_t size, uint64_t sequence)
{
    bench_fill(outbox->bytes, size, sequence);
    /* An answer can come before its receiver has returned from this call, which would spare that one its
     * sleep. */
    while (syscall(SYS_futex, &outbox->bell, FUTEX_WAKE, 1, NULL, NULL, 0) == 0)
        continue;
}

BENCH_INLINE void receive_futex(size_t size, uint64_t sequence)
{
    while (syscall(SYS_futex, &inbox->bell, FUTEX_WAIT, 0, NULL, NULL, 0) != 0)
        continue;
    bench_read(inbox->bytes, size, sequence);
}

BENCH_LAPS(run_futex, send_futex, receive_futex)
BENCH_ROW(.scenario = "asleep", .contender = "floor", .description = "a bare futex", .open = open_mailboxes,
          .run = run_futex)

static int bells[2], self, poller;

static void create_bells(void)
{
    for (int index = 0; index < 2; index++)
        bells[index] = (int)bench_system(eventfd(0, EFD_CLOEXEC), "create an eventfd");
}

static void close_bells(void)
{
    close(bells[0]);
    close(bells[1]);
}

static void open_bells(struct bench_side *side)
{
    open_mailboxes(side);
    self = side->index;
    poller = poller_open(bells[self]);
}

BENCH_INLINE void send_eventfd(size_t size, uint64_t sequence)
{
    bench_fill(outbox->bytes, size, sequence);
    bench_system(eventfd_write(bells[!self], 1), "write an eventfd");
}

BENCH_INLINE void receive_eventfd(size_t size, uint64_t sequence)
{
    eventfd_t rings;
    poller_wait(poller);
    bench_system(eventfd_read(bells[self], &rings), "read an eventfd");
    bench_read(inbox->bytes, size, sequence);
}

BENCH_LAPS(run_eventfd, send_eventfd, receive_eventfd)
BENCH_ROW(.scenario = "epoll", .contender = "floor", .description = "bare eventfds", .prepare = create_bells,
          .release = close_bells, .open = open_bells, .run = run_eventfd)
