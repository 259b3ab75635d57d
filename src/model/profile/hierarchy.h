/* One core's caches: data and instruction in front of an L2 and the bus to memory. Both feeds, the compiler's
 * hooks and the emulator's plugin, end here. One thread uses a hierarchy at a time. */
#ifndef YOKE_MODEL_PROFILE_HIERARCHY_H
#define YOKE_MODEL_PROFILE_HIERARCHY_H

#include "model/profile/level.h"
#include "model/profile/recorder.h"

#pragma GCC visibility push(hidden)

/* A longer access, such as a copy, counts as one for every 8 bytes. */
#define SINGLE_ACCESS_BYTES_MAX 16u

struct hierarchy {
    struct level levels[CACHES];
    /* The block that was last fetched, if fetching it again can only hit and would change nothing. */
    const struct recorded_site *repeatable;
    uint32_t repeatable_lines;
    struct recorder recorder;
};

/* The memory must be zeros. */
void yoke_hierarchy_begin(struct hierarchy *hierarchy, const struct geometry *geometry,
                          struct recording *recording, uint32_t core);

/* The general forms of the two below. */
void yoke_hierarchy_access(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                           uint64_t size, bool writes);
void yoke_hierarchy_fetch(struct hierarchy *hierarchy, struct recorded_site *block);

LEVEL_INLINE bool is_single_access(const struct level *level, uint64_t address, uint64_t size)
{
    return size <= SINGLE_ACCESS_BYTES_MAX && (address ^ (address + size - 1)) < level->shape.line;
}

/* Settles the usual access without a call. If it gives false it has done nothing. */
LEVEL_INLINE bool hierarchy_hit(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                                uint64_t size, bool writes)
{
    struct level *level = &hierarchy->levels[CACHE_DATA];
    if (__builtin_expect(!is_single_access(level, address, size), 0))
        return false;
    struct line *line = level_glance(level, address);
    if (!line || !level_use_again(level, line))
        return false;
    site->counts.first.accesses++;
    if (writes) {
        site->counts.writes++;
        line->dirty = true;
    }
    return true;
}

/* A load or store of at least one byte. */
LEVEL_INLINE void hierarchy_access(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                                   uint64_t size, bool writes)
{
    if (!hierarchy_hit(hierarchy, site, address, size, writes))
        yoke_hierarchy_access(hierarchy, site, address, size, writes);
}

/* Settles a loop of one block, and else gives false. Counts no instructions. */
LEVEL_INLINE bool hierarchy_repeat(const struct hierarchy *hierarchy, struct recorded_site *block)
{
    if (block != hierarchy->repeatable)
        return false;
    block->counts.first.accesses += hierarchy->repeatable_lines;
    return true;
}

/* One run of a basic block, which is an access to each line that it lies in. */
LEVEL_INLINE void hierarchy_fetch(struct hierarchy *hierarchy, struct recorded_site *block)
{
    block->counts.instructions += block->instructions;
    if (!hierarchy_repeat(hierarchy, block))
        yoke_hierarchy_fetch(hierarchy, block);
}

#pragma GCC visibility pop

#endif
