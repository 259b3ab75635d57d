/* Where a core's slices lie in the process or emulated machine that stands in for the chip. */
#ifndef YOKE_HOST_MAP_PLACEMENT_H
#define YOKE_HOST_MAP_PLACEMENT_H

#include "host/system.h"

struct placed_slice {
    const struct system_memory *memory;
    const struct memory_slice *slice;
    enum memory_holds holds;
    uint64_t start;
    uint32_t size; /* below the slice's `usable` if an emulated machine has no more room */
};

struct placement {
    int count;
    struct placed_slice slices[YOKE_MEMORIES_MAX]; /* in the order of the memories */

    /* Native: the ordinary program lies from its start to its limit, and malloc()'s heap above the floor. */
    uint64_t program_start, program_limit, heap_floor;

    /* Firmware: ordinary code and ordinary variables end below these. */
    uint64_t code_limit, ram_limit;
};

/* The system must have memories. */
void placement_plan(const struct system *system, int core, struct placement *placement);

/* NULL if the core has no slice of that memory. */
const struct placed_slice *placement_find(const struct placement *placement,
                                          const struct system_memory *memory);

/* Where a native core maps a region, or 0 for anywhere. */
uint32_t placement_of_region(const struct system *system, int core, int region);

#endif
