/* A heap's shared state. docs/wire-format.md explains the protocol. */
#ifndef YOKE_MEMORY_HEAP_WIRE_H
#define YOKE_MEMORY_HEAP_WIRE_H

#include <yoke/heap.h>

#include "base/gate_wire.h"

struct yoke_wire_heap_request {
    uint32_t size;
    uint32_t region;
    yoke_pointer memory;
    yoke_gate gate;
};
YOKE_WIRE_SIZE(struct yoke_wire_heap_request, 16);

struct yoke_wire_heap_shape {
    yoke_pointer memory;
    uint32_t size;
    uint32_t granule;
    uint32_t checksum; /* makes these words sum to the size of the heap's state */
};

struct yoke_wire_heap {
    /* Written by the supervisor. */
    YOKE_LINE struct yoke_wire_guard guard;
    struct yoke_wire_heap_shape shape;
    /* Written by the gate's holder. */
    YOKE_LINE yoke_word unsound; /* a call is under way, was cut short or found damage */
    yoke_word control[]; /* the arena's, then for each granule a byte: the core that last allocated a raw
                            block there */
};
YOKE_WIRE_SIZE(struct yoke_wire_heap, 256);

#endif
