/* An arena's state, and the steps that arena.c and arena_upkeep.c share. Places and lengths are in granules.
 *
 * The truth is two bitmaps, `starts` and `used`, and every single store to them leaves a valid partition into
 * blocks. All else can be rebuilt from them: the shortcuts across long blocks, the counts, and the free
 * lists, one per size class. The free block at the arena's end, the top, is in no list and is cut only
 * when no list can serve, which keeps it large. */
#ifndef YOKE_MEMORY_ARENA_STATE_H
#define YOKE_MEMORY_ARENA_STATE_H

#include <yoke/error.h>

#include "base/wire.h"
#include "memory/arena.h"
#include "port/port.h"

#define NOWHERE UINT32_MAX
#define GROUP 32u        /* granules, or classes, per bitmap word */
#define CLASS_BITS 4u    /* each power of two is divided into 16 classes */
#define CLASS_WORDS 14u  /* enough for 4 GiB of the smallest granules */
#define SEARCH_DEPTH 16u /* blocks of each list that an allocation looks at before it gives up */

struct yoke_arena_header {
    yoke_word top;     /* where the top starts; the arena's end if the last block is in use */
    yoke_word pending; /* a block that is reserved but not committed, or NOWHERE */
    yoke_word in_use;
    yoke_word peak;
    yoke_word largest_request; /* in bytes */
    yoke_word failures;
    yoke_word filled_words;        /* a bit for each word of `filled` that is not 0 */
    yoke_word filled[CLASS_WORDS]; /* a bit for each list that is not empty */
    yoke_word heads[];             /* by class; the groups follow */
};
YOKE_WIRE_SIZE(struct yoke_arena_header, 84);

/* Describes 32 granules. The granule after the arena's last counts as the start of a used block. */
struct yoke_arena_group {
    yoke_word starts;
    yoke_word used;   /* only at starts */
    yoke_word tagged; /* only where used */
    yoke_word reach;  /* where the last block that starts in this group ends */
    yoke_word origin; /* where the block before the first that starts in this group starts */
};
YOKE_WIRE_SIZE(struct yoke_arena_group, 20);

/* The first bytes of a block in a free list. */
struct yoke_arena_links {
    yoke_word next;
    yoke_word previous;
};
YOKE_WIRE_SIZE(struct yoke_arena_links, YOKE_ARENA_GRANULE_MIN);

/* Another core may have had the arena last, so no cached line is believed and none is left dirty. */
static inline uint32_t load(bool cached, const yoke_word *word)
{
    if (cached)
        yoke_port_invalidate(word, sizeof *word);
    return *word;
}

static inline void store(bool cached, yoke_word *word, uint32_t value)
{
    if (cached)
        yoke_port_invalidate(word, sizeof *word);
    *word = value;
    if (cached)
        yoke_port_write_back(word, sizeof *word);
}

static inline uint32_t get(const struct yoke_arena *arena, const yoke_word *word)
{
    return load(arena->control_cached, word);
}

static inline void set(const struct yoke_arena *arena, yoke_word *word, uint32_t value)
{
    store(arena->control_cached, word, value);
}

static inline uint32_t lowest_bit(uint32_t bits)
{
    return (uint32_t)__builtin_ctz(bits);
}

static inline uint32_t highest_bit(uint32_t bits)
{
    return 31 - (uint32_t)__builtin_clz(bits);
}

static inline uint32_t bit_of(uint32_t place)
{
    return 1U << (place % GROUP);
}

static inline void set_bit(const struct yoke_arena *arena, yoke_word *word, uint32_t place)
{
    set(arena, word, get(arena, word) | bit_of(place));
}

static inline void clear_bit(const struct yoke_arena *arena, yoke_word *word, uint32_t place)
{
    set(arena, word, get(arena, word) & ~bit_of(place));
}

static inline struct yoke_arena_group *group_of(const struct yoke_arena *arena, uint32_t place)
{
    return &arena->groups[place / GROUP];
}

static inline struct yoke_arena_links *links_of(const struct yoke_arena *arena, uint32_t start)
{
    return (struct yoke_arena_links *)(void *)(arena->memory + ((size_t)start << arena->shift));
}

static inline uint32_t next_in_list(const struct yoke_arena *arena, uint32_t start)
{
    return load(arena->memory_cached, &links_of(arena, start)->next);
}

/* Lengths below 32 have a class each. */
static inline uint32_t class_of(uint32_t length)
{
    uint32_t dropped = highest_bit(length | 1U << CLASS_BITS) - CLASS_BITS;
    return (dropped << CLASS_BITS) + (length >> dropped);
}

static inline bool is_start(const struct yoke_arena *arena, uint32_t place)
{
    return get(arena, &group_of(arena, place)->starts) & bit_of(place);
}

static inline bool is_used(const struct yoke_arena *arena, uint32_t place)
{
    return get(arena, &group_of(arena, place)->used) & bit_of(place);
}

/* The length of the block at `start`, which lies in the arena; 0 if the state is damaged. */
static inline uint32_t length_of(const struct yoke_arena *arena, uint32_t start)
{
    const struct yoke_arena_group *group = group_of(arena, start);
    uint32_t later = get(arena, &group->starts) >> (start % GROUP) >> 1;
    uint32_t far = get(arena, &group->reach) - start;
    uint32_t near = lowest_bit(later | 1U << 31) + 1;
    /* Not a branch, which mixed sizes would mispredict. */
    uint32_t length = YOKE_PORT_FAST_PATHS ? far ^ ((near ^ far) & -(uint32_t)(later != 0))
                      : later              ? near
                                           : far;
    return length <= arena->granules - start ? length : 0;
}

/* The same for a place that a list gave, and that may be anything. */
static inline uint32_t free_length_of(const struct yoke_arena *arena, uint32_t start)
{
    if (start >= arena->granules || !is_start(arena, start) || is_used(arena, start))
        return 0;
    return length_of(arena, start);
}

/* Records the shortcuts across a block. */
static inline void span(const struct yoke_arena *arena, uint32_t start, uint32_t end)
{
    if (start / GROUP != end / GROUP) {
        set(arena, &group_of(arena, start)->reach, end);
        set(arena, &group_of(arena, end)->origin, start);
    }
}

/* Puts a free block at the head of its list. False if the state is damaged. */
static inline bool enlist(const struct yoke_arena *arena, uint32_t start, uint32_t end)
{
    struct yoke_arena_header *header = arena->header;
    uint32_t size_class = class_of(end - start);
    uint32_t head = get(arena, &header->heads[size_class]);

    if (head == NOWHERE) {
        set_bit(arena, &header->filled[size_class / GROUP], size_class);
        set_bit(arena, &header->filled_words, size_class / GROUP);
    } else if (head < arena->granules) {
        store(arena->memory_cached, &links_of(arena, head)->previous, start);
    } else {
        return false;
    }
    span(arena, start, end);
    store(arena->memory_cached, &links_of(arena, start)->next, head);
    store(arena->memory_cached, &links_of(arena, start)->previous, NOWHERE);
    set(arena, &header->heads[size_class], start);
    return true;
}

#endif
