/* Allocating and freeing. arena_state.h describes the state. */
#include "memory/arena_state.h"

/* A free block, and where in it an allocation goes. */
struct fit {
    uint32_t start;
    uint32_t end;
    uint32_t place;
};

struct need {
    uint32_t length;
    uint32_t alignment_mask; /* in granules */
};

/* Takes a free block out of its list, if its neighbours there agree that it is theirs. */
static inline bool delist(const struct yoke_arena *arena, uint32_t start, uint32_t end)
{
    struct yoke_arena_header *header = arena->header;
    bool cached = arena->memory_cached;
    uint32_t next = next_in_list(arena, start);
    uint32_t previous = load(cached, &links_of(arena, start)->previous);

    if (next != NOWHERE) {
        if (next >= arena->granules || load(cached, &links_of(arena, next)->previous) != start)
            return false;
        store(cached, &links_of(arena, next)->previous, previous);
    }
    if (previous != NOWHERE) {
        if (previous >= arena->granules || next_in_list(arena, previous) != start)
            return false;
        store(cached, &links_of(arena, previous)->next, next);
        return true;
    }
    uint32_t size_class = class_of(end - start);
    if (get(arena, &header->heads[size_class]) != start)
        return false;
    set(arena, &header->heads[size_class], next);
    if (next == NOWHERE) {
        uint32_t filled = get(arena, &header->filled[size_class / GROUP]) & ~bit_of(size_class);
        set(arena, &header->filled[size_class / GROUP], filled);
        if (!filled)
            clear_bit(arena, &header->filled_words, size_class / GROUP);
    }
    return true;
}

/* The first class from `size_class` on whose list has a block; one that the arena lacks if there is none. */
static inline uint32_t filled_class_from(const struct yoke_arena *arena, uint32_t size_class)
{
    uint32_t word = size_class / GROUP;
    uint32_t filled = get(arena, &arena->header->filled[word]) & ~(bit_of(size_class) - 1);

    if (!filled) {
        uint32_t words = get(arena, &arena->header->filled_words) & ((1U << CLASS_WORDS) - 1) & ~1U << word;
        if (!words)
            return NOWHERE;
        word = lowest_bit(words);
        filled = get(arena, &arena->header->filled[word]);
    }
    return filled ? word * GROUP + lowest_bit(filled) : NOWHERE;
}

static inline bool fits(const struct yoke_arena *arena, struct need need, uint32_t start, uint32_t length,
                        struct fit *fit)
{
    uint32_t address = (uint32_t)((uintptr_t)arena->memory >> arena->shift) + start;
    uint32_t gap = -address & need.alignment_mask;

    *fit = (struct fit){.start = start, .end = start + length, .place = start + gap};
    return gap + need.length <= length;
}

/* Looks at the first `depth` blocks of each list, shortest class first. Unless the need is aligned, the
 * second list that has a block ends the search. */
static inline int take_listed(const struct yoke_arena *arena, struct need need, uint32_t depth,
                              struct fit *fit)
{
    for (uint32_t size_class = filled_class_from(arena, class_of(need.length)); size_class < arena->classes;
         size_class = filled_class_from(arena, size_class + 1)) {
        uint32_t start = get(arena, &arena->header->heads[size_class]);
        for (uint32_t seen = 1; start != NOWHERE; seen++) {
            uint32_t length = free_length_of(arena, start);
            if (!length)
                return YOKE_ERROR_CORRUPT;
            if (fits(arena, need, start, length, fit))
                return delist(arena, fit->start, fit->end) ? 0 : YOKE_ERROR_CORRUPT;
            start = seen < depth ? next_in_list(arena, start) : NOWHERE;
        }
    }
    return YOKE_ERROR_NO_MEMORY;
}

static inline int take_top(const struct yoke_arena *arena, struct need need, struct fit *fit)
{
    uint32_t top = get(arena, &arena->header->top);

    if (top == arena->granules)
        return YOKE_ERROR_NO_MEMORY;
    if (free_length_of(arena, top) != arena->granules - top || top > arena->granules)
        return YOKE_ERROR_CORRUPT;
    return fits(arena, need, top, arena->granules - top, fit) ? 0 : YOKE_ERROR_NO_MEMORY;
}

static inline int take(const struct yoke_arena *arena, struct need need, struct fit *fit)
{
    for (uint32_t depth = 1;; depth = SEARCH_DEPTH) {
        int result = take_listed(arena, need, depth, fit);
        if (result == YOKE_ERROR_NO_MEMORY)
            result = take_top(arena, need, fit);
        if (result != YOKE_ERROR_NO_MEMORY || depth == SEARCH_DEPTH)
            return result;
    }
}

/* Files a free block that has no free neighbour. */
static inline bool give_back(const struct yoke_arena *arena, uint32_t start, uint32_t end)
{
    if (end != arena->granules)
        return enlist(arena, start, end);
    span(arena, start, end);
    set(arena, &arena->header->top, start);
    return true;
}

/* Cuts off what lies before and after the allocation. All three parts are still free then. */
static inline bool trim(const struct yoke_arena *arena, struct fit fit, uint32_t end)
{
    if (end != fit.end) {
        set_bit(arena, &group_of(arena, end)->starts, end);
        if (!give_back(arena, end, fit.end))
            return false;
    } else if (end == arena->granules) {
        set(arena, &arena->header->top, end);
    }
    span(arena, fit.place, end);
    if (fit.place == fit.start)
        return true;
    set_bit(arena, &group_of(arena, fit.place)->starts, fit.place);
    return enlist(arena, fit.start, fit.place);
}

int yoke_arena_reserve(const struct yoke_arena *arena, uint32_t size, uint32_t alignment, uint32_t *offset)
{
    struct yoke_arena_header *header = arena->header;

    if (!size || (alignment & (alignment - 1)))
        return YOKE_ERROR_ARGUMENT;
    if (size > get(arena, &header->largest_request))
        set(arena, &header->largest_request, size);

    struct need need = {.length = ((size - 1) >> arena->shift) + 1,
                        .alignment_mask = alignment ? (alignment - 1) >> arena->shift : 0};
    struct fit fit;
    int result = take(arena, need, &fit);
    if (result) {
        set(arena, &header->failures, get(arena, &header->failures) + (result == YOKE_ERROR_NO_MEMORY));
        return result;
    }
    if (!trim(arena, fit, fit.place + need.length))
        return YOKE_ERROR_CORRUPT;
    set(arena, &header->pending, fit.place);
    set_bit(arena, &group_of(arena, fit.place)->used, fit.place);

    uint32_t in_use = get(arena, &header->in_use) + need.length;
    set(arena, &header->in_use, in_use);
    if (in_use > get(arena, &header->peak))
        set(arena, &header->peak, in_use);
    *offset = fit.place << arena->shift;
    YOKE_CHECK(yoke_check_renewed(arena->memory + *offset, need.length << arena->shift));
    return 0;
}

void yoke_arena_commit(const struct yoke_arena *arena, uint32_t offset, bool tagged)
{
    uint32_t start = offset >> arena->shift;

    if (tagged)
        set_bit(arena, &group_of(arena, start)->tagged, start);
    set(arena, &arena->header->pending, NOWHERE);
}

int yoke_arena_alloc(const struct yoke_arena *arena, uint32_t size, uint32_t alignment, uint32_t *offset)
{
    int result = yoke_arena_reserve(arena, size, alignment, offset);

    if (!result)
        yoke_arena_commit(arena, *offset, false);
    return result;
}

static inline bool starts_block(const struct yoke_arena *arena, uint32_t offset)
{
    uint32_t place = offset >> arena->shift;
    return place < arena->granules && place << arena->shift == offset && is_start(arena, place);
}

/* Tells a second free from a wild pointer. The block may have merged since, so this searches for its start.
 */
static int misplaced(const struct yoke_arena *arena, uint32_t offset)
{
    uint32_t place = offset >> arena->shift;

    if (place >= arena->granules || place << arena->shift != offset)
        return YOKE_ERROR_FOREIGN;
    uint32_t starts = get(arena, &group_of(arena, place)->starts) & ((bit_of(place) << 1) - 1);
    while (!starts && place >= GROUP) {
        place -= GROUP;
        starts = get(arena, &group_of(arena, place)->starts);
    }
    if (!starts)
        return YOKE_ERROR_CORRUPT;
    return is_used(arena, place / GROUP * GROUP + highest_bit(starts)) ? YOKE_ERROR_FOREIGN
                                                                       : YOKE_ERROR_NOT_OWNER;
}

/* Where the block before the one at `start` starts; unchecked. */
static inline uint32_t start_before(const struct yoke_arena *arena, uint32_t start)
{
    const struct yoke_arena_group *group = group_of(arena, start);
    uint32_t earlier = get(arena, &group->starts) & (bit_of(start) - 1);
    uint32_t far = get(arena, &group->origin);
    uint32_t near = start / GROUP * GROUP + highest_bit(earlier | 1);
    return earlier ? near : far;
}

int yoke_arena_free(const struct yoke_arena *arena, uint32_t offset)
{
    uint32_t start = offset >> arena->shift;

    if (!starts_block(arena, offset) || !is_used(arena, start))
        return misplaced(arena, offset);
    uint32_t length = length_of(arena, start);
    uint32_t end = start + length;
    if (!length || !is_start(arena, end))
        return YOKE_ERROR_CORRUPT;
    clear_bit(arena, &group_of(arena, start)->used, start);
    clear_bit(arena, &group_of(arena, start)->tagged, start);
    set(arena, &arena->header->in_use, get(arena, &arena->header->in_use) - length);

    if (!is_used(arena, end)) {
        uint32_t after = end + length_of(arena, end);
        if (after == end || (after != arena->granules && !delist(arena, end, after)))
            return YOKE_ERROR_CORRUPT;
        clear_bit(arena, &group_of(arena, end)->starts, end);
        end = after;
    }
    if (start) {
        uint32_t before = start_before(arena, start);
        if (before >= start)
            return YOKE_ERROR_CORRUPT;
        if (!is_used(arena, before)) {
            if (!is_start(arena, before) || !delist(arena, before, start))
                return YOKE_ERROR_CORRUPT;
            clear_bit(arena, &group_of(arena, start)->starts, start);
            start = before;
        }
    }
    return give_back(arena, start, end) ? 0 : YOKE_ERROR_CORRUPT;
}

int yoke_arena_block(const struct yoke_arena *arena, uint32_t offset, struct yoke_arena_block *block)
{
    uint32_t start = offset >> arena->shift;

    if (!starts_block(arena, offset))
        return misplaced(arena, offset);
    block->size = length_of(arena, start) << arena->shift;
    block->used = is_used(arena, start);
    block->tagged = get(arena, &group_of(arena, start)->tagged) & bit_of(start);
    return block->size ? 0 : YOKE_ERROR_CORRUPT;
}

int yoke_arena_resize(const struct yoke_arena *arena, uint32_t offset, uint32_t size)
{
    struct yoke_arena_header *header = arena->header;
    uint32_t start = offset >> arena->shift;

    if (!size)
        return YOKE_ERROR_ARGUMENT;
    if (!starts_block(arena, offset) || !is_used(arena, start))
        return misplaced(arena, offset);
    uint32_t length = length_of(arena, start), wanted = ((size - 1) >> arena->shift) + 1;
    struct fit fit = {.start = start, .end = start + length, .place = start};
    if (!length)
        return YOKE_ERROR_CORRUPT;
    uint32_t spare = free_length_of(arena, fit.end);
    if (wanted > length + spare)
        return YOKE_ERROR_NO_MEMORY;
    if (spare) {
        if (fit.end + spare != arena->granules && !delist(arena, fit.end, fit.end + spare))
            return YOKE_ERROR_CORRUPT;
        clear_bit(arena, &group_of(arena, fit.end)->starts, fit.end);
        fit.end += spare;
    }
    uint32_t in_use = get(arena, &header->in_use) - length + wanted;
    set(arena, &header->in_use, in_use);
    if (in_use > get(arena, &header->peak))
        set(arena, &header->peak, in_use);
    return trim(arena, fit, start + wanted) ? 0 : YOKE_ERROR_CORRUPT;
}
