/* Shared among the files of the scheduler. */
#ifndef YOKE_TASKS_INTERNAL_H
#define YOKE_TASKS_INTERNAL_H

#include "base/wait.h"
#include "port/tasks.h"
#include "tasks/tasks.h"

/* The arguments of a yoke_wait_for() that is blocked. */
struct yoke_task_wait {
    yoke_attempt *attempt;
    void *context;
    struct yoke_wire_signal *signal;
};

struct yoke_task {
    struct yoke_timer timeout; /* first, so that a cast finds the task */
    struct yoke_task *next;
    struct yoke_task *previous; /* the first one's is the last */
    struct yoke_task **line;    /* the one that it stands in; NULL once it has ended */
    enum yoke_task_order order;
    int result;     /* of its last block */
    uint32_t label; /* for the counters */
    struct yoke_task_wait wait;
    struct yoke_task_settings settings;
    struct yoke_port_context *context;
};

/* Interrupts that find `held` set touch only `pending`. Everything else changes under the hold. */
struct yoke_scheduler {
    volatile bool held;
    volatile bool pending; /* an interrupt has come and not been served */
    bool changed;          /* the lines or timers have, so another task may be due */
    bool locked;
    bool in_interrupt;
    struct yoke_task *current;
    struct yoke_task *ready;   /* by priority; the current task stays in it while it runs */
    struct yoke_task *polling; /* those in yoke_wait_for(), by priority */
    struct yoke_timer *timers; /* by deadline */
};

extern struct yoke_scheduler yoke_scheduler __attribute__((visibility("hidden")));
extern YOKE_THREAD_LOCAL bool yoke_on_task_thread __attribute__((visibility("hidden")));

/* Keeps the compiler from moving accesses past a change of `held`. */
#define yoke_tasks_barrier() __atomic_signal_fence(__ATOMIC_SEQ_CST)

/* Moves a task to the end of its place in a line, or with NULL out of all. */
void yoke_task_move(struct yoke_task *task, struct yoke_task **line, enum yoke_task_order order);

/* Serves interrupts, waits until some task can run, and switches to it. Needs the outermost hold. */
void yoke_tasks_dispatch(void);

/* Waits for the answer to a request that the task has posted, which would be written to its stack. Needs the
 * hold. */
void yoke_task_complete_request(const struct yoke_task *task);

#endif
