#include "host/system_fit.h"

#include <inttypes.h>

#include "host/layout.h"
#include "port/m33/machine.h"
#include "port/rv32/machine.h"

/* How much shared memory a core of each target can reach. */
static const uint64_t windows[] = {
    [TARGET_NATIVE] = UINT32_MAX,
    [TARGET_RV32] = RV32_WINDOW_BYTES,
    [TARGET_M33] = M33_WINDOW_BYTES,
    [TARGET_REMOTEPROC] = UINT32_MAX,
};

static const struct system_core *narrowest_core(const struct system *system)
{
    const struct system_core *narrowest = system->cores;
    for (int id = 1; id < system->core_count; id++) {
        if (windows[system->cores[id].target] < windows[narrowest->target])
            narrowest = &system->cores[id];
    }
    return narrowest;
}

bool system_check_fit(const struct system *system, struct document *document)
{
    struct layout layout;
    layout_plan(system, &layout);

    const struct system_region *largest = system->regions;
    for (int id = 1; id < system->region_count; id++) {
        if (system->regions[id].size > largest->size)
            largest = &system->regions[id];
    }
    uint64_t regions = layout.total_size - layout.area_size;

    const struct system_shared_memory *shared = &system->shared_memory;
    if (shared->size && layout.total_size > shared->size)
        return document_fail(document, shared->file_line,
                             "'shared_memory' has %u bytes, but the regions take %" PRIu64
                             " and Yoke's own area %" PRIu64 "; add %" PRIu64
                             " bytes, shrink the regions, or shrink the area with 'limits:'",
                             shared->size, regions, layout.area_size, layout.total_size - shared->size);

    const struct system_core *core = narrowest_core(system);
    uint64_t window = windows[core->target];
    if (regions > SYSTEM_REGION_BYTES_MAX && window == windows[TARGET_NATIVE])
        return document_fail(document, largest->file_line,
                             "the regions do not fit: they take %" PRIu64
                             " bytes, and 32-bit addresses leave "
                             "room for %u (1792M); shrink them by %" PRIu64 " bytes",
                             regions, SYSTEM_REGION_BYTES_MAX, regions - SYSTEM_REGION_BYTES_MAX);
    if (layout.total_size > window)
        return document_fail(document, largest->file_line ? largest->file_line : core->file_line,
                             "the regions do not fit core %s: target %s shares at most %" PRIu64
                             " bytes, but the "
                             "regions take %" PRIu64 " and Yoke's own area %" PRIu64 ", which is %" PRIu64
                             " too many; shrink the regions, or the area with 'limits:' (now members: %u, "
                             "queues: %u, lanes: %u, state: %u)",
                             core->name, target_name(core->target), window, regions, layout.area_size,
                             layout.total_size - window, layout.wire.members - 1, layout.wire.queues,
                             layout.wire.lanes, layout.state_size);

    uint64_t reach = UINT64_C(1) << layout.wire.region_shift;
    if (largest->size > reach)
        return document_fail(document, largest->file_line,
                             "region %s has %u bytes, but with %d regions a portable pointer reaches %" PRIu64
                             " in each; shrink it, or use fewer regions",
                             largest->name, largest->size, system->region_count, reach);
    return true;
}
