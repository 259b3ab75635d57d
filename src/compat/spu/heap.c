/* Replaces the C library's allocator. As on an SPU, blocks lie in the local store, are aligned for DMA, and
 * share with the stack what the static data leaves. */
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory/arena.h"
#include "offload/core/store.h"
#include "port/port.h"

enum {
    GRANULE = 32,
    PAGE = 4096,
    /* A process's libraries allocate before there is a store, the C++ one 72 KB. */
    EARLY_BYTES = YOKE_PORT_THREADS ? 128 * 1024 : 0
};

static struct yoke_arena in_store, early;
static bool has_store;

/* Where the highest block so far ends; NULL until the store has a heap. A rerun finds it and the heap again.
 */
STORE_VARIABLE static char *high_water;

/* The arena's state takes the first bytes. */
static void view(struct yoke_arena *arena, char *start, const char *end)
{
    uint32_t control = yoke_arena_control_bytes((uint32_t)(end - start), GRANULE);
    char *memory = start + control + -control % GRANULE;
    yoke_arena_view(arena, start, memory, (uint32_t)(end - memory), GRANULE, false, false);
}

/* After the core has joined its context, and before the program's own constructors. */
__attribute__((constructor(102))) static void find_store(void)
{
    has_store = true;
    view(&in_store, store_past_guard(yoke_store_data_end), store_end());
    if (high_water)
        yoke_store_claim(high_water);
}

static bool claim(char *end)
{
    if (!yoke_store_claim(end))
        return false;
    high_water = end > high_water ? end : high_water;
    return true;
}

/* NULL if the store has no room for a heap. */
static struct yoke_arena *present_arena(void)
{
    static _Alignas(GRANULE) char early_bytes[EARLY_BYTES + 1];
    if (EARLY_BYTES && !has_store) {
        if (!early.memory) {
            view(&early, early_bytes, early_bytes + EARLY_BYTES);
            yoke_arena_format(&early);
        }
        return &early;
    }
    if (has_store && !high_water && claim((char *)in_store.memory))
        yoke_arena_format(&in_store);
    return high_water ? &in_store : NULL;
}

static void *fail(int error)
{
    errno = error;
    return NULL;
}

static void *allocate(size_t alignment, size_t size)
{
    if (alignment & (alignment - 1))
        return fail(EINVAL);
    struct yoke_arena *arena = present_arena();
    uint32_t offset, bytes = size ? (uint32_t)size : 1;
    if (!arena || size > YOKE_STORE_BYTES || alignment > YOKE_STORE_BYTES ||
        yoke_arena_alloc(arena, bytes, (uint32_t)alignment, &offset) < 0)
        return fail(ENOMEM);
    char *block = (char *)arena->memory + offset;
    if (arena == &early || claim(block + bytes))
        return block;
    yoke_arena_free(arena, offset);
    return fail(ENOMEM);
}

struct place {
    struct yoke_arena *arena;
    uint32_t offset, size;
};

static struct place place_of(const void *block)
{
    struct yoke_arena *arena =
        (uintptr_t)block - (uintptr_t)yoke_store_start < YOKE_STORE_BYTES ? &in_store : &early;
    uintptr_t offset = (uintptr_t)block - (uintptr_t)arena->memory;
    struct yoke_arena_block found;
    if (!arena->memory || (arena == &in_store && !high_water) || offset >= YOKE_STORE_BYTES ||
        yoke_arena_block(arena, (uint32_t)offset, &found) < 0 || !found.used) {
        fputs("yoke: the SPU program freed or resized memory that it had not allocated\n", stderr);
        abort();
    }
    return (struct place){arena, (uint32_t)offset, found.size};
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return allocate(0, size);
}

void *memalign(size_t alignment, size_t size)
{
    return allocate(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return allocate(alignment, size);
}

void *valloc(size_t size)
{
    return allocate(PAGE, size);
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    void *block = alignment < sizeof(void *) ? fail(EINVAL) : allocate(alignment, size);
    if (block)
        *result = block;
    return block ? 0 : errno;
}

void *calloc(size_t count, size_t each)
{
    size_t size;
    void *block = allocate(0, __builtin_mul_overflow(count, each, &size) ? SIZE_MAX : size);
    return block ? memset(block, 0, size) : NULL;
}

size_t malloc_usable_size(void *block)
{
    return block ? place_of(block).size : 0;
}

void free(void *block)
{
    if (!block)
        return;
    struct place place = place_of(block);
    yoke_arena_free(place.arena, place.offset);
}

void *realloc(void *old, size_t size)
{
    if (!old)
        return allocate(0, size);
    struct place place = place_of(old);
    uint32_t bytes = size ? (uint32_t)size : 1;
    if (size <= YOKE_STORE_BYTES && yoke_arena_resize(place.arena, place.offset, bytes) == 0) {
        if (place.arena == &early || claim((char *)old + bytes))
            return old;
        yoke_arena_resize(place.arena, place.offset, place.size);
    }
    void *block = allocate(0, size);
    if (block) {
        memcpy(block, old, size < place.size ? size : place.size);
        yoke_arena_free(place.arena, place.offset);
    }
    return block;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
