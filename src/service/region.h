/* The region in which a Linux member, as the RPMsg driver, keeps a core's rings and buffers. */
#ifndef YOKE_SERVICE_REGION_H
#define YOKE_SERVICE_REGION_H

#include "base/local.h"

/* What descriptors call the region's start. No process has a region there; firmware that does is given its
 * own address instead, so that it needs no translation. */
#define SERVICE_PROCESS_PHYSICAL 0x80000000u

/* The region's id, or YOKE_ERROR_NOT_FOUND. */
static inline int yoke_service_region(uint32_t core)
{
    for (uint32_t id = 0; id < yoke_local.layout.regions; id++) {
        const struct yoke_wire_region *region = &yoke_local.header->regions[id];
        if (region->flags & YOKE_WIRE_REGION_RPMSG && region->owner == core && yoke_local.regions[id].base)
            return (int)id;
    }
    return YOKE_ERROR_NOT_FOUND;
}

#endif
