/* An epoll loop's two calls, the same for every contender. */
#ifndef YOKE_BENCH_POLLER_H
#define YOKE_BENCH_POLLER_H

#include <errno.h>
#include <sys/epoll.h>

#include "bench/bench.h"

static inline int poller_open(int descriptor)
{
    int poller = (int)bench_system(epoll_create1(EPOLL_CLOEXEC), "create an epoll set");
    struct epoll_event event = {.events = EPOLLIN};
    bench_system(epoll_ctl(poller, EPOLL_CTL_ADD, descriptor, &event), "add to an epoll set");
    return poller;
}

static inline void poller_wait(int poller)
{
    struct epoll_event event;
    while (epoll_wait(poller, &event, 1, -1) < 0)
        if (errno != EINTR)
            bench_system(-1, "wait in epoll");
}

#endif
