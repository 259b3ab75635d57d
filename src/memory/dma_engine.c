/* Moves a channel's tasks along: feeds the engine or copies in its place, keeps the caches, and ends tasks.
 */
#include "memory/dma_channel.h"
#include "memory/timing.h"

/* What the processor copies under the lock in one go. On firmware that bounds the interrupts' delay. */
#define STEP_BYTES (YOKE_PORT_THREADS ? 65536u : 1024u)
#define LATE_CALLBACK 20000000u /* nanoseconds for which the checker puts a callback off */
#define ENGINE_LOOKS 100000u    /* between looks at an engine on behalf of the scheduler's thread */

#if defined(YOKE_CHECKED) || !(YOKE_PORT_THREADS || defined(YOKE_PORT_COHERENT))
#define HAS_CACHE true
#else
#define HAS_CACHE false
#endif

/* Row by row, because the bytes between rows are somebody else's. */
static void keep_caches(const yoke_dma *dma, const yoke_dma_task *task, bool starting)
{
    if (!HAS_CACHE || dma->config.program_keeps_caches)
        return;
    for (uint32_t index = 0; index < task->count; index++) {
        const yoke_dma_copy *copy = &task->copies[index];
        for (size_t row = 0; copy->size && row < dma_rows(copy); row++) {
            if (starting) /* the engine reads memory */
                yoke_port_refresh((const char *)copy->from + row * copy->from_pitch, copy->size);
            /* Before, a dirty line could land on the copy; after, a line fetched meanwhile would hide it. */
            yoke_port_refresh((char *)copy->to + row * copy->to_pitch, copy->size);
        }
    }
}

static uint32_t bytes_of(const yoke_dma_task *task)
{
    size_t bytes = 0;
    for (uint32_t index = 0; index < task->count; index++)
        bytes += task->copies[index].size * dma_rows(&task->copies[index]);
    return (uint32_t)bytes;
}

void yoke_dma_queue(yoke_dma *dma, yoke_dma_task *task)
{
    YOKE_TRACE(YOKE_TRACE_DMA_START, yoke_trace_transfer(dma->index, dma->started), bytes_of(task));
    keep_caches(dma, task, true);
#ifdef YOKE_CHECKED
    for (uint32_t index = 0; index < task->count; index++) {
        const yoke_dma_copy *copy = &task->copies[index];
        yoke_check_dma_claims(task, copy->from, copy->size, dma_rows(copy), copy->from_pitch, false);
        yoke_check_dma_claims(task, copy->to, copy->size, dma_rows(copy), copy->to_pitch, true);
    }
#endif
    task->result = YOKE_DMA_PENDING;
    task->copied = 0;
    task->next = NULL;
    task->booking = dma->timed ? yoke_timing_book(task, dma->first ? dma->last->booking : 0) : 0;
    *(dma->first ? &dma->last->next : &dma->first) = task;
    dma->last = task;
    if (!dma->running)
        dma->running = task;
    dma->callbacks += task->options.callback != NULL;
    dma->tagged[task->options.tag]++;
    DMA_SHOW(dma->settled, false);
    DMA_SHOW(dma->busy_tags, dma->busy_tags | 1U << task->options.tag);
    DMA_SHOW(dma->started, dma->started + 1);
}

void yoke_dma_doom(yoke_dma *dma, int result)
{
    if (dma->engine_busy)
        dma->config.driver->stop(dma->config.engine);
    dma->engine_busy = false;
    dma->row = dma->offset = 0;
    dma->demanded = 0;
    if (!dma->doomed)
        dma->doom = result;
    dma->doomed = 0;
    for (const yoke_dma_task *task = dma->first; task; task = task->next, dma->doomed++) {
        if (task->booking)
            yoke_timing_cancel(task->booking);
    }
    DMA_SHOW(dma->settled, false);
}

static void end_copy(yoke_dma *dma, int result)
{
    dma->engine_busy = false;
    dma->row = dma->offset = 0;
    if (result == YOKE_OK) {
        dma->running->copied++;
        return;
    }
    uint32_t place = dma->ended + 1 + (dma->calling != 0);
    for (const yoke_dma_task *task = dma->first; task != dma->running; task = task->next)
        place++;
    DMA_SHOW(dma->failed_at, place);
    DMA_SHOW(dma->failure, result);
    yoke_dma_doom(dma, result);
}

static void copy_bytes(const yoke_dma *dma, char *to, const char *from, size_t size)
{
#ifdef YOKE_CHECKED
    if (dma->late) {
        yoke_check_dma_copies(to, from, size);
        return;
    }
#endif
    (void)dma;
    __builtin_memcpy(to, from, size);
#ifndef YOKE_CHECKED
    yoke_port_write_back(to,
                         size); /* an engine leaves its bytes in memory, where an invalidate spares them */
#endif
}

static void copy_by_processor(yoke_dma *dma, const yoke_dma_copy *copy)
{
    for (size_t room = STEP_BYTES; room && copy->size && dma->row < dma_rows(copy);) {
        size_t size = copy->size - dma->offset < room ? copy->size - dma->offset : room;
        copy_bytes(dma, (char *)copy->to + dma->row * copy->to_pitch + dma->offset,
                   (const char *)copy->from + dma->row * copy->from_pitch + dma->offset, size);
        room -= size;
        dma->offset += size;
        if (dma->offset == copy->size) {
            dma->offset = 0;
            dma->row++;
        }
    }
    if (!copy->size || dma->row == dma_rows(copy))
        end_copy(dma, YOKE_OK);
}

static void begin_copy(yoke_dma *dma, yoke_dma_copy copy)
{
    const yoke_dma_driver *driver = dma->config.driver;
    copy.rows = dma_rows(&copy);
    if (!driver || !copy.size || copy.size * copy.rows < driver->least_bytes) {
        copy_by_processor(dma, &copy);
        return;
    }
    int result = driver->start(dma->config.engine, dma, &copy);
    dma->engine_busy = true;
    if (result < 0)
        end_copy(dma, result);
}

/* The checker copies only for a program that waits, or that may be spinning until a callback comes. */
static bool is_put_off(yoke_dma *dma)
{
    if (!dma->late || dma->demanded)
        return false;
    if (!dma->callbacks)
        return true;
    if (!dma->overdue)
        dma->overdue = yoke_port_now() + LATE_CALLBACK;
    dma->due = dma->overdue;
    return !yoke_expired(dma->overdue);
}

/* These steps return whether they got anywhere. */

static bool step_copying(yoke_dma *dma)
{
    yoke_dma_task *task = dma->running;
    if (!task || dma->doomed)
        return false;
    if (dma->engine_busy) {
        int result = dma->config.driver->poll(dma->config.engine);
        if (result == YOKE_DMA_PENDING)
            return false;
        end_copy(dma, result);
    } else if (dma->paused || is_put_off(dma)) {
        return false;
    } else if (task->copied < task->count) {
        begin_copy(dma, task->copies[task->copied]);
    }
    if (task->copied == task->count) {
        dma->running = task->next;
        dma->demanded -= dma->demanded > 0;
        if (task->options.callback)
            dma->overdue = 0;
    }
    return true;
}

static void call_back(yoke_dma *dma, struct dma_key *key, yoke_dma_options options, int result)
{
    dma->callbacks--;
    DMA_SHOW(dma->calling, yoke_port_caller());
    yoke_lock_leave(&dma->lock, YOKE_LOCK_MEMORY, key->lock);
    options.callback(result, options.argument);
    key->lock = yoke_lock_enter(&dma->lock, YOKE_LOCK_MEMORY);
    DMA_SHOW(dma->calling, 0);
}

static bool is_on_callback_thread(const yoke_dma *dma)
{
    return !dma->among_tasks || (yoke_task_caller && !yoke_port_in_interrupt());
}

static bool step_ending(yoke_dma *dma, struct dma_key *key)
{
    yoke_dma_task *task = dma->first;
    if (!task || dma->calling || (task == dma->running && !dma->doomed))
        return false;
    if (task->booking && !dma->doomed && (dma->due = yoke_timing_due(task->booking)) != 0)
        return false;
    yoke_dma_options options = task->options;
    if (options.callback && !is_on_callback_thread(dma))
        return false;

    int result = YOKE_OK;
    if (task == dma->running) {
        result = dma->doom;
        dma->doom = YOKE_ERROR_STATE;
        dma->running = task->next;
    }
    dma->doomed -= dma->doomed > 0;
    dma->first = task->next;
    YOKE_CHECK(yoke_check_dma_releases(task));
    keep_caches(dma, task, false);
    YOKE_TRACE(YOKE_TRACE_DMA_END, yoke_trace_transfer(dma->index, dma->ended), (uint32_t)result);
    DMA_SHOW(task->result, result);
    if (options.callback)
        call_back(dma, key, options, result);
    if (--dma->tagged[options.tag] == 0)
        DMA_SHOW(dma->busy_tags, dma->busy_tags & ~(1U << options.tag));
    DMA_SHOW(dma->ended, dma->ended + 1);
    DMA_SHOW(dma->changes, dma->changes + 1);
    return true;
}

static void expire(struct yoke_timer *alarm)
{
    yoke_dma_interrupt((yoke_dma *)alarm);
}

/* Sees to it that callbacks come with no further call. False if only waiting here can. */
static bool arrange_callbacks(yoke_dma *dma)
{
    if (!dma->callbacks || dma->calling)
        return true;
    if (!dma->among_tasks)
        return !dma->due || yoke_port_dma_remind(dma->index, dma, dma->due);
    if (is_on_callback_thread(dma) && (dma->due || dma->engine_busy)) {
        dma->alarm.expire = expire;
        yoke_alarm_set(&dma->alarm, dma->due ? dma->due : yoke_port_now() + ENGINE_LOOKS);
    }
    return true;
}

static void announce(yoke_dma *dma)
{
    bool settled = !dma->first || (dma->first == dma->running && dma->engine_busy);
    if (!settled)
        DMA_SHOW(dma->changes, dma->changes + 1); /* a waiter may have something to do */
    DMA_SHOW(dma->settled, settled);
    if (dma->sleepers) {
        dma->sleepers = false;
        yoke_port_ring_self(DMA_DOORBELL);
    }
}

void yoke_dma_advance(yoke_dma *dma, struct dma_key key)
{
    for (bool moved = false;;) {
        yoke_time was_due = dma->due, pause = 0;
        dma->due = 0;
        /* The engine first, so that it works during a callback. */
        bool copied = step_copying(dma);
        if (step_ending(dma, &key) || copied) {
            moved = true;
            if (dma->engine_busy || !dma->running)
                continue;
        } else if (arrange_callbacks(dma)) {
            if (moved || (dma->due && !was_due) || (!dma->first && !dma->settled))
                announce(dma);
            break;
        } else {
            pause = dma->due;
        }
        /* Lets interrupts in. More urgent tasks too, which then carry the work on themselves. */
        dma_leave(dma, key);
        if (pause)
            yoke_sleep_alone(pause);
        key = dma_enter(dma);
    }
    dma_leave(dma, key);
}

void yoke_dma_interrupt(yoke_dma *dma)
{
    yoke_dma_advance(dma, dma_enter(dma));
}

void yoke_dma_lose_engine(yoke_dma *dma)
{
    __builtin_memset(&dma->lock, 0, sizeof dma->lock);
}
