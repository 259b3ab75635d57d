/* A tier heap is an arena whose control state lies at the start of the same tail.
 *
 * Splitting and merging are most of an arena's time. So a freed block of a common size is first *parked*: it
 * stays allocated, with its tag set, in a list of its length. Parked blocks go back before a large or failing
 * request, so they cost no room. */
#include <malloc.h>
#include <stdlib.h>

#include <yoke/tier.h>

#include "base/local.h"
#include "memory/arena_state.h"

#define SHIFT 4u
#define PARKED_LENGTHS (YOKE_PORT_FAST_PATHS ? 512u : 0u) /* in granules; firmware spares the table */
#define PARKED_MAX 4096u /* blocks, which bounds the time that giving them back takes */
#define PARKED_PART 4u   /* of the heap that may be parked */
#define LARGE_PART 64u   /* a request for this part of it is large */
_Static_assert(1U << SHIFT == YOKE_TIER_ALIGNMENT, "a granule is the alignment");

struct tier {
    YOKE_TABLE_ENTRY yoke_lock lock;
    struct yoke_arena arena; /* all zeros before the first use */
    uint32_t in_use, peak;   /* in granules, without the parked ones */
    uint32_t failures;
    size_t largest_request;
    uint32_t parked_blocks, parked_granules;
    uint32_t parked[PARKED_LENGTHS + 1]; /* by length: a block's start plus 1, as in its first word */
};

static struct tier tiers[YOKE_MEMORIES_MAX];

YOKE_COLD void set_up(struct tier *tier, const yoke_memory *memory)
{
    char *control = memory->free_start + -(uintptr_t)memory->free_start % YOKE_TIER_ALIGNMENT;
    if (!memory->holds_data || control >= memory->free_end)
        return;
    uint32_t bytes = (uint32_t)(memory->free_end - control) & -YOKE_TIER_ALIGNMENT;
    uint32_t control_bytes =
        (yoke_arena_control_bytes(bytes, YOKE_TIER_ALIGNMENT) + YOKE_TIER_ALIGNMENT - 1) &
        -YOKE_TIER_ALIGNMENT;
    if (control_bytes >= bytes)
        return;
    yoke_arena_view(&tier->arena, control, control + control_bytes, bytes - control_bytes,
                    YOKE_TIER_ALIGNMENT, false, false);
    yoke_arena_format(&tier->arena);
}

struct held {
    struct tier *tier;
    yoke_port_key key;
};

YOKE_HOT struct held hold(const yoke_memory *memory)
{
    struct tier *tier = &tiers[(uint32_t)memory->index % YOKE_MEMORIES_MAX];
    struct held held = {tier, yoke_lock_enter(&tier->lock, YOKE_LOCK_MEMORY)};
    if (YOKE_UNLIKELY(!tier->arena.granules))
        set_up(tier, memory);
    return held;
}

YOKE_HOT void release(struct held held)
{
    yoke_lock_leave(&held.tier->lock, YOKE_LOCK_MEMORY, held.key);
}

YOKE_HOT bool is_parked(const struct yoke_arena *arena, uint32_t start)
{
    return group_of(arena, start)->tagged & bit_of(start);
}

YOKE_HOT bool park(struct tier *tier, uint32_t start, uint32_t length)
{
    if (length > PARKED_LENGTHS || tier->parked_blocks == PARKED_MAX ||
        tier->parked_granules + length > tier->arena.granules / PARKED_PART)
        return false;
    set_bit(&tier->arena, &group_of(&tier->arena, start)->tagged, start);
    links_of(&tier->arena, start)->next = tier->parked[length];
    tier->parked[length] = start + 1;
    tier->parked_blocks++;
    tier->parked_granules += length;
    return true;
}

/* NOWHERE if the list is empty, or a write to a freed block has broken it. */
YOKE_HOT uint32_t unpark(struct tier *tier, uint32_t length)
{
    const struct yoke_arena *arena = &tier->arena;
    uint32_t start = tier->parked[length] - 1;
    if (start >= arena->granules || !is_parked(arena, start) || length_of(arena, start) != length)
        return NOWHERE;
    clear_bit(arena, &group_of(arena, start)->tagged, start);
    tier->parked[length] = links_of(arena, start)->next;
    tier->parked_blocks--;
    tier->parked_granules -= length;
    return start;
}

YOKE_COLD int give_parked_back(struct tier *tier)
{
    int result = YOKE_OK;
    for (uint32_t length = PARKED_LENGTHS; length; length--) {
        for (uint32_t start; (start = unpark(tier, length)) != NOWHERE;)
            result = yoke_arena_free(&tier->arena, start << SHIFT) < 0 ? YOKE_ERROR_CORRUPT : result;
        result = tier->parked[length] ? YOKE_ERROR_CORRUPT : result;
    }
    return result;
}

YOKE_HOT uint32_t granules_for(size_t size)
{
    return (uint32_t)((size - 1) >> SHIFT) + 1;
}

YOKE_HOT void count(struct tier *tier, size_t size, uint32_t granules)
{
    tier->largest_request = size > tier->largest_request ? size : tier->largest_request;
    tier->in_use += granules;
    tier->peak = tier->in_use > tier->peak ? tier->in_use : tier->peak;
}

static uint32_t cut(struct tier *tier, uint32_t length, uint32_t alignment)
{
    uint32_t offset;
    if (tier->parked_blocks && length >= tier->arena.granules / LARGE_PART)
        give_parked_back(tier);
    int result = yoke_arena_alloc(&tier->arena, length << SHIFT, alignment, &offset);
    if (result == YOKE_ERROR_NO_MEMORY && tier->parked_blocks) {
        give_parked_back(tier);
        result = yoke_arena_alloc(&tier->arena, length << SHIFT, alignment, &offset);
    }
    return result < 0 ? NOWHERE : offset >> SHIFT;
}

YOKE_HOT void *allocate(const yoke_memory *memory, size_t size, uint32_t alignment)
{
    if (!memory || !size)
        return NULL;
    struct held held = hold(memory);
    struct tier *tier = held.tier;
    uint32_t length = granules_for(size), start = NOWHERE;
    if (YOKE_LIKELY(size <= (size_t)tier->arena.granules << SHIFT)) {
        if (length <= PARKED_LENGTHS && alignment <= YOKE_TIER_ALIGNMENT)
            start = unpark(tier, length);
        if (start == NOWHERE)
            start = cut(tier, length, alignment);
    }
    count(tier, size, start == NOWHERE ? 0 : length);
    tier->failures += start == NOWHERE;
    release(held);
    return start == NOWHERE ? NULL : tier->arena.memory + ((size_t)start << SHIFT);
}

void *yoke_tier_alloc(const yoke_memory *memory, size_t size)
{
    return allocate(memory, size, 0);
}

void *yoke_tier_alloc_aligned(const yoke_memory *memory, size_t size, size_t alignment)
{
    if (!alignment || alignment & (alignment - 1) || alignment > INT32_MAX)
        return NULL;
    size_t rounded = (size + alignment - 1) & -alignment;
    return allocate(memory, rounded < size ? SIZE_MAX : rounded, (uint32_t)alignment);
}

void *yoke_tier_calloc(const yoke_memory *memory, size_t elements, size_t size)
{
    size_t bytes;
    void *block = yoke_tier_alloc(memory, __builtin_mul_overflow(elements, size, &bytes) ? SIZE_MAX : bytes);
    return block ? __builtin_memset(block, 0, bytes) : NULL;
}

/* The length of a block that the program holds, or an error. */
YOKE_HOT int length_at(const struct yoke_arena *arena, uintptr_t offset)
{
    uint32_t start = (uint32_t)(offset >> SHIFT);
    if (offset >> SHIFT >= arena->granules || offset % YOKE_TIER_ALIGNMENT)
        return YOKE_ERROR_FOREIGN;
    if (YOKE_UNLIKELY(!is_used(arena, start)))
        return yoke_arena_free(arena, (uint32_t)offset); /* refuses, and says why */
    if (is_parked(arena, start))
        return YOKE_ERROR_NOT_OWNER;
    uint32_t length = length_of(arena, start);
    return length ? (int)length : YOKE_ERROR_CORRUPT;
}

static bool is_in_region(const void *address)
{
    for (uint32_t id = 0; id < yoke_local.layout.regions; id++) {
        if ((uintptr_t)address - (uintptr_t)yoke_local.regions[id].base < yoke_local.regions[id].size)
            return true;
    }
    return false;
}

/* Most frees go to the same memory as the one before. */
YOKE_HOT const yoke_memory *home_of(const void *block)
{
    static YOKE_THREAD_LOCAL const yoke_memory *recent;
    const yoke_memory *memory = __atomic_load_n(&recent, __ATOMIC_RELAXED);
    if (YOKE_LIKELY(memory && (uintptr_t)block >= (uintptr_t)memory->start &&
                    (uintptr_t)block < (uintptr_t)memory->end))
        return memory;
    memory = yoke_memory_of(block);
    __atomic_store_n(&recent, memory, __ATOMIC_RELAXED);
    return memory;
}

int yoke_tier_free(void *block)
{
    const yoke_memory *memory = home_of(block);
    if (!memory) {
        if (is_in_region(block))
            return YOKE_ERROR_FOREIGN;
        free(block);
        return YOKE_OK;
    }
    struct held held = hold(memory);
    struct tier *tier = held.tier;
    uintptr_t offset = (uintptr_t)block - (uintptr_t)tier->arena.memory;
    int result = length_at(&tier->arena, offset);
    if (result > 0) {
        tier->in_use -= (uint32_t)result;
        result = park(tier, (uint32_t)offset >> SHIFT, (uint32_t)result)
                     ? YOKE_OK
                     : yoke_arena_free(&tier->arena, (uint32_t)offset);
    }
    release(held);
    return result;
}

/* Gives the block's old size, or 0 if it is no block. With a `size`, tries to give it that where it is. */
static size_t resize(const yoke_memory *home, const void *block, size_t size, bool *resized)
{
    struct held held = hold(home);
    struct tier *tier = held.tier;
    uintptr_t offset = (uintptr_t)block - (uintptr_t)tier->arena.memory;
    int length = length_at(&tier->arena, offset);
    if (length > 0 && size && size <= (size_t)tier->arena.granules << SHIFT) {
        int result = yoke_arena_resize(&tier->arena, (uint32_t)offset, (uint32_t)size);
        if (result == YOKE_ERROR_NO_MEMORY && tier->parked_blocks && give_parked_back(tier) == YOKE_OK)
            result = yoke_arena_resize(&tier->arena, (uint32_t)offset, (uint32_t)size);
        *resized = result == YOKE_OK;
    }
    if (*resized)
        count(tier, size, granules_for(size) - (uint32_t)length);
    release(held);
    return length > 0 ? (size_t)length << SHIFT : 0;
}

void *yoke_tier_realloc(const yoke_memory *memory, void *block, size_t size)
{
    if (!block || !memory || !size)
        return yoke_tier_alloc(memory, size);
    const yoke_memory *home = yoke_memory_of(block);
    bool resized = false;
    size_t old_size = home                  ? resize(home, block, home == memory ? size : 0, &resized)
                      : is_in_region(block) ? 0
                                            : malloc_usable_size(block);
    if (resized)
        return block;
    void *moved = old_size ? yoke_tier_alloc(memory, size) : NULL;
    if (moved) {
        __builtin_memcpy(moved, block, old_size < size ? old_size : size);
        yoke_tier_free(block);
    }
    return moved;
}

int yoke_tier_get_stats(const yoke_memory *memory, yoke_tier_stats *stats)
{
    if (!memory || !stats)
        return YOKE_ERROR_ARGUMENT;
    struct held held = hold(memory);
    struct tier *tier = held.tier;
    struct yoke_arena_stats figures = {0};
    int result = give_parked_back(tier);
    if (result == YOKE_OK && tier->arena.granules)
        result = yoke_arena_stats(&tier->arena, &figures);
    if (result == YOKE_OK)
        *stats = (yoke_tier_stats){.capacity = figures.capacity,
                                   .free = figures.capacity - (tier->in_use << SHIFT),
                                   .least_free = figures.capacity - (tier->peak << SHIFT),
                                   .largest_free = figures.largest_free,
                                   .largest_request = tier->largest_request,
                                   .failures = tier->failures};
    release(held);
    return result;
}

int yoke_tier_check(const yoke_memory *memory)
{
    if (!memory)
        return YOKE_ERROR_ARGUMENT;
    struct held held = hold(memory);
    int result = give_parked_back(held.tier);
    if (result == YOKE_OK && held.tier->arena.granules)
        result = held.tier->parked_blocks ? YOKE_ERROR_CORRUPT : yoke_arena_check(&held.tier->arena);
    release(held);
    return result;
}

int yoke_tier_dump(const yoke_memory *memory, int (*print)(const char *format, ...))
{
    yoke_tier_stats stats;
    int result = print ? yoke_tier_get_stats(memory, &stats) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    print("%s: %lu of %lu bytes free, least ever %lu, largest block %lu, failures %lu\n", memory->name,
          (unsigned long)stats.free, (unsigned long)stats.capacity, (unsigned long)stats.least_free,
          (unsigned long)stats.largest_free, (unsigned long)stats.failures);
    struct yoke_arena_block block;
    for (uint32_t offset = 0; offset < stats.capacity; offset += block.size) {
        struct held held = hold(memory);
        result = yoke_arena_block(&held.tier->arena, offset, &block);
        release(held);
        if (result < 0)
            return result == YOKE_ERROR_CORRUPT ? result : YOKE_OK;
        print("  0x%08lx %9lu %s\n", (unsigned long)(uintptr_t)(held.tier->arena.memory + offset),
              (unsigned long)block.size, block.used && !block.tagged ? "used" : "free");
    }
    return YOKE_OK;
}
