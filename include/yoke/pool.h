/* Pools: blocks of fixed sizes in a region, which any core allocates and any core frees.
 *
 * Members cache free blocks. An allocation takes the last ones from the others' caches, whether those are
 * busy, asleep or stopped. Only a member that is stopped inside an allocation or a free, by a debugger say,
 * holds something back until it continues or ends: the block in its hands, or the pool's gate. Without the
 * gate the others can use only their own caches: an allocation beyond that times out, and a free to a full
 * cache waits. */
#ifndef YOKE_POOL_H
#define YOKE_POOL_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_pool;

#define YOKE_POOL_SIZES_MAX 8

/* Fields that you leave zero take their default. */
typedef struct yoke_pool_config {
    struct {
        uint32_t size;
        uint32_t count;
    } blocks[YOKE_POOL_SIZES_MAX]; /* in any order, up to a size of 0; sizes that round up alike are merged */
    int region;
    uint32_t alignment; /* a power of two up to 4096; at least, and by default, the region's cache line */
    void *memory;       /* your own yoke_pool_bytes() in `region`, instead of space from its heap */
} yoke_pool_config;

typedef struct yoke_pool_stats {
    uint32_t size;  /* what a block holds: the size asked for, rounded up to the alignment */
    uint32_t count; /* blocks of this size */
    uint32_t free;  /* of those, free now; exact while nobody allocates or frees */
    uint32_t peak;  /* the most that any member's yoke_pool_describe() has found in use */
} yoke_pool_stats;

/* Creates and opens a pool of `count` blocks of `size` bytes in region 0. `name` may be NULL.
 *
 * If the pool's creator has left while others keep it open, creating it again with the same name and
 * parameters adopts it. Fails with YOKE_ERROR_EXISTS, _NO_MEMORY, _LIMIT, _UNREACHABLE, _TOO_BIG (the name,
 * or 2 GiB of blocks) or _ARGUMENT. Asks the supervisor. */
int yoke_pool_create(const char *name, uint32_t size, uint32_t count, yoke_pool *pool);

/* The same, with several block sizes or another place. */
int yoke_pool_create_with(const char *name, const yoke_pool_config *config, yoke_pool *pool);

/* The bytes of region that such a pool takes, at any address. Each block has a header of one alignment unit,
 * at least 64 bytes. Fails with YOKE_ERROR_ARGUMENT or _TOO_BIG. Never waits. */
int yoke_pool_bytes(const yoke_pool_config *config);

/* Opens a pool, waiting until the deadline for it to be created. Opens are counted. Fails with
 * YOKE_ERROR_NOT_FOUND or _UNREACHABLE. Asks the supervisor. */
int yoke_pool_open(const char *name, yoke_time deadline, yoke_pool *pool);

/* Opens a pool whose handle another member passed on. Fails with YOKE_ERROR_BAD_HANDLE or _UNREACHABLE. Asks
 * the supervisor. */
int yoke_pool_open_handle(yoke_pool pool);

/* Undoes a create or an open. The name goes with the last close, and the memory once every block is free too,
 * so messages under way stay valid. Fails with YOKE_ERROR_BAD_HANDLE. Asks the supervisor. */
int yoke_pool_close(yoke_pool pool);

/* Allocates a message of `size` bytes from the smallest blocks that hold it, waiting until the deadline for
 * one of those to be freed. Its bytes are not cleared. Unless this member has the pool open, the handle is a
 * bad one.
 *
 * Now and then it takes the pool's gate, and waits a second for that even if the deadline is nearer.
 * Fails with YOKE_ERROR_TIMEOUT, _TOO_BIG, _BAD_HANDLE or _CORRUPT, and sets *message to NULL.
 * Interrupt-safe. */
int yoke_pool_alloc(yoke_pool pool, size_t size, yoke_time deadline, void **message);

/* Describes the blocks of the `index`th size, smallest first. Fails with YOKE_ERROR_NOT_FOUND past the last
 * size, or _BAD_HANDLE. Never waits; interrupt-safe. */
int yoke_pool_describe(yoke_pool pool, unsigned index, yoke_pool_stats *stats);

YOKE_END_DECLARATIONS

#endif
