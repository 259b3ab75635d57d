#include "model/profile/level.h"

#include "model/profile/recorder.h"

#define HISTORY_SPARE 8192u
#define PAGE_LINES 256u
#define PAGES_PER_MAPPING 256u

struct page {
    uint64_t number;
    struct page *next;
    struct line lines[PAGE_LINES];
};

void yoke_level_begin(struct level *level, const struct cache_shape *shape)
{
    level->shape = *shape;
    if (!shape->size)
        return;
    level->room = shape->size / shape->line;
    level->set_mask = level->room / shape->ways - 1;
    level->line_shift = (uint32_t)__builtin_ctz(shape->line);
    size_t entries = 2 * (size_t)level->room + HISTORY_SPARE;
    level->next_entry = level->oldest_entry = level->history =
        yoke_profile_map_zeros(entries * sizeof(void *));
    level->history_end = level->history + entries;
    level->ways = yoke_profile_map_zeros(level->room * sizeof *level->ways);
    for (uint32_t way = 0; way < level->room; way++)
        level->ways[way].tag = TAG_EMPTY;
}

void yoke_level_close_gaps(struct level *level)
{
    level->next_entry = level->history;
    struct line **entry = level->oldest_entry, **end = level->history_end;
    while (entry < end) {
        if (end - entry >= 4 &&
            !((uintptr_t)entry[0] | (uintptr_t)entry[1] | (uintptr_t)entry[2] | (uintptr_t)entry[3]))
            entry += 4; /* most of it is blank */
        else if (*entry++)
            level_append(level, entry[-1]);
    }
    level->oldest_entry = level->history;
}

static __attribute__((noinline)) struct page *add_page(struct level *level, struct page **bucket,
                                                       uint64_t number)
{
    if (level->unused == level->unused_end) {
        level->unused = yoke_profile_map_zeros(PAGES_PER_MAPPING * sizeof(struct page));
        level->unused_end = level->unused + PAGES_PER_MAPPING;
    }
    struct page *page = level->unused++;
    page->number = number;
    page->next = *bucket;
    return *bucket = page;
}

struct line *yoke_level_line(struct level *level, uint64_t tag)
{
    uint64_t number = tag / PAGE_LINES;
    struct page **bucket = &level->pages[(number ^ number / PAGE_BUCKETS) % PAGE_BUCKETS], *page = *bucket;
    while (page && page->number != number)
        page = page->next;
    return &(page ? page : add_page(level, bucket, number))->lines[tag % PAGE_LINES];
}
