/* Places the area's tables and the regions in the system's memory. */
#ifndef YOKE_HOST_LAYOUT_H
#define YOKE_HOST_LAYOUT_H

#include "base/wire.h"
#include "host/system.h"

struct layout {
    struct yoke_wire_layout wire;
    struct yoke_wire_region regions[YOKE_REGIONS_MAX];
    uint32_t consoles[YOKE_CORES_MAX];
    uint32_t timing; /* the table of --timing, or 0 */
    uint32_t queues; /* the limits */
    uint32_t names;
    uint32_t state_start; /* the part of the area that objects' state is allocated from */
    uint32_t state_size;
    uint64_t area_size;
    uint64_t
        total_size; /* the area and the regions; the 32-bit fields are valid only if this is below 4 GiB */
};

void layout_plan(const struct system *system, struct layout *layout);

#endif
