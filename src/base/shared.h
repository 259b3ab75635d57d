/* Every access to shared memory goes through these, which add the ordering and the cache upkeep.
 *
 * Writers always write through. Still, another thread or an interrupt may be between its store and its
 * write-back, so a line of the area is never just dropped. The upkeep is in macros, so that each use is a
 * place of its own to tests/caches/mutate.
 */
#ifndef YOKE_BASE_SHARED_H
#define YOKE_BASE_SHARED_H

#include "base/local.h"

/* Keep a load before the accesses that follow, and a store behind those that precede it. */
#define yoke_acquire() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define yoke_release() __atomic_thread_fence(__ATOMIC_RELEASE)

#define yoke_area_invalidate(address, size) \
    (yoke_local.layout.cached ? yoke_port_refresh(address, size) : (void)0)
#define yoke_area_write_back(address, size) \
    (yoke_local.layout.cached ? yoke_port_write_back(address, size) : (void)0)

/* A word of the area, with no ordering. */
YOKE_HOT uint32_t yoke_peek(const yoke_word *word)
{
    yoke_area_invalidate(word, sizeof *word);
    return *word;
}

/* Compares a word of the area, in one instruction where the processor has that. The compiler may reuse an
 * earlier load of it, unless there is a fence or a lock between them. */
YOKE_HOT bool yoke_equals(const yoke_word *word, uint32_t value)
{
    yoke_area_invalidate(word, sizeof *word);
    return *(const uint32_t *)word == value;
}

YOKE_HOT void yoke_poke(yoke_word *word, uint32_t value)
{
    yoke_area_invalidate(word, sizeof *word); /* the whole line goes back, and may have had another writer */
    *word = value;
    yoke_area_write_back(word, sizeof *word);
}

/* A word of the area that publishes other data: whoever loads the value sees what was written before it. */
YOKE_HOT uint32_t yoke_load(const yoke_word *word)
{
    uint32_t value = yoke_peek(word);
    yoke_acquire();
    return value;
}

YOKE_HOT void yoke_store(yoke_word *word, uint32_t value)
{
    yoke_release();
    yoke_poke(word, value);
}

/* Copies byte by byte, because memcpy() may use unaligned accesses, which device memory forbids. */
void yoke_copy(volatile void *to, const volatile void *from, size_t size);

/* For the same reason in place of memset(). Takes whole, aligned words. */
static inline void yoke_clear(volatile void *to, size_t size)
{
    for (size_t i = 0; i < size / sizeof(yoke_word); i++)
        ((yoke_word *)to)[i] = 0;
}

/* Copies bytes out of the area. */
YOKE_HOT void yoke_fetch(void *to, const volatile void *from, size_t size)
{
    yoke_area_invalidate(from, size);
    yoke_copy(to, from, size);
}

/* Scans over members can stop here. */
uint32_t yoke_members_used(void);

/* A core's first member has the core's number; this gives the one after `member`, or 0 at the end. */
static inline uint32_t yoke_next_member(uint32_t core, uint32_t member)
{
    if (member < yoke_local.layout.cores)
        member = yoke_local.layout.cores;
    for (uint32_t used = yoke_members_used(); ++member < used;) {
        if (yoke_peek(&yoke_member(member)->core) == core)
            return member;
    }
    return 0;
}

/* Where the state of an object other than a queue is, and its size; NULL if the handle is not that of a
 * living object of this kind. */
void *yoke_object_state(yoke_handle handle, enum yoke_kind kind, uint32_t *size);

/* The word that equals `handle` for as long as the object lives. The handle must have passed the check above.
 */
YOKE_HOT const yoke_word *yoke_object_alive(yoke_handle handle)
{
    const struct yoke_wire_object *objects = yoke_area(yoke_local.layout.object_table);
    return &objects[yoke_handle_index(handle)].handle;
}

/* The same for its serial number. A view that may outlive thousands of objects has to go by this one. */
YOKE_HOT const yoke_word *yoke_object_serial(yoke_handle handle)
{
    const struct yoke_wire_object *objects = yoke_area(yoke_local.layout.object_table);
    return &objects[yoke_handle_index(handle)].serial;
}

/* What a private view keeps, to tell its object from a later one with the same handle. */
struct yoke_tenure {
    const yoke_word *word;
    uint32_t serial;
};

/* Call it before reading what the view is to keep. False if the object is not alive. */
bool yoke_tenure_of(yoke_handle handle, struct yoke_tenure *tenure);

YOKE_HOT bool yoke_tenure_goes_on(const struct yoke_tenure *tenure)
{
    uint32_t serial = __atomic_load_n(&tenure->serial, __ATOMIC_ACQUIRE);
    return yoke_peek(tenure->word) == serial;
}

/* For views that other threads look at without a lock: this comes after all else but the handle. */
YOKE_HOT void yoke_tenure_publish(struct yoke_tenure *to, struct yoke_tenure tenure)
{
    to->word = tenure.word;
    __atomic_store_n(&to->serial, tenure.serial, __ATOMIC_RELEASE);
}

/* A portable pointer's region. Any 32 bits give an entry, perhaps an empty one. */
YOKE_HOT const struct yoke_local_region *yoke_region_at(yoke_pointer pointer)
{
    return &yoke_local.regions[(pointer >> yoke_local.layout.region_shift) % YOKE_REGIONS_MAX];
}

/* The address of `size` bytes at a portable pointer, or NULL unless all lie in a region that this core sees.
 */
YOKE_HOT void *yoke_bytes_at(yoke_pointer pointer, uint32_t size)
{
    const struct yoke_local_region *region = yoke_region_at(pointer);
    uint32_t offset = pointer & yoke_local.offset_mask;
    return YOKE_LIKELY(offset < region->size && size <= region->size - offset) ? region->base + offset : NULL;
}

YOKE_HOT yoke_pointer yoke_pointer_to(const void *address)
{
    uint32_t id = 0;
    do {
        uintptr_t offset = (uintptr_t)address - (uintptr_t)yoke_local.regions[id].base;
        if (YOKE_LIKELY(offset < yoke_local.regions[id].size))
            return id << yoke_local.layout.region_shift | (uint32_t)offset;
    } while (++id < yoke_local.layout.regions);
    return YOKE_NULL_POINTER;
}

/* Cache upkeep for bytes in the region that `pointer` lies in. Refreshing is invalidating for lines in which
 * this core may have stores to keep. */
#define YOKE_IF_CACHED(pointer, upkeep) (yoke_region_at(pointer)->cached ? (upkeep) : (void)0)
#define yoke_region_invalidate(pointer, address, size) \
    YOKE_IF_CACHED(pointer, yoke_port_invalidate(address, size))
#define yoke_region_write_back(pointer, address, size) \
    YOKE_IF_CACHED(pointer, yoke_port_write_back(address, size))
#define yoke_region_refresh(pointer, address, size) YOKE_IF_CACHED(pointer, yoke_port_refresh(address, size))

#endif
