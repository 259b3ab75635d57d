#include "base/wait.h"

#include <yoke/wait.h>

#define WAITS_PER_PROBE 64u /* a full spin this often finds out whether spinning pays again */
#define SPINS_PER_CLOCK 32u
#define MISSES_TO_STOP 16u
#define SPINS_PER_YIELD 20u /* the sender, on another processor, is often just about to run */
#define DETOURS_PER_SLEEP 8u

bool yoke_sleep_at_once;
YOKE_THREAD_LOCAL uintptr_t yoke_task_caller;

static YOKE_THREAD_LOCAL struct {
    uint32_t misses;  /* waits in a row that spinning did not end; each halves the next spin */
    uint32_t detours; /* yields that came back too early, after one in the same wait had */
} history;

void yoke_wait_set_policy(yoke_wait_policy policy)
{
    __atomic_store_n(&yoke_sleep_at_once, policy == YOKE_WAIT_SLEEP, __ATOMIC_RELAXED);
}

bool yoke_expired(yoke_time deadline)
{
    return deadline != YOKE_FOREVER && yoke_port_now() >= deadline;
}

/* Spreads signals over the doorbell's 32 channels, so that a ring seldom wakes a thread it is not meant for.
 */
static uint32_t channel_of(const struct yoke_wire_signal *signal)
{
    if (!YOKE_PORT_THREADS)
        return UINT32_MAX;
    uint32_t line = (uint32_t)((const char *)signal - (const char *)yoke_local.header) / YOKE_WIRE_LINE;
    return 1u << (line * 0x9E3779B1u >> 27);
}

void yoke_signal_watch(struct yoke_wire_signal *signal, uint32_t *channels)
{
    if (YOKE_PORT_HAS_HEAVY_FENCE) {
        /* The lock keeps a second thread from relying on `fenced` before the heavy fence is through. */
        yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
        if (!yoke_peek(&signal->fenced)) {
            yoke_poke(&signal->fenced, 1);
            yoke_port_heavy_fence();
        }
        yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    }
    yoke_poke(&signal->wanted, 1);
    yoke_port_fence(); /* `wanted` before the caller's look at the state */
    *channels |= channel_of(signal);
}

void yoke_signal_relax(struct yoke_wire_signal *signal)
{
    if (!YOKE_PORT_HAS_HEAVY_FENCE || !yoke_peek(&signal->fenced))
        return;
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    yoke_poke(&signal->fenced, 0);
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    yoke_signal_wake(signal, yoke_local.member); /* another thread may be asleep on it, and must watch anew */
}

YOKE_HOT bool take_wish(struct yoke_wire_signal *signal)
{
    yoke_port_fence(); /* the caller's change of state before `wanted` */
    if (!yoke_peek(&signal->wanted))
        return false;
    yoke_poke(&signal->wanted, 0);
    return true;
}

YOKE_HOT void ring(const struct yoke_wire_signal *signal, uint32_t member)
{
    YOKE_TRACE(YOKE_TRACE_DOORBELL, member, 0);
    yoke_port_ring(member, channel_of(signal));
}

void yoke_signal_wake(struct yoke_wire_signal *signal, uint32_t member)
{
    if (take_wish(signal))
        ring(signal, member);
}

void yoke_signal_wake_owner(struct yoke_wire_signal *signal, const yoke_word *owner, uint32_t first)
{
    if (!take_wish(signal))
        return;
    yoke_port_fence(); /* `wanted` before `owner`: the wish may have been a newcomer's */
    uint32_t member = yoke_peek(owner) - first;
    if (member < yoke_local.layout.members)
        ring(signal, member);
}

void yoke_member_wake(uint32_t member)
{
    yoke_signal_wake(&yoke_member(member)->general, member);
}

void yoke_members_wake(void)
{
    for (uint32_t member = yoke_members_used(); member--;)
        yoke_member_wake(member);
}

YOKE_HOT int spin(yoke_attempt *attempt, void *context, uint32_t spins, yoke_time deadline)
{
    int result = YOKE_ERROR_TIMEOUT;
    for (; spins; spins--) {
        yoke_port_relax();
        result = attempt(context, NULL);
        if (result != YOKE_ERROR_TIMEOUT || (spins % SPINS_PER_CLOCK == 0 && yoke_expired(deadline)))
            break;
    }
    return result;
}

/* Spins, then yields. Gives YOKE_ERROR_TIMEOUT when it is time to sleep. */
YOKE_HOT int linger(yoke_attempt *attempt, void *context, yoke_time deadline)
{
    uint32_t misses = history.misses % WAITS_PER_PROBE;
    int result = spin(attempt, context, misses < MISSES_TO_STOP ? YOKE_PORT_SPINS >> misses : 0, deadline);
    history.misses = result == YOKE_ERROR_TIMEOUT ? misses + 1 : 0;

    yoke_time yielding = 0;
    for (uint32_t crowded = 0; result == YOKE_ERROR_TIMEOUT;) {
        enum yoke_yield yield = yoke_port_yield(&yielding, deadline);
        if (yield == YOKE_YIELD_STOP)
            break;
        result = spin(attempt, context, SPINS_PER_YIELD, deadline);
        if (yield == YOKE_YIELD_CROWDED) {
            if (history.misses < MISSES_TO_STOP)
                history.misses = MISSES_TO_STOP; /* a spin only keeps the others waiting */
            /* Yielding threads take turns in a fixed order. If it is a bad one, a sleep changes it. */
            if (result == YOKE_ERROR_TIMEOUT && ++crowded > 1 && ++history.detours % DETOURS_PER_SLEEP == 0)
                break;
        } else if (result != YOKE_ERROR_TIMEOUT && !crowded) {
            history.misses = 0; /* the peer has a processor of its own, so a spin would have done */
        }
    }
    return result;
}

#if YOKE_PORT_THREADS
int yoke_linger(yoke_attempt *attempt, void *context, yoke_time deadline)
{
    return linger(attempt, context, deadline);
}
#endif

int yoke_wait_alone(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal, yoke_time deadline)
{
    int result = attempt(context, NULL);
    if (result != YOKE_ERROR_TIMEOUT)
        return result;
    if (deadline != YOKE_NO_WAIT) {
        if (yoke_may_spin())
            result = linger(attempt, context, deadline);
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
        while (result == YOKE_ERROR_TIMEOUT) {
            uint32_t ticket = yoke_port_ticket();
            uint32_t channels = 0;
            if (signal)
                yoke_signal_watch(signal, &channels);
            result = attempt(context, &channels);
            if (result != YOKE_ERROR_TIMEOUT || yoke_port_failure())
                break;
            /* A wait that is too short to get to sleep is a sign of life too. A thread's sleep shows by
             * itself. */
            bool expired = yoke_expired(deadline);
            if (expired || !YOKE_PORT_THREADS)
                yoke_show_life();
            if (expired)
                break;
            YOKE_TRACE(YOKE_TRACE_SLEEP, 0, 0);
            yoke_port_sleep(ticket, channels, deadline);
            YOKE_TRACE(YOKE_TRACE_WAKE, 0, 0);
            /* Being woken usually means success, and then there is no need to watch again. */
            if (YOKE_PORT_FAST_PATHS)
                result = attempt(context, NULL);
        }
        yoke_waits_clear();
    }
    return result == YOKE_ERROR_TIMEOUT && yoke_port_failure() ? yoke_port_failure() : result;
}

int yoke_wait_for(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal, yoke_time deadline)
    __attribute__((weak, alias("yoke_wait_alone")));

struct change {
    const yoke_word *word;
    uint32_t seen;
};

static int changed(void *context, uint32_t *channels)
{
    const struct change *change = context;
    yoke_waiting_at(channels, change->word);
    return yoke_load(change->word) != change->seen ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

int yoke_wait_for_change(const yoke_word *word, uint32_t seen, yoke_time deadline)
{
    return yoke_wait_for(changed, &(struct change){word, seen}, &yoke_local.self->general, deadline);
}
