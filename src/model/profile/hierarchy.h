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

/* For an access within one line. */
void yoke_hierarchy_use_data(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                             bool writes);

/* A load or store of at least one byte. */
LEVEL_INLINE void hierarchy_access(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                                   uint64_t size, bool writes)
{
    struct level *level = &hierarchy->levels[CACHE_DATA];
    uint64_t tag = address >> level->line_shift;
    if (__builtin_expect(size > SINGLE_ACCESS_BYTES_MAX || (address + size - 1) >> level->line_shift != tag,
                         0)) {
        yoke_hierarchy_access(hierarchy, site, address, size, writes);
        return;
    }
    site->counts.first.accesses++;
    if (writes)
        site->counts.writes++;
    struct line *line = level_use_again(level, tag);
    if (__builtin_expect(!line, 0))
        yoke_hierarchy_use_data(hierarchy, site, address, writes);
    else if (writes)
        line->dirty = true;
}

/* One run of a basic block, which is an access to each line that it lies in. */
LEVEL_INLINE void hierarchy_fetch(struct hierarchy *hierarchy, struct recorded_site *block)
{
    block->counts.instructions += block->instructions;
    if (block == hierarchy->repeatable)
        block->counts.first.accesses += hierarchy->repeatable_lines;
    else
        yoke_hierarchy_fetch(hierarchy, block);
}

#pragma GCC visibility pop

#endif
