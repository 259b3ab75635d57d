/* What the iDMA library's files share. Descriptors wait in the program's buffers, and idma_engine.c passes
 * them on to Yoke's DMA. Every function here needs the scheduler's hold. */
#ifndef YOKE_AMEBA_IDMA_ENGINE_H
#define YOKE_AMEBA_IDMA_ENGINE_H

#include <xtensa/idma.h>
#include <yoke/dma.h>

#include "tasks/tasks.h"

struct descriptor {
    yoke_dma_copy copy; /* except that 0 rows mean none */
    uint32_t flags;
};

/* A descriptor in a buffer, and how it is getting on. */
struct slot {
    struct descriptor descriptor;
    yoke_dma_task task;
    int number; /* of that task */
};

/* A ring or a task, at the first aligned address of an idma_buffer_t array. */
struct buffer {
    uint32_t seal; /* tells it from bytes that were never set up */
    idma_type_t type;
    uint32_t count;
    uint32_t added;
    uint32_t unfinished; /* of a task's descriptors */
    int32_t status;      /* what idma_task_status() gives */
    struct buffer *next; /* in the queue of tasks; the ring is its own */
    idma_callback_fn callback;
    void *data;
    struct slot slots[];
};

_Static_assert(sizeof(struct buffer) + _Alignof(struct buffer) <= YOKE_IDMA_HEADER_BYTES, "buffer size");
_Static_assert(sizeof(struct slot) <= YOKE_IDMA_DESCRIPTOR_BYTES, "descriptor size");

struct engine {
    bool ready; /* between idma_init() and idma_stop() */
    struct buffer *ring;
    uint32_t ring_index;          /* of the descriptor to schedule next */
    struct buffer *tasks;         /* those scheduled and not yet processed, oldest first */
    uint32_t scheduled, finished; /* descriptors, since the ring was set up or the engine reset */
    idma_error_details_t error;
};

extern struct engine yoke_idma __attribute__((visibility("hidden")));

static inline uint32_t yoke_idma_outstanding(void)
{
    return yoke_idma.scheduled - yoke_idma.finished;
}

/* Runs the next `count` descriptors, which lie in this buffer, after those that are outstanding. */
void yoke_idma_schedule(struct buffer *buffer, uint32_t index, uint32_t count);

/* Takes note of what has finished. */
void yoke_idma_advance(void);

/* Brings the tasks' status up to date, and runs the callbacks of those that have ended. */
void yoke_idma_process_tasks(void);

/* Drops the outstanding descriptors, the ring, the tasks and any error. */
void yoke_idma_reset(void);

/* The body of a call: the value of an expression, under the hold. */
#define RETURN_HELD(type, expression)  \
    bool was_held = yoke_tasks_hold(); \
    type result = (type)(expression);  \
    yoke_tasks_release(was_held);      \
    return result

#endif
