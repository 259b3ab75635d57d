#include "offload/bell.h"

#include <sys/eventfd.h>

#include "base/wait.h"
#include "port/linux/futex.h"

struct waiter {
    struct offload_bell *bell;
    enum bell_fence fence;
    int (*attempt)(void *argument);
    void *argument;
    yoke_time deadline;
    int result;
};

static void sleep_until_done(struct waiter *waiter)
{
    struct offload_bell *bell = waiter->bell;
    __atomic_fetch_add(&bell->sleepers, 1, __ATOMIC_SEQ_CST);
    yoke_port_fence(); /* `sleepers` before the looks */
    if (waiter->fence == BELL_SLEEPER_FENCES)
        yoke_port_heavy_fence();
    for (;;) {
        uint32_t ticket = offload_load(&bell->rings);
        waiter->result = waiter->attempt(waiter->argument);
        if (waiter->result != YOKE_ERROR_TIMEOUT || yoke_expired(waiter->deadline))
            break;
        yoke_futex_wait(&bell->rings, YOKE_FUTEX_SHARED, ticket, YOKE_FUTEX_ANY_CHANNEL, waiter->deadline);
    }
    __atomic_fetch_sub(&bell->sleepers, 1, __ATOMIC_RELAXED);
}

/* The common routine spins and yields. When it is about to sleep on a system's doorbell, this sleeps instead.
 */
static int try_or_sleep(void *context, uint32_t *channels) /* NOLINT(readability-non-const-parameter) */
{
    struct waiter *waiter = context;
    if (channels) {
        sleep_until_done(waiter);
        return YOKE_OK;
    }
    waiter->result = waiter->attempt(waiter->argument);
    return waiter->result == YOKE_ERROR_TIMEOUT ? YOKE_ERROR_TIMEOUT : YOKE_OK;
}

int yoke_bell_wait(struct offload_bell *bell, enum bell_fence fence, int (*attempt)(void *argument),
                   void *argument, yoke_time deadline)
{
    struct waiter waiter = {bell, fence, attempt, argument, deadline, YOKE_ERROR_TIMEOUT};
    yoke_wait_alone(try_or_sleep, &waiter, NULL, deadline);
    return waiter.result;
}

void yoke_bell_ring(struct offload_bell *bell, enum bell_fence fence)
{
    if (fence == BELL_RINGER_FENCES)
        yoke_port_fence();
    yoke_port_light_fence(); /* the caller's change of state before `sleepers` */
    if (!offload_load(&bell->sleepers))
        return;
    __atomic_fetch_add(&bell->rings, 1, __ATOMIC_SEQ_CST);
    yoke_futex_wake(&bell->rings, YOKE_FUTEX_SHARED, YOKE_FUTEX_EVERYONE, YOKE_FUTEX_ANY_CHANNEL);
}

void yoke_bell_tell_host(struct offload_wire *wire, struct offload_bell *any_context, int descriptor)
{
    yoke_bell_ring(&wire->mail_bell, BELL_SLEEPER_FENCES);
    yoke_bell_ring(any_context, BELL_SLEEPER_FENCES);
    if (offload_load(&wire->armed) && __atomic_exchange_n(&wire->armed, 0, __ATOMIC_SEQ_CST))
        eventfd_write(descriptor, 1);
}
