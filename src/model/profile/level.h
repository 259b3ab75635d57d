/* One set-associative cache that replaces the least recently used line, allocates on writes and writes back.
 * It holds no data.
 *
 * To tell conflicts from lack of capacity it also keeps the lines that a fully associative cache of the same
 * size would hold, as a history of uses. A new use blanks the line's earlier entry. A linked list
 * would do the same, but makes each access wait for the stores of the one before. */
#ifndef YOKE_MODEL_PROFILE_LEVEL_H
#define YOKE_MODEL_PROFILE_LEVEL_H

#include <stddef.h>

#include "model/profile/geometry.h"

#pragma GCC visibility push(hidden)

/* What is known of a line of memory, whether or not the cache has it. */
struct line {
    struct line **entry;   /* in the history; NULL unless the fully associative cache has it */
    struct line *evictor;  /* what last pushed it out of its set; NULL if nothing has yet */
    uint64_t address : 63; /* of the access that last brought it in */
    uint64_t dirty : 1;
    uint32_t first_site, last_site, victim; /* in the recording; for the level's user */
};

#define TAG_EMPTY UINT64_MAX
#define TAG_PREFETCHED (UINT64_C(1) << 62) /* and not used since */

struct way {
    uint64_t tag; /* the address divided by the line size */
    struct line *line;
};

#define PAGE_BUCKETS (1u << 14)

struct level {
    struct way *ways; /* set by set, the most recently used first */
    uint64_t set_mask;
    uint32_t line_shift;
    struct cache_shape shape;
    struct line **next_entry, **oldest_entry, **history, **history_end;
    uint32_t room; /* lines that the fully associative cache can still take */
    struct page *pages[PAGE_BUCKETS];
    struct page *unused, *unused_end;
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

/* The record of a line, which is made on first use. */
struct line *yoke_level_line(struct level *level, uint64_t tag);

/* Moves the history's entries to its start. */
void yoke_level_close_gaps(struct level *level);

#define LEVEL_INLINE static inline __attribute__((always_inline))

LEVEL_INLINE struct way *level_set(const struct level *level, uint64_t tag)
{
    return level->ways + (tag & level->set_mask) * level->shape.ways;
}

/* The history has room for it. */
LEVEL_INLINE void level_append(struct level *level, struct line *line)
{
    struct line **entry = level->next_entry;
    level->next_entry = entry + 1;
    *entry = line;
    line->entry = entry;
}

/* Returns whether the fully associative cache had the line. */
LEVEL_INLINE bool level_make_newest(struct level *level, struct line *line)
{
    if (__builtin_expect(level->next_entry == level->history_end, 0))
        yoke_level_close_gaps(level);
    bool was_held = line->entry;
    if (was_held) {
        *line->entry = NULL;
    } else if (level->room) {
        level->room--;
    } else {
        struct line **oldest = level->oldest_entry;
        while (!*oldest)
            oldest++;
        (*oldest)->entry = NULL;
        level->oldest_entry = oldest + 1;
    }
    level_append(level, line);
    return was_held;
}

/* Settles the usual access, to the line that its set used last. NULL means that level_use() is needed. */
LEVEL_INLINE struct line *level_use_again(struct level *level, uint64_t tag)
{
    const struct way *way = level_set(level, tag);
    if (way->tag != tag)
        return NULL;
    struct line *line = way->line;
    if (!line->entry || level->next_entry == level->history_end)
        return NULL;
    *line->entry = NULL;
    level_append(level, line);
    return line;
}

/* The line if the cache has it, with no effect on its age. */
LEVEL_INLINE struct line *level_find(const struct level *level, uint64_t tag)
{
    for (const struct way *way = level_set(level, tag), *end = way + level->shape.ways; way < end; way++) {
        if ((way->tag & ~TAG_PREFETCHED) == tag)
            return way->line;
    }
    return NULL;
}

/* `mark` is TAG_PREFETCHED or 0. */
LEVEL_INLINE struct lookup level_use(struct level *level, uint64_t address, uint64_t mark)
{
    uint64_t tag = address >> level->line_shift;
    struct way *set = level_set(level, tag), moved = *set;
    for (struct way *way = set + 1, *end = set + level->shape.ways;
         (moved.tag & ~TAG_PREFETCHED) != tag && way < end; way++) {
        struct way next = *way;
        *way = moved;
        moved = next;
    }
    if ((moved.tag & ~TAG_PREFETCHED) == tag) {
        *set = (struct way){tag, moved.line};
        level_make_newest(level, moved.line);
        return (struct lookup){moved.tag == tag ? OUTCOME_HIT : OUTCOME_PREFETCH_HIT, moved.line, NULL};
    }
    struct line *line = yoke_level_line(level, tag);
    *set = (struct way){tag | mark, line};
    line->address = address & INT64_MAX;
    if (moved.line)
        moved.line->evictor = line;
    enum outcome outcome = level_make_newest(level, line) ? OUTCOME_CONFLICT_MISS
                           : line->evictor                ? OUTCOME_CAPACITY_MISS
                                                          : OUTCOME_COLD_MISS;
    return (struct lookup){outcome, line, moved.line};
}

#pragma GCC visibility pop

#endif
