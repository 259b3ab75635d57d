/* A member's view of a frame pool, and of the frames in it. */
#ifndef YOKE_IPC_FRAME_POOL_H
#define YOKE_IPC_FRAME_POOL_H

#include "base/wait.h"
#include "ipc/frame_wire.h"

/* It is only a cache of shared state, so it can be dropped whenever its lock is free. */
struct frame_pool {
    yoke_lock lock;
    yoke_handle handle;
    bool cached;
    struct yoke_tenure tenure;
    char *start;
    struct yoke_wire_frame_user *own;
    yoke_word *keepers;
    yoke_word *wanted;
    struct yoke_wire_frame_pool *wire;
    uint32_t guesses[2]; /* the original, and the duplicate, to try next */
    struct yoke_wire_frame_pool_shape shape;
};

extern struct frame_pool yoke_frame_pools[YOKE_PORT_OBJECTS] __attribute__((visibility("hidden")));

/* A locked pool, and if it was entered through a frame, that frame. */
struct frame_visit {
    struct frame_pool *pool;
    yoke_port_key key;
    yoke_frame *frame;
    yoke_pointer pointer;
    uint32_t index;
};

int yoke_frame_pool_load(struct frame_pool *pool, yoke_handle handle);

/* For yoke_wait_any(). */
int yoke_frame_pool_ready(yoke_handle handle, uint32_t *channels);

YOKE_HOT void frame_leave(const struct frame_visit *visit)
{
    yoke_lock_leave(&visit->pool->lock, YOKE_LOCK_MEMORY, visit->key);
}

/* This and the other ways to enter leave nothing locked when they fail. */
YOKE_HOT int frame_enter_pool(struct frame_visit *visit, yoke_handle handle)
{
    struct frame_pool *pool = &yoke_frame_pools[handle % YOKE_PORT_OBJECTS];
    yoke_port_pin(pool);
    visit->pool = pool;
    visit->key = yoke_lock_enter(&pool->lock, YOKE_LOCK_MEMORY);
    if (YOKE_LIKELY(pool->handle == handle && handle && yoke_tenure_goes_on(&pool->tenure)))
        return YOKE_OK;
    int result = yoke_frame_pool_load(pool, handle);
    if (result < 0)
        frame_leave(visit);
    return result;
}

YOKE_HOT yoke_frame *frame_header(const struct frame_pool *pool, uint32_t index)
{
    return (yoke_frame *)(pool->start + pool->shape.first_header + (size_t)index * pool->shape.header_stride);
}

/* Enters the pool of a header, whoever holds it. `pointer` is its portable pointer, or YOKE_NULL_POINTER. */
YOKE_HOT int frame_enter_at(struct frame_visit *visit, const yoke_frame *frame, yoke_pointer pointer)
{
    if (YOKE_UNLIKELY(pointer % 8 || (pointer & yoke_local.offset_mask) < YOKE_FRAME_LEDGER))
        return YOKE_ERROR_FOREIGN;
    struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(frame);
    /* These bytes may be dirty: a ledger that this member holds, or somebody's other data. */
    yoke_region_refresh(pointer, ledger, sizeof *ledger);
    int result = frame_enter_pool(visit, ledger->pool);
    if (YOKE_UNLIKELY(result < 0))
        return result == YOKE_ERROR_CORRUPT ? result : YOKE_ERROR_FOREIGN;
    visit->frame = (yoke_frame *)(ledger + 1);
    visit->pointer = pointer;
    visit->index = ledger->index;
    if (YOKE_LIKELY(visit->index < visit->pool->shape.headers &&
                    frame_header(visit->pool, visit->index) == visit->frame))
        return YOKE_OK;
    frame_leave(visit);
    return YOKE_ERROR_FOREIGN;
}

/* Enters the pool of a frame that this member holds. */
YOKE_HOT int frame_enter(struct frame_visit *visit, const yoke_frame *frame)
{
    int result = frame_enter_at(visit, frame, yoke_pointer_to(frame));
    if (YOKE_UNLIKELY(result < 0) ||
        YOKE_LIKELY(yoke_ledger_of(frame)->state == YOKE_FRAME_HELD + yoke_local.member))
        return result;
    frame_leave(visit);
    return YOKE_ERROR_NOT_OWNER;
}

/* The index of the original whose buffer a header refers to. Check it against the pool's count. */
YOKE_HOT uint32_t frame_original(const struct frame_pool *pool, uint32_t index)
{
    return index < pool->shape.count ? index : yoke_ledger_of(frame_header(pool, index))->shares;
}

YOKE_HOT char *frame_plane_of(const struct frame_pool *pool, uint32_t original, uint32_t plane)
{
    return pool->start + (size_t)original * pool->shape.buffer_stride + pool->shape.plane[plane].offset;
}

/* Cache upkeep for a header, and for those of its planes that neither `untouched` nor the pool's setting
 * rules out. */
void yoke_frame_keep_up_cached(const struct frame_pool *pool, uint32_t index, uint32_t untouched,
                               bool write_back);

YOKE_HOT void frame_keep_up(const struct frame_pool *pool, uint32_t index, uint32_t untouched,
                            bool write_back)
{
    if (YOKE_UNLIKELY(pool->cached))
        yoke_frame_keep_up_cached(pool, index, untouched, write_back);
}

/* Tells the cache checker of a change in who may touch a header and its planes. While duplicates share the
 * planes they are never `sent`, since the sender may hold another. */
void yoke_frame_tell_checker(const struct frame_pool *pool, uint32_t index,
                             void (*tell)(const void *, size_t));

YOKE_HOT bool frame_extent_fits(uint32_t offset, uint32_t length, uint32_t size)
{
    return offset <= size && length <= size - offset;
}

/* Orders a store before a load of what others write. The other side is frame_thorough_fence(). */
YOKE_HOT void frame_cheap_fence(const struct frame_pool *pool)
{
    if (pool->shape.fenced)
        yoke_port_fence();
    else
        yoke_port_light_fence();
}

YOKE_HOT void frame_thorough_fence(const struct frame_pool *pool)
{
    if (pool->shape.fenced)
        yoke_port_fence();
    else
        yoke_port_heavy_fence();
}

/* After a header has become free to take. */
YOKE_HOT void frame_announce_free(const struct frame_pool *pool)
{
    frame_cheap_fence(pool); /* the header before `wanted` */
    if (YOKE_UNLIKELY(yoke_peek(pool->wanted))) {
        yoke_poke(pool->wanted, 0);
        yoke_members_wake();
    }
}

YOKE_HOT void frame_free_entered(const struct frame_visit *visit)
{
    /* A dirty line left here would later land on the next holder. Dropping it would lose what a duplicate
     * needs. */
    YOKE_UPKEEP(frame_keep_up(visit->pool, visit->index, 0, true));
    yoke_ledger_set_state(yoke_ledger_of(visit->frame), visit->pointer, YOKE_FRAME_FREE);
    frame_announce_free(visit->pool);
}

/* Makes this member the holder of a free original, or with `original` below the pool's count, of a duplicate
 * that refers to it. Returns the header's index, YOKE_ERROR_TIMEOUT if there is none, or another error. */
#define FRAME_NEW UINT32_MAX
int yoke_frame_claim(struct frame_pool *pool, uint32_t original);

/* What a look at all headers finds. */
struct frame_census {
    uint32_t free;
    uint32_t free_duplicates;
    uint32_t
        taken[YOKE_FRAME_COUNT_MAX / 32]; /* the originals that are in use or have duplicates, a bit each */
};
void yoke_frame_census(const struct frame_pool *pool, struct frame_census *census);

/* Why waiting for a frame is in vain, or else YOKE_ERROR_TIMEOUT. */
int yoke_frame_prospects(const struct frame_pool *pool);

/* Whether a vector is of a permitted length and, if it has to be, free of repeats. Returns 0 or a yoke_error.
 */
YOKE_HOT int frame_check_vector(yoke_frame *const *frames, size_t count, bool distinct)
{
    if (!frames || !count)
        return YOKE_ERROR_ARGUMENT;
    if (count > YOKE_FRAME_VECTOR_MAX)
        return YOKE_ERROR_TOO_BIG;
    for (size_t later = 1; distinct && later < count; later++) {
        for (size_t earlier = 0; earlier < later; earlier++) {
            if (frames[earlier] == frames[later])
                return YOKE_ERROR_NOT_OWNER;
        }
    }
    return YOKE_OK;
}

YOKE_HOT void frame_clear_vector(yoke_frame **frames, size_t count)
{
    for (size_t i = 0; i < count; i++)
        frames[i] = NULL;
}

/* How often the `index`th value occurs up to there, itself included. NULL stands for all zeros. */
YOKE_HOT uint32_t frame_occurrences(const uint32_t *values, size_t index)
{
    uint32_t occurrences = 1;
    for (size_t earlier = 0; earlier < index; earlier++)
        occurrences += !values || values[earlier] == values[index];
    return occurrences;
}

#endif
