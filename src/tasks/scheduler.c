/* Decides what runs: interrupts, then the most urgent task, else the idle loop.
 *
 * There is no idle task. A task that blocks while no other is ready runs the idle loop on its own stack, so
 * when it is also the next to wake, nothing is switched. A task in yoke_wait_for() leaves its attempt with
 * the scheduler, which makes it on the task's behalf whenever success would let that task run. */
#include <limits.h>

#include "base/counter_hooks.h"
#include "ipc/event.h"
#include "tasks/internal.h"
#include "tasks/line.h"

#define RETRY_NANOSECONDS 50000u

/* Even the alarm that ends patience is dear, so a core that idles this often before it doubles the next. */
#define IDLES_TO_DOUBLE 64u
#define DOUBLINGS_MAX 3u

struct yoke_scheduler yoke_scheduler;
YOKE_THREAD_LOCAL bool yoke_on_task_thread;

static struct yoke_scheduler *const scheduler = &yoke_scheduler;

static struct {
    yoke_time alarm; /* what the port's alarm is set to */
    bool needed;     /* the last look left something that a ring could announce */
    uint32_t idles;  /* since patience last began */
    uint32_t doublings;
    bool patient; /* the alarm stands in for rings */
} watch = {.alarm = YOKE_FOREVER};

/* Lines */

YOKE_HOT bool is_more_urgent(const struct yoke_task *task, const struct yoke_task *other)
{
    return task->order == YOKE_TASKS_BY_PRIORITY && task->settings.priority > other->settings.priority;
}

YOKE_HOT void move(struct yoke_task *task, struct yoke_task **line, enum yoke_task_order order)
{
    if (task->line)
        LINE_REMOVE(task->line, task);
    task->line = line;
    task->order = order;
    scheduler->changed = true;
    if (line)
        LINE_INSERT(line, task, is_more_urgent);
}

void yoke_task_move(struct yoke_task *task, struct yoke_task **line, enum yoke_task_order order)
{
    move(task, line, order);
}

YOKE_HOT void wake(struct yoke_task *task, int result)
{
    task->result = result;
    if (task->timeout.deadline)
        yoke_timer_stop(&task->timeout);
    move(task, &scheduler->ready, YOKE_TASKS_BY_PRIORITY);
}

void yoke_task_wake(struct yoke_task *task)
{
    wake(task, YOKE_OK);
}

/* The task that should run, or NULL. */
YOKE_HOT struct yoke_task *chosen(void)
{
    if (YOKE_UNLIKELY(scheduler->locked))
        return scheduler->current->line == &scheduler->ready ? scheduler->current : NULL;
    return scheduler->ready && scheduler->ready->settings.priority >= 0 ? scheduler->ready : NULL;
}

/* Timers */

void yoke_timer_stop(struct yoke_timer *timer)
{
    if (!timer->deadline)
        return;
    LINE_REMOVE(&scheduler->timers, timer);
    timer->deadline = 0;
}

static bool is_sooner(const struct yoke_timer *timer, const struct yoke_timer *other)
{
    return timer->deadline < other->deadline;
}

void yoke_timer_start(struct yoke_timer *timer, yoke_time deadline)
{
    yoke_timer_stop(timer);
    timer->deadline = deadline ? deadline : 1;
    LINE_INSERT(&scheduler->timers, timer, is_sooner);
    scheduler->changed = true;
}

void yoke_timer_raise(struct yoke_timer *timer)
{
    yoke_timer_start(timer, YOKE_NO_WAIT);
    scheduler->pending = true;
}

YOKE_HOT yoke_time first_deadline(void)
{
    return scheduler->timers ? scheduler->timers->deadline : YOKE_FOREVER;
}

static void run_timers(void)
{
    if (!scheduler->timers)
        return;
    for (yoke_time now = yoke_port_now(); first_deadline() <= now;) {
        struct yoke_timer *timer = scheduler->timers;
        yoke_timer_stop(timer);
        timer->expire(timer);
    }
}

YOKE_HOT void alarm_by(yoke_time deadline)
{
    /* An alarm that comes early does no harm, and moving it would cost Linux a system call per timeout. */
    if (YOKE_PORT_THREADS ? deadline < watch.alarm : deadline != YOKE_FOREVER) {
        watch.alarm = deadline;
        yoke_port_set_alarm(deadline);
    }
}

/* Events and waits */

YOKE_HOT bool poll_tasks(uint32_t *channels)
{
    bool woke = false;
    for (struct yoke_task *task = scheduler->polling, *next; task; task = next) {
        next = task->next;
        const struct yoke_task *rival = chosen();
        if (scheduler->locked ? task != scheduler->current
                              : task->settings.priority < (rival ? rival->settings.priority : 0))
            continue;
        if (channels && task->wait.signal)
            yoke_signal_watch(task->wait.signal, channels);
        int result = task->wait.attempt(task->wait.context, channels);
        if (result == YOKE_ERROR_TIMEOUT && !yoke_port_failure()) {
            watch.needed = true;
        } else {
            wake(task, result);
            woke = true;
        }
    }
    return woke;
}

/* A yoke_attempt at everything that the core waits for. It succeeds if anything has happened. */
static int look(void *unused, uint32_t *channels)
{
    (void)unused;
    bool happened = false;
    watch.needed = yoke_events_are_heard();
    if (watch.needed) {
        if (channels)
            yoke_signal_watch(&yoke_local.self->events, channels);
        while (yoke_events_run_next())
            happened = true;
    }
    happened |= poll_tasks(channels);
    return happened ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

YOKE_HOT void idle(void)
{
    watch.idles++;
    do {
        bool expecting = scheduler->polling || yoke_events_are_heard();
        int result = expecting ? yoke_wait_alone(look, NULL, NULL, first_deadline()) : YOKE_ERROR_STATE;
        if (YOKE_LIKELY(chosen()))
            return;
        if (result != YOKE_OK && result != YOKE_ERROR_TIMEOUT && look(NULL, NULL) != YOKE_OK)
            yoke_doze(yoke_port_ticket(), 0, first_deadline()); /* only time can change anything */
        run_timers();
    } while (!chosen());
}

/* Sees to it that the task which is about to run is interrupted if something comes. */
YOKE_COLD void start_watching(void)
{
    if (YOKE_PORT_PATIENCE && watch.idles) {
        if (watch.idles < IDLES_TO_DOUBLE)
            watch.doublings = 0;
        else if (watch.doublings < DOUBLINGS_MAX)
            watch.doublings++;
        watch.idles = 0;
        watch.patient = true;
        alarm_by(yoke_port_now() + (YOKE_PORT_PATIENCE << watch.doublings));
        return;
    }
    uint32_t ticket = yoke_port_ticket();
    uint32_t channels = 0;
    look(NULL, &channels);
    if (watch.needed)
        yoke_port_interrupt_on_ring(ticket);
}

YOKE_HOT void become(uintptr_t caller)
{
    yoke_task_caller = caller;
    if (YOKE_UNLIKELY(yoke_counters_follow_task))
        yoke_counters_follow_task();
}

YOKE_HOT void dispatch(void)
{
    struct yoke_task *next;
    scheduler->in_interrupt = true;
    become((uintptr_t)scheduler + 1);
    do {
        bool has_looked = !chosen();
        if (has_looked)
            idle();
        if (YOKE_UNLIKELY(scheduler->pending)) {
            scheduler->pending = false;
            yoke_tasks_barrier();
            watch.alarm = YOKE_FOREVER;
            watch.patient = false;
            run_timers();
            if (yoke_counters_serve)
                yoke_counters_serve();
            has_looked = false;
        }
        if (!has_looked)
            look(NULL, NULL);
        if (watch.needed && !watch.patient)
            start_watching();
    } while (!(next = chosen()));
    alarm_by(first_deadline());
    become((uintptr_t)next);
    scheduler->in_interrupt = false;
    scheduler->changed = false;

    struct yoke_task *previous = scheduler->current;
    if (next != previous) {
        scheduler->current = next;
        yoke_port_context_switch(previous->context, next->context);
    }
}

void yoke_tasks_dispatch(void)
{
    dispatch();
}

/* The hold */

YOKE_HOT bool hold(void)
{
    bool was_held = scheduler->held;
    scheduler->held = true;
    yoke_tasks_barrier();
    return was_held;
}

YOKE_HOT void let_go(void)
{
    yoke_tasks_barrier();
    scheduler->held = false;
}

YOKE_COLD void release_slowly(void)
{
    do {
        hold();
        if (yoke_port_is_locked()) {
            let_go();
            scheduler->pending = true;
            yoke_port_set_alarm(yoke_port_now() + RETRY_NANOSECONDS);
            return;
        }
        yoke_tasks_dispatch();
        let_go();
    } while (scheduler->pending);
}

YOKE_HOT void release(void)
{
    if (YOKE_LIKELY(!scheduler->changed)) {
        let_go();
        if (YOKE_LIKELY(!scheduler->pending))
            return;
    }
    release_slowly();
}

bool yoke_tasks_hold(void)
{
    return hold();
}

void yoke_tasks_release(bool was_held)
{
    if (!was_held)
        release();
}

void yoke_tasks_catch_up(void)
{
    if (YOKE_UNLIKELY(scheduler->pending) && yoke_on_task_thread && !scheduler->held &&
        !yoke_port_is_locked())
        release_slowly();
}

static bool interrupt(bool safe)
{
    scheduler->pending = true;
    if (scheduler->held)
        return true;
    if (safe)
        release_slowly();
    return safe;
}

void yoke_tasks_interrupt(bool at_once)
{
    scheduler->pending = true;
    if (!(at_once && yoke_on_task_thread && !yoke_port_is_locked() && interrupt(true)))
        yoke_port_set_alarm(yoke_port_now());
}

uint32_t *yoke_task_label(void)
{
    bool is_task = yoke_task_caller && yoke_task_caller % 2 == 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is ahead of `current` during a switch */
    return is_task ? &((struct yoke_task *)yoke_task_caller)->label : NULL;
}

/* Blocking */

static void time_out(struct yoke_timer *timer)
{
    wake((struct yoke_task *)timer, YOKE_ERROR_TIMEOUT);
}

YOKE_HOT int block(struct yoke_task **line, enum yoke_task_order order, yoke_time deadline)
{
    struct yoke_task *task = scheduler->current;
    move(task, line, order);
    if (deadline != YOKE_FOREVER) {
        task->timeout.expire = time_out;
        yoke_timer_start(&task->timeout, deadline);
    }
    if (YOKE_PORT_FAST_PATHS)
        dispatch();
    else
        yoke_tasks_dispatch();
    return task->result;
}

int yoke_task_block(struct yoke_task **line, enum yoke_task_order order, yoke_time deadline)
{
    return deadline == YOKE_NO_WAIT ? YOKE_ERROR_TIMEOUT : block(line, order, deadline);
}

/* Whether the caller has to wait where it is, with nothing else running meanwhile. */
YOKE_HOT bool cannot_block(void)
{
    return scheduler->held || yoke_port_is_locked();
}

/* Whether nothing but the caller's own wait can make any task ready. */
YOKE_HOT bool is_alone(void)
{
    return (scheduler->locked || (!scheduler->ready->next && !scheduler->polling)) && !scheduler->timers &&
           !yoke_events_are_heard();
}

/* The functions below replace weak ones in libyoke. */

int yoke_wait_for(yoke_attempt *attempt, void *context, struct yoke_wire_signal *signal, yoke_time deadline)
{
    if (deadline == YOKE_NO_WAIT || !yoke_on_task_thread)
        return yoke_wait_alone(attempt, context, signal, deadline);
    int result;
    if (YOKE_UNLIKELY(cannot_block())) {
        result = yoke_wait_alone(attempt, context, signal, deadline);
        if (!YOKE_PORT_THREADS)
            alarm_by(first_deadline());
        return result;
    }
    hold();
    if (is_alone()) {
        result = yoke_wait_alone(attempt, context, signal, deadline);
    } else if ((result = attempt(context, NULL)) == YOKE_ERROR_TIMEOUT) {
        scheduler->current->wait = (struct yoke_task_wait){attempt, context, signal};
        result = block(&scheduler->polling, YOKE_TASKS_BY_PRIORITY, deadline);
        /* The time is up or the supervisor gone: this makes the last, thorough attempt and tells which. */
        if (YOKE_UNLIKELY(result == YOKE_ERROR_TIMEOUT))
            result = yoke_wait_alone(attempt, context, signal, deadline);
    }
    release();
    return result;
}

void yoke_sleep_until(yoke_time deadline)
{
    static struct yoke_task *sleeping;
    if (yoke_on_task_thread && !cannot_block()) {
        hold();
        yoke_task_block(&sleeping, YOKE_TASKS_BY_ARRIVAL, deadline);
        release();
        return;
    }
    yoke_sleep_alone(deadline);
    if (!YOKE_PORT_THREADS)
        alarm_by(first_deadline());
}

static bool can_reach_scheduler(void)
{
    return yoke_on_task_thread && !yoke_port_in_interrupt();
}

bool yoke_alarm_hold(void)
{
    return !can_reach_scheduler() || hold();
}

void yoke_alarm_release(bool was_held)
{
    yoke_tasks_release(was_held);
}

void yoke_alarm_set(struct yoke_timer *timer, yoke_time deadline)
{
    if (!timer->deadline || deadline < timer->deadline)
        yoke_timer_start(timer, deadline);
}

void yoke_events_handler(yoke_time deadline)
{
    yoke_port_ring_handler(deadline);
}

/* Before the program's own constructors, which may create tasks. */
__attribute__((constructor(102))) static void adopt_main(void)
{
    static struct yoke_task main_task = {.settings = {.priority = INT_MAX, .daemon = true}};
    hold();
    yoke_task_move(&main_task, &scheduler->ready, YOKE_TASKS_BY_PRIORITY);
    scheduler->current = &main_task;
    yoke_task_caller = (uintptr_t)&main_task;
    scheduler->locked = true;
    yoke_on_task_thread = true;
    main_task.context = yoke_port_start_tasks(interrupt);
    release();
}
