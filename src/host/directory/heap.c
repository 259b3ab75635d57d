/* The supervisor's part in heaps: building them, lending objects their storage, and getting back the messages
 * of a departed member. It waits only briefly for a heap's gate, and otherwise puts the job off. */
#include "host/directory/heap.h"

#include <stdlib.h>
#include <string.h>

#include "host/directory/gate.h"
#include "memory/heap.h"

#define NO_BLOCK UINT32_MAX

struct heap {
    struct yoke_heap_view view;
    bool of_region;
    /* The offset of storage that waits to be freed, or NO_BLOCK. Its first word is the offset of the next. */
    uint32_t returned;
};

static uint32_t capacity_of(const struct heap *heap)
{
    return heap->view.arena.granules << heap->view.arena.shift;
}

static yoke_word *first_word_of(const struct heap *heap, uint32_t offset)
{
    return (yoke_word *)(void *)(heap->view.arena.memory + offset);
}

static yoke_pointer pointer_in(const struct heap *heap, uint32_t offset)
{
    return heap->view.memory + offset + yoke_heap_gap(&heap->view);
}

/* Where the header is if the block at `offset` holds a message. */
static struct yoke_wire_message *header_in(const struct heap *heap, uint32_t offset)
{
    if (offset + yoke_heap_gap(&heap->view) > capacity_of(heap))
        return NULL;
    return message_header_now(pointer_in(heap, offset));
}

static bool holds_message(const struct heap *heap, uint32_t offset)
{
    const struct yoke_wire_message *header = header_in(heap, offset);
    return header && header->check == (pointer_in(heap, offset) ^ YOKE_MESSAGE_MAGIC) &&
           header->origin == heap->view.handle;
}

/* The first block from `offset` on that holds a message, or NO_BLOCK. Safe without the gate. */
static uint32_t message_from(const struct heap *heap, uint32_t offset)
{
    while (yoke_arena_next_tagged(&heap->view.arena, &offset)) {
        if (holds_message(heap, offset))
            return offset;
        offset++;
    }
    return NO_BLOCK;
}

static void free_block(struct heap *heap, uint32_t offset)
{
    if (yoke_arena_free(&heap->view.arena, offset) != YOKE_ERROR_CORRUPT)
        return;
    yoke_arena_repair(&heap->view.arena);
    yoke_arena_free(&heap->view.arena, offset); /* unless the first try got that far */
}

static void free_returned(struct heap *heap)
{
    struct yoke_arena_block block;
    while (yoke_arena_block(&heap->view.arena, heap->returned, &block) == YOKE_OK && block.tagged) {
        uint32_t offset = heap->returned;
        heap->returned = *first_word_of(heap, offset);
        free_block(heap, offset);
    }
    heap->returned = NO_BLOCK;
}

static int hold(struct heap *heap)
{
    int result = yoke_guard_enter_until(&heap->view.guard, yoke_port_now() + DIRECTORY_PATIENCE);
    directory.unfinished |= result == YOKE_ERROR_TIMEOUT;
    if (result < 0)
        return result;
    yoke_heap_begin(&heap->view);
    free_returned(heap);
    return YOKE_OK;
}

static int release(struct heap *heap, int result)
{
    yoke_heap_end(&heap->view, result);
    yoke_guard_leave(&heap->view.guard);
    return result;
}

int heap_take_storage(struct object *object, uint32_t size, uint32_t alignment, yoke_pointer *pointer)
{
    struct heap *heap = object->data;
    uint32_t offset = 0;
    int result = hold(heap);
    if (result < 0)
        return result;
    uint32_t gap = yoke_heap_gap(&heap->view);
    result = yoke_arena_reserve(&heap->view.arena, size > gap ? size : gap, alignment, &offset);
    if (result < 0)
        return release(heap, result);
    /* The tag keeps yoke_heap_free() off it, and an earlier message's header must not make it look like one.
     */
    struct yoke_wire_message *header = header_in(heap, offset);
    header->check = 0;
    yoke_region_write_back(heap->view.memory, header, sizeof *header);
    yoke_arena_commit(&heap->view.arena, offset, true);
    *pointer = heap->view.memory + offset;
    return release(heap, YOKE_OK);
}

void heap_give_storage(struct object *object, yoke_pointer pointer)
{
    struct heap *heap = object->data;
    yoke_word *link = first_word_of(heap, pointer - heap->view.memory);
    bool was_stuck = heap->returned != NO_BLOCK;
    yoke_region_invalidate(pointer, link, sizeof *link);
    *link = heap->returned;
    yoke_region_write_back(pointer, link, sizeof *link);
    heap->returned = pointer - heap->view.memory;
    if (!was_stuck && hold(heap) == YOKE_OK)
        release(heap, YOKE_OK);
}

struct yoke_arena_stats heap_stats(const struct object *object)
{
    const struct heap *heap = object->data;
    struct yoke_arena_stats stats = {.capacity = capacity_of(heap)};
    yoke_arena_stats(&heap->view.arena, &stats);
    return stats;
}

static int build(struct object *object, yoke_pointer memory, uint32_t size, yoke_gate gate)
{
    uint32_t granule = directory.layout.regions[object->region].line;
    struct heap *heap = object->data = calloc(1, sizeof *heap);
    if (!heap)
        return YOKE_ERROR_SYSTEM;
    heap->returned = NO_BLOCK;
    int result = object_take_state(object, (uint32_t)sizeof(struct yoke_wire_heap) +
                                               yoke_heap_control_bytes(size, granule));
    if (result < 0)
        return result;
    struct yoke_wire_heap *state = object->state;
    struct yoke_wire_heap_shape shape = {.memory = memory, .size = size, .granule = granule};
    shape.checksum = object->state_size - yoke_wire_sum(&shape, sizeof shape);
    state->shape = shape;
    yoke_heap_view_from(object->handle, state, &shape, &heap->view);
    yoke_arena_format(&heap->view.arena);
    return guard_open(object, gate, &heap->view.guard, &state->guard);
}

int heap_make_for_region(uint32_t region, struct object **object)
{
    int result = object_make(YOKE_KIND_HEAP, object);
    if (result < 0)
        return result;
    const struct yoke_wire_region *wire = &directory.layout.regions[region];
    (*object)->region = region;
    memcpy((*object)->name, wire->name, sizeof wire->name);
    result = build(*object, region << yoke_local.layout.region_shift, wire->size, YOKE_NO_HANDLE);
    if (result < 0)
        return result;
    ((struct heap *)(*object)->data)->of_region = true;
    object_publish(*object);
    yoke_store(&yoke_local.header->heaps[region], (*object)->handle);
    return YOKE_OK;
}

/* A heap may lie in a block of a larger one, but not across its edge or on top of it. */
static bool clashes_with_a_heap(yoke_pointer start, uint32_t size)
{
    for (struct object *other = object_next(NULL); other; other = object_next(other)) {
        const struct heap *heap = other->kind == &heap_kind ? other->data : NULL;
        if (!heap || heap->of_region)
            continue;
        uint64_t end = (uint64_t)start + size;
        uint64_t other_end = (uint64_t)heap->view.memory + capacity_of(heap);
        if (start >= other_end || end <= heap->view.memory)
            continue;
        struct yoke_arena_stats stats = heap_stats(other);
        if (start < heap->view.memory || end > other_end || stats.in_use < size)
            return true;
    }
    return false;
}

static int find_room(struct object *object, struct yoke_wire_heap_request *wanted)
{
    uint32_t line = directory.layout.regions[wanted->region].line;
    if (wanted->memory == YOKE_NULL_POINTER) {
        int result = storage_take(wanted->region, wanted->size, line, &object->storage);
        wanted->memory = object->storage;
        wanted->size = (wanted->size + line - 1) & -line;
        return result;
    }
    uint32_t skipped = -wanted->memory & (line - 1);
    if (wanted->memory >> yoke_local.layout.region_shift != wanted->region ||
        !yoke_bytes_at(wanted->memory, wanted->size) || wanted->size < skipped + line)
        return YOKE_ERROR_ARGUMENT;
    wanted->memory += skipped;
    wanted->size = (wanted->size - skipped) & -line;
    return clashes_with_a_heap(wanted->memory, wanted->size) ? YOKE_ERROR_EXISTS : YOKE_OK;
}

static int create(struct object *object, struct request *request)
{
    struct yoke_wire_heap_request wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    if (request->size != sizeof wanted || wanted.region >= yoke_local.layout.regions || !wanted.size)
        return YOKE_ERROR_ARGUMENT;
    if (!member_sees(request->member, wanted.region))
        return YOKE_ERROR_UNREACHABLE;
    object->region = wanted.region;
    int result = find_room(object, &wanted);
    return result < 0 ? result : build(object, wanted.memory, wanted.size, wanted.gate);
}

/* The departed member's messages cannot wait for the gate: its last put has to be finished, and its number
 * may be given out again. Those that need freeing pass to the supervisor, for a later sweep. */
static void claim_messages_of(const struct heap *heap, uint32_t departed)
{
    for (uint32_t at = message_from(heap, 0); at != NO_BLOCK; at = message_from(heap, at + 1)) {
        struct yoke_wire_message *header = header_in(heap, at);
        if ((header->state & YOKE_MESSAGE_MEMBER) == departed && holds_message(heap, at))
            message_is_abandoned(header, pointer_in(heap, at), departed);
    }
}

static void sweep(struct object *object, uint32_t departed)
{
    struct heap *heap = object->data;
    if (heap->returned == NO_BLOCK && !yoke_peek(heap->view.unsound) && message_from(heap, 0) == NO_BLOCK)
        return;
    if (hold(heap) < 0) {
        claim_messages_of(heap, departed);
        return;
    }
    for (uint32_t at = message_from(heap, 0); at != NO_BLOCK; at = message_from(heap, at + 1)) {
        struct yoke_wire_message *header = header_in(heap, at);
        if (header->state == YOKE_MESSAGE_FREE ||
            message_is_abandoned(header, pointer_in(heap, at), departed)) {
            yoke_message_set_state(header, pointer_in(heap, at), YOKE_MESSAGE_FREE);
            free_block(heap, at);
        }
    }
    release(heap, YOKE_OK);
}

/* Whoever frees the last message is done with the state only once `unsound` is clear again. */
static bool busy(struct object *object)
{
    struct heap *heap = object->data;
    if (message_from(heap, 0) != NO_BLOCK)
        return true;
    yoke_acquire();
    if (!yoke_peek(heap->view.unsound))
        return false;
    int result = hold(heap);
    if (result == YOKE_OK)
        release(heap, result);
    return result == YOKE_ERROR_TIMEOUT;
}

static void destroy(struct object *object)
{
    const struct heap *heap = object->data;
    if (heap)
        guard_close(&heap->view.guard);
}

static void count_blocks(struct object *object, json_t *rows)
{
    const struct heap *heap = object->data;
    for (uint32_t at = message_from(heap, 0); at != NO_BLOCK; at = message_from(heap, at + 1))
        holdings_count_message(rows, object, header_in(heap, at));
    struct yoke_arena_block block;
    for (uint32_t at = 0, shift; yoke_arena_block(&heap->view.arena, at, &block) == YOKE_OK && block.size;
         at += block.size) {
        if (!block.used || block.tagged)
            continue;
        uint32_t cores = yoke_peek(yoke_heap_allocator(&heap->view, at, &shift));
        holdings_count_raw(rows, object, (uint8_t)(cores >> shift));
    }
}

static void describe(struct object *object, json_t *row)
{
    struct yoke_arena_stats stats = heap_stats(object);
    json_object_update_new(row,
                           json_pack("{so sI sI sI sI sI}", "region",
                                     json_text(directory.system->regions[object->region].name), "size",
                                     (json_int_t)stats.capacity, "used", (json_int_t)stats.in_use, "peak",
                                     (json_int_t)stats.peak, "largest_free", (json_int_t)stats.largest_free,
                                     "failures", (json_int_t)stats.failures));
}

const struct kind heap_kind = {
    .title = "heaps",
    .create = create,
    .sweep = sweep,
    .busy = busy,
    .destroy = destroy,
    .count_blocks = count_blocks,
    .describe = describe,
};
