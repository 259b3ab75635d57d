/* The table of `yoke run --timing`: the transfers of all cores, as flows that share the memories.
 *
 * It is a simulator's state, and exists only among processes and emulated cores. So unlike the rest of the
 * area it has a lock, taken by compare-and-swap, and 64-bit fields. Times are the supervisor's nanoseconds.
 */
#ifndef YOKE_MEMORY_TIMING_WIRE_H
#define YOKE_MEMORY_TIMING_WIRE_H

#include "base/wire.h"

#define YOKE_TIMING_FLOWS 1024u

struct yoke_wire_flow {
    uint32_t booking; /* a serial number times YOKE_TIMING_FLOWS, plus the index; 0 once it has ended */
    uint32_t after;   /* the booking that has to end first */
    uint64_t left;    /* of the time that it would take alone */
    struct {
        uint32_t memory; /* its index; above YOKE_MEMORIES_MAX for one that only the same core competes for */
        uint32_t share;  /* of its bandwidth, in 1/1024, that the flow would use alone */
    } uses[2];
};
YOKE_WIRE_SIZE(struct yoke_wire_flow, 32);

struct yoke_wire_timing {
    YOKE_LINE yoke_word beats; /* by the supervisor, after it has written clocks[beats % 2] */
    volatile uint64_t clocks[2];
    YOKE_LINE yoke_word lock;
    uint32_t serial;
    uint32_t used; /* no flow has this index or a higher one */
    uint64_t now;  /* up to when the flows have been worked out */
    struct yoke_wire_flow flows[YOKE_TIMING_FLOWS];
};
YOKE_WIRE_SIZE(struct yoke_wire_timing, 33024);

#endif
