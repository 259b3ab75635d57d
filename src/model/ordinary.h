/* A core's ordinary variables, stacks and malloc() blocks, where the chip has them in a cached memory.
 *
 * Only DMA can see these bytes behind the cache. So there is no second copy of them, only a note for each
 * byte of what a cache would have done with it. */
#ifndef YOKE_MODEL_ORDINARY_H
#define YOKE_MODEL_ORDINARY_H

#include "model/model.h"

#pragma GCC visibility push(hidden)

#define ORDINARY_ADDRESS_BITS 48
#define CHUNK_SHIFT 24
#define CHUNK_BYTES ((size_t)1 << CHUNK_SHIFT)

/* A byte with none of these is as the cache started out, or as the last invalidation of all of it left it. */
enum {
    BYTE_HELD = 1,   /* and up to date */
    BYTE_ABSENT = 2, /* invalidated, and not used since */
    BYTE_DIRTY = 4,  /* with BYTE_ABSENT: the store was dropped */
    BYTE_STALE = 8,  /* DMA has changed it behind the cache */
};

/* The notes for a part of the address space. They are untouched zero pages until they are used. */
struct chunk {
    uint8_t states[CHUNK_BYTES];
    uint8_t delivered[CHUNK_BYTES]; /* what DMA wrote to a stale byte */
    uint16_t sites[CHUNK_BYTES];    /* of a dirty or stale byte's writer */
    bool used[CHUNK_BYTES >> PAGE_SHIFT];
    uintptr_t base; /* the address of its first byte */
    struct chunk *next;
};

void yoke_ordinary_open(uint32_t line);

/* Whether the model is on, and the byte lies in no region and no slice. */
bool yoke_ordinary_has(const volatile void *address);

void yoke_ordinary_access(uintptr_t address, size_t size, bool writes, uintptr_t after);

/* DMA is given the bytes, and later copies to them. */
void yoke_ordinary_claim(const void *address, size_t size, bool writes, uint16_t site);
void yoke_ordinary_deliver(const void *to, const void *from, size_t size, uint16_t site);

/* Writes back and invalidates, for the library. */
void yoke_ordinary_refresh(const volatile void *address, size_t size);

/* Whether a load finds all its bytes held, and so has nothing to note. */
YOKE_HOT bool ordinary_is_held(uintptr_t address, size_t size)
{
    size_t start = address % CHUNK_BYTES;
    if (size > sizeof(uint64_t) || (uint64_t)address >> ORDINARY_ADDRESS_BITS || start + size > CHUNK_BYTES)
        return false;
    const struct chunk *chunk = __atomic_load_n(&yoke_model.chunks[address >> CHUNK_SHIFT], __ATOMIC_RELAXED);
    if (!chunk)
        return false;
    uint64_t states = UINT64_MAX, held = UINT64_MAX / UINT8_MAX * BYTE_HELD;
    __builtin_memcpy(&states, chunk->states + start, size);
    return (states & held) == held;
}

#pragma GCC visibility pop

#endif
