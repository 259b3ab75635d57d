/* A core's DMA to its host: a driver for a channel of <yoke/dma.h>, and the calls that use the channel. */
#include <string.h>
#include <yoke/dma.h>

#include "offload/core/core.h"

_Static_assert(YOKE_HOST_TAGS == YOKE_DMA_TAGS, "a context's tags are the channel's");

/* The copy under way. A pointer of firmware cannot hold a host's address, so that is here and not in the
 * task.
 */
static struct engine {
    uint64_t address;
    char *local;
    size_t left;
    bool to_host;
} engine;

static yoke_dma *channel;

/* The host copies what the core cannot reach, a buffer at a time. */
static void ask_host(void)
{
    uint32_t size = offload_clip(engine.left);
    if (engine.to_host)
        memcpy(yoke_host_wire->buffer, engine.local, size);
    yoke_host_ask((struct offload_call){
        .operation = engine.to_host ? OFFLOAD_PUT : OFFLOAD_GET, .value = engine.address, .size = size});
}

static int start_copy(void *unused, yoke_dma *dma, const yoke_dma_copy *copy)
{
    (void)unused, (void)dma;
    engine.local = engine.to_host ? (char *)copy->from : copy->to;
    engine.left =
        yoke_host_copy_directly(engine.local, engine.address, copy->size, engine.to_host) ? 0 : copy->size;
    if (engine.left)
        ask_host();
    return 0;
}

static int poll_copy(void *unused)
{
    if (!engine.left)
        return 0;
    if (yoke_host_is_answered(unused) != 0)
        return YOKE_DMA_PENDING;
    if (yoke_host_wire->result < 0)
        return yoke_host_wire->result;
    uint32_t size = offload_clip(engine.left);
    if (!engine.to_host)
        memcpy(engine.local, yoke_host_wire->buffer, size);
    engine.address += size;
    engine.local += size;
    engine.left -= size;
    if (!engine.left)
        return 0;
    ask_host();
    return YOKE_DMA_PENDING;
}

/* The channel is aborted only once a copy has failed, and then the host has answered. */
static void stop_copy(void *unused)
{
    (void)unused;
}

static int open_channel(void)
{
    static const yoke_dma_driver driver = {start_copy, poll_copy, stop_copy, 0};
    if (!yoke_host_wire)
        return YOKE_ERROR_NOT_ATTACHED;
    return channel
               ? 0
               : yoke_dma_open(&(yoke_dma_config){.program_keeps_caches = true, .driver = &driver}, &channel);
}

static int run_task(void *local, uint64_t address, size_t size, unsigned tag, bool to_host)
{
    int result = open_channel();
    if (result < 0)
        return result;
    /* Stands in the task for the host's end, where it overlaps no memory of the core's. */
    void *far = (void *)(0 - (uintptr_t)size);
    const yoke_dma_copy copy = {.to = to_host ? far : local, .from = to_host ? local : far, .size = size};
    yoke_dma_task task = {.copies = &copy, .count = 1, .options.tag = tag};
    engine.address = address;
    engine.to_host = to_host;
    result = yoke_dma_start(channel, &task);
    if (result < 0)
        return result;
    /* Each answer is the engine's interrupt. The core's next call would need the same buffer, so it waits
     * here.
     */
    while (task.result == YOKE_DMA_PENDING) {
        yoke_host_await(yoke_host_is_answered, NULL, YOKE_FOREVER);
        yoke_dma_interrupt(channel);
    }
    if (task.result < 0)
        yoke_dma_abort(channel);
    return task.result;
}

/* The channel is idle between calls, so a copy that needs no engine overtakes nothing by passing it. A task
 * would add a third to the time of 16 KiB. */
static int transfer(void *local, uint64_t address, size_t size, unsigned tag, bool to_host)
{
    void *mapped =
        yoke_host_wire && local && tag < YOKE_HOST_TAGS ? yoke_host_find_mapped(address, size) : NULL;
    if (!mapped)
        return run_task(local, address, size, tag, to_host);
    memcpy(to_host ? mapped : local, to_host ? local : mapped, size);
    return 0;
}

int yoke_host_get(void *local, uint64_t address, size_t size, unsigned tag)
{
    return transfer(local, address, size, tag, false);
}

int yoke_host_put(const void *local, uint64_t address, size_t size, unsigned tag)
{
    return transfer((void *)local, address, size, tag, true);
}

int yoke_host_finish(uint32_t tags, yoke_time deadline)
{
    if (!yoke_host_wire)
        return YOKE_ERROR_NOT_ATTACHED;
    int result = channel ? yoke_dma_wait_tags(channel, tags, YOKE_DMA_ALL, NULL, deadline) : 0;
    __atomic_thread_fence(__ATOMIC_ACQ_REL); /* the copies before whatever announces them */
    return result;
}
