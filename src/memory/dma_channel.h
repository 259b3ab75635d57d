/* A DMA channel's private state. dma_engine.c moves tasks along, and dma.c has the calls.
 *
 * Tasks are one list. Those from `first` up to `running` are copied and await their modelled time and their
 * callback; the rest await the engine. */
#ifndef YOKE_MEMORY_DMA_CHANNEL_H
#define YOKE_MEMORY_DMA_CHANNEL_H

#include "base/alarm.h"
#include "base/wait.h"
#include "port/dma.h"

#define DMA_DOORBELL (1U << 31) /* the doorbell's channel on which waiters sleep */

/* For the words that waiters read without the lock. */
#define DMA_SEE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define DMA_SHOW(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

struct yoke_dma {
    YOKE_TABLE_ENTRY struct yoke_timer alarm;
    yoke_dma_config config;
    uint32_t index;
    bool open;
    bool among_tasks; /* opened on the scheduler's thread, where its callbacks then run */
    bool timed;
    bool late; /* under the cache checker */

    YOKE_TABLE_ENTRY yoke_lock lock;
    yoke_dma_task *first, *running, *last;
    size_t row, offset; /* how far the processor is in the running copy */
    bool engine_busy;
    bool paused;
    bool aborting;      /* an abort waits for tasks to end */
    uintptr_t calling;  /* who is in a callback, or 0 */
    uint32_t callbacks; /* listed tasks that have one */
    uint32_t next_slot;
    uint32_t doomed;   /* tasks from the front that end without further delay */
    int doom;          /* what the one at `running` then ends with */
    uint32_t demanded; /* if late: tasks that may be copied */
    uint32_t asked;    /* if late: questions since then */
    yoke_time overdue; /* if late: when callbacks are put off no longer, or 0 */
    yoke_time due;     /* when time alone may change something */

    uint32_t started, ended; /* counts of tasks; a task has ended after its callback */
    uint32_t void_until;     /* numbers up to this count mean nothing */
    uint32_t failed_at;      /* the count of the task that gave `failure` */
    int failure;
    uint32_t busy_tags;
    uint32_t changes;
    bool sleepers;
    bool settled; /* nothing can change but by a call or by the engine's interrupt */
    uint32_t tagged[YOKE_DMA_TAGS];
};

struct dma_key {
    yoke_port_key lock;
    bool was_held;
};

static inline struct dma_key dma_enter(yoke_dma *dma)
{
    bool was_held = yoke_alarm_hold();
    return (struct dma_key){yoke_lock_enter(&dma->lock, YOKE_LOCK_MEMORY), was_held};
}

static inline void dma_leave(yoke_dma *dma, struct dma_key key)
{
    yoke_lock_leave(&dma->lock, YOKE_LOCK_MEMORY, key.lock);
    yoke_alarm_release(key.was_held);
}

static inline bool dma_in_own_callback(const yoke_dma *dma)
{
    return DMA_SEE(dma->calling) == yoke_port_caller();
}

static inline size_t dma_rows(const yoke_dma_copy *copy)
{
    return copy->rows ? copy->rows : 1;
}

/* With the channel entered: lists a valid task. */
void yoke_dma_queue(yoke_dma *dma, yoke_dma_task *task);

/* With the channel entered: stops the engine and has every listed task end, the running one with `result`. */
void yoke_dma_doom(yoke_dma *dma, int result);

/* Does all that can be done now, and leaves the channel. */
void yoke_dma_advance(yoke_dma *dma, struct dma_key key);

/* dma_check.c: whether every copy is one that an engine can make. */
bool yoke_dma_is_valid(const yoke_dma_copy *copies, uint32_t count, const yoke_dma_options *options);

#endif
