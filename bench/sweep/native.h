/* What the shapes of the native API share. */
#ifndef YOKE_BENCH_SWEEP_NATIVE_H
#define YOKE_BENCH_SWEEP_NATIVE_H

#include <yoke/yoke.h>

#include "sweep.h"

#define SMALL 64u

static inline yoke_pool new_pool(uint32_t size, uint32_t count)
{
    yoke_pool pool;
    MUST(yoke_pool_create(NULL, size, count, &pool));
    return pool;
}

static inline yoke_queue new_queue(void)
{
    yoke_queue queue;
    MUST(yoke_queue_create(NULL, &queue));
    return queue;
}

static inline yoke_queue *new_queues(uint32_t count)
{
    yoke_queue *queues = ARRAY(yoke_queue, count);
    for (uint32_t index = 0; index < count; index++)
        queues[index] = new_queue();
    return queues;
}

static inline void send_one(yoke_pool pool, yoke_queue queue, uint32_t size, yoke_priority priority)
{
    void *message;
    MUST(yoke_pool_alloc(pool, size, YOKE_FOREVER, &message));
    if (priority != YOKE_PRIORITY_NORMAL)
        MUST(yoke_message_set_priority(message, priority));
    MUST(yoke_queue_put(queue, message));
}

static inline void send_small(yoke_pool pool, yoke_queue queue)
{
    send_one(pool, queue, SMALL, YOKE_PRIORITY_NORMAL);
}

static inline void receive(yoke_queue queue, uint32_t count)
{
    for (void *message; count; count--) {
        MUST(yoke_queue_get(queue, YOKE_FOREVER, &message));
        MUST(yoke_message_free(message));
    }
}

#endif
