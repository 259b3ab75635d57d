/* The allocator behind heaps, the supervisor's storage and memory tiers. It has no lock of its own.
 *
 * An arena is `size` bytes of memory, all of which can be handed out, and a separate piece of control state.
 * Allocating and freeing take constant time. The state holds no pointers, so each core can have a view of its
 * own. Every word read from it is checked: damage gives YOKE_ERROR_CORRUPT, or at worst blocks that overlap,
 * but no access outside the arena and no endless loop. Only free blocks are written to, and none before the
 * first allocation. */
#ifndef YOKE_MEMORY_ARENA_H
#define YOKE_MEMORY_ARENA_H

#include <yoke/types.h>

#define YOKE_ARENA_GRANULE_MIN 8u

/* A private, trusted view of an arena. */
struct yoke_arena {
    struct yoke_arena_header *header;
    struct yoke_arena_group *groups;
    uint8_t *memory;
    uint32_t granules;
    uint32_t shift; /* log2 of the granule */
    uint32_t classes;
    bool control_cached;
    bool memory_cached;
};

/* All in bytes, but for `failures`. */
struct yoke_arena_stats {
    uint32_t capacity;
    uint32_t in_use;
    uint32_t peak;
    uint32_t largest_free; /* an allocation of this size, with no further alignment, would succeed */
    uint32_t largest_request;
    uint32_t failures;
};

struct yoke_arena_block {
    uint32_t size;
    bool used;
    bool tagged;
};

/* Five bits per granule and up to 2 KiB. The granule is a power of two, YOKE_ARENA_GRANULE_MIN or more: the
 * unit of sizes and the least alignment. Cached memory needs one of at least a cache line. */
uint32_t yoke_arena_control_bytes(uint32_t size, uint32_t granule);

/* Touches nothing but the view. `control` is aligned to 4 bytes and `memory` to the granule. A part of a
 * granule at the end goes unused. */
void yoke_arena_view(struct yoke_arena *arena, void *control, void *memory, uint32_t size, uint32_t granule,
                     bool control_cached, bool memory_cached);

/* Makes everything free and clears the statistics. */
void yoke_arena_format(const struct yoke_arena *arena);

/* `alignment` is a power of two, or 0 for the granule, and applies to the block's address in this view. Fails
 * with YOKE_ERROR_NO_MEMORY, _ARGUMENT (a size of 0, the alignment) or _CORRUPT. */
int yoke_arena_alloc(const struct yoke_arena *arena, uint32_t size, uint32_t alignment, uint32_t *offset);

/* yoke_arena_alloc() in two steps, for a caller that must prepare the block before it counts: a repair
 * between them frees it. No other call may come between them. The tag is one bit for the caller's own use. */
int yoke_arena_reserve(const struct yoke_arena *arena, uint32_t size, uint32_t alignment, uint32_t *offset);
void yoke_arena_commit(const struct yoke_arena *arena, uint32_t offset, bool tagged);

/* Fails with YOKE_ERROR_NOT_OWNER for an offset in free memory, _FOREIGN for any other that does not start an
 * allocated block, or _CORRUPT. */
int yoke_arena_free(const struct yoke_arena *arena, uint32_t offset);

/* Changes a block's size where it is. Not for a shared arena: cut short, it leaves the block longer. Fails
 * with YOKE_ERROR_NO_MEMORY, _ARGUMENT, or like yoke_arena_free(). */
int yoke_arena_resize(const struct yoke_arena *arena, uint32_t offset, uint32_t size);

/* Describes the block, free or not, that starts at `offset`; the next starts `size` bytes on. Fails like
 * yoke_arena_free() if none starts there, as at the arena's end. */
int yoke_arena_block(const struct yoke_arena *arena, uint32_t offset, struct yoke_arena_block *block);

/* Moves *offset on to the first tagged block that starts there or later. False if there is none. It needs no
 * lock, and takes no time for the free space at the arena's end. */
bool yoke_arena_next_tagged(const struct yoke_arena *arena, uint32_t *offset);

/* Constant time. Fails with YOKE_ERROR_CORRUPT. */
int yoke_arena_stats(const struct yoke_arena *arena, struct yoke_arena_stats *stats);

/* Verifies every invariant: 0 or YOKE_ERROR_CORRUPT. Time in proportion to the control state. */
int yoke_arena_check(const struct yoke_arena *arena);

/* Makes the state sound again, whatever it holds, in time in proportion to it. If a call was cut short, a
 * repair included, or free memory was written to, no allocated block is lost and none leaks. */
void yoke_arena_repair(const struct yoke_arena *arena);

#endif
