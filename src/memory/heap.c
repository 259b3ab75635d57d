/* Shared heaps, as members use them. */
#include "memory/heap.h"

#include "base/ask.h"
#include "memory/heap_message.h"

/* Firmware has no room for views, and makes one for each call. */
static struct kept_view {
    yoke_heap handle;
    struct yoke_tenure tenure;
    struct yoke_heap_view view;
} views[YOKE_PORT_FAST_PATHS ? YOKE_PORT_OBJECTS : 1];
static const struct yoke_module module = {.table = views, .size = sizeof views};

struct held_heap {
    const struct yoke_heap_view *view;
    struct yoke_guard guard;
    struct yoke_heap_view own_view;
};

static struct yoke_wire_heap *state_of(yoke_heap heap, uint32_t *size)
{
    struct yoke_wire_heap *state = yoke_object_state(heap, YOKE_KIND_HEAP, size);
    return state && *size >= sizeof *state ? state : NULL;
}

void yoke_heap_view_from(yoke_heap heap, struct yoke_wire_heap *state,
                         const struct yoke_wire_heap_shape *shape, struct yoke_heap_view *view)
{
    view->handle = heap;
    view->memory = shape->memory;
    view->unsound = &state->unsound;
    view->allocators =
        state->control + yoke_arena_control_bytes(shape->size, shape->granule) / sizeof(yoke_word);
    view->guard = yoke_guard_from(&state->guard);
    yoke_arena_view(&view->arena, (void *)state->control, yoke_bytes_at(shape->memory, shape->size),
                    shape->size, shape->granule, yoke_local.layout.cached,
                    yoke_region_at(shape->memory)->cached);
}

static int load_view(yoke_heap heap, struct yoke_heap_view *view)
{
    uint32_t size = 0;
    struct yoke_wire_heap *state = state_of(heap, &size);
    if (!state)
        return yoke_local.header ? YOKE_ERROR_BAD_HANDLE : YOKE_ERROR_NOT_ATTACHED;
    struct yoke_wire_heap_shape shape;
    yoke_fetch(&shape, &state->shape, sizeof shape);
    if (yoke_wire_sum(&shape, sizeof shape) != size || shape.granule < YOKE_ARENA_GRANULE_MIN ||
        (shape.granule & (shape.granule - 1)) || shape.memory % shape.granule ||
        yoke_heap_control_bytes(shape.size, shape.granule) > size - sizeof *state)
        return YOKE_ERROR_CORRUPT;
    if (!yoke_bytes_at(shape.memory, shape.size))
        return YOKE_ERROR_UNREACHABLE;
    yoke_heap_view_from(heap, state, &shape, view);
    return YOKE_OK;
}

YOKE_HOT struct kept_view *slot_for(yoke_heap heap)
{
    return &views[yoke_handle_index(heap) % (sizeof views / sizeof *views)];
}

YOKE_HOT bool shows(const struct kept_view *slot, yoke_heap heap)
{
    return __atomic_load_n(&slot->handle, __ATOMIC_ACQUIRE) == heap && heap != YOKE_NO_HANDLE &&
           yoke_tenure_goes_on(&slot->tenure);
}

YOKE_COLD int load_and_keep(yoke_heap heap, struct yoke_heap_view *view)
{
    struct yoke_tenure tenure;
    bool keep = YOKE_PORT_FAST_PATHS && yoke_tenure_of(heap, &tenure);
    int result = load_view(heap, view);
    if (result < 0 || !keep)
        return result;
    struct kept_view *slot = slot_for(heap);
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    if (!shows(slot, heap)) {
        yoke_local.modules[YOKE_KIND_HEAP] = &module;
        slot->view = *view;
        yoke_tenure_publish(&slot->tenure, tenure);
        __atomic_store_n(&slot->handle, heap, __ATOMIC_RELEASE);
    }
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    return YOKE_OK;
}

YOKE_HOT int hold(yoke_heap heap, struct held_heap *held)
{
    const struct yoke_heap_view *view = &slot_for(heap)->view;
    if (YOKE_UNLIKELY(!YOKE_PORT_FAST_PATHS || !shows(slot_for(heap), heap))) {
        int result = load_and_keep(heap, &held->own_view);
        if (result < 0)
            return result;
        view = &held->own_view;
    }
    held->view = view;
    held->guard = view->guard;
    int result = yoke_guard_enter(&held->guard);
    if (YOKE_LIKELY(result == YOKE_OK))
        yoke_heap_begin(view);
    return result;
}

YOKE_HOT int release(const struct held_heap *held, int result)
{
    yoke_heap_end(held->view, result);
    yoke_guard_leave(&held->guard);
    return result;
}

/* Sizes that an arena cannot express become one that no arena can hold. */
static uint32_t at_most(size_t value, uint32_t most)
{
    return value < most ? (uint32_t)value : most;
}

/* For the status. A core mostly gets back its own blocks, and then the line stays shared. */
YOKE_HOT void sign_block(const struct yoke_heap_view *view, uint32_t offset)
{
    uint32_t shift;
    yoke_word *word = yoke_heap_allocator(view, offset, &shift);
    uint32_t cores = yoke_peek(word);
    uint32_t difference = (uint8_t)(cores >> shift ^ yoke_local.core);
    if (difference)
        yoke_poke(word, cores ^ difference << shift);
}

int yoke_heap_alloc(yoke_heap heap, size_t size, size_t alignment, void **block)
{
    struct held_heap held;
    uint32_t offset = 0;
    if (!block)
        return YOKE_ERROR_ARGUMENT;
    *block = NULL;
    int result = alignment > INT32_MAX ? YOKE_ERROR_ARGUMENT : hold(heap, &held);
    if (result < 0)
        return result;
    result = yoke_arena_alloc(&held.view->arena, at_most(size, UINT32_MAX), (uint32_t)alignment, &offset);
    if (result == YOKE_OK) {
        sign_block(held.view, offset);
        *block = held.view->arena.memory + offset;
    }
    return release(&held, result);
}

/* Gives the size of the allocated block at an address, if its tag is the expected one. */
YOKE_HOT int find_block(const struct yoke_heap_view *view, uintptr_t address, bool tagged, uint32_t *offset)
{
    struct yoke_arena_block block;
    *offset = at_most(address - (uintptr_t)view->arena.memory, UINT32_MAX);
    int result = yoke_arena_block(&view->arena, *offset, &block);
    if (result < 0)
        return result;
    if (!block.used)
        return YOKE_ERROR_NOT_OWNER;
    return block.tagged == tagged ? (int)block.size : YOKE_ERROR_FOREIGN;
}

/* A dirty line left in this core's cache would later land on the block's next holder. */
YOKE_HOT int free_block(const struct yoke_heap_view *view, uint32_t offset, int size)
{
    yoke_region_invalidate(view->memory, view->arena.memory + offset, (size_t)size);
    return yoke_arena_free(&view->arena, offset);
}

int yoke_heap_free(yoke_heap heap, void *block)
{
    struct held_heap held;
    uint32_t offset = 0;
    int result = hold(heap, &held);
    if (result < 0)
        return result;
    int size = find_block(held.view, (uintptr_t)block, false, &offset);
    return release(&held, size < 0 ? size : free_block(held.view, offset, size));
}

int yoke_heap_block_size(yoke_heap heap, const void *block)
{
    struct held_heap held;
    uint32_t offset = 0;
    int result = hold(heap, &held);
    return result < 0 ? result : release(&held, find_block(held.view, (uintptr_t)block, false, &offset));
}

int yoke_heap_alloc_message(yoke_heap heap, size_t size, void **message)
{
    struct held_heap held;
    uint32_t offset = 0;
    if (!message)
        return YOKE_ERROR_ARGUMENT;
    *message = NULL;
    int result = hold(heap, &held);
    if (result < 0)
        return result;
    const struct yoke_heap_view *view = held.view;
    uint32_t gap = yoke_heap_gap(view);
    /* An empty message gets a line too, so that its pointer lies in its block. */
    uint32_t last_byte = size ? at_most(size - 1, UINT32_MAX - gap - 1) : 0;
    result = yoke_arena_reserve(&view->arena, gap + last_byte + 1, 0, &offset);
    if (result < 0)
        return release(&held, result);

    yoke_pointer pointer = view->memory + offset + gap;
    *message = view->arena.memory + offset + gap;
    struct yoke_wire_message *header = yoke_header_of(*message);
    header->check = pointer ^ YOKE_MESSAGE_MAGIC;
    header->origin = heap;
    header->capacity = ((last_byte >> view->arena.shift) + 1) << view->arena.shift;
    yoke_message_begin(header, pointer, (uint32_t)size);
    yoke_arena_commit(&view->arena, offset, true);
    return release(&held, YOKE_OK);
}

int yoke_heap_take_back(void *message, yoke_pointer pointer, yoke_handle origin)
{
    struct held_heap held;
    uint32_t offset = 0;
    int result = hold(origin, &held);
    if (result < 0)
        return result == YOKE_ERROR_BAD_HANDLE ? YOKE_ERROR_FOREIGN : result;
    int size = find_block(held.view, (uintptr_t)message - yoke_heap_gap(held.view), true, &offset);
    if (size < 0)
        return release(&held, size);
    /* Should we die between these two, a sweep frees the block. */
    yoke_message_set_state(yoke_header_of(message), pointer, YOKE_MESSAGE_FREE);
    return release(&held, free_block(held.view, offset, size));
}

int yoke_heap_describe(yoke_heap heap, yoke_heap_stats *stats)
{
    struct held_heap held;
    struct yoke_arena_stats figures;
    int result = stats ? hold(heap, &held) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    result = yoke_arena_stats(&held.view->arena, &figures);
    if (result == YOKE_OK)
        *stats = (yoke_heap_stats){.memory = held.view->arena.memory,
                                   .capacity = figures.capacity,
                                   .in_use = figures.in_use,
                                   .peak = figures.peak,
                                   .largest_free = figures.largest_free,
                                   .largest_request = figures.largest_request,
                                   .failures = figures.failures};
    return release(&held, result);
}

int yoke_heap_check(yoke_heap heap)
{
    struct held_heap held;
    int result = hold(heap, &held);
    return result < 0 ? result : release(&held, yoke_arena_check(&held.view->arena));
}

int yoke_heap_reset(yoke_heap heap)
{
    struct held_heap held;
    int result = hold(heap, &held);
    if (result < 0)
        return result;
    const struct yoke_arena *arena = &held.view->arena;
    if (heap == yoke_heap_of_region((int)(held.view->memory >> yoke_local.layout.region_shift)))
        return release(&held, YOKE_ERROR_STATE);
    yoke_region_invalidate(held.view->memory, arena->memory, arena->granules << arena->shift);
    yoke_arena_format(arena);
    return release(&held, YOKE_OK);
}

yoke_heap yoke_heap_of_region(int region)
{
    return (uint32_t)region < yoke_local.layout.regions ? yoke_load(&yoke_local.header->heaps[region])
                                                        : YOKE_NO_HANDLE;
}

yoke_gate yoke_heap_gate(yoke_heap heap)
{
    uint32_t size = 0;
    const struct yoke_wire_heap *state = state_of(heap, &size);
    return state ? yoke_guard_users_gate(&state->guard) : YOKE_NO_HANDLE;
}

int yoke_heap_create_with(const char *name, const yoke_heap_config *config, yoke_heap *heap)
{
    /* The supervisor refuses a size of 0. */
    struct yoke_wire_heap_request request = {.memory = YOKE_NULL_POINTER};
    if (config) {
        request.memory = yoke_pointer_to(config->memory);
        request.size = config->memory && request.memory == YOKE_NULL_POINTER ? 0 : config->size;
        request.region = (uint32_t)config->region;
        request.gate = config->gate;
    }
    return yoke_ask_create(YOKE_KIND_HEAP, name, &request, sizeof request, heap);
}

int yoke_heap_create(const char *name, uint32_t size, yoke_heap *heap)
{
    return yoke_heap_create_with(name, &(yoke_heap_config){.size = size}, heap);
}

int yoke_heap_open(const char *name, yoke_time deadline, yoke_heap *heap)
{
    return yoke_ask_open(YOKE_KIND_HEAP, name, deadline, heap);
}

int yoke_heap_open_handle(yoke_heap heap)
{
    return yoke_ask_open_handle(YOKE_KIND_HEAP, heap);
}

int yoke_heap_close(yoke_heap heap)
{
    return yoke_ask_close(YOKE_KIND_HEAP, heap);
}
