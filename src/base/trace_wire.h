/* The wire format of trace rings. docs/tracing.md explains how they are written and read. */
#ifndef YOKE_BASE_TRACE_WIRE_H
#define YOKE_BASE_TRACE_WIRE_H

#include <yoke/trace.h>

#include "base/wire.h"

/* The header's `tracing`, unless it is 0. Firmware always stamps nanoseconds of its own clock. */
#define YOKE_TRACING_BY_CLOCK 1u
#define YOKE_TRACING_BY_TICKS 2u /* Linux members stamp yoke_port_ticks() */

/* After each kind: its subject, and its detail. */
enum yoke_trace_kind {
    YOKE_TRACE_PUT,        /* a queue, a frame queue's end or a stream's; what the get will have too */
    YOKE_TRACE_GET,        /* for a stream both details are the position behind the bytes */
    YOKE_TRACE_EVENT_SEND, /* yoke_trace_event(); the count */
    YOKE_TRACE_EVENT_TAKE,
    YOKE_TRACE_DOORBELL, /* the member that is rung */
    YOKE_TRACE_SLEEP,
    YOKE_TRACE_WAKE,
    YOKE_TRACE_GATE_WAIT, /* the gate */
    YOKE_TRACE_GATE_GIVE_UP,
    YOKE_TRACE_GATE_ENTER,
    YOKE_TRACE_GATE_LEAVE,
    YOKE_TRACE_DMA_START, /* yoke_trace_transfer(); the bytes */
    YOKE_TRACE_DMA_END,   /* the same; the result */
    YOKE_TRACE_END,
    YOKE_TRACE_BEGIN, /* these three: the length of the name, which is in the slots before; the value */
    YOKE_TRACE_MARK,
    YOKE_TRACE_VALUE,
    YOKE_TRACE_TEXT, /* no record, but a piece of a name in `time`, `subject` and `detail` */
    YOKE_TRACE_TASK, /* no record: the scheduler's task that writes what follows */
    YOKE_TRACE_KINDS
};

#define YOKE_TRACE_TIME_BITS 56
#define YOKE_TRACE_TEXT_BYTES 12u
/* The most slots that a writer fills before it moves `head`. */
#define YOKE_TRACE_SLOTS_AT_ONCE (YOKE_TRACE_NAME_MAX / YOKE_TRACE_TEXT_BYTES + 2)

struct yoke_wire_trace_slot {
    uint32_t kind; /* in the low 8 bits, below bits 32 to 55 of the time */
    uint32_t time;
    uint32_t subject;
    uint32_t detail;
};
YOKE_WIRE_SIZE(struct yoke_wire_trace_slot, 16);

static inline uint64_t yoke_trace_stamp(const struct yoke_wire_trace_slot *slot)
{
    return (uint64_t)(slot->kind >> 8) << 32 | slot->time;
}

#define YOKE_TRACE_RING_ENDED 0xFFFFFFFFu

/* One thread's, or one firmware core's, whose ring has the core's number. The writer never looks at the
 * reader: it overwrites its oldest slots. Positions and counts run on from writer to writer. */
struct yoke_wire_trace_ring {
    /* Among Linux processes only: 0 if free, a thread's yoke_trace_claim(), or YOKE_TRACE_RING_ENDED. The
     * recorder frees a ring when it has read the last of it. */
    YOKE_LINE yoke_word claim;
    YOKE_LINE yoke_word head; /* the position of the next slot */
    yoke_word records;        /* counts them, after `head` has moved */
    yoke_word writers;        /* counts them, after the three words below are set */
    yoke_word first;          /* the position at which this writer began */
    yoke_word member;
    yoke_word thread;
};
YOKE_WIRE_SIZE(struct yoke_wire_trace_ring, 256);

/* The rings come first and their slots after them all, so that a look at each ring touches few pages. */
static inline uint32_t yoke_trace_slots_offset(const struct yoke_wire_layout *layout, uint32_t ring)
{
    return layout->trace_table + layout->trace_rings * (uint32_t)sizeof(struct yoke_wire_trace_ring) +
           ring * layout->trace_slots * (uint32_t)sizeof(struct yoke_wire_trace_slot);
}

/* Never 0, since a present member's generation is odd. */
static inline uint32_t yoke_trace_claim(uint32_t member, uint32_t generation)
{
    return generation << 8 | member;
}

static inline uint32_t yoke_trace_event(uint32_t sender, uint32_t listener, uint32_t id)
{
    return (sender << 8 | listener) << 8 | id;
}

static inline uint32_t yoke_trace_transfer(uint32_t channel, uint32_t number)
{
    return number << 8 | channel;
}

/* Tells a message's or frame's journey from the same block's earlier and later ones. */
static inline uint32_t yoke_trace_journey(uint32_t pointer, uint32_t sequence)
{
    return pointer + sequence * 0x9E3779B1u;
}

#endif
