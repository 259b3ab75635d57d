/* What a farm's master and workers send each other. Each reads one unnamed queue, and all share one pool.
 *
 * A batch goes out with items and comes back, in the same message, with their results. Its reply address is
 * the master's queue, which is therefore woken if the batch is lost with a worker. */
#ifndef YOKE_TOPOLOGY_FARM_WIRE_H
#define YOKE_TOPOLOGY_FARM_WIRE_H

#include <yoke/pool.h>
#include <yoke/queue.h>

#include "topology/item.h"

/* The farm's value in the name table. */
struct yoke_wire_farm {
    uint32_t inbox;
    uint32_t pool;
    uint32_t item_size;
    uint32_t result_size;
};

enum yoke_farm_subject {
    YOKE_FARM_JOIN = 1, /* from a worker */
    YOKE_FARM_BATCH,    /* to a worker, and back */
    YOKE_FARM_TRIAL,    /* the same for one item that was under way at a death */
    YOKE_FARM_BEGUN,    /* from a worker, just before it calls the function for a trial */
    YOKE_FARM_REFUSED,  /* to a worker: there is no seat */
    YOKE_FARM_CLOSED,   /* to a worker */
};

/* Starts every message. */
struct yoke_wire_farm_header {
    yoke_word subject;
    yoke_word worker;      /* its queue, which tells it from those that had the seat before */
    yoke_word seat;        /* the master's number for it */
    yoke_word count;       /* of the records that follow */
    yoke_word nanoseconds; /* that the worker took over them */
    yoke_word unused;
};

/* Room for an item or a result follows, padded. A batch has all its items first and then all its results, so
 * that each cache line travels one way. */
struct yoke_wire_farm_record {
    yoke_word size; /* of a result: what the function returned */
    yoke_word unused;
};

_Static_assert(sizeof(struct yoke_wire_farm_header) == 24 && sizeof(struct yoke_wire_farm_record) == 8,
               "items are aligned to 8");

YOKE_HOT uint32_t yoke_farm_record_bytes(uint32_t size)
{
    return (uint32_t)sizeof(struct yoke_wire_farm_record) + yoke_item_padded(size);
}

/* What each item adds to a batch. */
YOKE_HOT uint32_t yoke_farm_stride(const struct yoke_wire_farm *shape)
{
    return yoke_farm_record_bytes(shape->item_size) + yoke_farm_record_bytes(shape->result_size);
}

YOKE_HOT struct yoke_wire_farm_record *yoke_farm_item(const struct yoke_wire_farm *shape,
                                                      struct yoke_wire_farm_header *header, uint32_t index)
{
    return (void *)((char *)(header + 1) + (size_t)index * yoke_farm_record_bytes(shape->item_size));
}

YOKE_HOT struct yoke_wire_farm_record *yoke_farm_result(const struct yoke_wire_farm *shape,
                                                        struct yoke_wire_farm_header *header, uint32_t count,
                                                        uint32_t index)
{
    return (void *)((char *)yoke_farm_item(shape, header, count) +
                    (size_t)index * yoke_farm_record_bytes(shape->result_size));
}

/* The other side has these lines. Asking for them some way ahead lets their transfers overlap. */
#define YOKE_FARM_AHEAD 1024
#define yoke_farm_will_read(record) __builtin_prefetch((const char *)(record) + YOKE_FARM_AHEAD)
#define yoke_farm_will_write(record, end)                               \
    ((const char *)(end) - (const char *)(record) > YOKE_FARM_AHEAD     \
         ? yoke_port_prefetch((const char *)(record) + YOKE_FARM_AHEAD) \
         : (void)0)

/* Whether a received message has a header and so many records. */
YOKE_HOT bool yoke_farm_holds(const struct yoke_wire_farm *shape, const void *message, uint32_t count)
{
    return yoke_message_size(message) >=
           (int64_t)(sizeof(struct yoke_wire_farm_header) + (uint64_t)count * yoke_farm_stride(shape));
}

/* Puts a message, and frees it if that fails. */
static inline int yoke_farm_send(yoke_queue queue, void *message)
{
    int result = yoke_queue_put(queue, message);
    if (result < 0)
        yoke_message_free(message);
    return result;
}

#endif
