/* Takes one access or block through the model, and describes it for the counters. */
#ifndef YOKE_MODEL_PROFILE_STEP_H
#define YOKE_MODEL_PROFILE_STEP_H

#include "counters/source.h"
#include "model/profile/hierarchy.h"

/* `address` and `size` are ignored for a fetch. */
static inline struct yoke_step hierarchy_step(struct hierarchy *hierarchy, struct recorded_site *site,
                                              enum yoke_step_kind kind, uint64_t address, uint64_t size)
{
    const struct counts before = site->counts, *after = &site->counts;
    bool fetches = kind == YOKE_STEP_FETCH;
    if (fetches)
        hierarchy_fetch(hierarchy, site);
    else
        hierarchy_access(hierarchy, site, address, size, kind == YOKE_STEP_WRITE);
    return (struct yoke_step){
        .kind = kind,
        .pc = site->address,
        .address = fetches ? site->address : address,
        .size = fetches ? site->size : size,
        .instructions = site->instructions,
        .line = hierarchy->levels[fetches ? CACHE_INSTRUCTION : CACHE_DATA].shape.line,
        .accesses = after->first.accesses - before.first.accesses,
        .misses = after->first.misses - before.first.misses,
        .conflict_misses = after->first.conflict_misses - before.first.conflict_misses,
        .prefetch_hits = after->first.prefetch_hits - before.first.prefetch_hits,
        .thrashes = after->first.thrashes - before.first.thrashes,
        .l2_accesses = after->l2.accesses - before.l2.accesses,
        .l2_misses = after->l2.misses - before.l2.misses,
        .bus_bytes = after->bus_bytes - before.bus_bytes,
    };
}

#endif
