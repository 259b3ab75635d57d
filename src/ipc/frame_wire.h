/* The wire format of frame pools and frame queues. docs/frames.md explains how the parts work together. */
#ifndef YOKE_IPC_FRAME_WIRE_H
#define YOKE_IPC_FRAME_WIRE_H

#include <yoke/frame.h>

#include "base/shared.h"

YOKE_WIRE_SIZE(yoke_frame, 120);

/* A header's state is a phase, plus a member's number and a channel where it says so. */
enum {
    YOKE_FRAME_FREE = 0x46720000,
    YOKE_FRAME_HELD = 0x46730000,     /* by the member */
    YOKE_FRAME_QUEUED = 0x46740000,   /* by the member, on the channel */
    YOKE_FRAME_PUT_BACK = 0x46750000, /* by the member, on the channel */
    YOKE_FRAME_MEMBER = 0xFF,
    YOKE_FRAME_CHANNEL_SHIFT = 8,
};

YOKE_HOT uint32_t yoke_frame_phase(uint32_t state)
{
    return state & 0xFFFF0000u;
}

YOKE_HOT bool yoke_frame_in_queue(uint32_t state)
{
    return yoke_frame_phase(state) == YOKE_FRAME_QUEUED || yoke_frame_phase(state) == YOKE_FRAME_PUT_BACK;
}

/* Lies in front of every header, and passes from holder to holder with it. In a cached region the two never
 * share a line, since anybody may invalidate a ledger while the header has changes to be written back. */
struct yoke_wire_frame_ledger {
    yoke_word state;
    yoke_word pool;
    yoke_word index;  /* originals come first, and original n owns buffer n */
    yoke_word shares; /* a duplicate's original; in an original, whether it was duplicated since its alloc */
    yoke_word destination; /* the ticket of the seat that it was queued for */
    yoke_word position;    /* in the lane; or, put back or about to be put, the pointer of the next header */
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_ledger, 24);

#define YOKE_FRAME_LEDGER ((uint32_t)sizeof(struct yoke_wire_frame_ledger))

YOKE_HOT struct yoke_wire_frame_ledger *yoke_ledger_of(const yoke_frame *frame)
{
    return (struct yoke_wire_frame_ledger *)frame - 1;
}

/* Changes the state, behind everything else that was written to the ledger. */
YOKE_HOT void yoke_ledger_set_state(struct yoke_wire_frame_ledger *ledger, yoke_pointer pointer,
                                    uint32_t state)
{
    yoke_release();
    ledger->state = state;
    yoke_region_write_back(pointer, ledger, sizeof *ledger);
}

/* Pools */

/* The parameters of a request to create a pool: yoke_frame_pool_config, with a portable pointer. */
struct yoke_wire_frame_pool_request {
    uint32_t count;
    uint32_t duplicates;
    struct {
        uint32_t size;
        uint32_t stride;
    } planes[YOKE_FRAME_PLANES_MAX];
    uint32_t format;
    uint32_t width;
    uint32_t height;
    uint32_t extension;
    uint32_t alignment;
    uint32_t region;
    yoke_pointer memory;
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_pool_request, 100);

/* In the region, all buffers come first and then all headers. */
struct yoke_wire_frame_pool_shape {
    uint32_t count;
    uint32_t headers; /* originals and duplicates */
    uint32_t planes;
    uint32_t extension;
    yoke_pointer start;
    uint32_t bytes;
    uint32_t alignment;
    uint32_t first_header; /* from `start` */
    uint32_t header_stride;
    uint32_t buffer_stride;
    uint32_t user_bytes;
    uint32_t fenced; /* members fence for themselves, so nobody needs a heavy fence */
    struct {
        uint32_t offset;
        uint32_t size;
    } plane[YOKE_FRAME_PLANES_MAX];
    uint32_t checksum; /* makes these words sum to the size of the pool's state */
};

/* What one member writes in a pool. */
struct yoke_wire_frame_user {
    YOKE_LINE yoke_word ticket; /* its place at the gate */
    yoke_word claiming;         /* one above the index of the header that it is taking, or 0 */
    yoke_word watermark;
    yoke_word untouched;
    yoke_word watches;            /* a count */
    yoke_word watch_event;        /* YOKE_EVENTS plus the id, or 0 before the first watch */
    YOKE_LINE yoke_word relays[]; /* by original: how often the member has duplicated a duplicate of it */
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_user, 128);

/* The users follow, `user_bytes` apart. Then come the keepers, which the gate's holder writes: for each
 * header, one above the number of the member that may take it when it is free, or 0. */
struct yoke_wire_frame_pool {
    YOKE_LINE struct yoke_wire_frame_pool_shape shape; /* by the supervisor */
    YOKE_LINE yoke_word watched;                       /* a hint: some member has watched the pool */
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_pool, 256);

YOKE_HOT struct yoke_wire_frame_user *yoke_frame_user(struct yoke_wire_frame_pool *pool, uint32_t user_bytes,
                                                      uint32_t member)
{
    return (struct yoke_wire_frame_user *)((char *)(pool + 1) + (size_t)member * user_bytes);
}

/* Checks a request and fills in the part of the shape that follows from it. Returns 0 or a yoke_error. */
int yoke_frame_pool_plan(const struct yoke_wire_frame_pool_request *request,
                         struct yoke_wire_frame_pool_shape *shape);

/* Queues */

YOKE_WIRE_SIZE(yoke_frame_queue_config, 12); /* the parameters of a request to create a queue */

struct yoke_wire_frame_queue_shape {
    uint32_t readers;
    uint32_t channels;
    uint32_t depth;
    uint32_t slots; /* of a lane, a power of two */
    uint32_t lane_bytes;
    uint32_t checksum; /* makes these words sum to the size of the queue's state */
};

/* A ticket names one stay in a reader's seat, with the vacancy before it: the queue's index, above a count. A
 * seat's status is its ticket, plus this flag. */
#define YOKE_SEAT_OPEN 1u
#define YOKE_TICKET_QUEUE_SHIFT 16

/* The writer's status is YOKE_SEAT_OPEN, or 0 before the first writer, or one of these. */
#define YOKE_SEAT_CLOSED 2u
#define YOKE_SEAT_ABANDONED 4u

struct yoke_wire_frame_seat {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word status;
    yoke_word member;
    yoke_word core;
    yoke_word firmware;
    yoke_word regions; /* that the member sees, a bit each */
    /* Written by the member. */
    YOKE_LINE yoke_word notes[YOKE_FRAME_NOTES];
    struct yoke_wire_signal signal;
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_seat, 512);

struct yoke_wire_frame_slot {
    yoke_word stamp; /* one above the position that it was last filled for */
    yoke_word ticket;
    yoke_word frame;
    yoke_word hint; /* a portable pointer that is worth prefetching; never followed */
};

/* One channel to one seat. Positions run on from reader to reader and from writer to writer. */
struct yoke_wire_frame_lane {
    /* Written by the writer. */
    YOKE_LINE yoke_word tail;
    yoke_word seen_head;
    /* Written by the reader; while there is none, by the supervisor. */
    YOKE_LINE yoke_word head;
    yoke_word put_back; /* how many frames lie in front of the head */
    yoke_word front;    /* the first of them */
    YOKE_LINE struct yoke_wire_frame_slot slots[];
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_lane, 256);

/* The lanes follow the readers' seats, `lane_bytes` apart, by seat and then by channel. */
struct yoke_wire_frame_queue {
    /* Written by the supervisor. */
    YOKE_LINE struct yoke_wire_frame_queue_shape shape;
    yoke_word deserted; /* it has had a reader, and has none now */
    struct yoke_wire_frame_seat writer;
    struct yoke_wire_frame_seat readers[];
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_queue, 640);

YOKE_HOT struct yoke_wire_frame_lane *yoke_frame_lane(struct yoke_wire_frame_queue *queue,
                                                      const struct yoke_wire_frame_queue_shape *shape,
                                                      uint32_t seat, uint32_t channel)
{
    char *lanes = (char *)&queue->readers[shape->readers];
    return (struct yoke_wire_frame_lane *)(lanes +
                                           (size_t)(seat * shape->channels + channel) * shape->lane_bytes);
}

YOKE_HOT struct yoke_wire_frame_slot *yoke_frame_slot(struct yoke_wire_frame_lane *lane, uint32_t slots,
                                                      uint32_t position)
{
    return &lane->slots[position & (slots - 1)];
}

/* The position of the next put. A writer stamps a slot before it moves `tail`. */
YOKE_HOT uint32_t yoke_frame_lane_tail(struct yoke_wire_frame_lane *lane, uint32_t slots)
{
    uint32_t tail = yoke_load(&lane->tail);
    return tail + (yoke_load(&yoke_frame_slot(lane, slots, tail)->stamp) == tail + 1);
}

/* Moves the head past the slots that were filled for an earlier ticket, whose frames the supervisor frees.
 * Returns 1 if the head's slot is then filled, 0 if not, or YOKE_ERROR_CORRUPT. */
YOKE_HOT int yoke_frame_lane_settle(struct yoke_wire_frame_lane *lane, uint32_t slots, uint32_t ticket)
{
    uint32_t head = yoke_peek(&lane->head);
    for (uint32_t left = slots; left; left--) {
        const struct yoke_wire_frame_slot *slot = yoke_frame_slot(lane, slots, head);
        uint32_t stamp = yoke_load(&slot->stamp);
        if (stamp != head + 1)
            return stamp == head + 1 - slots ? 0 : YOKE_ERROR_CORRUPT;
        if (YOKE_LIKELY(slot->ticket == ticket))
            return 1;
        yoke_store(&lane->head, ++head);
    }
    return 0;
}

/* The frames in a lane, or YOKE_ERROR_CORRUPT. */
int yoke_frame_lane_count(struct yoke_wire_frame_lane *lane, uint32_t slots);

/* Ends */

#define YOKE_WRITER_SEAT UINT32_MAX

/* The parameters of a request to create an end. */
struct yoke_wire_frame_end_request {
    yoke_handle queue;
    uint32_t reads;
};

struct yoke_wire_frame_end {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word queue;
    yoke_word seat;
    yoke_word member;
    /* Written by the member. */
    YOKE_LINE yoke_word closing;
    yoke_word watermark;
    yoke_word untouched;
};
YOKE_WIRE_SIZE(struct yoke_wire_frame_end, 256);

#endif
