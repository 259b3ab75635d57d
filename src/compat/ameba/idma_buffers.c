/* The iDMA calls that fill and schedule the ring and tasks. */
#include "compat/ameba/idma_engine.h"

#define SEAL 0x1D3A5EA1u
#define INDEX_MASK 0x7FFFFFFFu

static struct engine *const engine = &yoke_idma;

static struct buffer *buffer_in(idma_buffer_t *bytes)
{
    return bytes ? (struct buffer *)(bytes + -(uintptr_t)bytes % _Alignof(struct buffer)) : NULL;
}

static bool is_set_up(const struct buffer *buffer)
{
    return buffer && buffer->seal == SEAL;
}

static bool is_queued(const struct buffer *task)
{
    const struct buffer *queued = engine->tasks;
    while (queued && queued != task)
        queued = queued->next;
    return queued != NULL;
}

static int32_t set_up(struct buffer *buffer, idma_type_t type, int32_t count, idma_callback_fn callback,
                      void *data)
{
    if (!buffer)
        return IDMA_ERR_NO_BUF;
    if (count < 1 || (type != IDMA_1D_DESC && type != IDMA_2D_DESC && type != IDMA_64B_DESC))
        return IDMA_ERR_BAD_DESC;
    *buffer = (struct buffer){
        .seal = SEAL, .type = type, .count = (uint32_t)count, .callback = callback, .data = data};
    return IDMA_OK;
}

static struct descriptor one_row(void *to, const void *from, size_t size, uint32_t flags)
{
    return (struct descriptor){{to, from, size, 1, 0, 0}, flags};
}

static int32_t add(struct buffer *buffer, idma_type_t type, struct descriptor descriptor)
{
    if (!is_set_up(buffer))
        return buffer ? IDMA_ERR_TASK_NOT_INIT : IDMA_ERR_NO_BUF;
    if (type > buffer->type)
        return IDMA_ERR_BAD_DESC;
    if (buffer->added == buffer->count)
        return IDMA_ERR_BUF_OVFL;
    if (buffer == engine->ring && !buffer->added && engine->scheduled)
        return IDMA_ERR_BAD_DESC; /* the ring is in use for copies */
    buffer->slots[buffer->added++].descriptor = descriptor;
    return IDMA_OK;
}

idma_status_t idma_add_desc(idma_buffer_t *buffer, void *to, const void *from, size_t size, uint32_t flags)
{
    RETURN_HELD(idma_status_t, add(buffer_in(buffer), IDMA_1D_DESC, one_row(to, from, size, flags)));
}

idma_status_t idma_add_2d_desc(idma_buffer_t *buffer, void *to, const void *from, size_t row_size,
                               uint32_t flags, uint32_t rows, uint32_t from_pitch, uint32_t to_pitch)
{
    struct descriptor descriptor = {{to, from, row_size, rows, to_pitch, from_pitch}, flags};
    RETURN_HELD(idma_status_t, add(buffer_in(buffer), IDMA_2D_DESC, descriptor));
}

/* The ring */

static int32_t init_loop(struct buffer *ring, idma_type_t type, int32_t count, idma_callback_fn callback,
                         void *data)
{
    if (!engine->ready)
        return IDMA_ERR_NOT_INIT;
    yoke_idma_advance();
    if (engine->error.err_type)
        return IDMA_ERR_HW_ERROR;
    if (engine->tasks || yoke_idma_outstanding())
        return IDMA_ERR_BUSY;
    int32_t status = set_up(ring, type, count, callback, data);
    if (status == IDMA_OK) {
        engine->ring = ring->next = ring;
        engine->ring_index = engine->scheduled = engine->finished = 0;
    }
    return status;
}

idma_status_t idma_init_loop(idma_buffer_t *buffer, idma_type_t type, int32_t count, void *data,
                             idma_callback_fn callback)
{
    RETURN_HELD(idma_status_t, init_loop(buffer_in(buffer), type, count, callback, data));
}

/* IDMA_OK if there is a ring, whose counts are then up to date. */
static int32_t look_at_ring(void)
{
    if (!engine->ready)
        return IDMA_ERR_NOT_INIT;
    if (!engine->ring)
        return engine->tasks ? IDMA_ERR_NOT_SPEC_MODE : IDMA_ERR_NO_BUF;
    yoke_idma_advance();
    return engine->error.err_type ? IDMA_ERR_BUFFER_IN_ERROR : IDMA_OK;
}

static bool has_room(uint32_t count)
{
    return count <= engine->ring->count - yoke_idma_outstanding();
}

/* Looks at the engine only if it must, since under the cache checker a look finishes a transfer. */
static int32_t find_room(uint32_t count)
{
    if (engine->ring && !engine->error.err_type && has_room(count))
        return IDMA_OK;
    int32_t status = look_at_ring();
    return status == IDMA_OK && !has_room(count) ? IDMA_ERR_BUF_OVFL : status;
}

static int32_t schedule_ring(uint32_t count)
{
    uint32_t index = engine->ring_index;
    engine->ring_index = (index + count) % engine->ring->count;
    yoke_idma_schedule(engine->ring, index, count);
    return (int32_t)(engine->scheduled & INDEX_MASK);
}

static int32_t copy(idma_type_t type, struct descriptor descriptor)
{
    int32_t status = find_room(1);
    if (status != IDMA_OK)
        return status;
    if (type > engine->ring->type || engine->ring->added)
        return IDMA_ERR_BAD_DESC;
    engine->ring->slots[engine->ring_index].descriptor = descriptor;
    return schedule_ring(1);
}

int32_t idma_copy_desc(void *to, const void *from, size_t size, uint32_t flags)
{
    RETURN_HELD(int32_t, copy(IDMA_1D_DESC, one_row(to, from, size, flags)));
}

int32_t idma_copy_2d_desc(void *to, const void *from, size_t row_size, uint32_t flags, uint32_t rows,
                          uint32_t from_pitch, uint32_t to_pitch)
{
    struct descriptor descriptor = {{to, from, row_size, rows, to_pitch, from_pitch}, flags};
    RETURN_HELD(int32_t, copy(IDMA_2D_DESC, descriptor));
}

/* IDMA_OK if the next `count` descriptors were added and are not outstanding. */
static int32_t find_added(uint32_t count)
{
    int32_t status = find_room(count);
    const struct buffer *ring = engine->ring;
    if (status == IDMA_OK && ring->added < ring->count && engine->ring_index + count > ring->added)
        return IDMA_ERR_TASK_EMPTY;
    return status;
}

static int32_t schedule_added(uint32_t count)
{
    int32_t status = find_added(count);
    return status == IDMA_OK ? schedule_ring(count) : status;
}

int32_t idma_schedule_desc(uint32_t count)
{
    RETURN_HELD(int32_t, schedule_added(count));
}

int32_t idma_schedule_desc_fast(uint32_t count)
{
    return idma_schedule_desc(count);
}

#define UPDATE_NEXT(field, value)                                                \
    bool was_held = yoke_tasks_hold();                                           \
    int32_t status = find_added(1);                                              \
    if (status == IDMA_OK)                                                       \
        engine->ring->slots[engine->ring_index].descriptor.copy.field = (value); \
    yoke_tasks_release(was_held);                                                \
    return status == IDMA_ERR_BUF_OVFL ? IDMA_ERR_BUSY : (idma_status_t)status

idma_status_t idma_update_desc_dst(void *to)
{
    UPDATE_NEXT(to, to);
}

idma_status_t idma_update_desc_src(const void *from)
{
    UPDATE_NEXT(from, from);
}

idma_status_t idma_update_desc_size(uint32_t size)
{
    UPDATE_NEXT(size, size);
}

static int32_t ring_status(void)
{
    int32_t status = look_at_ring();
    if (status == IDMA_OK)
        return (int32_t)yoke_idma_outstanding();
    return status == IDMA_ERR_BUFFER_IN_ERROR ? IDMA_ERR_HW_ERROR : status;
}

int32_t idma_buffer_status(void)
{
    RETURN_HELD(int32_t, ring_status());
}

/* Indexes wrap, so those up to half their range behind the last finished one count as done. */
static bool has_finished(int32_t index)
{
    return ((engine->finished - (uint32_t)index) & INDEX_MASK) <= INDEX_MASK / 2;
}

int32_t idma_desc_done(int32_t index)
{
    RETURN_HELD(int32_t, index < 0 || look_at_ring() != IDMA_OK ? -1 : has_finished(index));
}

/* Tasks */

static int32_t task_mode(void)
{
    if (!engine->ready)
        return IDMA_ERR_NOT_INIT;
    return engine->ring ? IDMA_ERR_IN_SPEC_MODE : IDMA_OK;
}

static int32_t init_task(struct buffer *task, idma_type_t type, int32_t count, idma_callback_fn callback,
                         void *data)
{
    if (engine->ring)
        return IDMA_ERR_IN_SPEC_MODE;
    return is_queued(task) ? IDMA_ERR_BUSY : set_up(task, type, count, callback, data);
}

idma_status_t idma_init_task(idma_buffer_t *task, idma_type_t type, int32_t count, idma_callback_fn callback,
                             void *data)
{
    RETURN_HELD(idma_status_t, init_task(buffer_in(task), type, count, callback, data));
}

static int32_t schedule_task(struct buffer *task)
{
    if (task_mode() != IDMA_OK)
        return task_mode();
    if (!is_set_up(task))
        return task ? IDMA_ERR_TASK_NOT_INIT : IDMA_ERR_NO_BUF;
    if (task->added < task->count)
        return task->added ? IDMA_ERR_BAD_TASK : IDMA_ERR_TASK_EMPTY;
    if (engine->error.err_type)
        return IDMA_ERR_TASK_IN_ERROR;
    struct buffer **end = &engine->tasks;
    for (; *end; end = &(*end)->next) {
        if (*end == task)
            return IDMA_ERR_BUSY;
    }
    *end = task;
    task->next = NULL;
    task->unfinished = task->count;
    task->status = (int32_t)task->count;
    yoke_idma_schedule(task, 0, task->count);
    return IDMA_OK;
}

idma_status_t idma_schedule_task(idma_buffer_t *task)
{
    RETURN_HELD(idma_status_t, schedule_task(buffer_in(task)));
}

static int32_t copy_task(struct buffer *task, idma_type_t type, struct descriptor descriptor,
                         idma_callback_fn callback, void *data)
{
    int32_t status = init_task(task, type, 1, callback, data);
    if (status == IDMA_OK)
        status = add(task, type, descriptor);
    return status == IDMA_OK ? schedule_task(task) : status;
}

idma_status_t idma_copy_task(idma_buffer_t *task, void *to, const void *from, size_t size, uint32_t flags,
                             void *data, idma_callback_fn callback)
{
    RETURN_HELD(idma_status_t,
                copy_task(buffer_in(task), IDMA_1D_DESC, one_row(to, from, size, flags), callback, data));
}

idma_status_t idma_copy_2d_task(idma_buffer_t *task, void *to, const void *from, size_t row_size,
                                uint32_t flags, uint32_t rows, uint32_t from_pitch, uint32_t to_pitch,
                                void *data, idma_callback_fn callback)
{
    struct descriptor descriptor = {{to, from, row_size, rows, to_pitch, from_pitch}, flags};
    RETURN_HELD(idma_status_t, copy_task(buffer_in(task), IDMA_2D_DESC, descriptor, callback, data));
}

int32_t idma_task_status(idma_buffer_t *task)
{
    const struct buffer *buffer = buffer_in(task);
    RETURN_HELD(int32_t, is_set_up(buffer) ? buffer->status : IDMA_TASK_NOINIT);
}

static int32_t process_tasks(void)
{
    if (task_mode() != IDMA_OK)
        return task_mode();
    yoke_idma_advance();
    yoke_idma_process_tasks();
    return engine->error.err_type ? IDMA_ERR_HW_ERROR : IDMA_OK;
}

idma_status_t idma_process_tasks(void)
{
    RETURN_HELD(idma_status_t, process_tasks());
}

static int32_t abort_tasks(void)
{
    if (task_mode() == IDMA_OK)
        yoke_idma_reset();
    return task_mode();
}

idma_status_t idma_abort_tasks(void)
{
    RETURN_HELD(idma_status_t, abort_tasks());
}
