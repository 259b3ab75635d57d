/* Allocating, duplicating, inspecting and freeing frames. */
#include "ipc/frame_pool.h"

struct frame_pool yoke_frame_pools[YOKE_PORT_OBJECTS];
static const struct yoke_module module = {
    .table = yoke_frame_pools, .size = sizeof yoke_frame_pools, .ready = yoke_frame_pool_ready};

int yoke_frame_pool_load(struct frame_pool *pool, yoke_handle handle)
{
    uint32_t size;
    struct yoke_tenure tenure;
    struct yoke_wire_frame_pool *wire =
        yoke_tenure_of(handle, &tenure) ? yoke_object_state(handle, YOKE_KIND_FRAME_POOL, &size) : NULL;
    if (!wire || size < sizeof *wire)
        return YOKE_ERROR_BAD_HANDLE;
    yoke_local.modules[YOKE_KIND_FRAME_POOL] = &module;
    pool->handle = YOKE_NO_HANDLE;

    const struct yoke_wire_frame_pool_shape *shape = &pool->shape;
    yoke_fetch(&pool->shape, &wire->shape, sizeof *shape);
    if (yoke_wire_sum(shape, sizeof *shape) != size || shape->count - 1 >= YOKE_FRAME_COUNT_MAX ||
        shape->planes > YOKE_FRAME_PLANES_MAX)
        return YOKE_ERROR_CORRUPT;
    pool->start = yoke_bytes_at(shape->start, shape->bytes);
    if (!pool->start)
        return YOKE_ERROR_UNREACHABLE;

    pool->wire = wire;
    pool->cached = yoke_region_at(shape->start)->cached;
    pool->own = yoke_frame_user(wire, shape->user_bytes, yoke_local.member);
    pool->keepers = (yoke_word *)yoke_frame_user(wire, shape->user_bytes, yoke_local.layout.members);
    pool->tenure = tenure;
    pool->wanted = &yoke_local.header->shortages[handle % YOKE_WIRE_SHORTAGES].wanted;
    pool->guesses[0] = 0;
    pool->guesses[1] = shape->count;
    pool->handle = handle;
    return YOKE_OK;
}

static void keep_up_bytes(const void *address, size_t size, bool write_back)
{
    if (write_back)
        yoke_port_write_back(address, size);
    else
        yoke_port_invalidate(address, size);
}

void yoke_frame_keep_up_cached(const struct frame_pool *pool, uint32_t index, uint32_t untouched,
                               bool write_back)
{
    keep_up_bytes(frame_header(pool, index), sizeof(yoke_frame) + pool->shape.extension, write_back);
    untouched |= yoke_peek(&pool->own->untouched);
    uint32_t original = frame_original(pool, index);
    for (uint32_t plane = 0; original < pool->shape.count && plane < pool->shape.planes; plane++) {
        if (!(untouched >> plane & 1))
            keep_up_bytes(frame_plane_of(pool, original, plane), pool->shape.plane[plane].size, write_back);
    }
}

#ifdef YOKE_CHECKED
void yoke_frame_tell_checker(const struct frame_pool *pool, uint32_t index,
                             void (*tell)(const void *, size_t))
{
    const yoke_frame *header = frame_header(pool, index);
    tell(header, sizeof *header + pool->shape.extension);
    uint32_t original = frame_original(pool, index);
    if (tell == yoke_check_sent && (index != original || yoke_ledger_of(header)->shares))
        return;
    for (uint32_t plane = 0; original < pool->shape.count && plane < pool->shape.planes; plane++)
        tell(frame_plane_of(pool, original, plane), pool->shape.plane[plane].size);
}
#endif

int yoke_frame_plane(const yoke_frame *frame, unsigned plane, yoke_frame_view *view)
{
    if (!view)
        return YOKE_ERROR_ARGUMENT;
    *view = (yoke_frame_view){0};
    struct frame_visit visit;
    int result = frame_enter(&visit, frame);
    if (result < 0)
        return result;
    const struct frame_pool *pool = visit.pool;
    uint32_t original = frame_original(pool, visit.index);
    if (plane >= pool->shape.planes) {
        result = YOKE_ERROR_NOT_FOUND;
    } else if (original >= pool->shape.count) {
        result = YOKE_ERROR_CORRUPT;
    } else {
        const volatile yoke_frame *header = frame;
        uint32_t offset = header->planes[plane].offset;
        uint32_t length = header->planes[plane].length;
        view->buffer = frame_plane_of(pool, original, plane);
        view->size = pool->shape.plane[plane].size;
        if (frame_extent_fits(offset, length, view->size)) {
            view->data = (char *)view->buffer + offset;
            view->length = length;
        } else {
            result = YOKE_ERROR_TOO_BIG;
        }
    }
    frame_leave(&visit);
    return result;
}

yoke_frame_pool yoke_frame_origin(const yoke_frame *frame)
{
    struct frame_visit visit;
    if (frame_enter(&visit, frame) < 0)
        return YOKE_NO_HANDLE;
    yoke_handle handle = visit.pool->handle;
    frame_leave(&visit);
    return handle;
}

int yoke_frame_free(yoke_frame *frame)
{
    struct frame_visit visit;
    int result = frame_enter(&visit, frame);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    frame_free_entered(&visit);
    frame_leave(&visit);
    return YOKE_OK;
}

int yoke_frame_free_many(yoke_frame *const *frames, size_t count)
{
    int result = frame_check_vector(frames, count, true);
    for (size_t i = 0; result == YOKE_OK && i < count; i++) {
        struct frame_visit visit;
        result = frame_enter(&visit, frames[i]);
        if (result == YOKE_OK)
            frame_leave(&visit);
    }
    for (size_t i = 0; result == YOKE_OK && i < count; i++)
        result = yoke_frame_free(frames[i]);
    return result;
}

/* Undoes the first `done` steps of a vector call. */
static void give_back(yoke_frame **frames, size_t done)
{
    for (size_t i = 0; i < done; i++)
        yoke_frame_free(frames[i]);
    frame_clear_vector(frames, done);
}

static int duplicate_entered(const struct frame_visit *visit, yoke_frame **duplicate)
{
    struct frame_pool *pool = visit->pool;
    uint32_t original = frame_original(pool, visit->index);
    if (original >= pool->shape.count)
        return YOKE_ERROR_CORRUPT;
    if (visit->index == original) {
        struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(visit->frame);
        ledger->shares = true;
        yoke_region_write_back(visit->pointer, ledger, sizeof *ledger);
    }
    int index = yoke_frame_claim(pool, original);
    if (index < 0)
        return index == YOKE_ERROR_TIMEOUT ? YOKE_ERROR_NO_MEMORY : index;
    if (visit->index != original)
        yoke_store(&pool->own->relays[original], yoke_peek(&pool->own->relays[original]) + 1);

    *duplicate = frame_header(pool, (uint32_t)index);
    YOKE_CHECK(yoke_frame_tell_checker(pool, (uint32_t)index, yoke_check_received));
    typedef volatile uint32_t __attribute__((may_alias)) word;
    for (size_t i = 0; i * sizeof(word) < sizeof(yoke_frame) + pool->shape.extension; i++)
        ((word *)*duplicate)[i] = ((const word *)visit->frame)[i];
    return YOKE_OK;
}

int yoke_frame_duplicate(yoke_frame *frame, yoke_frame **duplicate)
{
    if (!duplicate)
        return YOKE_ERROR_ARGUMENT;
    *duplicate = NULL;
    struct frame_visit visit;
    int result = frame_enter(&visit, frame);
    if (result < 0)
        return result;
    result = duplicate_entered(&visit, duplicate);
    frame_leave(&visit);
    return result;
}

int yoke_frame_duplicate_many(yoke_frame *const *frames, yoke_frame **duplicates, size_t count)
{
    int result =
        duplicates && duplicates != frames ? frame_check_vector(frames, count, false) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    frame_clear_vector(duplicates, count);
    for (size_t i = 0; result == YOKE_OK && i < count; i++) {
        result = yoke_frame_duplicate(frames[i], &duplicates[i]);
        if (result < 0)
            give_back(duplicates, i);
    }
    return result;
}

int yoke_frame_pool_describe(yoke_frame_pool pool, yoke_frame_pool_stats *stats)
{
    struct frame_visit visit;
    int result = stats ? frame_enter_pool(&visit, pool) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    const struct yoke_wire_frame_pool_shape *shape = &visit.pool->shape;
    struct frame_census census;
    yoke_frame_census(visit.pool, &census);
    *stats = (yoke_frame_pool_stats){.count = shape->count,
                                     .free = census.free,
                                     .duplicates = shape->headers - shape->count,
                                     .free_duplicates = census.free_duplicates,
                                     .planes = shape->planes,
                                     .extension = shape->extension};
    frame_leave(&visit);
    return YOKE_OK;
}

/* An attempt that succeeds once `needed` frames are free. */
static int look_for(const struct frame_pool *pool, uint32_t needed, uint32_t *channels)
{
    if (needed > pool->shape.count)
        return YOKE_ERROR_TOO_BIG;
    if (channels) {
        yoke_signal_watch(&yoke_local.self->general, channels);
        yoke_poke(pool->wanted, 1);
        frame_thorough_fence(
            pool); /* `wanted` before the headers; frame_announce_free() has the other side */
    }
    /* The count comes last, so that a frame that is freed in between is not taken for a hopeless one. */
    int prospects = yoke_frame_prospects(pool);
    struct frame_census census;
    yoke_frame_census(pool, &census);
    return census.free >= needed ? YOKE_OK : prospects;
}

int yoke_frame_pool_ready(yoke_handle handle, uint32_t *channels)
{
    struct frame_visit visit;
    int result = frame_enter_pool(&visit, handle);
    if (result < 0)
        return result;
    uint32_t watermark = yoke_peek(&visit.pool->own->watermark);
    result = look_for(visit.pool, watermark ? watermark : 1, channels);
    frame_leave(&visit);
    return result == YOKE_ERROR_PEER_GONE ? YOKE_OK
           : result == YOKE_ERROR_TOO_BIG ? YOKE_ERROR_CORRUPT
                                          : result;
}

YOKE_HOT int take_one(yoke_handle handle, yoke_frame **frame)
{
    struct frame_visit visit;
    int result = frame_enter_pool(&visit, handle);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    int index = yoke_frame_claim(visit.pool, FRAME_NEW);
    if (YOKE_LIKELY(index >= 0)) {
        YOKE_UPKEEP(frame_keep_up(visit.pool, (uint32_t)index, 0, false));
        YOKE_CHECK(yoke_frame_tell_checker(visit.pool, (uint32_t)index, yoke_check_released));
        *frame = frame_header(visit.pool, (uint32_t)index);
    }
    frame_leave(&visit);
    return index < 0 ? index : YOKE_OK;
}

struct allocation {
    const yoke_frame_pool *pools;
    yoke_frame **frames;
    size_t count;
};

/* Looks at each pool once, at its last mention. An error in any pool outweighs a shortage in another. */
static int look_for_all(const struct allocation *allocation, uint32_t *channels)
{
    int outcome = YOKE_OK;
    for (size_t i = 0; i < allocation->count; i++) {
        size_t later = i + 1;
        while (later < allocation->count && allocation->pools[later] != allocation->pools[i])
            later++;
        if (later < allocation->count)
            continue;
        struct frame_visit visit;
        int result = frame_enter_pool(&visit, allocation->pools[i]);
        if (result < 0)
            return result;
        result = look_for(visit.pool, frame_occurrences(allocation->pools, i), channels);
        frame_leave(&visit);
        if (result == YOKE_ERROR_TIMEOUT)
            outcome = result;
        else if (result < 0)
            return result;
    }
    return outcome;
}

/* Looking first means that a waiter holds no frame, not even for a moment, while it cannot have all. */
static int try_allocation(void *context, uint32_t *channels)
{
    const struct allocation *allocation = context;
    yoke_waiting_for(channels, allocation->pools[0]);
    int result = look_for_all(allocation, channels);
    for (size_t i = 0; result == YOKE_OK && i < allocation->count; i++) {
        result = take_one(allocation->pools[i], &allocation->frames[i]);
        if (result < 0)
            give_back(allocation->frames, i);
    }
    return result;
}

int yoke_frame_alloc_many(const yoke_frame_pool *pools, yoke_time deadline, yoke_frame **frames, size_t count)
{
    int result = pools ? frame_check_vector(frames, count, false) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    frame_clear_vector(frames, count);
    return yoke_wait_for(try_allocation, &(struct allocation){pools, frames, count}, NULL, deadline);
}

int yoke_frame_alloc(yoke_frame_pool pool, yoke_time deadline, yoke_frame **frame)
{
    if (YOKE_LIKELY(frame && take_one(pool, frame) == YOKE_OK))
        return YOKE_OK;
    return yoke_frame_alloc_many(&pool, deadline, frame, 1);
}
