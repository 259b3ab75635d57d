/* Runs each iDMA descriptor as a task of one DMA channel, and turns their ends into the chip's interrupts.
 *
 * Only a descriptor that has to interrupt gets a callback from the channel; the others are counted when the
 * program asks. A faulty one becomes an empty task, so that the error comes when the engine reaches it. */
#include "compat/ameba/idma_engine.h"

#include "compat/ameba/memories.h"
#include "compat/ameba/misuse.h"

#define PIF_REQUESTS_MAX 64u

/* Lets tasks run between callbacks that each start a copy which is made at once. */
#define CHAIN_PAUSE_MICROSECONDS 50u

struct place {
    struct buffer *buffer;
    uint32_t index;
};

struct engine yoke_idma;
static struct engine *const engine = &yoke_idma;

static yoke_dma *channel;
static const yoke_memory *banks[2];
static idma_err_callback_fn on_error;
static os_handler done_handler, error_handler;

/* What a reset clears. */
static struct progress {
    struct place oldest; /* of the outstanding descriptors */
    uint32_t in_channel;
    idma_hw_error_t fault; /* of the last one in the channel; none goes in after it */
    uint32_t completions_due;
    bool error_due;
    bool paused;
} progress;

static struct slot *slot_at(struct place place)
{
    return &place.buffer->slots[place.index];
}

static struct place after(struct place place)
{
    return ++place.index < place.buffer->count ? place : (struct place){place.buffer->next, 0};
}

/* Interrupts */

static bool is_serving;

static void serve(struct yoke_timer *timer)
{
    (void)timer;
    is_serving = true;
    yoke_idma_advance();
    for (uint32_t due = progress.completions_due; due && progress.completions_due; due--) {
        progress.completions_due--;
        if (engine->ring && engine->ring->callback)
            engine->ring->callback(engine->ring->data);
        yoke_idma_process_tasks();
        if (done_handler)
            done_handler(NULL);
    }
    if (progress.error_due) {
        progress.error_due = false;
        yoke_idma_process_tasks();
        if (on_error)
            on_error(&engine->error);
        if (error_handler)
            error_handler(NULL);
    }
    is_serving = false;
}

static void interrupt(void)
{
    static struct yoke_timer timer = {.expire = serve};
    if (is_serving)
        yoke_timer_start(&timer, yoke_after_us(CHAIN_PAUSE_MICROSECONDS));
    else
        yoke_timer_raise(&timer);
}

/* The channel may call this inside a critical section, which the program's callbacks have to wait for. */
static void on_end(int result, void *unused)
{
    (void)result;
    (void)unused;
    bool was_held = yoke_tasks_hold();
    interrupt();
    yoke_tasks_release(was_held);
}

int32_t idma_register_interrupts(int32_t channel_number, os_handler done, os_handler error)
{
    if (channel_number != IDMA_CHANNEL_0)
        return IDMA_ERR_BAD_CHAN;
    done_handler = done;
    error_handler = error;
    return IDMA_OK;
}

/* Starting */

static bool is_dtcm(const yoke_memory *memory)
{
    return memory && (memory == banks[0] || memory == banks[1]);
}

static bool overruns(const yoke_dma_copy *copy, const void *start, size_t pitch)
{
    const yoke_memory *memory = yoke_memory_of(start);
    uint64_t last = (uintptr_t)start + (uint64_t)(copy->rows - 1) * pitch + (copy->size - 1);
    const yoke_memory *reached = last <= UINTPTR_MAX ? yoke_memory_of((const void *)(uintptr_t)last) : NULL;
    return memory && reached != memory && !(memory == banks[0] && reached == banks[1]);
}

static bool is_empty(const yoke_dma_copy *copy)
{
    return !copy->size || !copy->rows;
}

static idma_hw_error_t find_fault(const struct descriptor *descriptor)
{
    const yoke_dma_copy *copy = &descriptor->copy;
    if (!copy->to || !copy->from)
        return IDMA_ERR_DESC_NULL_ADDR;
    if (descriptor->flags & DESC_IDMA_TRIG_WAIT)
        return IDMA_ERR_DESC_BAD_PARAMS;
    /* Without the board's memories there is no telling where DTCM is. */
    if (banks[0] && !is_dtcm(yoke_memory_of(copy->to)) && !is_dtcm(yoke_memory_of(copy->from)))
        return IDMA_ERR_DESC_UNSUP_DIR;
    if (is_empty(copy))
        return IDMA_NO_ERR;
    if (overruns(copy, copy->from, copy->from_pitch))
        return IDMA_ERR_READ_ADDR;
    return overruns(copy, copy->to, copy->to_pitch) ? IDMA_ERR_WRITE_ADDR : IDMA_NO_ERR;
}

static bool start_task(struct slot *slot, const yoke_dma_copy *copy, bool interrupts)
{
    slot->task = (yoke_dma_task){.copies = copy, .count = 1, .options.callback = interrupts ? on_end : NULL};
    slot->number = yoke_dma_start(channel, &slot->task);
    return slot->number >= 0;
}

static void start(struct slot *slot)
{
    static char anywhere[2];
    static const yoke_dma_copy nothing = {.to = &anywhere[0], .from = &anywhere[1]};
    const struct descriptor *descriptor = &slot->descriptor;
    const yoke_dma_copy *copy = is_empty(&descriptor->copy) ? &nothing : &descriptor->copy;
    progress.fault = find_fault(descriptor);
    if (!progress.fault && !start_task(slot, copy, descriptor->flags & DESC_NOTIFY_W_INT))
        progress.fault = IDMA_ERR_DESC_BAD_PARAMS; /* its bytes overlap */
    if (progress.fault)
        start_task(slot, &nothing, true);
    progress.in_channel++;
}

void yoke_idma_schedule(struct buffer *buffer, uint32_t index, uint32_t count)
{
    struct place place = {buffer, index};
    if (!yoke_idma_outstanding())
        progress.oldest = place;
    engine->scheduled += count;
    for (; count && !progress.fault; count--, place = after(place))
        start(slot_at(place));
}

/* Finishing */

static uint32_t lower_half(const void *address)
{
    return (uint32_t)(uintptr_t)address;
}

static void finish_oldest(void)
{
    const struct descriptor *descriptor = &slot_at(progress.oldest)->descriptor;
    if (--progress.in_channel == 0 && progress.fault) {
        engine->error =
            (idma_error_details_t){progress.fault, lower_half(descriptor), lower_half(descriptor->copy.from),
                                   lower_half(descriptor->copy.to)};
        progress.error_due = true;
        interrupt();
        return;
    }
    if (descriptor->flags & DESC_NOTIFY_W_INT) {
        progress.completions_due++;
        interrupt();
    }
    engine->finished++;
    progress.oldest.buffer->unfinished--;
    progress.oldest = after(progress.oldest);
}

void yoke_idma_advance(void)
{
    int left = progress.in_channel ? yoke_dma_outstanding(channel) : 0;
    if (left < 0) /* the target's own engine fails no copy that it has accepted */
        yoke_ameba_misuse("iDMA", yoke_error_text(left));
    while (progress.in_channel > (uint32_t)left)
        finish_oldest();
}

static void abort_queued_tasks(void)
{
    for (; engine->tasks; engine->tasks = engine->tasks->next)
        engine->tasks->status = engine->tasks->unfinished ? IDMA_TASK_ABORTED : IDMA_TASK_DONE;
}

void yoke_idma_process_tasks(void)
{
    struct buffer *task;
    while ((task = engine->tasks) && !task->unfinished) {
        engine->tasks = task->next;
        task->status = IDMA_TASK_DONE;
        if (task->callback)
            task->callback(task->data);
    }
    if (task && engine->error.err_type) {
        abort_queued_tasks();
        task->status = IDMA_TASK_ERROR;
    } else if (task) {
        task->status = (int32_t)task->unfinished;
    }
}

void yoke_idma_reset(void)
{
    if (channel)
        yoke_dma_abort(channel);
    abort_queued_tasks();
    *engine = (struct engine){.ready = engine->ready};
    progress = (struct progress){0};
}

/* The calls for either mode */

static idma_status_t initialise(idma_err_callback_fn callback)
{
    if (!channel && yoke_dma_open(&(yoke_dma_config){.program_keeps_caches = true}, &channel) < 0)
        return IDMA_ERR_BAD_CHAN;
    yoke_idma_reset();
    banks[0] = memory_of_type(TYPE_DTCM0);
    banks[1] = memory_of_type(TYPE_DTCM1);
    on_error = callback;
    engine->ready = true;
    return IDMA_OK;
}

idma_status_t idma_init(uint32_t flags, idma_max_block_t max_block, uint32_t pif_requests,
                        idma_ticks_cyc_t ticks, uint32_t timeout_ticks, idma_err_callback_fn error_callback)
{
    (void)flags;
    (void)timeout_ticks;
    if ((unsigned)max_block > MAX_BLOCK_16 || pif_requests < 1 || pif_requests > PIF_REQUESTS_MAX ||
        (unsigned)ticks > TICK_CYCLES_128)
        return IDMA_ERR_BAD_INIT;
    RETURN_HELD(idma_status_t, initialise(error_callback));
}

idma_status_t idma_stop(void)
{
    bool was_held = yoke_tasks_hold();
    engine->ready = false;
    yoke_idma_reset();
    yoke_tasks_release(was_held);
    return IDMA_OK;
}

static void set_paused(bool paused)
{
    bool was_held = yoke_tasks_hold();
    progress.paused = engine->ready && yoke_dma_pause(channel, paused) == YOKE_OK && paused;
    yoke_tasks_release(was_held);
}

void idma_pause(void)
{
    set_paused(true);
}

void idma_resume(void)
{
    set_paused(false);
}

static struct engine *up_to_date(void)
{
    yoke_idma_advance();
    return engine;
}

uint32_t idma_hw_num_outstanding(void)
{
    RETURN_HELD(uint32_t, (up_to_date(), yoke_idma_outstanding()));
}

idma_error_details_t *idma_error_details(void)
{
    RETURN_HELD(idma_error_details_t *, &up_to_date()->error);
}

idma_error_details_t *idma_buffer_error_details(void)
{
    return idma_error_details();
}

idma_hw_error_t idma_buffer_check_errors(void)
{
    return (idma_hw_error_t)idma_error_details()->err_type;
}

static idma_state_t state(void)
{
    if (up_to_date()->error.err_type)
        return IDMA_STATE_ERROR;
    if (progress.paused)
        return IDMA_STATE_HALT;
    if (yoke_idma_outstanding())
        return IDMA_STATE_BUSY;
    return engine->scheduled ? IDMA_STATE_DONE : IDMA_STATE_IDLE;
}

idma_state_t idma_get_state(void)
{
    RETURN_HELD(idma_state_t, state());
}

/* The channel's number for the next descriptor that interrupts, else for the last; -1 if it has none. */
static int next_to_wake(void)
{
    yoke_idma_advance();
    if (!progress.in_channel)
        return -1;
    struct place place = progress.oldest;
    for (uint32_t left = progress.in_channel; left > 1 && !slot_at(place)->task.options.callback; left--)
        place = after(place);
    return slot_at(place)->number;
}

idma_status_t idma_sleep(void)
{
    bool was_held = yoke_tasks_hold();
    int number = next_to_wake();
    yoke_tasks_release(was_held);
    if (number < 0)
        return IDMA_CANT_SLEEP;
    yoke_dma_wait(channel, number, YOKE_FOREVER);
    return idma_buffer_check_errors() ? IDMA_ERR_HW_ERROR : IDMA_OK;
}

void idma_hw_wait_all(void)
{
    while (idma_sleep() == IDMA_OK)
        continue;
}

void yoke_idma_require_channel(const char *call, int32_t channel_number)
{
    if (channel_number != IDMA_CHANNEL_0)
        yoke_ameba_misuse(call, "there is only channel 0");
}
