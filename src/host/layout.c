#include "host/layout.h"

#include <string.h>

#include "base/trace_wire.h"
#include "ipc/queue_wire.h"
#include "memory/timing_wire.h"
#include "port/m33/machine.h"

#define KIB UINT64_C(1024)
#define REGION_ALIGNMENT (64 * KIB) /* the largest page size, so that each region can be mapped alone */

#define SPARE_MEMBERS 16u
#define SPARE_TRACE_RINGS 16u
#define SMALLEST_TRACE_RING 1024u
#define DEFAULT_QUEUES 1024u
#define DEFAULT_OBJECTS 1024u
#define DEFAULT_NAMES (1u << 20) /* names take memory only in the supervisor, and only once they exist */

static uint64_t round_up(uint64_t size, uint64_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static uint32_t or_default(uint32_t limit, uint32_t standard)
{
    return limit ? limit : standard;
}

static uint32_t place(uint64_t *end, uint64_t size)
{
    uint64_t start = *end;
    *end += round_up(size, YOKE_WIRE_LINE);
    return (uint32_t)start;
}

/* Pages that nobody touches cost a PC nothing, so a system without firmware can afford generous tables. */
static bool has_firmware(const struct system *system)
{
    for (int core = 0; core < system->core_count; core++) {
        if (system->cores[core].target != TARGET_NATIVE)
            return true;
    }
    return false;
}

static uint32_t default_state(const struct system *system, uint32_t members)
{
    /* The smallest blocks take 96 bytes of region and up to 8 of state; a region's heap takes about 3%. */
    uint64_t size =
        has_firmware(system) ? 768 * KIB + 16 * KIB * members : 32 * KIB * KIB + KIB * KIB * members;
    for (int region = 0; region < system->region_count; region++)
        size += system->regions[region].size / (has_firmware(system) ? 16 : 8);
    return (uint32_t)size;
}

static bool has_target(const struct system *system, enum target target)
{
    for (int core = 0; core < system->core_count; core++) {
        if (system->cores[core].target == target)
            return true;
    }
    return false;
}

/* On a board the area is real memory, whether it is used or not. */
static uint32_t default_trace(const struct system *system)
{
    bool is_emulated = has_target(system, TARGET_RV32) || has_target(system, TARGET_M33);
    return (uint32_t)(!has_firmware(system) ? 4 * KIB * KIB : is_emulated ? 256 * KIB : 16 * KIB);
}

static void plan_trace(const struct system *system, uint32_t bytes, struct yoke_wire_layout *wire,
                       uint64_t *end)
{
    uint32_t rings = or_default(system->limits.trace_rings, 2 * wire->cores + SPARE_TRACE_RINGS);
    wire->trace_rings = rings > wire->cores ? rings : wire->cores;
    wire->trace_slots = SMALLEST_TRACE_RING / sizeof(struct yoke_wire_trace_slot);
    while (wire->trace_slots * sizeof(struct yoke_wire_trace_slot) < bytes)
        wire->trace_slots *= 2;
    wire->trace_table =
        place(end, wire->trace_rings * (sizeof(struct yoke_wire_trace_ring) +
                                        (uint64_t)wire->trace_slots * sizeof(struct yoke_wire_trace_slot)));
}

static void plan_tables(const struct system *system, uint32_t trace, struct layout *layout)
{
    const struct system_limits *limits = &system->limits;
    struct yoke_wire_layout *wire = &layout->wire;
    wire->cores = (uint32_t)system->core_count;
    wire->members = or_default(limits->members, wire->cores + SPARE_MEMBERS) + 1;
    /* Each member's row of outlets has to end with a cache line. */
    wire->queues = (uint32_t)round_up(or_default(limits->queues, DEFAULT_QUEUES),
                                      YOKE_WIRE_LINE / sizeof(struct yoke_wire_outlet));
    wire->objects = or_default(limits->objects, DEFAULT_OBJECTS);
    for (int region = 0; region < system->region_count; region++) {
        if (system->regions[region].heap && wire->objects + 2 <= YOKE_WIRE_INDEXES)
            wire->objects += 2; /* its heap and that heap's gate */
    }
    wire->lanes = or_default(limits->lanes, has_firmware(system) ? 16 : 256);
    wire->lane_slots = has_firmware(system) ? 256 : 4096;
    wire->lane_bytes = (uint32_t)(sizeof(struct yoke_wire_lane) + wire->lane_slots * sizeof(yoke_word));
    wire->queue_bytes = (uint32_t)round_up(
        offsetof(struct yoke_wire_queue, inlets) + 2 * sizeof(yoke_word) * wire->members, YOKE_WIRE_LINE);
    layout->queues = or_default(limits->queues, DEFAULT_QUEUES);
    layout->names = or_default(limits->names, DEFAULT_NAMES);

    uint64_t members = wire->members;
    uint64_t end = sizeof(struct yoke_wire_header);
    wire->core_table = place(&end, wire->cores * sizeof(struct yoke_wire_core));
    for (int core = 0; core < system->core_count; core++) {
        if (system->cores[core].target != TARGET_NATIVE)
            layout->consoles[core] = place(&end, YOKE_WIRE_CONSOLE_BYTES);
    }
    if (system->timed)
        layout->timing = place(&end, sizeof(struct yoke_wire_timing));
    wire->member_table = place(&end, members * sizeof(struct yoke_wire_member));
    wire->object_table = place(&end, wire->objects * sizeof(struct yoke_wire_object));
    wire->event_table = place(&end, members * members * sizeof(struct yoke_wire_events));
    wire->queue_table = place(&end, (uint64_t)wire->queues * wire->queue_bytes);
    wire->outlet_table = place(&end, members * wire->queues * sizeof(struct yoke_wire_outlet));
    wire->lane_table = place(&end, members * wire->lanes * wire->lane_bytes);
    uint32_t state = or_default(limits->state, default_state(system, wire->members));
    layout->state_size = state / YOKE_WIRE_LINE * YOKE_WIRE_LINE;
    layout->state_start = place(&end, layout->state_size);
    plan_trace(system, trace, wire, &end);
    layout->area_size = round_up(end, REGION_ALIGNMENT);
    wire->size = (uint32_t)layout->area_size;
}

static void plan_regions(const struct system *system, struct layout *layout)
{
    layout->wire.regions = (uint32_t)system->region_count;
    layout->wire.cached = system->regions[0].cached;
    /* Two bits, where the sizes allow, make a portable pointer equal to TI's SRPtr. */
    bool is_large =
        system->regions[0].size > 1u << 30 || system->regions[system->region_count - 1].size > 1u << 30;
    layout->wire.region_shift = is_large ? 31 : 30;
    while (1u << (32 - layout->wire.region_shift) < layout->wire.regions)
        layout->wire.region_shift--;

    layout->total_size = layout->area_size;
    for (int id = 0; id < system->region_count; id++) {
        const struct system_region *region = &system->regions[id];
        uint64_t offset = round_up(layout->total_size, REGION_ALIGNMENT);
        layout->regions[id] = (struct yoke_wire_region){
            .offset = (uint32_t)offset,
            .size = region->size,
            .line = region->line,
            .flags = (region->cached ? YOKE_WIRE_REGION_CACHED : 0) |
                     (region->heap ? YOKE_WIRE_REGION_HEAP : 0) |
                     (region->valid ? YOKE_WIRE_REGION_VALID : 0) |
                     (region->rpmsg >= 0 ? YOKE_WIRE_REGION_RPMSG : 0),
            .owner = (uint32_t)region->owner,
            .cores = {(uint32_t)region->cores, (uint32_t)(region->cores >> 32)},
        };
        memcpy(layout->regions[id].name, region->name, strlen(region->name));
        layout->total_size = offset + region->size;
    }
}

void layout_plan(const struct system *system, struct layout *layout)
{
    *layout = (struct layout){.wire = {.magic = YOKE_WIRE_MAGIC, .version = YOKE_WIRE_VERSION}};
    /* Unless their size is stated, the trace rings yield to the regions where the window is narrow. */
    bool yields = !system->limits.trace && has_target(system, TARGET_M33);
    uint32_t trace = or_default(system->limits.trace, default_trace(system));
    do {
        plan_tables(system, trace, layout);
        plan_regions(system, layout);
        trace /= 2;
    } while (yields && layout->total_size > M33_WINDOW_BYTES && trace >= SMALLEST_TRACE_RING);
    layout->wire.checksum = yoke_wire_sum(layout->regions, sizeof layout->regions) -
                            yoke_wire_sum(&layout->wire, sizeof layout->wire);
}
