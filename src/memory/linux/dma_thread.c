/* The DMA engine of a Linux process: a thread for each channel, started by its first large copy. */
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "base/wait.h"
#include "port/dma.h"
#include "port/linux/futex.h"
#include "port/linux/threads.h"

#define LEAST_BYTES 32768u /* below this, handing a copy over takes about as long as making it */
#define STRIDE 262144u     /* bytes between two looks at `stopping` */
#define LINGER 200000u     /* nanoseconds that an idle engine stays awake */

struct engine {
    _Alignas(128) yoke_dma_copy copy;
    yoke_dma *dma;
    uint32_t busy; /* set by start(), cleared by the thread */
    uint32_t stopping;
    uint32_t asleep; /* a futex */
    bool has_thread;
    yoke_time reminder; /* 0 for none */
};

static struct engine engines[YOKE_PORT_DMA_CHANNELS];

#define LOAD(field) __atomic_load_n(&(field), __ATOMIC_SEQ_CST)
#define STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_SEQ_CST)

static void copy_rows(struct engine *engine)
{
    yoke_dma_copy copy = engine->copy;
    for (size_t row = 0; row < copy.rows; row++) {
        char *to = (char *)copy.to + row * copy.to_pitch;
        const char *from = (const char *)copy.from + row * copy.from_pitch;
        for (size_t done = 0; done < copy.size; done += STRIDE) {
            if (LOAD(engine->stopping))
                return;
            memcpy(to + done, from + done, copy.size - done < STRIDE ? copy.size - done : STRIDE);
        }
    }
}

static int has_work(void *context, uint32_t *channels)
{
    (void)channels;
    struct engine *engine = context;
    yoke_time reminder = LOAD(engine->reminder);
    return LOAD(engine->busy) || (reminder && yoke_expired(reminder)) ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

/* Not on the member's doorbell: the engine outlasts a detach, and is no sign of life for the watchdog. */
static void await_work(struct engine *engine)
{
    if (yoke_may_spin() && yoke_linger(has_work, engine, yoke_port_now() + LINGER) == YOKE_OK)
        return;
    STORE(engine->asleep, 1);
    yoke_time until = LOAD(engine->reminder);
    if (has_work(engine, NULL) != YOKE_OK)
        yoke_futex_wait(&engine->asleep, YOKE_FUTEX_PRIVATE, 1, YOKE_FUTEX_ANY_CHANNEL,
                        until ? until : YOKE_FOREVER);
    STORE(engine->asleep, 0);
}

static void *run_engine(void *context)
{
    for (struct engine *engine = context;;) {
        while (has_work(engine, NULL) != YOKE_OK)
            await_work(engine);
        if (LOAD(engine->busy)) {
            copy_rows(engine);
            STORE(engine->busy, 0);
        }
        STORE(engine->reminder, 0); /* the interrupt asks again if it still needs one */
        yoke_dma_interrupt(LOAD(engine->dma));
    }
    return NULL;
}

/* A core that is pinned to one processor would share it with its engine, and nothing would overlap. */
static void move_off_own_processor(pthread_t thread)
{
    cpu_set_t own, others;
    if (sched_getaffinity(0, sizeof own, &own) != 0 || CPU_COUNT(&own) != 1 ||
        sched_getaffinity(getppid(), sizeof others, &others) != 0)
        return;
    CPU_OR(&others, &others, &own);
    CPU_XOR(&others, &others, &own);
    if (CPU_COUNT(&others))
        pthread_setaffinity_np(thread, sizeof others, &others);
}

static int rouse(struct engine *engine)
{
    if (!engine->has_thread) {
        pthread_t thread;
        int result = yoke_port_start_thread_with(&thread, "yoke-dma", run_engine, engine);
        if (result < 0)
            return result;
        engine->has_thread = true;
        move_off_own_processor(thread);
        pthread_detach(thread);
    } else if (LOAD(engine->asleep)) {
        STORE(engine->asleep, 0);
        yoke_futex_wake(&engine->asleep, YOKE_FUTEX_PRIVATE, 1, YOKE_FUTEX_ANY_CHANNEL);
    }
    return 0;
}

static int start(void *context, yoke_dma *dma, const yoke_dma_copy *copy)
{
    struct engine *engine = context;
    engine->copy = *copy;
    __atomic_store_n(&engine->dma, dma, __ATOMIC_RELAXED);
    STORE(engine->busy, 1);
    int result = rouse(engine);
    if (result < 0)
        STORE(engine->busy, 0);
    return result;
}

static int poll_engine(void *context)
{
    struct engine *engine = context;
    if (!LOAD(engine->busy))
        return YOKE_OK;
    return engine->has_thread ? YOKE_DMA_PENDING : YOKE_ERROR_STATE; /* the copy was the parent's */
}

static void stop(void *context)
{
    struct engine *engine = context;
    STORE(engine->stopping, 1);
    while (poll_engine(engine) == YOKE_DMA_PENDING)
        yoke_sleep_alone(yoke_port_now() + 1000);
    STORE(engine->stopping, 0);
}

static void lose_threads(void)
{
    for (uint32_t channel = 0; channel < YOKE_PORT_DMA_CHANNELS; channel++) {
        /* A thread is still in its interrupt for a moment after a wait has seen the copy end. */
        if (engines[channel].has_thread)
            yoke_dma_lose_engine(engines[channel].dma);
        engines[channel].has_thread = false;
    }
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, lose_threads);
}

const yoke_dma_driver *yoke_port_dma_driver(uint32_t channel, void **engine)
{
    static const yoke_dma_driver driver = {start, poll_engine, stop, LEAST_BYTES};
    *engine = &engines[channel];
    return &driver;
}

bool yoke_port_dma_remind(uint32_t channel, yoke_dma *dma, yoke_time deadline)
{
    struct engine *engine = &engines[channel];
    STORE(engine->dma, dma);
    STORE(engine->reminder, deadline);
    return rouse(engine) == 0;
}
