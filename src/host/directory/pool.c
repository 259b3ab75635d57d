/* The supervisor's part in pools: building shelves, and getting back what a departed member had. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/internal.h"
#include "memory/pool_wire.h"

#define SMALL_SHELF 64u /* below this many blocks a member keeps only what it frees, and raids are cheap */
#define BATCH_MAX 256U

struct shelf {
    struct yoke_wire_shelf_shape shape;
    uint32_t stride;
    uint32_t known_free; /* once the pool is closed, blocks below this one have been seen free */
    bool first;
};

static uint32_t power_of_two_from(uint32_t count)
{
    uint32_t power = 1;
    while (power < count)
        power *= 2;
    return power;
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Large batches make refills rare, but all cores together should keep no more than half of the blocks. */
static uint32_t batch_for(uint32_t count, uint32_t slots)
{
    uint32_t cores = yoke_local.layout.cores < 2 ? 2 : least(yoke_local.layout.cores, SMALL_SHELF / 4);
    return count < SMALL_SHELF ? 1 : least(count / (2 * cores), least(slots / 2, BATCH_MAX));
}

static uint32_t share_bytes(uint32_t slots)
{
    size_t bytes = offsetof(struct yoke_wire_share, slots) + slots * sizeof(yoke_word);
    return (uint32_t)((bytes + YOKE_WIRE_LINE - 1) / YOKE_WIRE_LINE * YOKE_WIRE_LINE);
}

static struct yoke_wire_share *share_of(const struct object *object, uint32_t member)
{
    const struct shelf *shelf = object->data;
    return yoke_shelf_share(object->state, shelf->shape.share_bytes, member);
}

static yoke_pointer block_of(const struct shelf *shelf, uint32_t block)
{
    return shelf->shape.start + block * shelf->stride + YOKE_MESSAGE_HEADER;
}

/* The header of one of the shelf's blocks, or NULL for any other pointer. */
static struct yoke_wire_message *header_at(const struct shelf *shelf, yoke_pointer pointer)
{
    uint32_t offset = pointer - block_of(shelf, 0);
    if (offset > shelf->shape.span || offset % shelf->stride)
        return NULL;
    return message_header_now(pointer);
}

static struct object *next_shelf(const struct object *object)
{
    const struct shelf *shelf = object->data;
    return shelf ? object_find(shelf->shape.next) : NULL;
}

/* `start` is where the first block's gap begins. */
static int build_shelf(struct object *object, const struct yoke_pool_plan *plan, uint32_t size_index,
                       yoke_pointer start)
{
    struct shelf *shelf = object->data = calloc(1, sizeof *shelf);
    if (!shelf)
        return YOKE_ERROR_SYSTEM;
    uint32_t count = plan->blocks[size_index].count;
    uint32_t depot_slots = power_of_two_from(count);
    uint32_t slots = least(depot_slots, yoke_local.layout.lane_slots);
    shelf->first = size_index == 0;
    shelf->stride = plan->gap + plan->blocks[size_index].size;
    shelf->shape = (struct yoke_wire_shelf_shape){
        .block_size = plan->blocks[size_index].size,
        .count = count,
        .start = start + plan->gap - YOKE_MESSAGE_HEADER,
        .span = (count - 1) * shelf->stride,
        .share_bytes = share_bytes(slots),
        .share_mask = slots - 1,
        .depot_mask = depot_slots - 1,
        .batch = batch_for(count, slots),
        .fenced = count < SMALL_SHELF || region_has_firmware(object->region),
        .serial = object->serial,
    };
    uint32_t members = yoke_local.layout.members;
    int result = object_take_state(object, (uint32_t)sizeof(struct yoke_wire_shelf) +
                                               members * shelf->shape.share_bytes + share_bytes(depot_slots));
    if (result < 0)
        return result;

    struct yoke_wire_share *depot = share_of(object, members);
    for (uint32_t block = 0; block < count; block++) {
        yoke_pointer pointer = block_of(shelf, block);
        struct yoke_wire_message *header = header_at(shelf, pointer);
        *header = (struct yoke_wire_message){.check = pointer ^ YOKE_MESSAGE_MAGIC,
                                             .origin = object->handle,
                                             .capacity = shelf->shape.block_size};
        yoke_region_write_back(pointer, header, sizeof *header);
        depot->slots[block] = pointer;
    }
    depot->tail = depot->settled = count;
    return YOKE_OK;
}

static bool overlaps_a_pool(yoke_pointer start, uint32_t size)
{
    for (struct object *other = object_next(NULL); other; other = object_next(other)) {
        const struct shelf *shelf = other->kind == &pool_kind ? other->data : NULL;
        if (shelf && start < block_of(shelf, shelf->shape.count - 1) + shelf->shape.block_size &&
            shelf->shape.start < start + size)
            return true;
    }
    return false;
}

static int find_room(struct object *pool, const struct yoke_wire_pool_request *wanted,
                     const struct yoke_pool_plan *plan, yoke_pointer *start)
{
    if (wanted->memory == YOKE_NULL_POINTER) {
        int result = storage_take(wanted->region, plan->bytes, plan->alignment, &pool->storage);
        *start = pool->storage;
        return result;
    }
    *start = (wanted->memory + plan->alignment - 1) & -plan->alignment;
    if (*start >> yoke_local.layout.region_shift != wanted->region || !yoke_bytes_at(*start, plan->bytes))
        return YOKE_ERROR_ARGUMENT;
    return overlaps_a_pool(*start, plan->bytes) ? YOKE_ERROR_EXISTS : YOKE_OK;
}

static void mark_opener(struct object *pool, uint32_t member, bool open)
{
    for (struct object *object = pool; object; object = next_shelf(object)) {
        yoke_word *word = &((struct yoke_wire_shelf *)object->state)->openers[member / 32];
        uint32_t bit = 1u << member % 32;
        yoke_poke(word, open ? yoke_peek(word) | bit : yoke_peek(word) & ~bit);
    }
}

static int create(struct object *pool, struct request *request)
{
    struct yoke_wire_pool_request wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    if (request->size != sizeof wanted || wanted.region >= yoke_local.layout.regions)
        return YOKE_ERROR_ARGUMENT;
    if (!member_sees(request->member, wanted.region))
        return YOKE_ERROR_UNREACHABLE;
    struct yoke_pool_plan plan;
    yoke_pointer start = 0;
    int result = yoke_pool_plan(&wanted, directory.layout.regions[wanted.region].line, &plan);
    if (result == YOKE_OK)
        result = find_room(pool, &wanted, &plan, &start);

    struct object *object = pool;
    for (uint32_t index = 0; result == YOKE_OK && object && index < plan.sizes; index++) {
        object->region = wanted.region;
        result = build_shelf(object, &plan, index, start);
        struct object *next = NULL;
        if (result == YOKE_OK && index + 1 < plan.sizes)
            result = object_make(YOKE_KIND_POOL, &next);
        if (result < 0)
            break;
        struct shelf *shelf = object->data;
        shelf->shape.next = next ? next->handle : YOKE_NO_HANDLE;
        shelf->shape.checksum = object->state_size - yoke_wire_sum(&shelf->shape, sizeof shelf->shape);
        ((struct yoke_wire_shelf *)object->state)->shape = shelf->shape;
        if (object != pool)
            object_publish(object);
        if (next)
            memcpy(next->name, pool->name, sizeof next->name);
        start += shelf->stride * shelf->shape.count;
        object = next;
    }
    if (result == YOKE_OK)
        mark_opener(pool, request->member, true);
    return result;
}

static int open_pool(struct object *object, struct request *request)
{
    if (!((const struct shelf *)object->data)->first)
        return YOKE_ERROR_BAD_HANDLE;
    mark_opener(object, request->member, true);
    return YOKE_OK;
}

static void close_pool(struct object *object, uint32_t member)
{
    mark_opener(object, member, false);
}

/* The member held the gate, so nobody has touched these words since, and writing them twice does no harm. */
static void finish_move(struct object *object, struct yoke_wire_share *share)
{
    uint32_t from = yoke_peek(&share->move_from);
    uint32_t to = yoke_peek(&share->move_to);
    if (from <= yoke_local.layout.members && to <= yoke_local.layout.members) {
        yoke_poke(&share_of(object, from)->head, yoke_peek(&share->move_head));
        yoke_poke(&share_of(object, to)->settled, yoke_peek(&share->move_tail));
        yoke_store(&share_of(object, to)->tail, yoke_peek(&share->move_tail));
    }
    yoke_poke(&share->moving, 0);
}

/* Finishes a push or undoes a pop. Either way the block above the tail ends up in the share, unless a raider
 * has it already. */
static void settle(const struct shelf *shelf, struct yoke_wire_share *share, uint32_t member)
{
    uint32_t tail = yoke_peek(&share->tail);
    if (yoke_peek(&share->settled) != tail + 1)
        return;
    yoke_pointer pointer = yoke_peek(&share->slots[tail & shelf->shape.share_mask]);
    struct yoke_wire_message *header = header_at(shelf, pointer);
    uint32_t state = header ? header->state : YOKE_MESSAGE_FREE;
    yoke_acquire(); /* `state` before `head`: a raider moves the head before it uses the block */
    if (header && (state == YOKE_MESSAGE_HELD + member || state == YOKE_MESSAGE_SHARED) &&
        (int32_t)(tail - yoke_peek(&share->head)) >= 0)
        yoke_message_set_state(header, pointer, YOKE_MESSAGE_FREE);
    yoke_store(&share->tail, tail + 1);
}

/* A server may have freed a request just before it would have answered. */
static void look_at_last_free(const struct shelf *shelf, struct yoke_wire_share *share, uint32_t member)
{
    uint32_t tail = yoke_peek(&share->tail);
    const struct yoke_wire_message *header =
        header_at(shelf, yoke_peek(&share->slots[(tail - 1) & shelf->shape.share_mask]));
    if (header && tail != yoke_peek(&share->head) && header->state == YOKE_MESSAGE_FREE)
        queues_note_last_free(header, member);
}

/* The member's share stays as it is: others raid it, and the next holder of its number carries on with it. */
static void take_over(struct object *object, uint32_t member)
{
    struct yoke_wire_share *share = share_of(object, member);
    if (yoke_peek(&share->moving))
        finish_move(object, share);
    settle(object->data, share, member);
    look_at_last_free(object->data, share, member);
    yoke_store(&share->ticket, 0);
}

static void sweep(struct object *object, uint32_t departed)
{
    const struct shelf *shelf = object->data;
    bool stuck = false;
    for (uint32_t block = 0; block < shelf->shape.count; block++) {
        yoke_pointer pointer = block_of(shelf, block);
        struct yoke_wire_message *header = header_at(shelf, pointer);
        if (message_is_abandoned(header, pointer, departed) && !stuck)
            stuck = yoke_shelf_free(header + 1, pointer, object->handle,
                                    yoke_port_now() + DIRECTORY_PATIENCE) < 0;
    }
    directory.unfinished |= stuck;
}

static bool shelf_is_busy(struct object *object)
{
    struct shelf *shelf = object->data;
    for (; shelf->known_free < shelf->shape.count; shelf->known_free++) {
        if (header_at(shelf, block_of(shelf, shelf->known_free))->state != YOKE_MESSAGE_FREE)
            return true;
    }
    yoke_acquire(); /* a block is marked free before its push is through */
    for (uint32_t member = 0; member < directory.members_used; member++) {
        const struct yoke_wire_share *share = share_of(object, member);
        if (yoke_peek(&share->settled) != yoke_peek(&share->tail))
            return true;
    }
    return false;
}

/* The first shelf owns the memory and holds the second, and so on, so it answers for them all. */
static bool busy(struct object *object)
{
    const struct shelf *shelf = object->data;
    if (!shelf || !shelf->first)
        return false;
    while (object && !shelf_is_busy(object))
        object = next_shelf(object);
    return object;
}

/* Tells the cache checker that memory which the program lent to the pool is no longer messages. */
__attribute__((unused)) static void release_blocks(const struct shelf *shelf)
{
    if (shelf && shelf->shape.count)
        YOKE_CHECK(yoke_check_released(yoke_bytes_at(shelf->shape.start, 0),
                                       shelf->shape.span + YOKE_MESSAGE_HEADER + shelf->shape.block_size));
}

static void destroy(struct object *object)
{
    YOKE_CHECK(release_blocks(object->data));
    struct object *next = next_shelf(object);
    if (next)
        object_drop(next);
}

static void count_blocks(struct object *object, json_t *rows)
{
    const struct shelf *shelf = object->data;
    for (uint32_t block = 0; block < shelf->shape.count; block++)
        holdings_count_message(rows, object, header_at(shelf, block_of(shelf, block)));
}

static void describe(struct object *object, json_t *row)
{
    const struct shelf *shelf = object->data;
    yoke_pool_stats stats = {0};
    yoke_pool_describe(object->handle, 0, &stats);
    json_object_update_new(row, json_pack("{so sI sI sI}", "region",
                                          json_text(directory.system->regions[object->region].name),
                                          "block_size", (json_int_t)shelf->shape.block_size, "blocks",
                                          (json_int_t)shelf->shape.count, "free", (json_int_t)stats.free));
}

const struct kind pool_kind = {
    .title = "pools",
    .create = create,
    .open = open_pool,
    .close = close_pool,
    .take_over = take_over,
    .sweep = sweep,
    .busy = busy,
    .destroy = destroy,
    .count_blocks = count_blocks,
    .describe = describe,
};
