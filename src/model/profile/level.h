/* One set-associative cache that replaces the least recently used line, allocates on writes and writes back.
 * It holds no data.
 *
 * Each line of memory has a record with the time of its last use, so a hit searches and moves nothing. To
 * tell conflicts from lack of capacity, the level also knows what a fully associative cache of the same size
 * would hold: the lines last used at or after `oldest`. A history of uses tells how far to move that time on.
 * A linked list would do the same, but makes each access wait for the stores of the one before. */
#ifndef YOKE_MODEL_PROFILE_LEVEL_H
#define YOKE_MODEL_PROFILE_LEVEL_H

#include <stddef.h>

#include "model/profile/geometry.h"

#pragma GCC visibility push(hidden)

enum presence {
    PRESENCE_NONE,
    PRESENCE_USED,
    PRESENCE_PREFETCHED /* and not used since */
};

/* What is known of a line of memory, whether or not the cache has it. */
struct line {
    uint64_t used; /* the level's time; 0 if never */
    uint8_t presence;
    bool dirty;
    uint32_t first_site, last_site, victim; /* in the recording; for the level's user */
    struct line *evictor;                   /* what last pushed it out of its set; NULL if nothing has yet */
    uint64_t address;                       /* of the access that last brought it in */
};

/* Of memory, whatever the line size, so that the search for a page need not wait for the geometry. */
#define PAGE_BYTES 16384u
#define PAGE_BUCKETS (1u << 14)

struct page {
    uint64_t number;
    struct page *next;
    struct line lines[];
};

struct level {
    uint64_t now, oldest;
    uint64_t history_end;  /* the history has room until this time at least */
    struct line **history; /* a ring, by time; an entry is stale once its line has been used again */
    uint64_t history_mask;
    uint32_t line_shift;
    uint32_t room;      /* lines that the fully associative cache can still take */
    struct line **ways; /* set by set, in no order */
    uint64_t set_mask;
    struct cache_shape shape;
    struct line vacancy; /* in each way that is empty */
    char *unused, *unused_end;
    struct page *pages[PAGE_BUCKETS]; /* the most recently used first */
};

enum outcome {
    OUTCOME_HIT,
    OUTCOME_PREFETCH_HIT,
    OUTCOME_COLD_MISS,
    OUTCOME_CAPACITY_MISS,
    OUTCOME_CONFLICT_MISS
};

struct lookup {
    enum outcome outcome;
    struct line *line;
    struct line *evicted; /* or NULL */
};

void yoke_level_begin(struct level *level, const struct cache_shape *shape);

/* Finds or adds a line's record, where level_glance() will see it. */
struct line *yoke_level_find(struct level *level, uint64_t address);

/* Moves `history_end` on. It may change the times of lines, but not their order. */
void yoke_level_extend_history(struct level *level);

#define LEVEL_INLINE static inline __attribute__((always_inline))

/* The record of a line, or NULL if finding it takes more than a glance. */
LEVEL_INLINE struct line *level_glance(const struct level *level, uint64_t address)
{
    struct page *page = level->pages[address / PAGE_BYTES % PAGE_BUCKETS];
    if (__builtin_expect(!page || page->number != address / PAGE_BYTES, 0))
        return NULL;
    return page->lines + (address % PAGE_BYTES >> level->line_shift);
}

/* The record of a line, which is made on first use. */
LEVEL_INLINE struct line *level_line(struct level *level, uint64_t address)
{
    struct line *line = level_glance(level, address);
    return line ? line : yoke_level_find(level, address);
}

/* The history has room for it. */
LEVEL_INLINE void level_append(struct level *level, struct line *line)
{
    uint64_t now = level->now;
    struct line **entry = &level->history[now & level->history_mask];
    level->now = now + 1;
    *entry = line;
    line->used = now;
}

/* Returns whether the fully associative cache had the line. */
LEVEL_INLINE bool level_make_newest(struct level *level, struct line *line)
{
    if (__builtin_expect(level->now == level->history_end, 0))
        yoke_level_extend_history(level);
    uint64_t oldest = level->oldest;
    bool was_held = line->used >= oldest;
    if (!was_held && level->room) {
        level->room--;
    } else if (!was_held) {
        while (level->history[oldest & level->history_mask]->used != oldest)
            oldest++;
        level->oldest = oldest + 1;
    }
    level_append(level, line);
    return was_held;
}

/* Settles the usual access, which hits in both caches. False means that level_use() is needed. */
LEVEL_INLINE bool level_use_again(struct level *level, struct line *line)
{
    if (__builtin_expect(line->presence != PRESENCE_USED || line->used < level->oldest ||
                             level->now == level->history_end,
                         0))
        return false;
    level_append(level, line);
    return true;
}

/* The way of an address's set that was used longest ago. */
LEVEL_INLINE struct line **level_oldest_way(const struct level *level, uint64_t address)
{
    uint32_t ways = level->shape.ways;
    struct line **set = level->ways + (address >> level->line_shift & level->set_mask) * ways, **chosen = set;
    uint64_t least = (*set)->used;
    for (struct line **way = set + 1; way < set + ways; way++) {
        uint64_t used = (*way)->used;
        chosen = used < least ? way : chosen;
        least = used < least ? used : least;
    }
    return chosen;
}

/* `line` is the record of `address`, and is left with this presence. */
LEVEL_INLINE struct lookup level_use(struct level *level, struct line *line, uint64_t address,
                                     enum presence presence)
{
    enum presence before = line->presence;
    struct line **way = before == PRESENCE_NONE ? level_oldest_way(level, address) : NULL;
    line->presence = (uint8_t)presence;
    bool is_cold = !line->used, was_held = level_make_newest(level, line);
    if (!way)
        return (struct lookup){before == PRESENCE_USED ? OUTCOME_HIT : OUTCOME_PREFETCH_HIT, line, NULL};
    struct line *evicted = *way;
    *way = line;
    evicted->presence = PRESENCE_NONE;
    evicted->evictor = line;
    line->address = address;
    return (struct lookup){was_held  ? OUTCOME_CONFLICT_MISS
                           : is_cold ? OUTCOME_COLD_MISS
                                     : OUTCOME_CAPACITY_MISS,
                           line, evicted == &level->vacancy ? NULL : evicted};
}

#pragma GCC visibility pop

#endif
