/* The wire format of queues. docs/wire-format.md explains how the parts work together. */
#ifndef YOKE_IPC_QUEUE_WIRE_H
#define YOKE_IPC_QUEUE_WIRE_H

#include "base/wire.h"

/* A reference is a message's portable pointer, which is a multiple of 8, with these flags. 0 is none. */
#define YOKE_REFERENCE_LAP 1u    /* in a lane's slot: set on the first lap, clear on the second, and so on */
#define YOKE_REFERENCE_STATIC 2u /* no header lies in front: the envelope is the message's first 8 bytes */
#define YOKE_REFERENCE_FLAGS 7u

#define YOKE_NO_LANE 0xFFFFFFFFu

/* A queue's `loss` rises by a step when its reader is to be told that a peer has gone. */
#define YOKE_LOSS_STEP 2u
#define YOKE_LOSS_LASTS 1u /* it is to be told again and again */

/* A queue's only command. */
struct yoke_wire_tie {
    uint32_t core;
    uint32_t tied;
};

struct yoke_wire_queue {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word handle; /* 0 while the index is unused */
    yoke_word reader;           /* a member */
    yoke_word core;
    yoke_word regions; /* that the reader sees, a bit each */
    yoke_word lanes;   /* whether the reader looks at lanes */
    yoke_word loss;
    yoke_word untraced; /* `handle`, but 0 during a trace: the test for deletion also ends the fast path */
    struct yoke_wire_signal signal;
    YOKE_LINE yoke_word attention; /* a hint: a sender has a new lane or has added to its chain */
    /* Written by the reader. */
    YOKE_LINE yoke_word listed; /* messages that it has moved to its lists */
    struct {
        yoke_word taken; /* by member: the `count` up to which the reader has its chain */
        yoke_word lane;  /* not by member: the reader's own list of the lanes that it polls */
    } inlets[];
};
YOKE_WIRE_SIZE(struct yoke_wire_queue, 640);

/* What one member sends to one queue index. The sender writes it. */
struct yoke_wire_outlet {
    yoke_word queue; /* the handle that the rest belongs to */
    yoke_word lane;  /* an index into the lane table, or YOKE_NO_LANE */
    yoke_word last;  /* the chain's newest reference */
    yoke_word count; /* of messages ever chained, in steps of YOKE_SEQUENCE_STEP */
};
YOKE_WIRE_SIZE(struct yoke_wire_outlet, 16);

/* A ring of references from one member to one queue. Positions run on for ever, across queues and boots.
 * There is no tail word: a slot is filled if its lap flag fits its position. */
struct yoke_wire_lane {
    YOKE_LINE yoke_word queue; /* by the sender: whom it serves; free if that queue is gone */
    YOKE_LINE yoke_word head;  /* by the reader: the next position to take */
    YOKE_LINE yoke_word slots[];
};
YOKE_WIRE_SIZE(struct yoke_wire_lane, 256);

#endif
