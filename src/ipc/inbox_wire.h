/* The wire format of inboxes. docs/wire-format.md explains it. */
#ifndef YOKE_IPC_INBOX_WIRE_H
#define YOKE_IPC_INBOX_WIRE_H

#include <yoke/inbox.h>

#include "base/shared.h"

/* A cell is a message's bytes and then its stamp: its position plus 1 in the high bits, and its size. */
#define YOKE_INBOX_SIZE_BITS 11u
#define YOKE_INBOX_SIZE_MASK ((1u << YOKE_INBOX_SIZE_BITS) - 1)

struct yoke_wire_inbox_shape {
    uint32_t size;
    uint32_t stamp_at; /* in a cell, of which it is the last word */
    uint32_t depth;
    uint32_t senders;
    uint32_t ring_bytes;
    uint32_t checksum; /* makes these words sum to the size of the state */
};

/* The rings follow. */
struct yoke_wire_inbox {
    /* Written by the supervisor. */
    YOKE_LINE struct yoke_wire_inbox_shape shape;
    yoke_word reader;     /* a member plus 1, or 0 */
    yoke_word rings_used; /* no later one has ever had a sender */
    struct yoke_wire_signal signal;
};
YOKE_WIRE_SIZE(struct yoke_wire_inbox, 384);

/* Positions run on from sender to sender. There is no tail word: a cell is filled if its stamp fits. */
struct yoke_wire_inbox_ring {
    YOKE_LINE yoke_word sender; /* by the supervisor: a member plus 1, or 0 */
    struct yoke_wire_signal room;
    YOKE_LINE yoke_word head;    /* by the reader: the next position to take */
    YOKE_LINE yoke_word cells[]; /* by the sender */
};
YOKE_WIRE_SIZE(struct yoke_wire_inbox_ring, 512);

YOKE_HOT struct yoke_wire_inbox_ring *
yoke_inbox_ring(struct yoke_wire_inbox *inbox, const struct yoke_wire_inbox_shape *shape, uint32_t index)
{
    return (void *)((char *)(inbox + 1) + (size_t)index * shape->ring_bytes);
}

YOKE_HOT char *yoke_inbox_cell(struct yoke_wire_inbox_ring *ring, const struct yoke_wire_inbox_shape *shape,
                               uint32_t position)
{
    return (char *)ring->cells +
           (size_t)(position & (shape->depth - 1)) * (shape->stamp_at + sizeof(yoke_word));
}

YOKE_HOT yoke_word *yoke_inbox_stamp_of(char *cell, const struct yoke_wire_inbox_shape *shape)
{
    return (yoke_word *)(void *)(cell + shape->stamp_at);
}

/* The stamp of an empty message. Taking it from a cell's stamp leaves the size, if the cell is filled. */
YOKE_HOT uint32_t yoke_inbox_stamp(uint32_t position)
{
    return (position + 1) << YOKE_INBOX_SIZE_BITS;
}

/* The position of the next cell to fill. */
uint32_t yoke_inbox_tail(struct yoke_wire_inbox_ring *ring, const struct yoke_wire_inbox_shape *shape);

#endif
