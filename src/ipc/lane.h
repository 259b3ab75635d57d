/* What the two ends of a queue, and the supervisor, have in common. */
#ifndef YOKE_IPC_LANE_H
#define YOKE_IPC_LANE_H

#include "ipc/queue_wire.h"
#include "memory/message.h"

YOKE_HOT struct yoke_wire_queue *yoke_queue_at(uint32_t index)
{
    return yoke_area(yoke_local.layout.queue_table + index * yoke_local.layout.queue_bytes);
}

/* The shared state of a queue, or NULL if the handle is not that of a living one. */
struct yoke_wire_queue *yoke_queue_find(yoke_handle handle);

/* The queue that has this index now, if `core` reads it; else YOKE_NO_HANDLE. For interfaces whose ids have
 * no room for a generation. */
YOKE_HOT yoke_handle yoke_queue_with_index(uint32_t index, uint32_t core)
{
    if (YOKE_UNLIKELY(index >= yoke_local.layout.queues))
        return YOKE_NO_HANDLE;
    const struct yoke_wire_queue *queue = yoke_queue_at(index);
    yoke_handle handle = yoke_load(&queue->handle);
    return YOKE_LIKELY(yoke_equals(&queue->core, core)) ? handle : YOKE_NO_HANDLE;
}

YOKE_HOT struct yoke_wire_outlet *yoke_outlet(uint32_t member, yoke_handle queue)
{
    struct yoke_wire_outlet *outlets = yoke_area(yoke_local.layout.outlet_table);
    return &outlets[member * yoke_local.layout.queues + yoke_handle_index(queue)];
}

/* NULL for an index out of range, such as YOKE_NO_LANE. */
YOKE_HOT struct yoke_wire_lane *yoke_lane(uint32_t index)
{
    const struct yoke_wire_layout *layout = &yoke_local.layout;
    return index < layout->members * layout->lanes
               ? yoke_area(layout->lane_table + index * layout->lane_bytes)
               : NULL;
}

YOKE_HOT yoke_word *yoke_lane_slot(struct yoke_wire_lane *lane, uint32_t position)
{
    return &lane->slots[position & (yoke_local.layout.lane_slots - 1)];
}

YOKE_HOT uint32_t yoke_lane_lap(uint32_t position)
{
    return !(position & yoke_local.layout.lane_slots);
}

/* Whether a slot that was loaded for this position has been filled for it. */
YOKE_HOT bool yoke_lane_filled(uint32_t slot, uint32_t position)
{
    return (slot & YOKE_REFERENCE_LAP) == yoke_lane_lap(position);
}

/* The position of the next put. Only the lane's sender, or whoever takes its place, may ask. */
uint32_t yoke_lane_tail(struct yoke_wire_lane *lane);

#endif
