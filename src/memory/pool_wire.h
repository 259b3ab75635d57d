/* The wire format of pools. A pool is one shelf per block size; its handle is that of the smallest. A shelf
 * keeps its free blocks in one share per member and a depot. docs/wire-format.md explains how they move. */
#ifndef YOKE_MEMORY_POOL_WIRE_H
#define YOKE_MEMORY_POOL_WIRE_H

#include <yoke/pool.h>

#include "memory/message.h"

/* The parameters of a request to create a pool. */
struct yoke_wire_pool_request {
    struct {
        uint32_t size;
        uint32_t count;
    } blocks[YOKE_POOL_SIZES_MAX];
    uint32_t region;
    uint32_t alignment;
    yoke_pointer memory;
};
YOKE_WIRE_SIZE(struct yoke_wire_pool_request, 76);

struct yoke_wire_shelf_shape {
    yoke_handle next; /* the shelf of the next larger size, or 0 */
    uint32_t block_size;
    uint32_t count;
    yoke_pointer start; /* of the first block's header */
    uint32_t span;      /* from there to the last block's header */
    uint32_t share_bytes;
    uint32_t share_mask; /* slots - 1 */
    uint32_t depot_mask;
    uint32_t batch;    /* blocks that a refill takes */
    uint32_t fenced;   /* members fence for themselves, so nobody needs a heavy fence */
    uint32_t serial;   /* as in the object table */
    uint32_t checksum; /* makes these words sum to the size of the shelf's state */
};

/* A double-ended ring of free blocks' portable pointers. Its member pushes at the tail, and while it is
 * `kept` pops there too. Whoever holds the shelf's gate takes from the head. */
struct yoke_wire_share {
    /* Written by the gate's holder. */
    YOKE_LINE yoke_word head;
    yoke_word kept;
    /* Written by the member: its place at the gate, and the move that it is making, for a take-over. */
    YOKE_LINE yoke_word ticket;
    yoke_word moving;
    yoke_word move_from;
    yoke_word move_head;
    yoke_word move_to;
    yoke_word move_tail;
    yoke_word peak; /* the most blocks that it has seen in use */
    /* Written by the member; in the depot, by the gate's holder. */
    YOKE_LINE yoke_word tail;
    yoke_word settled; /* one above `tail` in the middle of a push or pop, and otherwise the same */
    yoke_word slots[];
};
YOKE_WIRE_SIZE(struct yoke_wire_share, 384);

/* The shares follow, `share_bytes` apart. The depot is the last, and has room for every block. */
struct yoke_wire_shelf {
    YOKE_LINE struct yoke_wire_shelf_shape shape;  /* by the supervisor */
    yoke_word openers[YOKE_WIRE_MEMBERS_MAX / 32]; /* who may allocate, a bit per member */
};
YOKE_WIRE_SIZE(struct yoke_wire_shelf, 128);

YOKE_HOT struct yoke_wire_share *yoke_shelf_share(struct yoke_wire_shelf *shelf, uint32_t share_bytes,
                                                  uint32_t member)
{
    return (struct yoke_wire_share *)((char *)(shelf + 1) + (size_t)member * share_bytes);
}

/* Frees a checked message to its shelf, waiting for the gate, should it need that, only until the deadline.
 */
int yoke_shelf_free(void *message, yoke_pointer pointer, yoke_handle origin, yoke_time deadline);

/* Has this member's next allocation look at `openers` again. */
void yoke_shelf_doubt_open(yoke_pool pool);

/* Where a pool's blocks go, relative to a start that has the pool's alignment. */
struct yoke_pool_plan {
    uint32_t alignment;
    uint32_t gap; /* in front of each block, for its header */
    uint32_t bytes;
    uint32_t sizes;
    struct {
        uint32_t size; /* rounded up */
        uint32_t count;
    } blocks[YOKE_POOL_SIZES_MAX]; /* ascending */
};

/* Checks a request and plans it for a region with this cache line. Returns 0 or a yoke_error. */
int yoke_pool_plan(const struct yoke_wire_pool_request *request, uint32_t line, struct yoke_pool_plan *plan);

/* Turns a user's configuration into a request. Returns 0 or a yoke_error. */
int yoke_pool_request(const yoke_pool_config *config, struct yoke_wire_pool_request *request);

#endif
