/* Space for objects: their state in the area, and their blocks in the regions. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/internal.h"
#include "memory/arena.h"

static struct yoke_arena states;
static void *states_control;
static struct yoke_arena heaps[YOKE_REGIONS_MAX];

int storage_open(void)
{
    const struct layout *layout = &directory.layout;
    states_control = malloc(yoke_arena_control_bytes(layout->state_size, YOKE_WIRE_LINE));
    if (!states_control)
        return YOKE_ERROR_SYSTEM;
    yoke_arena_view(&states, states_control, yoke_area(layout->state_start), layout->state_size,
                    YOKE_WIRE_LINE, false, layout->wire.cached);
    yoke_arena_format(&states);

    for (int id = 0; id < directory.system->region_count; id++) {
        const struct system_region *region = &directory.system->regions[id];
        if (!region->heap)
            continue;
        void *control;
        int result = storage_take_state(yoke_arena_control_bytes(region->size, region->line), &control);
        if (result < 0)
            return result;
        yoke_arena_view(&heaps[id], control, yoke_local.regions[id].base, region->size, region->line,
                        layout->wire.cached, region->cached);
        yoke_arena_format(&heaps[id]);
    }
    return YOKE_OK;
}

void storage_close(void)
{
    free(states_control);
    states_control = NULL;
}

int storage_take_state(uint32_t size, void **state)
{
    uint32_t offset;
    int result = yoke_arena_alloc(&states, size, 0, &offset);
    if (result < 0)
        return result == YOKE_ERROR_NO_MEMORY ? YOKE_ERROR_LIMIT : result;
    *state = memset(states.memory + offset, 0, size);
    yoke_area_write_back(*state, size);
    return YOKE_OK;
}

void storage_give_state(void *state)
{
    yoke_arena_free(&states, (uint32_t)((uint8_t *)state - states.memory));
}

int storage_take(uint32_t region, uint32_t size, uint32_t alignment, yoke_pointer *pointer)
{
    if (!directory.system->regions[region].heap)
        return YOKE_ERROR_NO_MEMORY;
    uint32_t offset;
    int result = yoke_arena_alloc(&heaps[region], size, alignment, &offset);
    if (result == YOKE_OK)
        *pointer = region << yoke_local.layout.region_shift | offset;
    return result;
}

void storage_give(yoke_pointer pointer)
{
    yoke_arena_free(&heaps[pointer >> yoke_local.layout.region_shift], pointer & yoke_local.offset_mask);
}

json_t *storage_describe(void)
{
    json_t *rows = json_array();
    for (int id = 0; id < directory.system->region_count; id++) {
        const struct system_region *region = &directory.system->regions[id];
        struct yoke_arena_stats stats = {0};
        if (region->heap)
            yoke_arena_stats(&heaps[id], &stats);
        json_array_append_new(rows, json_pack("{so sI sI sb sb}", "name", json_text(region->name), "size",
                                              (json_int_t)region->size, "used", (json_int_t)stats.in_use,
                                              "heap", region->heap, "cached", region->cached));
    }
    return rows;
}
