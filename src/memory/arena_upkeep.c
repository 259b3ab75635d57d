/* Setting an arena up, describing, checking and repairing it. arena_state.h describes the state. */
#include "memory/arena_state.h"

static uint32_t groups_for(uint32_t granules)
{
    return granules / GROUP + 1;
}

static uint32_t header_bytes(uint32_t granules)
{
    return (uint32_t)(sizeof(struct yoke_arena_header) + (class_of(granules) + 1) * sizeof(yoke_word));
}

uint32_t yoke_arena_control_bytes(uint32_t size, uint32_t granule)
{
    return header_bytes(size / granule) +
           groups_for(size / granule) * (uint32_t)sizeof(struct yoke_arena_group);
}

void yoke_arena_view(struct yoke_arena *arena, void *control, void *memory, uint32_t size, uint32_t granule,
                     bool control_cached, bool memory_cached)
{
    uint32_t granules = size / granule;

    *arena = (struct yoke_arena){
        .header = control,
        .groups = (void *)((uint8_t *)control + header_bytes(granules)),
        .memory = memory,
        .granules = granules,
        .shift = lowest_bit(granule),
        .classes = class_of(granules) + 1,
        .control_cached = control_cached,
        .memory_cached = memory_cached,
    };
}

/* The first start after `place`, by the bitmap alone. */
static uint32_t start_after(const struct yoke_arena *arena, uint32_t place)
{
    for (place++; place < arena->granules; place = (place / GROUP + 1) * GROUP) {
        uint32_t starts = get(arena, &group_of(arena, place)->starts) >> (place % GROUP);
        if (starts && place + lowest_bit(starts) < arena->granules)
            return place + lowest_bit(starts);
    }
    return arena->granules;
}

/* Drops the bits that mean nothing, and frees a block that was never committed. */
static void settle_bitmaps(const struct yoke_arena *arena)
{
    struct yoke_arena_group *last = group_of(arena, arena->granules);
    uint32_t end_bit = bit_of(arena->granules);
    uint32_t pending = get(arena, &arena->header->pending);

    if (pending < arena->granules)
        clear_bit(arena, &group_of(arena, pending)->used, pending);
    set(arena, &arena->header->pending, NOWHERE);
    set_bit(arena, &arena->groups->starts, 0);
    set(arena, &last->starts, (get(arena, &last->starts) & (end_bit - 1)) | end_bit);
    set_bit(arena, &last->used, arena->granules);
    for (struct yoke_arena_group *group = arena->groups; group <= last; group++) {
        uint32_t used = get(arena, &group->used) & get(arena, &group->starts);
        set(arena, &group->used, used);
        set(arena, &group->tagged, get(arena, &group->tagged) & used);
    }
}

void yoke_arena_repair(const struct yoke_arena *arena)
{
    struct yoke_arena_header *header = arena->header;
    uint32_t top = arena->granules;
    uint32_t in_use = 0;

    settle_bitmaps(arena);
    set(arena, &header->filled_words, 0);
    for (uint32_t word = 0; word < CLASS_WORDS; word++)
        set(arena, &header->filled[word], 0);
    for (uint32_t size_class = 0; size_class < arena->classes; size_class++)
        set(arena, &header->heads[size_class], NOWHERE);

    for (uint32_t start = 0, end = 0; start < arena->granules; start = end) {
        end = start_after(arena, start);
        if (is_used(arena, start)) {
            in_use += end - start;
        } else {
            for (; end < arena->granules && !is_used(arena, end); end = start_after(arena, end))
                clear_bit(arena, &group_of(arena, end)->starts, end);
            if (end == arena->granules)
                top = start;
            else
                enlist(arena, start, end);
        }
        span(arena, start, end);
    }
    set(arena, &header->top, top);
    set(arena, &header->in_use, in_use);
    uint32_t peak = get(arena, &header->peak);
    if (peak < in_use || peak > arena->granules)
        set(arena, &header->peak, in_use);
}

void yoke_arena_format(const struct yoke_arena *arena)
{
    /* No start goes while a block is in use, so a format that is cut short makes no block longer. */
    for (uint32_t group = 0; group < groups_for(arena->granules); group++)
        set(arena, &arena->groups[group].used, 0);
    set(arena, &arena->header->pending, NOWHERE);
    for (uint32_t group = 0; group < groups_for(arena->granules); group++) {
        set(arena, &arena->groups[group].starts, 0);
        set(arena, &arena->groups[group].tagged, 0);
    }
    set(arena, &arena->header->peak, 0);
    set(arena, &arena->header->largest_request, 0);
    set(arena, &arena->header->failures, 0);
    yoke_arena_repair(arena);
}

bool yoke_arena_next_tagged(const struct yoke_arena *arena, uint32_t *offset)
{
    uint32_t place = *offset ? ((*offset - 1) >> arena->shift) + 1 : 0;
    uint32_t end = get(arena, &arena->header->top);
    if (end >= arena->granules || free_length_of(arena, end) != arena->granules - end)
        end = arena->granules; /* the top is being moved, or its word is damaged */

    for (; place < end; place = (place / GROUP + 1) * GROUP) {
        uint32_t tagged = get(arena, &group_of(arena, place)->tagged) >> (place % GROUP);
        if (tagged) {
            place += lowest_bit(tagged);
            *offset = place << arena->shift;
            return place < arena->granules;
        }
    }
    return false;
}

int yoke_arena_stats(const struct yoke_arena *arena, struct yoke_arena_stats *stats)
{
    const struct yoke_arena_header *header = arena->header;
    uint32_t top = get(arena, &header->top);
    uint32_t in_use = get(arena, &header->in_use);
    uint32_t peak = get(arena, &header->peak);
    uint32_t largest = arena->granules - top;
    uint32_t start = NOWHERE;

    if (top > arena->granules || in_use > peak || peak > arena->granules)
        return YOKE_ERROR_CORRUPT;
    for (uint32_t size_class = arena->classes; size_class > 0 && start == NOWHERE; size_class--)
        start = get(arena, &header->heads[size_class - 1]);
    for (uint32_t seen = 0; seen < SEARCH_DEPTH && start != NOWHERE; seen++) {
        uint32_t length = free_length_of(arena, start);
        if (!length)
            return YOKE_ERROR_CORRUPT;
        largest = length > largest ? length : largest;
        start = next_in_list(arena, start);
    }
    *stats = (struct yoke_arena_stats){
        .capacity = arena->granules << arena->shift,
        .in_use = in_use << arena->shift,
        .peak = peak << arena->shift,
        .largest_free = largest << arena->shift,
        .largest_request = get(arena, &header->largest_request),
        .failures = get(arena, &header->failures),
    };
    return 0;
}

static bool bitmaps_are_sound(const struct yoke_arena *arena)
{
    const struct yoke_arena_group *last = group_of(arena, arena->granules);

    for (const struct yoke_arena_group *group = arena->groups; group <= last; group++) {
        uint32_t used = get(arena, &group->used);
        if ((used & ~get(arena, &group->starts)) || (get(arena, &group->tagged) & ~used))
            return false;
    }
    return is_start(arena, 0) && is_used(arena, arena->granules) &&
           get(arena, &last->starts) >> (arena->granules % GROUP) == 1 &&
           get(arena, &arena->header->pending) == NOWHERE;
}

/* Also counts the blocks that should be in lists. */
static bool blocks_are_sound(const struct yoke_arena *arena, uint32_t *listed)
{
    uint32_t top = arena->granules;
    uint32_t in_use = 0;

    for (uint32_t start = 0, end = 0; start < arena->granules; start = end) {
        end = start_after(arena, start);
        if (length_of(arena, start) != end - start)
            return false;
        if (start / GROUP != end / GROUP && get(arena, &group_of(arena, end)->origin) != start)
            return false;
        if (is_used(arena, start))
            in_use += end - start;
        else if (!is_used(arena, end))
            return false;
        else if (end == arena->granules)
            top = start;
        else
            ++*listed;
    }
    uint32_t peak = get(arena, &arena->header->peak);
    return get(arena, &arena->header->top) == top && get(arena, &arena->header->in_use) == in_use &&
           in_use <= peak && peak <= arena->granules;
}

/* Counts `*listed` down, which also ends a list that runs in a circle. */
static bool list_is_sound(const struct yoke_arena *arena, uint32_t size_class, uint32_t start,
                          uint32_t *listed)
{
    for (uint32_t previous = NOWHERE; start != NOWHERE;
         previous = start, start = next_in_list(arena, start)) {
        uint32_t length = free_length_of(arena, start);
        if (!*listed || !length || class_of(length) != size_class || start + length == arena->granules ||
            load(arena->memory_cached, &links_of(arena, start)->previous) != previous)
            return false;
        --*listed;
    }
    return true;
}

static bool lists_are_sound(const struct yoke_arena *arena, uint32_t listed)
{
    uint32_t filled_words = 0;

    for (uint32_t word = 0; word < CLASS_WORDS; word++) {
        uint32_t filled = 0;
        for (uint32_t size_class = word * GROUP;
             size_class < (word + 1) * GROUP && size_class < arena->classes; size_class++) {
            uint32_t head = get(arena, &arena->header->heads[size_class]);
            if (!list_is_sound(arena, size_class, head, &listed))
                return false;
            filled |= head == NOWHERE ? 0 : bit_of(size_class);
        }
        if (get(arena, &arena->header->filled[word]) != filled)
            return false;
        filled_words |= filled ? bit_of(word) : 0;
    }
    return !listed && get(arena, &arena->header->filled_words) == filled_words;
}

int yoke_arena_check(const struct yoke_arena *arena)
{
    uint32_t listed = 0;
    bool sound =
        bitmaps_are_sound(arena) && blocks_are_sound(arena, &listed) && lists_are_sound(arena, listed);

    return sound ? 0 : YOKE_ERROR_CORRUPT;
}
