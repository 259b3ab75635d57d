#include "model/profile/level.h"

#include "model/profile/recorder.h"

#define HISTORY_MIN 16384u
#define HISTORY_PER_LINE 4u
#define PAGES_PER_MAPPING 256u

void yoke_level_begin(struct level *level, const struct cache_shape *shape)
{
    level->shape = *shape;
    if (!shape->size)
        return;
    level->room = shape->size / shape->line;
    level->set_mask = level->room / shape->ways - 1;
    level->line_shift = (uint32_t)__builtin_ctz(shape->line);
    size_t entries = HISTORY_MIN;
    while (entries < HISTORY_PER_LINE * (size_t)level->room)
        entries *= 2;
    level->history = yoke_profile_map_zeros(entries * sizeof(void *));
    level->history_mask = entries - 1;
    level->now = level->oldest = level->history_end = 1;
    level->ways = yoke_profile_map_zeros(level->room * sizeof(void *));
    for (uint32_t way = 0; way < level->room; way++)
        level->ways[way] = &level->vacancy;
}

/* Drops the stale entries. The others move towards the present, and so stay newer than every line that the
 * fully associative cache has lost. */
static void close_gaps(struct level *level)
{
    struct line **history = level->history;
    uint64_t mask = level->history_mask, kept = level->now;
    uint64_t oldest = level->now - (level->shape.size / level->shape.line - level->room);
    for (uint64_t time = level->now - 1; kept != oldest; time--) {
        while (history[time & mask]->used != time)
            time--;
        struct line *line = history[time & mask];
        line->used = --kept;
        history[kept & mask] = line;
    }
    level->oldest = oldest;
}

void yoke_level_extend_history(struct level *level)
{
    if (level->now - level->oldest > level->history_mask / 2)
        close_gaps(level);
    level->history_end = level->oldest + level->history_mask;
}

static struct page *add_page(struct level *level, uint64_t number)
{
    size_t size = sizeof(struct page) + (PAGE_BYTES >> level->line_shift) * sizeof(struct line);
    if (level->unused == level->unused_end) {
        level->unused = yoke_profile_map_zeros(PAGES_PER_MAPPING * size);
        level->unused_end = level->unused + PAGES_PER_MAPPING * size;
    }
    struct page *page = (void *)level->unused;
    level->unused += size;
    page->number = number;
    return page;
}

struct line *yoke_level_find(struct level *level, uint64_t address)
{
    uint64_t number = address / PAGE_BYTES;
    struct page **bucket = &level->pages[number % PAGE_BUCKETS], **link = bucket;
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    struct page *page = *link;
    if (page)
        *link = page->next;
    else
        page = add_page(level, number);
    page->next = *bucket;
    *bucket = page;
    return level_glance(level, address);
}
