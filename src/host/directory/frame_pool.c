/* The supervisor's part in frame pools: building them, and freeing the frames that nobody else ever will. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "host/directory/frame.h"

static const struct yoke_wire_frame_pool_shape *shape_of(const struct object *pool)
{
    return pool->data;
}

static struct yoke_wire_frame_ledger *ledger_at(const struct yoke_wire_frame_pool_shape *shape,
                                                uint32_t index)
{
    yoke_pointer pointer = shape->start + shape->first_header + index * shape->header_stride;
    struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(yoke_bytes_at(pointer, 0));
    yoke_region_invalidate(pointer, ledger, sizeof *ledger);
    return ledger;
}

static void write_headers(const struct object *pool, const struct yoke_wire_frame_pool_request *wanted)
{
    const struct yoke_wire_frame_pool_shape *shape = shape_of(pool);
    yoke_frame first = {.format = wanted->format, .width = wanted->width, .height = wanted->height};
    for (uint32_t plane = 0; plane < shape->planes; plane++) {
        first.planes[plane].length = wanted->planes[plane].size;
        first.planes[plane].stride = wanted->planes[plane].stride;
    }
    for (uint32_t index = 0; index < shape->headers; index++) {
        struct yoke_wire_frame_ledger *ledger = ledger_at(shape, index);
        *ledger =
            (struct yoke_wire_frame_ledger){.state = YOKE_FRAME_FREE, .pool = pool->handle, .index = index};
        yoke_frame *frame = (yoke_frame *)(ledger + 1);
        yoke_copy(frame, &first, sizeof first);
        volatile uint8_t *extension = yoke_frame_extension(frame);
        for (uint32_t byte = 0; byte < shape->extension; byte++)
            extension[byte] = 0;
        yoke_region_write_back(shape->start, ledger, sizeof *ledger + sizeof first + shape->extension);
    }
}

static int find_room(struct object *pool, const struct yoke_wire_frame_pool_request *wanted,
                     struct yoke_wire_frame_pool_shape *shape)
{
    if (wanted->memory == YOKE_NULL_POINTER) {
        int result = storage_take(wanted->region, shape->bytes, shape->alignment, &pool->storage);
        shape->start = pool->storage;
        return result;
    }
    shape->start = (wanted->memory + shape->alignment - 1) & -shape->alignment;
    if (shape->start >> yoke_local.layout.region_shift != wanted->region ||
        !yoke_bytes_at(shape->start, shape->bytes))
        return YOKE_ERROR_ARGUMENT;
    for (struct object *other = object_next(NULL); other; other = object_next(other)) {
        if (other != pool && other->kind == &frame_pool_kind &&
            shape->start < shape_of(other)->start + shape_of(other)->bytes &&
            shape_of(other)->start < shape->start + shape->bytes)
            return YOKE_ERROR_EXISTS;
    }
    return YOKE_OK;
}

static int create(struct object *pool, struct request *request)
{
    struct yoke_wire_frame_pool_request wanted;
    memcpy(&wanted, request->data, sizeof wanted);
    struct yoke_wire_frame_pool_shape *shape = pool->data = calloc(1, sizeof *shape);
    if (!shape)
        return YOKE_ERROR_SYSTEM;
    int result = request->size == sizeof wanted ? yoke_frame_pool_plan(&wanted, shape) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    if (!member_sees(request->member, wanted.region))
        return YOKE_ERROR_UNREACHABLE;
    pool->region = wanted.region;
    shape->fenced = region_has_firmware(wanted.region);
    shape->user_bytes = (uint32_t)roundup(
        sizeof(struct yoke_wire_frame_user) + shape->count * sizeof(yoke_word), YOKE_WIRE_LINE);
    size_t state = sizeof(struct yoke_wire_frame_pool) + yoke_local.layout.members * shape->user_bytes +
                   shape->headers * sizeof(yoke_word);
    if ((result = find_room(pool, &wanted, shape)) < 0 ||
        (result = object_take_state(pool, (uint32_t)state)) < 0)
        return result;
    shape->checksum = pool->state_size - yoke_wire_sum(shape, sizeof *shape);
    ((struct yoke_wire_frame_pool *)pool->state)->shape = *shape;
    write_headers(pool, &wanted);
    return YOKE_OK;
}

static void forget_settings(struct object *pool, uint32_t member)
{
    struct yoke_wire_frame_user *user = yoke_frame_user(pool->state, shape_of(pool)->user_bytes, member);
    yoke_poke(&user->watermark, 0);
    yoke_poke(&user->untouched, 0);
    yoke_poke(&user->watches, 0);
    yoke_poke(&user->watch_event, 0);
}

/* The member goes on keeping its headers: others take them as from any keeper. */
static void take_over(struct object *pool, uint32_t member)
{
    struct yoke_wire_frame_user *user = yoke_frame_user(pool->state, shape_of(pool)->user_bytes, member);
    forget_settings(pool, member);
    yoke_store(&user->claiming, 0);
    yoke_store(&user->ticket, 0);
}

static bool is_abandoned(const struct yoke_wire_frame_pool_shape *shape, uint32_t index, uint32_t departed)
{
    const struct yoke_wire_frame_ledger *ledger = ledger_at(shape, index);
    uint32_t state = ledger->state;
    if (!yoke_frame_in_queue(state))
        return departed != NO_MEMBER && state == YOKE_FRAME_HELD + departed;
    yoke_acquire();
    uint32_t ticket = ledger->destination;
    uint32_t position = ledger->position;
    yoke_acquire();
    /* If it has moved on, the words above may be of two different puts. */
    return ledger_at(shape, index)->state == state && !frame_can_arrive(state, ticket, position, departed);
}

static void tell_watchers(struct object *pool)
{
    yoke_port_fence(); /* the frames that were freed before `watches` */
    for (uint32_t member = 0; member < directory.members_used; member++) {
        uint32_t core = yoke_peek(&yoke_member(member)->core);
        if (yoke_load(&yoke_frame_user(pool->state, shape_of(pool)->user_bytes, member)->watches) &&
            core < yoke_local.layout.cores)
            members_post_for(yoke_local.member, core, YOKE_WIRE_EVENT_SWEPT, 0);
    }
}

static void sweep(struct object *pool, uint32_t departed)
{
    const struct yoke_wire_frame_pool_shape *shape = shape_of(pool);
    bool freed = false;
    for (uint32_t index = 0; index < shape->headers; index++) {
        if (is_abandoned(shape, index, departed)) {
            yoke_ledger_set_state(ledger_at(shape, index), shape->start, YOKE_FRAME_FREE);
            freed = true;
        }
    }
    if (freed) {
        yoke_members_wake();
        tell_watchers(pool);
    }
}

void frame_pools_sweep(void)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->kind == &frame_pool_kind)
            sweep(object, NO_MEMBER);
    }
}

static uint32_t relays_in(struct object *pool)
{
    uint32_t relays = 0;
    for (uint32_t member = 0; member < directory.members_used; member++) {
        struct yoke_wire_frame_user *user = yoke_frame_user(pool->state, shape_of(pool)->user_bytes, member);
        for (uint32_t original = 0; original < shape_of(pool)->count; original++)
            relays += yoke_load(&user->relays[original]);
    }
    return relays;
}

/* Holders can still duplicate, so this takes the same care as a member's search for duplicates. */
static bool busy(struct object *pool)
{
    uint32_t relays = relays_in(pool);
    for (uint32_t index = 0; index < shape_of(pool)->headers; index++) {
        uint32_t state = ledger_at(shape_of(pool), index)->state;
        yoke_acquire();
        if (yoke_frame_phase(state) == YOKE_FRAME_HELD || yoke_frame_in_queue(state))
            return true;
    }
    return relays_in(pool) != relays;
}

static void describe(struct object *pool, json_t *row)
{
    yoke_frame_pool_stats stats = {0};
    yoke_frame_pool_describe(pool->handle, &stats);
    json_object_update_new(row, json_pack("{so sI sI sI sI sI}", "region",
                                          json_text(directory.system->regions[pool->region].name),
                                          "frame_size", (json_int_t)shape_of(pool)->buffer_stride, "frames",
                                          (json_int_t)stats.count, "free", (json_int_t)stats.free,
                                          "duplicates", (json_int_t)stats.duplicates, "free_duplicates",
                                          (json_int_t)stats.free_duplicates));
}

static void count_blocks(struct object *pool, json_t *rows)
{
    for (uint32_t index = 0; index < shape_of(pool)->headers; index++)
        holdings_count_held(rows, pool, ledger_at(shape_of(pool), index)->state - YOKE_FRAME_HELD);
}

/* Tells the cache checker that memory which the program lent to the pool is no longer frames. */
static void destroy(struct object *pool)
{
    const struct yoke_wire_frame_pool_shape *shape = shape_of(pool);
    if (shape)
        YOKE_CHECK(yoke_check_released(yoke_bytes_at(shape->start, 0), shape->bytes));
}

const struct kind frame_pool_kind = {
    .title = "frame_pools",
    .create = create,
    .close = forget_settings,
    .take_over = take_over,
    .sweep = sweep,
    .busy = busy,
    .destroy = destroy,
    .count_blocks = count_blocks,
    .describe = describe,
};
