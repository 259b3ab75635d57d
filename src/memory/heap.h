/* What the supervisor shares with heap.c: a heap is an arena under a gate. Raw blocks are untagged. A tagged
 * block holds a message, or in a region's heap perhaps another object's storage. */
#ifndef YOKE_MEMORY_HEAP_H
#define YOKE_MEMORY_HEAP_H

#include "base/gate.h"
#include "memory/arena.h"
#include "memory/heap_wire.h"
#include "memory/message.h"

/* A private, checked copy of what never changes. */
struct yoke_heap_view {
    yoke_heap handle;
    yoke_pointer memory;
    yoke_word *unsound;
    yoke_word *allocators;
    struct yoke_arena arena;
    struct yoke_guard guard;
};

static inline uint32_t yoke_heap_control_bytes(uint32_t size, uint32_t granule)
{
    return yoke_arena_control_bytes(size, granule) + (size / granule + 3) / 4 * 4;
}

/* The word of `allocators` for the block at `offset`, and the place of its byte in there. */
YOKE_HOT yoke_word *yoke_heap_allocator(const struct yoke_heap_view *view, uint32_t offset, uint32_t *shift)
{
    uint32_t granule = offset >> view->arena.shift;
    *shift = granule % 4 * 8;
    return &view->allocators[granule / 4];
}

/* `shape` is trusted. */
void yoke_heap_view_from(yoke_heap heap, struct yoke_wire_heap *state,
                         const struct yoke_wire_heap_shape *shape, struct yoke_heap_view *view);

/* From a message's block to the message. */
static inline uint32_t yoke_heap_gap(const struct yoke_heap_view *view)
{
    return (((YOKE_MESSAGE_HEADER - 1) >> view->arena.shift) + 1) << view->arena.shift;
}

/* With the gate held, these two bracket any use of the arena. The second passes `result` on. */
YOKE_HOT void yoke_heap_begin(const struct yoke_heap_view *view)
{
    if (YOKE_UNLIKELY(yoke_peek(view->unsound)))
        yoke_arena_repair(&view->arena);
    yoke_poke(view->unsound, 1);
    yoke_release(); /* the mark before any change */
}

YOKE_HOT int yoke_heap_end(const struct yoke_heap_view *view, int result)
{
    yoke_store(view->unsound, result == YOKE_ERROR_CORRUPT);
    return result;
}

#endif
