/* The one waiting routine, and the signals that wake it.
 *
 * A waiter sets a signal's `wanted`, looks at the shared state once more, and sleeps. A notifier changes the
 * state and then looks at `wanted`. Each needs a fence between its store and its load. Between Linux
 * processes the notifier skips both its fence and its look while the signal is not `fenced`; the waiter pays
 * a heavy fence to turn that on, and turns it off again once it has gone a while without sleeping. */
#ifndef YOKE_BASE_WAIT_H
#define YOKE_BASE_WAIT_H

#include "base/trace.h"
#include "base/waiting_for.h"

/* One try at what is being waited for. YOKE_ERROR_TIMEOUT means not yet; anything else ends the wait.
 * `channels` is NULL except on the last try before each sleep. That try may first pass it to
 * yoke_signal_watch(), and must see every change whose notify has begun. */
typedef int yoke_attempt(void *context, uint32_t *channels);

/* Repeats `attempt` until it ends the wait, the deadline passes or the supervisor is gone. It sleeps on
 * `signal`, which may be NULL, and on those that the attempt watches. */
int yoke_wait_for(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal, yoke_time deadline);

/* yoke_wait_for() and yoke_sleep_until() are weak names of these two. The task scheduler replaces them, which
 * costs programs without tasks neither a byte nor a branch. */
int yoke_wait_alone(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal,
                    yoke_time deadline);
void yoke_sleep_alone(yoke_time deadline);

/* The phases of a wait before its sleep, for a thread that has its own way to sleep. Linux only. */
int yoke_linger(yoke_attempt *attempt, void *context, yoke_time deadline);

/* Waits, on the general signal, until a word of the area differs from `seen`. */
int yoke_wait_for_change(const yoke_word *word, uint32_t seen, yoke_time deadline);

/* 0 unless the task scheduler runs on this thread. Then it differs for each task, and is odd while the
 * scheduler serves an interrupt: the port cannot tell those apart. */
extern YOKE_THREAD_LOCAL uintptr_t yoke_task_caller __attribute__((visibility("hidden")));

extern bool yoke_sleep_at_once __attribute__((visibility("hidden")));
#define yoke_may_spin() (!__atomic_load_n(&yoke_sleep_at_once, __ATOMIC_RELAXED))

bool yoke_expired(yoke_time deadline);

/* Asks to be rung by the next notify. Only the member that owns the signal may watch it. */
void yoke_signal_watch(struct yoke_wire_signal *signal, uint32_t *channels);

/* Lets notifiers skip their fence again. The owner calls it every few hundred items, under a lock that it
 * also holds to watch the signal: a watch beside it could rely on `fenced` and miss its wake-up. */
void yoke_signal_relax(struct yoke_wire_signal *signal);

/* Notifies with a real fence. Signals that are only ever notified this way should start out `fenced`. */
void yoke_signal_wake(struct yoke_wire_signal *signal, uint32_t member);

/* The same for a signal that can change hands. `owner` holds its member plus `first`, or else no member. */
void yoke_signal_wake_owner(struct yoke_wire_signal *signal, const yoke_word *owner, uint32_t first);

/* Wakes a member's waiters on its general signal. */
void yoke_member_wake(uint32_t member);
void yoke_members_wake(void);

/* After a change of state: whether yoke_signal_wake() has to follow. */
YOKE_HOT bool yoke_signal_needs_wake(const struct yoke_wire_signal *signal)
{
    if (!YOKE_PORT_HAS_HEAVY_FENCE)
        return true;
    yoke_port_light_fence(); /* the state before `fenced`; yoke_signal_watch() has the heavy side */
    return YOKE_UNLIKELY(!yoke_equals(&signal->fenced, 0));
}

/* Notifies `member`, which owns the signal, as cheaply as it allows. */
YOKE_HOT void yoke_signal_notify(struct yoke_wire_signal *signal, uint32_t member)
{
    if (yoke_signal_needs_wake(signal))
        yoke_signal_wake(signal, member);
}

#endif
