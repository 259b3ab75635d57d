/* The task scheduler under every vendor's kernel interface.
 *
 * One task runs at a time: the most urgent ready one, and among equals the one that has been ready longest.
 * Event callbacks and timers are *interrupts*: they run on top of whichever task is running, one at a time,
 * and never block. main() counts as a task, and keeps the processor until it calls yoke_tasks_run().
 *
 * Linking the scheduler replaces yoke_wait_for() and yoke_sleep_until(), so that any wait in Yoke blocks only
 * its task. On Linux all tasks share the main thread; other threads must not call anything here. */
#ifndef YOKE_TASKS_TASKS_H
#define YOKE_TASKS_TASKS_H

#include <yoke/error.h>
#include <yoke/wait.h>

#include "base/alarm.h"

/* Keeps out interrupts and other tasks. Nests: pass the result, whether they were kept out already, to
 * yoke_tasks_release(), which runs whatever has become due. */
bool yoke_tasks_hold(void);
void yoke_tasks_release(bool was_held);

/* Keeps out other tasks, even while this one waits, but not interrupts. Nests in the same way. */
bool yoke_tasks_lock(void);
void yoke_tasks_unlock(bool was_locked);

/* Runs an interrupt that had to be put off. Call it after a long stay in the C library. */
void yoke_tasks_catch_up(void);

bool yoke_tasks_in_interrupt(void);

/* For main(): ends any hold and lock, and returns when the last task that is not a daemon has ended, with
 * interrupts held. */
void yoke_tasks_run(void);

struct yoke_task;

struct yoke_task_settings {
    void (*body)(void *argument);
    void *argument;
    size_t stack_size;
    int priority; /* larger is more urgent; a task with a negative one does not run */
    bool daemon;
};

enum yoke_task_state {
    YOKE_TASK_READY, /* or running */
    YOKE_TASK_BLOCKED,
    YOKE_TASK_ENDED,
};

/* Sets `*task` before the task can run. Fails with YOKE_ERROR_NO_MEMORY. */
int yoke_task_create(const struct yoke_task_settings *settings, struct yoke_task **task);

/* Frees a task in any state; what it holds stays held. Does not return if that is the caller. */
void yoke_task_delete(struct yoke_task *task);

_Noreturn void yoke_task_exit(void);

/* The task that is running or was interrupted. That of main() has no body and no argument. */
struct yoke_task *yoke_task_self(void);
const struct yoke_task_settings *yoke_task_settings(const struct yoke_task *task);
enum yoke_task_state yoke_task_state(const struct yoke_task *task);

void yoke_task_set_priority(struct yoke_task *task, int priority);

/* Lets ready tasks of the same priority go first. */
void yoke_task_yield(void);

/* The same from an interrupt, for the task that it interrupted: time slicing. */
void yoke_task_end_turn(void);

/* Whether a task is ready that would displace the running one, or end the idling. Needs the hold. */
bool yoke_task_is_outranked(void);

/* Semaphores and their kin are built on these two, which need the hold. A line of blocked tasks is a pointer
 * to the first, or NULL.
 *
 * yoke_task_block() needs the hold to be the outermost. It lets go of it until it returns, with YOKE_OK if it
 * was woken or YOKE_ERROR_TIMEOUT. */
enum yoke_task_order {
    YOKE_TASKS_BY_ARRIVAL,
    YOKE_TASKS_BY_PRIORITY
};
int yoke_task_block(struct yoke_task **line, enum yoke_task_order order, yoke_time deadline);
void yoke_task_wake(struct yoke_task *task);

/* For a line whose memory is about to go. Its tasks stay blocked until their deadlines. Takes the hold
 * itself. */
void yoke_tasks_abandon(struct yoke_task **line);

/* Calls `expire` as an interrupt, once, at the deadline. Starting a running timer moves it. Both calls need
 * the hold. */
void yoke_timer_start(struct yoke_timer *timer, yoke_time deadline);
void yoke_timer_stop(struct yoke_timer *timer);

/* Makes a timer expire when the hold ends, before the holder goes on. Needs the hold. */
void yoke_timer_raise(struct yoke_timer *timer);

#endif
