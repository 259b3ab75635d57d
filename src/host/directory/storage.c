/* Space for objects: their state in the area, and their blocks in the regions. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/heap.h"

static struct yoke_arena states;
static void *states_control;
static struct object *heaps[YOKE_REGIONS_MAX];

int storage_open(void)
{
    const struct layout *layout = &directory.layout;
    states_control = malloc(yoke_arena_control_bytes(layout->state_size, YOKE_WIRE_LINE));
    if (!states_control)
        return YOKE_ERROR_SYSTEM;
    yoke_arena_view(&states, states_control, yoke_area(layout->state_start), layout->state_size,
                    YOKE_WIRE_LINE, false, layout->wire.cached);
    yoke_arena_format(&states);

    int result = YOKE_OK;
    for (uint32_t id = 0; id < layout->wire.regions && result == YOKE_OK; id++) {
        if (directory.system->regions[id].heap)
            result = heap_make_for_region(id, &heaps[id]);
    }
    return result;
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
    *state = states.memory + offset;
    yoke_clear(*state, size + sizeof(yoke_word) - 1);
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
    return heap_take_storage(heaps[region], size, alignment, pointer);
}

void storage_give(yoke_pointer pointer)
{
    heap_give_storage(heaps[pointer >> yoke_local.layout.region_shift], pointer);
}

json_t *storage_describe(void)
{
    json_t *rows = json_array();
    for (int id = 0; id < directory.system->region_count; id++) {
        const struct system_region *region = &directory.system->regions[id];
        struct yoke_arena_stats stats = {0};
        if (region->heap)
            stats = heap_stats(heaps[id]);
        json_array_append_new(rows, json_pack("{so sI sI sb sb}", "name", json_text(region->name), "size",
                                              (json_int_t)region->size, "used", (json_int_t)stats.in_use,
                                              "heap", region->heap, "cached", region->cached));
    }
    return rows;
}
