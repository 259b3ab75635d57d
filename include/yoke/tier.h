/* Tier heaps: this core's own heap in each of its memories, in the tail that static data left.
 *
 *     int8_t *weights = yoke_tier_alloc(yoke_memory_find("DTCM0"), 4096);
 *
 * A block is aligned to 16 bytes and always lies in the memory that was asked for. The heap's bookkeeping
 * takes 4% of the tail and up to 2 KiB, and none of it stands between the blocks. The first call for a memory
 * sets its heap up. After that, allocating and freeing take constant time on firmware. On Linux up to 4096
 * freed blocks wait for reuse, and a large or failing request merges them first.
 *
 * Everything here works without yoke_attach() and never waits. It is interrupt-safe, except on a block from
 * malloc() and for yoke_tier_dump(). Blocks are private to the core: yoke/heap.h has the shared ones. In a
 * child of fork(), a heap works only if its memory is not shared and no other thread was using it. */
#ifndef YOKE_TIER_H
#define YOKE_TIER_H

#include <yoke/memory.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_TIER_ALIGNMENT 16u

/* These give NULL if there is no room, the size is 0, or `memory` is NULL or holds no data for this core. */
void *yoke_tier_alloc(const yoke_memory *memory, size_t size);
void *yoke_tier_calloc(const yoke_memory *memory, size_t count, size_t size); /* zeroed */

/* `alignment` is a power of two. The size is rounded up to it too, so with `memory->line` the block shares no
 * cache line, as a DMA destination in cached memory must not. */
void *yoke_tier_alloc_aligned(const yoke_memory *memory, size_t size, size_t alignment);

/* Gives a block of `size` bytes in `memory` that starts with the content of `block`, and frees `block`, which
 * may be NULL, of any tier or from malloc(). It stays in place if it can. On failure, which includes a size
 * of 0, the result is NULL and `block` is untouched. */
void *yoke_tier_realloc(const yoke_memory *memory, void *block, size_t size);

/* Frees a block of any tier, or passes an address outside all memories and regions to free(). NULL is fine.
 * Fails with YOKE_ERROR_NOT_OWNER (freed already), _FOREIGN (not the start of a block) or _CORRUPT. */
int yoke_tier_free(void *block);

/* All in bytes, but for `failures`. */
typedef struct yoke_tier_stats {
    size_t capacity; /* the largest block of an empty heap */
    size_t free;
    size_t least_free;   /* the low-water mark of `free` */
    size_t largest_free; /* an allocation of this size would succeed */
    size_t largest_request;
    uint32_t failures;
} yoke_tier_stats;

/* A memory without a tail gives zeros. Fails with YOKE_ERROR_ARGUMENT or _CORRUPT. */
int yoke_tier_get_stats(const yoke_memory *memory, yoke_tier_stats *stats);

/* Verifies the whole heap, which finds most writes to freed blocks: 0, YOKE_ERROR_CORRUPT or _ARGUMENT. It
 * holds off other callers, and firmware's interrupts, for a time in proportion to the heap's size. */
int yoke_tier_check(const yoke_memory *memory);

/* Prints the statistics and every block, a line for each call of `print`, such as printf. The list ends early
 * if the heap changes under it. Fails like yoke_tier_get_stats(). */
int yoke_tier_dump(const yoke_memory *memory, int (*print)(const char *format, ...));

YOKE_END_DECLARATIONS

#endif
