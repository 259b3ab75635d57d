/* Regions: memory that cores share, each at its own address. A region's id is its position in the system
 * file. Every function here is interrupt-safe and never waits.
 *
 * Pools take their blocks from a region unless it has `heap: false`. Yoke never touches such a region of
 * its own accord, so that is the place for data at offsets that you choose. */
#ifndef YOKE_REGION_H
#define YOKE_REGION_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_REGIONS_MAX 16

/* An address in a region, in a form that means the same on every core: the region's id in as few top bits
 * as the system's regions need (at least two, or one if a region exceeds 1 GiB), and the offset below. */
typedef uint32_t yoke_pointer;
#define YOKE_NULL_POINTER 0xFFFFFFFFu

typedef struct yoke_region_info {
    const char *name;
    void *base; /* NULL if this core does not see the region */
    uint32_t size;
    uint32_t line; /* cache line size */
    int owner;     /* a core's id */
    bool cached;
    bool heap;
    bool valid; /* for vendor interfaces: false if their programs enter the region in their table at run time
                 */
} yoke_region_info;

/* The number of regions, or YOKE_ERROR_NOT_ATTACHED. */
int yoke_region_count(void);

/* The id of the region with this name, or YOKE_ERROR_NOT_FOUND. */
int yoke_region_id(const char *name);

/* The id of the region that holds this address, or YOKE_ERROR_FOREIGN. */
int yoke_region_of(const void *address);

/* Describes a region. Fails with YOKE_ERROR_ARGUMENT. */
int yoke_region_describe(int region, yoke_region_info *info);

/* YOKE_NULL_POINTER for an address outside the regions that this core sees, NULL included. */
yoke_pointer yoke_pointer_from(const void *address);

/* NULL for a pointer outside the regions that this core sees, YOKE_NULL_POINTER included. */
void *yoke_pointer_address(yoke_pointer pointer);

/* Cache upkeep for data that you pass by pointer: write back after writing, invalidate before reading. Both
 * do nothing unless the region or memory is `cached`. Messages need neither. Fail with YOKE_ERROR_FOREIGN
 * unless the bytes lie within one region, or within this core's slice of one memory. */
int yoke_cache_write_back(const void *address, size_t size);
int yoke_cache_invalidate(const void *address, size_t size);

YOKE_END_DECLARATIONS

#endif
