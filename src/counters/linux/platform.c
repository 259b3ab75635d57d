/* The counters on Linux: their lock, their signal, and the steps of the model. */
#include "counters/platform.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "base/counter_hooks.h"
#include "counters/linux/threads.h"
#include "counters/unit.h"
#include "port/tasks.h"

#pragma weak yoke_profile_observe
#pragma weak yoke_profile_block_at

#define SPINS 100u
#define RETRY_NANOSECONDS 50000

static struct yoke_probe *const probe = &yoke_counter_probe;

static bool is_locked; /* no mutex, since signal handlers take it */
static bool has_handler;
static struct sigaction earlier_handler;
static timer_t retry_timer;
static bool has_timer;

static _Thread_local volatile unsigned depth;
static _Thread_local volatile bool was_signalled; /* while it held the lock */
static _Thread_local bool are_steps_hidden;
static _Thread_local yoke_counter_task own_thread;

/* The lock */

unsigned yoke_counters_lock(void)
{
    yoke_port_mask_interrupts();
    unsigned reached = depth + 1;
    depth = reached;
    for (unsigned spin = 0; reached == 1 && __atomic_exchange_n(&is_locked, true, __ATOMIC_ACQUIRE); spin++) {
        if (spin < SPINS)
            yoke_port_relax();
        else /* a yield would not let a less urgent holder run */
            clock_nanosleep(CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 1000}, NULL);
    }
    return reached;
}

void yoke_counters_unlock(void)
{
    if (depth == 1)
        __atomic_store_n(&is_locked, false, __ATOMIC_RELEASE);
    yoke_port_light_fence(); /* the lock is free, before a signal handler tries it */
    depth = depth - 1;
    yoke_port_unmask_interrupts(0);
    if (was_signalled && !depth) {
        was_signalled = false;
        raise(COUNTER_SIGNAL);
    }
}

void yoke_counters_hide_steps(bool hidden)
{
    are_steps_hidden = hidden;
}

/* Interrupts */

static void retry_soon(void)
{
    if (has_timer)
        timer_settime(retry_timer, 0, &(struct itimerspec){.it_value.tv_nsec = RETRY_NANOSECONDS}, NULL);
}

void yoke_counters_interrupt(bool at_once)
{
    if (yoke_tasks_interrupt)
        yoke_tasks_interrupt(at_once);
    else if (yoke_port_is_locked())
        retry_soon();
    else if (at_once)
        yoke_counters_serve();
    else
        raise(COUNTER_SIGNAL);
}

/* A signal or a step may come on top of the C library, where the scheduler must not switch tasks. */
static enum leaving leaving_anywhere(void)
{
    return yoke_tasks_interrupt ? LEAVE_AND_SERVE_LATER : LEAVE_AND_SERVE;
}

static bool is_ours(const siginfo_t *details)
{
    return details->si_code == SI_TIMER   ? details->si_value.sival_ptr == &retry_timer
           : details->si_code == SI_TKILL ? details->si_pid == getpid()
                                          : details->si_code >= POLL_IN && details->si_code <= POLL_HUP;
}

static void pass_on(int number, siginfo_t *details, void *interrupted)
{
    if (earlier_handler.sa_flags & SA_SIGINFO)
        earlier_handler.sa_sigaction(number, details, interrupted);
    else if (earlier_handler.sa_handler != SIG_DFL && earlier_handler.sa_handler != SIG_IGN)
        earlier_handler.sa_handler(number);
}

static void on_signal(int number, siginfo_t *details, void *interrupted)
{
    int error = errno;
    if (!is_ours(details))
        pass_on(number, details, interrupted);
    if (depth) {
        was_signalled = true;
    } else {
        yoke_counters_enter();
        yoke_counters_leave(leaving_anywhere());
    }
    errno = error;
}

void yoke_counters_expect_interrupts(void)
{
    if (!has_handler) {
        struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
        has_handler = sigaction(COUNTER_SIGNAL, &action, &earlier_handler) == 0;
    }
    if (!has_timer) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL,
                                 .sigev_signo = COUNTER_SIGNAL,
                                 .sigev_value.sival_ptr = &retry_timer};
        has_timer = timer_create(CLOCK_MONOTONIC, &event, &retry_timer) == 0;
    }
}

/* The model */

static bool is_idle(void)
{
    return !(__atomic_load_n(&probe->running, __ATOMIC_RELAXED) |
             __atomic_load_n(&probe->watching, __ATOMIC_RELAXED) |
             __atomic_load_n(&probe->flow.jumps, __ATOMIC_RELAXED));
}

/* Most steps change nothing but modelled totals, and need no meter to be read or set. */
static void observe(const struct yoke_step *step)
{
    if (is_idle() || depth || are_steps_hidden)
        return;
    int error = errno;
    yoke_counters_lock();
    bool is_plain = !yoke_probe_match(probe, step) && !probe->flow.snapshots_at_jumps;
    if (is_plain) {
        yoke_counters_note_task();
        yoke_probe_follow(probe, step, yoke_counters_reach);
    }
    bool is_due = is_plain && probe->needs_serving && !yoke_counters.is_serving && !probe->has_rung;
    probe->has_rung |= is_due;
    yoke_counters_unlock();
    if (!is_plain) {
        yoke_counters_enter();
        yoke_probe_follow(probe, step, yoke_counters_reach);
        yoke_counters_leave(leaving_anywhere());
    } else if (is_due) {
        yoke_counters_interrupt(leaving_anywhere() == LEAVE_AND_SERVE);
    }
    errno = error;
}

bool yoke_counters_start_model(void)
{
    if (yoke_profile_observe)
        yoke_profile_observe(observe);
    return yoke_profile_observe != NULL;
}

uintptr_t yoke_counters_code_address(uintptr_t code)
{
    return yoke_profile_block_at(code);
}

/* Threads */

yoke_counter_task yoke_counters_thread(void)
{
    if (!own_thread)
        own_thread = task_of_thread(gettid());
    return own_thread;
}

yoke_counter_task yoke_counters_main_thread(void)
{
    return task_of_thread(getpid());
}

static void before_fork(void)
{
    yoke_counters_lock();
}

static void become_child(void)
{
    own_thread = 0;
    has_timer = was_signalled = false;
    yoke_counters_forget();
    yoke_counters_unlock();
}

__attribute__((constructor(101))) static void expect_forks(void)
{
    pthread_atfork(before_fork, yoke_counters_unlock, become_child);
}
