#include "model/profile/hierarchy.h"

#define WORD_BYTES 8u

/* After the first few, only every so many of a line's conflicts are looked into. A prime, so that the samples
 * do not keep step with a loop. */
#define SAMPLE_PERIOD 13u

void yoke_hierarchy_begin(struct hierarchy *hierarchy, const struct geometry *geometry,
                          struct recording *recording, uint32_t core)
{
    for (int cache = 0; cache < CACHES; cache++)
        yoke_level_begin(&hierarchy->levels[cache], &geometry->caches[cache]);
    yoke_recorder_begin(&hierarchy->recorder, recording, core);
}

static struct recorded_datum datum_of(const struct line *line)
{
    return (struct recorded_datum){line->address, line->first_site, line->last_site};
}

static __attribute__((noinline)) struct recorded_victim *add_victim(struct recorder *recorder,
                                                                    enum cache_id cache, struct line *line)
{
    struct recorded_victim *victim = yoke_recorder_add(recorder, RECORD_VICTIM);
    if (victim)
        victim->cache = cache;
    line->victim = recorder_offset(recorder, victim);
    return victim;
}

LEVEL_INLINE void note_conflict(struct recorder *recorder, enum cache_id cache,
                                const struct recorded_site *site, struct line *line)
{
    struct recorded_victim *victim =
        line->victim ? recorder_record(recorder, line->victim) : add_victim(recorder, cache, line);
    if (!victim)
        return;
    uint64_t number = victim->misses++;
    if (number >= VICTIM_SAMPLES && number % SAMPLE_PERIOD)
        return;
    victim->site = recorder_offset(recorder, site);
    victim->datum = datum_of(line);
    victim->evictors[number % VICTIM_SAMPLES] = datum_of(line->evictor);
}

/* Counts all but the access itself. */
LEVEL_INLINE void count(struct recorder *recorder, enum cache_id cache, struct recorded_site *site,
                        struct lookup lookup)
{
    struct cache_counts *counts = cache == CACHE_L2 ? &site->counts.l2 : &site->counts.first;
    if (lookup.outcome == OUTCOME_PREFETCH_HIT) {
        counts->prefetch_hits++;
        return;
    }
    counts->misses++;
    lookup.line->last_site = recorder_offset(recorder, site);
    counts->thrashes += lookup.evicted != NULL;
    if (lookup.outcome == OUTCOME_COLD_MISS) {
        counts->cold_misses++;
        lookup.line->first_site = lookup.line->last_site;
    } else if (lookup.outcome == OUTCOME_CONFLICT_MISS) {
        counts->conflict_misses++;
        note_conflict(recorder, cache, site, lookup.line);
    }
}

/* Brings in the line after this address's. The result has no line if the cache had it already. */
static struct lookup prefetch(struct hierarchy *hierarchy, struct level *level,
                              const struct recorded_site *site, uint64_t address)
{
    uint64_t next = (address | (level->shape.line - 1)) + 1;
    struct line *line = level_line(level, next);
    if (line->presence != PRESENCE_NONE)
        return (struct lookup){OUTCOME_HIT, NULL, NULL};
    struct lookup lookup = level_use(level, line, next, PRESENCE_PREFETCHED);
    if (lookup.outcome == OUTCOME_COLD_MISS)
        lookup.line->first_site = recorder_offset(&hierarchy->recorder, site);
    return lookup;
}

LEVEL_INLINE bool take_dirt(struct line *evicted)
{
    if (!evicted || !evicted->dirty)
        return false;
    evicted->dirty = false;
    return true;
}

LEVEL_INLINE void fill_l2(const struct level *l2, struct recorded_site *site, struct lookup lookup)
{
    site->counts.bus_bytes += take_dirt(lookup.evicted) ? 2 * l2->shape.line : l2->shape.line;
}

static __attribute__((noinline)) void use_l2_slowly(struct hierarchy *hierarchy, struct recorded_site *site,
                                                    uint64_t address)
{
    struct level *l2 = &hierarchy->levels[CACHE_L2];
    struct lookup lookup = level_use(l2, level_line(l2, address), address, PRESENCE_USED);
    if (lookup.outcome == OUTCOME_HIT)
        return;
    count(&hierarchy->recorder, CACHE_L2, site, lookup);
    if (lookup.outcome != OUTCOME_PREFETCH_HIT)
        fill_l2(l2, site, lookup);
    if (l2->shape.prefetch && (lookup = prefetch(hierarchy, l2, site, address)).line)
        fill_l2(l2, site, lookup);
}

LEVEL_INLINE void use_l2(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address)
{
    struct level *l2 = &hierarchy->levels[CACHE_L2];
    site->counts.l2.accesses++;
    struct line *line = level_glance(l2, address);
    if (!line || !level_use_again(l2, line))
        use_l2_slowly(hierarchy, site, address);
}

/* A dirty line goes into the L2 where that has it, and else past it. */
LEVEL_INLINE void write_back(struct level *l2, struct recorded_site *site, uint64_t address, uint32_t size)
{
    uint32_t step = l2->shape.size && l2->shape.line < size ? l2->shape.line : size;
    for (uint64_t at = address & -(uint64_t)size, end = at + size; at != end; at += step) {
        struct line *line = l2->shape.size ? level_line(l2, at) : NULL;
        if (line && line->presence != PRESENCE_NONE)
            line->dirty = true;
        else
            site->counts.bus_bytes += step;
    }
}

/* The traffic behind a first-level cache that has taken in a line. */
LEVEL_INLINE void fill_first(struct hierarchy *hierarchy, const struct level *level,
                             struct recorded_site *site, struct lookup lookup)
{
    struct level *l2 = &hierarchy->levels[CACHE_L2];
    uint32_t size = level->shape.line;
    if (take_dirt(lookup.evicted))
        write_back(l2, site, lookup.evicted->address, size);
    if (!l2->shape.size) {
        site->counts.bus_bytes += size;
        return;
    }
    uint64_t address = lookup.line->address, start = address & -(uint64_t)size;
    for (uint32_t done = 0; done < size; done += l2->shape.line)
        use_l2(hierarchy, site, start + ((address + done) & (size - 1)));
}

static void prefetch_first(struct hierarchy *hierarchy, struct level *level, struct recorded_site *site,
                           uint64_t address)
{
    struct lookup lookup = prefetch(hierarchy, level, site, address);
    if (lookup.line)
        fill_first(hierarchy, level, site, lookup);
}

/* Returns whether it was a plain hit. */
LEVEL_INLINE bool use_first(struct hierarchy *hierarchy, enum cache_id cache, struct recorded_site *site,
                            uint64_t address, bool writes)
{
    struct level *level = &hierarchy->levels[cache];
    struct lookup lookup = level_use(level, level_line(level, address), address, PRESENCE_USED);
    if (writes)
        lookup.line->dirty = true;
    if (lookup.outcome == OUTCOME_HIT)
        return true;
    count(&hierarchy->recorder, cache, site, lookup);
    if (lookup.outcome != OUTCOME_PREFETCH_HIT)
        fill_first(hierarchy, level, site, lookup);
    if (level->shape.prefetch)
        prefetch_first(hierarchy, level, site, address);
    return false;
}

static __attribute__((noinline)) void access_in_parts(struct hierarchy *hierarchy, struct recorded_site *site,
                                                      uint64_t address, uint64_t size, bool writes)
{
    uint64_t line = hierarchy->levels[CACHE_DATA].shape.line;
    for (uint64_t left = size, part; left; left -= part, address += part) {
        part = line - (address & (line - 1));
        part = part < left ? part : left;
        uint64_t accesses = size > SINGLE_ACCESS_BYTES_MAX ? (part + WORD_BYTES - 1) / WORD_BYTES : 1;
        site->counts.first.accesses += accesses;
        site->counts.writes += writes ? accesses : 0;
        use_first(hierarchy, CACHE_DATA, site, address, writes);
    }
}

void yoke_hierarchy_access(struct hierarchy *hierarchy, struct recorded_site *site, uint64_t address,
                           uint64_t size, bool writes)
{
    if (!is_single_access(&hierarchy->levels[CACHE_DATA], address, size)) {
        access_in_parts(hierarchy, site, address, size, writes);
        return;
    }
    site->counts.first.accesses++;
    site->counts.writes += writes;
    use_first(hierarchy, CACHE_DATA, site, address, writes);
}

static __attribute__((noinline)) bool use_instructions(struct hierarchy *hierarchy,
                                                       struct recorded_site *block, uint64_t address)
{
    return use_first(hierarchy, CACHE_INSTRUCTION, block, address, false);
}

void yoke_hierarchy_fetch(struct hierarchy *hierarchy, struct recorded_site *block)
{
    struct level *level = &hierarchy->levels[CACHE_INSTRUCTION];
    uint64_t first = block->address >> level->line_shift;
    uint64_t last = (block->address + block->size - (block->size > 0)) >> level->line_shift;
    bool all_hit = true;
    for (uint64_t tag = first; tag <= last; tag++) {
        struct line *line = level_glance(level, tag << level->line_shift);
        if (!line || !level_use_again(level, line))
            all_hit &=
                use_instructions(hierarchy, block, tag == first ? block->address : tag << level->line_shift);
    }
    block->counts.first.accesses += last - first + 1;
    hierarchy->repeatable = all_hit ? block : NULL;
    hierarchy->repeatable_lines = (uint32_t)(last - first + 1);
}
