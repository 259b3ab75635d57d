/* The calls on a DMA channel, and its waits. */
#include <yoke/wait.h>

#include "memory/dma_channel.h"
#include "memory/timing.h"

#define NUMBERS 0x7FFFFFFFu
#define NUMBERS_KEPT 0x40000000u
#define QUESTIONS_PER_TASK 8u /* under the checker, a program that only asks hears "not yet" this often */

/* Nanoseconds. */
#define OVERSLEEP 150000u      /* how much longer a sleep may last than it should */
#define SHORT_WAIT 30000u      /* a wait of this length ends before it would sleep */
#define LONGEST_WAIT 20000000u /* an abort elsewhere can bring a modelled time forward */

static yoke_dma channels[YOKE_PORT_DMA_CHANNELS];
static yoke_lock channels_lock;

static bool is_open(const yoke_dma *dma)
{
    return dma && DMA_SEE(dma->open);
}

static yoke_dma *take_channel(void)
{
    yoke_port_key key = yoke_lock_enter(&channels_lock, YOKE_LOCK_MEMBER);
    uint32_t index = 0;
    while (index < YOKE_PORT_DMA_CHANNELS && is_open(&channels[index]))
        index++;
    yoke_dma *dma = index < YOKE_PORT_DMA_CHANNELS ? &channels[index] : NULL;
    if (dma)
        DMA_SHOW(dma->open, true);
    yoke_lock_leave(&channels_lock, YOKE_LOCK_MEMBER, key);
    return dma;
}

int yoke_dma_open(const yoke_dma_config *config, yoke_dma **opened)
{
    yoke_dma_config wanted = config ? *config : (yoke_dma_config){0};
    const yoke_dma_driver *driver = wanted.driver;
    if (!opened || !wanted.ring != !wanted.ring_slots ||
        (driver && !(driver->start && driver->poll && driver->stop)))
        return YOKE_ERROR_ARGUMENT;
    bool timed = yoke_timing_start();
    bool late = false;
    YOKE_CHECK(late = !driver && yoke_check_is_on());
    yoke_dma *dma = take_channel();
    if (!dma)
        return YOKE_ERROR_LIMIT;
    for (uint32_t slot = 0; slot < wanted.ring_slots; slot++)
        wanted.ring[slot].task.result = YOKE_OK;

    /* An interrupt for the channel that was here before may still come. */
    struct dma_key key = dma_enter(dma);
    dma->index = (uint32_t)(dma - channels);
    if (!driver && !late)
        wanted.driver = yoke_port_dma_driver(dma->index, &wanted.engine);
    dma->config = wanted;
    dma->among_tasks = yoke_task_caller != 0;
    dma->timed = timed;
    dma->late = late;
    dma->started = dma->ended = dma->void_until = dma->next_slot = 0;
    dma_leave(dma, key);
    *opened = dma;
    return YOKE_OK;
}

/* Waiting */

/* Gives YOKE_ERROR_TIMEOUT for not yet. It takes no lock. */
typedef int condition(const yoke_dma *dma, uint32_t subject);

struct watch {
    yoke_dma *dma;
    uint32_t changes;
};

static int has_changed(void *context, uint32_t *doorbell_channels)
{
    const struct watch *watch = context;
    if (doorbell_channels) {
        yoke_port_key key = yoke_lock_enter(&watch->dma->lock, YOKE_LOCK_MEMORY);
        watch->dma->sleepers = true;
        yoke_lock_leave(&watch->dma->lock, YOKE_LOCK_MEMORY, key);
        *doorbell_channels |= DMA_DOORBELL;
    }
    return DMA_SEE(watch->dma->changes) != watch->changes ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

/* A sleep ends too late for a modelled time, so the last stretch is spent awake. */
static yoke_time next_look(yoke_time due)
{
    yoke_time now = yoke_port_now();
    if (!due || due > now + LONGEST_WAIT + OVERSLEEP)
        return now + LONGEST_WAIT;
    if (due > now + OVERSLEEP + SHORT_WAIT)
        return due - OVERSLEEP;
    if (!yoke_may_spin())
        return due;
    return !yoke_task_caller ? YOKE_NO_WAIT : due < now + SHORT_WAIT ? due : now + SHORT_WAIT;
}

static void await_change(struct watch watch, yoke_time due, yoke_time deadline)
{
    do {
        yoke_time until = next_look(due);
        until = until < deadline ? until : deadline;
        /* Firmware has no signals to wait on before it attaches, and nobody has once the supervisor is gone.
         */
        if ((YOKE_PORT_THREADS || yoke_local.self) && !yoke_port_failure())
            yoke_wait_for(has_changed, &watch, NULL, until);
        else if (until != YOKE_NO_WAIT)
            yoke_sleep_until(due ? until : yoke_port_now() + SHORT_WAIT);
    } while (has_changed(&watch, NULL) != YOKE_OK && !yoke_expired(deadline) &&
             due - yoke_port_now() - 1 < OVERSLEEP + SHORT_WAIT);
}

/* Advances the channel unless its engine will, and returns when time alone may change something, or 0. */
static yoke_time catch_up(yoke_dma *dma, yoke_time deadline)
{
    if (YOKE_PORT_THREADS && DMA_SEE(dma->settled))
        return 0;
    struct dma_key key = dma_enter(dma);
    if (dma->late && dma->running && (deadline != YOKE_NO_WAIT || ++dma->asked % QUESTIONS_PER_TASK == 0))
        dma->demanded = 1;
    yoke_dma_advance(dma, key);
    if (!dma->timed && !dma->late)
        return 0;
    key = dma_enter(dma);
    yoke_time due = dma->due;
    dma_leave(dma, key);
    return due;
}

static int await(yoke_dma *dma, condition *holds, uint32_t subject, yoke_time deadline)
{
    for (;;) {
        if (!is_open(dma))
            return YOKE_ERROR_BAD_HANDLE;
        struct watch watch = {dma, DMA_SEE(dma->changes)};
        int result = holds(dma, subject);
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
        yoke_time due = catch_up(dma, deadline);
        result = holds(dma, subject);
        if (result != YOKE_ERROR_TIMEOUT || deadline == YOKE_NO_WAIT || dma_in_own_callback(dma) ||
            (deadline != YOKE_FOREVER && yoke_expired(deadline)))
            return result;
        await_change(watch, due, deadline);
    }
}

/* To its own callback a task has ended already. */
static uint32_t ended_for_caller(const yoke_dma *dma)
{
    return DMA_SEE(dma->ended) + dma_in_own_callback(dma);
}

static int task_has_ended(const yoke_dma *dma, uint32_t number)
{
    uint32_t ended = ended_for_caller(dma);
    uint32_t void_until = DMA_SEE(dma->void_until);
    uint32_t started = DMA_SEE(dma->started);
    uint32_t age = (started - number) & NUMBERS;
    if (age >= started - void_until)
        return YOKE_ERROR_STATE;
    if (age < started - ended)
        return YOKE_ERROR_TIMEOUT;
    int failure = DMA_SEE(dma->failure);
    return failure && age <= started - DMA_SEE(dma->failed_at) ? failure : YOKE_OK;
}

static int all_have_ended(const yoke_dma *dma, uint32_t unused)
{
    (void)unused;
    uint32_t ended = ended_for_caller(dma);
    return ended == DMA_SEE(dma->started) ? DMA_SEE(dma->failure) : YOKE_ERROR_TIMEOUT;
}

static int all_tags_idle(const yoke_dma *dma, uint32_t tags)
{
    return DMA_SEE(dma->busy_tags) & tags ? YOKE_ERROR_TIMEOUT : DMA_SEE(dma->failure);
}

static int any_tag_idle(const yoke_dma *dma, uint32_t tags)
{
    return tags && !(~DMA_SEE(dma->busy_tags) & tags) ? YOKE_ERROR_TIMEOUT : DMA_SEE(dma->failure);
}

static int slot_is_free(const yoke_dma *dma, uint32_t unused)
{
    (void)unused;
    const yoke_dma_task *task = &dma->config.ring[DMA_SEE(dma->next_slot)].task;
    return DMA_SEE(task->result) == YOKE_DMA_PENDING ? YOKE_ERROR_TIMEOUT : YOKE_OK;
}

static int count_has_ended(const yoke_dma *dma, uint32_t count)
{
    return (int32_t)(DMA_SEE(dma->ended) - count) < 0 ? YOKE_ERROR_TIMEOUT : YOKE_OK;
}

int yoke_dma_wait(yoke_dma *dma, int number, yoke_time deadline)
{
    return number < 0 ? number : await(dma, task_has_ended, (uint32_t)number, deadline);
}

int yoke_dma_wait_all(yoke_dma *dma, yoke_time deadline)
{
    return await(dma, all_have_ended, 0, deadline);
}

int yoke_dma_wait_tags(yoke_dma *dma, uint32_t tags, yoke_dma_quorum quorum, uint32_t *idle,
                       yoke_time deadline)
{
    int result = await(dma, quorum == YOKE_DMA_ANY ? any_tag_idle : all_tags_idle, tags, deadline);
    if (idle)
        *idle = is_open(dma) ? tags & ~DMA_SEE(dma->busy_tags) : 0;
    return result;
}

int yoke_dma_outstanding(yoke_dma *dma)
{
    int result = yoke_dma_wait_all(dma, YOKE_NO_WAIT);
    if (result != YOKE_ERROR_TIMEOUT)
        return result;
    uint32_t ended = ended_for_caller(dma);
    int left = (int)(DMA_SEE(dma->started) - ended);
    return left ? left : DMA_SEE(dma->failure);
}

/* Starting and stopping */

/* Leaves the channel. */
static int launch(yoke_dma *dma, yoke_dma_task *task, struct dma_key key)
{
    yoke_dma_queue(dma, task);
    if (dma->started - dma->void_until > NUMBERS_KEPT)
        DMA_SHOW(dma->void_until, dma->void_until + 1);
    int number = (int)(dma->started & NUMBERS);
    yoke_dma_advance(dma, key);
    return number;
}

static int refusal(const yoke_dma *dma)
{
    return dma->aborting ? YOKE_ERROR_STATE : dma->failure;
}

int yoke_dma_start(yoke_dma *dma, yoke_dma_task *task)
{
    if (!is_open(dma))
        return YOKE_ERROR_BAD_HANDLE;
    if (!task || !yoke_dma_is_valid(task->copies, task->count, &task->options))
        return YOKE_ERROR_ARGUMENT;
    struct dma_key key = dma_enter(dma);
    bool is_pending = task->result == YOKE_DMA_PENDING || (dma->first && task == dma->last);
    int result = is_pending ? YOKE_ERROR_STATE : refusal(dma);
    if (result == YOKE_OK)
        return launch(dma, task, key);
    dma_leave(dma, key);
    return result;
}

int yoke_dma_push(yoke_dma *dma, const yoke_dma_copy *copy, const yoke_dma_options *options,
                  yoke_time deadline)
{
    if (!is_open(dma))
        return YOKE_ERROR_BAD_HANDLE;
    if (!dma->config.ring)
        return YOKE_ERROR_UNSUPPORTED;
    yoke_dma_options chosen = options ? *options : (yoke_dma_options){0};
    if (!yoke_dma_is_valid(copy, 1, &chosen))
        return YOKE_ERROR_ARGUMENT;
    for (;;) {
        struct dma_key key = dma_enter(dma);
        int result = refusal(dma);
        if (result == YOKE_OK && slot_is_free(dma, 0) == YOKE_OK) {
            yoke_dma_slot *slot = &dma->config.ring[dma->next_slot];
            *slot = (yoke_dma_slot){{.copies = &slot->copy, .count = 1, .options = chosen}, *copy};
            DMA_SHOW(dma->next_slot, dma->next_slot + 1 < dma->config.ring_slots ? dma->next_slot + 1 : 0);
            return launch(dma, &slot->task, key);
        }
        dma_leave(dma, key);
        if (result < 0 || (result = await(dma, slot_is_free, 0, deadline)) < 0)
            return result;
    }
}

int yoke_dma_pause(yoke_dma *dma, bool paused)
{
    if (!is_open(dma))
        return YOKE_ERROR_BAD_HANDLE;
    struct dma_key key = dma_enter(dma);
    dma->paused = paused;
    yoke_dma_advance(dma, key);
    return YOKE_OK;
}

int yoke_dma_abort(yoke_dma *dma)
{
    if (!is_open(dma))
        return YOKE_ERROR_BAD_HANDLE;
    struct dma_key key = dma_enter(dma);
    uint32_t count = dma->started;
    yoke_dma_doom(dma, YOKE_ERROR_STATE);
    DMA_SHOW(dma->void_until, count);
    DMA_SHOW(dma->failure, YOKE_OK);
    dma->paused = false;
    dma->aborting = dma->first || dma->calling; /* or a callback that restarts its task would outlive this */
    yoke_dma_advance(dma, key);
    if (!dma_in_own_callback(dma) && !yoke_port_in_interrupt())
        await(dma, count_has_ended, count, YOKE_FOREVER);
    key = dma_enter(dma);
    dma->aborting = false;
    dma_leave(dma, key);
    return YOKE_OK;
}

int yoke_dma_close(yoke_dma *dma)
{
    if (is_open(dma) && dma_in_own_callback(dma))
        return YOKE_ERROR_STATE;
    int result = yoke_dma_abort(dma);
    if (result == YOKE_OK)
        DMA_SHOW(dma->open, false);
    return result;
}
