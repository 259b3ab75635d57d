/* Heaps: blocks and messages of any size in a region, which any core allocates and any core frees.
 *
 * Allocating and freeing take constant time. All of a heap's bytes can be handed out, in whole cache lines of
 * its region, and no block shares a line with another or with Yoke's own state.
 *
 * Each call takes the heap's gate: your own for as long as that takes, else a private one for up to a second,
 * after which it fails with YOKE_ERROR_TIMEOUT. Calls also fail with YOKE_ERROR_BAD_HANDLE, _UNREACHABLE,
 * _ARGUMENT or _CORRUPT. The usual cause of the last is a write to freed memory; the next call repairs the
 * heap, as it does after a member died in the middle of one. All but the set-up calls are interrupt-safe. */
#ifndef YOKE_HEAP_H
#define YOKE_HEAP_H

#include <yoke/gate.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_heap;

/* Fields that you leave zero take their default. */
typedef struct yoke_heap_config {
    uint32_t size; /* rounded up to whole cache lines */
    int region;
    void *memory; /* your own `size` bytes in `region`, cut to whole lines, instead of space from its heap */
    yoke_gate gate; /* instead of a private one */
} yoke_heap_config;

/* In bytes, but for `failures`. */
typedef struct yoke_heap_stats {
    void *memory;
    uint32_t capacity;
    uint32_t in_use;
    uint32_t peak;
    uint32_t largest_free; /* a block of this size can be allocated now */
    uint32_t largest_request;
    uint32_t failures; /* allocations that found no room */
} yoke_heap_stats;

/* The heap of a region, which pools and other heaps take their space from too. It needs no open.
 * YOKE_NO_HANDLE if the region has `heap: false` or does not exist. Never waits. */
yoke_heap yoke_heap_of_region(int region);

/* Creates and opens a heap of `size` bytes in region 0. `name` may be NULL.
 *
 * If the heap's creator has left while others keep it open, creating it again with the same name and
 * parameters adopts it. Fails with YOKE_ERROR_EXISTS (the name, or another heap has that memory), _NO_MEMORY,
 * _LIMIT, _UNREACHABLE, _BAD_HANDLE (the gate), _TOO_BIG (the name) or _ARGUMENT. Asks the supervisor. */
int yoke_heap_create(const char *name, uint32_t size, yoke_heap *heap);

/* The same, in another place or with your own gate. */
int yoke_heap_create_with(const char *name, const yoke_heap_config *config, yoke_heap *heap);

/* Opens a heap, waiting until the deadline for it to be created. Opens are counted. Fails with
 * YOKE_ERROR_NOT_FOUND or _UNREACHABLE. Asks the supervisor. */
int yoke_heap_open(const char *name, yoke_time deadline, yoke_heap *heap);

/* Opens a heap whose handle another member passed on. Asks the supervisor. */
int yoke_heap_open_handle(yoke_heap heap);

/* Undoes a create or an open. The name goes with the last close, and the memory, raw blocks included, once
 * every message is free too. Asks the supervisor. */
int yoke_heap_close(yoke_heap heap);

/* The gate that the heap was created with. YOKE_NO_HANDLE for a private one, and on failure. Never waits. */
yoke_gate yoke_heap_gate(yoke_heap heap);

/* Allocates a raw block, to be passed on by pointer. Its bytes are not cleared, and it stays allocated when
 * this member leaves. `alignment` is a power of two, or 0 for the cache line; beyond 4096 it holds only at
 * this core's address. Does not wait for room: fails with YOKE_ERROR_NO_MEMORY. Any failure sets *block to
 * NULL. */
int yoke_heap_alloc(yoke_heap heap, size_t size, size_t alignment, void **block);

/* Frees a raw block, whoever allocated it. Fails with YOKE_ERROR_NOT_OWNER if it is free, and with _FOREIGN
 * for any other pointer that is not a raw block of this heap. */
int yoke_heap_free(yoke_heap heap, void *block);

/* The bytes that a raw block holds. Fails like yoke_heap_free(). */
int yoke_heap_block_size(yoke_heap heap, const void *block);

/* Allocates a message, for yoke_message_free() on any member. Its header takes another line, at least 64
 * bytes. Fails like yoke_heap_alloc(). */
int yoke_heap_alloc_message(yoke_heap heap, size_t size, void **message);

int yoke_heap_describe(yoke_heap heap, yoke_heap_stats *stats);

/* Verifies every invariant, in time in proportion to the heap's size. */
int yoke_heap_check(yoke_heap heap);

/* Frees every block and message, and clears the statistics. No message may be in a queue. Fails with
 * YOKE_ERROR_STATE for a region's heap. */
int yoke_heap_reset(yoke_heap heap);

YOKE_END_DECLARATIONS

#endif
