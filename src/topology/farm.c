/* The calls of a farm's master: set-up, and items into and out of their slots. */
#include <yoke/core.h>
#include <yoke/wait.h>

#include "topology/farm_master.h"

#define BATCH_BYTES (32u * 1024)
#define POOL_BYTES (512u * 1024) /* many workers get smaller batches */
#define SMALL_BLOCKS_MIN 128u    /* with few blocks, each allocation and free pays for a fence */
#define GATHERING_NANOSECONDS 20000u
#define RETRIES 2u
#define PATIENCE_MS 10000u  /* twice the longest pause before a restart */
#define NOTES_PER_WORKER 3u /* messages without items: JOIN, BEGUN and CLOSED */

_Static_assert(sizeof(yoke_farm) + 2 * (size_t)YOKE_ITEM_ALIGNMENT <= YOKE_FARM_BYTES(0, 0) &&
                   sizeof(struct yoke_farm_slot) <= YOKE_FARM_BYTES(0, 1) - YOKE_FARM_BYTES(0, 0),
               "YOKE_FARM_BYTES() is enough");

static void fill_in_defaults(yoke_farm *farm, uint32_t cores)
{
    yoke_farm_config *config = &farm->config;
    config->workers = config->workers ? config->workers : cores;
    uint32_t bytes = yoke_item_clamp(POOL_BYTES / YOKE_FARM_BATCHES_OUT / config->workers, 0, BATCH_BYTES);
    uint32_t batch = config->batch ? config->batch : bytes / yoke_farm_stride(&farm->shape);
    config->batch = yoke_item_clamp(batch, 1, config->in_flight);
    config->retries = config->retries ? config->retries : RETRIES;
    config->patience_ms = config->patience_ms ? config->patience_ms : PATIENCE_MS;
}

static int create_pool(yoke_farm *farm)
{
    const yoke_farm_config *config = &farm->config;
    const uint32_t header = sizeof(struct yoke_wire_farm_header);
    uint64_t batch_bytes = header + (uint64_t)config->batch * yoke_farm_stride(&farm->shape);
    if (batch_bytes > INT32_MAX)
        return YOKE_ERROR_TOO_BIG;
    uint32_t batches = config->workers * (config->batch > 1 ? YOKE_FARM_BATCHES_OUT : 1);
    batches = yoke_item_clamp(batches, 1, config->in_flight);
    /* A batch of a few small items takes a small block. */
    uint32_t small =
        yoke_item_clamp(NOTES_PER_WORKER * config->workers + batches, SMALL_BLOCKS_MIN, UINT32_MAX);
    yoke_pool_config pool = {.blocks = {{header, small}, {(uint32_t)batch_bytes, batches}},
                             .region = config->region};
    return yoke_pool_create_with(NULL, &pool, &farm->shape.pool);
}

static int open_for_workers(yoke_farm *farm)
{
    int result = create_pool(farm);
    if (result < 0)
        return result;
    result = yoke_queue_create(NULL, &farm->shape.inbox);
    if (result == YOKE_OK) {
        result = yoke_topology_publish(farm->name, YOKE_TOPOLOGY_FARM, &farm->shape, sizeof farm->shape);
        if (result < 0)
            yoke_queue_delete(farm->shape.inbox);
    }
    if (result < 0)
        yoke_pool_close(farm->shape.pool);
    return result;
}

int yoke_farm_create(const char *name, const yoke_farm_config *config, void *memory, size_t bytes,
                     yoke_farm **created)
{
    if (!created)
        return YOKE_ERROR_ARGUMENT;
    *created = NULL;
    if (!config || !memory || !config->in_flight || config->workers > YOKE_FARM_WORKERS_MAX)
        return YOKE_ERROR_ARGUMENT;
    uint32_t size = config->item_size > config->result_size ? config->item_size : config->result_size;
    if (size > YOKE_ITEM_MAX || config->in_flight > YOKE_FARM_IN_FLIGHT_MAX)
        return YOKE_ERROR_TOO_BIG;
    uint32_t slot_bytes = (uint32_t)(YOKE_FARM_BYTES(size, 1) - YOKE_FARM_BYTES(size, 0));
    if (bytes < YOKE_FARM_BYTES(size, 0) + (uint64_t)config->in_flight * slot_bytes)
        return YOKE_ERROR_NO_MEMORY;
    int cores = yoke_core_count();
    if (cores < 0)
        return cores;

    yoke_farm *farm = (yoke_farm *)((char *)memory + -(uintptr_t)memory % YOKE_ITEM_ALIGNMENT);
    __builtin_memset(farm, 0, sizeof *farm);
    farm->shape.item_size = config->item_size;
    farm->shape.result_size = config->result_size;
    farm->config = *config;
    farm->slots = (char *)farm + yoke_item_padded(sizeof *farm);
    farm->slot_bytes = slot_bytes;
    fill_in_defaults(farm, (uint32_t)cores);
    for (uint32_t number = 0; number < config->in_flight; number++)
        yoke_farm_append(farm, &farm->free, number);
    int result = yoke_topology_keep_name(farm->name, name);
    if (result == YOKE_OK)
        result = open_for_workers(farm);
    if (result == YOKE_OK)
        *created = farm;
    return result;
}

YOKE_HOT bool is_open(const yoke_farm *farm)
{
    return farm && farm->shape.inbox;
}

int yoke_farm_close(yoke_farm *farm)
{
    if (!is_open(farm))
        return YOKE_ERROR_ARGUMENT;
    yoke_topology_withdraw(farm->name, YOKE_TOPOLOGY_FARM);
    yoke_farm_dismiss(farm);
    yoke_queue_delete(farm->shape.inbox);
    farm->shape.inbox = YOKE_NO_HANDLE;
    return yoke_pool_close(farm->shape.pool);
}

int yoke_farm_await_workers(yoke_farm *farm, unsigned count, yoke_time deadline)
{
    if (!is_open(farm) || count > farm->config.workers)
        return YOKE_ERROR_ARGUMENT;
    farm->looks = YOKE_FARM_LOOKS_PER_ROLL_CALL; /* count only the living */
    int result = yoke_farm_gather(farm, YOKE_NO_WAIT);
    if (result == YOKE_ERROR_TIMEOUT)
        result = YOKE_OK;
    while (result == YOKE_OK && farm->workers < count)
        result = yoke_farm_gather(farm, deadline);
    return result < 0 ? result : (int)farm->workers;
}

/* Makes an item of the bytes in the first free slot. */
YOKE_HOT void admit(yoke_farm *farm, int32_t size)
{
    uint32_t number = yoke_farm_take(farm, &farm->free);
    *yoke_farm_slot(farm, number) = (struct yoke_farm_slot){.index = farm->puts++, .size = size};
    yoke_farm_append(farm, &farm->waiting, number);
}

/* While items come quickly they gather into batches, since a message costs as much as dozens of small items.
 */
static void look_after_busy_workers(yoke_farm *farm)
{
    yoke_time now = yoke_now();
    if (2 * farm->waiting.count <= farm->config.batch && now - farm->looked < GATHERING_NANOSECONDS)
        return;
    farm->looked = now;
    yoke_farm_gather(farm, YOKE_NO_WAIT); /* the next get meets any error again */
}

/* Starts idle workers at once, and thinks of the others each time that the waiting items have doubled. */
YOKE_HOT void keep_workers_busy(yoke_farm *farm)
{
    uint32_t waiting = farm->waiting.count;
    if (farm->idle)
        yoke_farm_scatter(farm);
    else if (!(waiting & (waiting - 1)))
        look_after_busy_workers(farm);
}

int yoke_farm_put(yoke_farm *farm, const void *item, size_t size)
{
    if (!is_open(farm) || (size && !item))
        return YOKE_ERROR_ARGUMENT;
    if (size > farm->shape.item_size)
        return YOKE_ERROR_TOO_BIG;
    if (!farm->free.count)
        return YOKE_ERROR_TIMEOUT;
    if (size)
        __builtin_memcpy(yoke_farm_slot(farm, farm->free.first)->bytes, item, size);
    admit(farm, (int32_t)size);
    keep_workers_busy(farm);
    return YOKE_OK;
}

YOKE_HOT uint32_t in_flight(const yoke_farm *farm)
{
    return farm->config.in_flight - farm->free.count;
}

YOKE_HOT struct yoke_farm_slot *next_result(const yoke_farm *farm)
{
    if (!farm->config.ordered)
        return farm->done.count ? yoke_farm_slot(farm, farm->done.first) : NULL;
    struct yoke_farm_slot *slot = yoke_farm_slot(farm, farm->oldest);
    return in_flight(farm) && slot->done ? slot : NULL;
}

/* Frees the slot of next_result(), and returns its size or error. Ordered slots stay in their first order. */
YOKE_HOT int retire(yoke_farm *farm, const struct yoke_farm_slot *slot, yoke_farm_outcome *outcome)
{
    if (outcome)
        *outcome = (yoke_farm_outcome){slot->index, slot->core, slot->error};
    yoke_farm_append(farm, &farm->free,
                     farm->config.ordered ? farm->oldest : yoke_farm_take(farm, &farm->done));
    farm->oldest = farm->oldest + 1 < farm->config.in_flight ? farm->oldest + 1 : 0;
    return slot->size;
}

static bool patience_is_over(yoke_farm *farm)
{
    if (farm->workers)
        return false;
    if (!farm->deserted)
        farm->deserted = yoke_now();
    return yoke_now() - farm->deserted >= farm->config.patience_ms * UINT64_C(1000000);
}

static int await_result(yoke_farm *farm, yoke_time deadline)
{
    if (!in_flight(farm))
        return YOKE_ERROR_END;
    for (;;) {
        int result = yoke_farm_gather(farm, deadline);
        if (next_result(farm))
            return YOKE_OK;
        if ((result == YOKE_OK || result == YOKE_ERROR_TIMEOUT) && patience_is_over(farm))
            return YOKE_ERROR_PEER_GONE;
        if (result < 0)
            return result;
    }
}

int yoke_farm_get(yoke_farm *farm, yoke_time deadline, void *result, size_t capacity,
                  yoke_farm_outcome *outcome)
{
    if (!is_open(farm) || (capacity && !result))
        return YOKE_ERROR_ARGUMENT;
    const struct yoke_farm_slot *slot;
    while (!(slot = next_result(farm))) {
        int error = await_result(farm, deadline);
        if (error < 0)
            return error;
    }
    if (slot->size > 0) {
        if ((size_t)slot->size > capacity)
            return YOKE_ERROR_TOO_BIG;
        __builtin_memcpy(result, slot->bytes, (size_t)slot->size);
    }
    return retire(farm, slot, outcome);
}

/* Fills the free slots, until a result is ready. Gives YOKE_ERROR_END when the source does. */
static int feed(yoke_farm *farm, yoke_source *source, void *context)
{
    while (farm->free.count && !next_result(farm)) {
        int size = source(yoke_farm_slot(farm, farm->free.first)->bytes, farm->shape.item_size, context);
        if ((uint32_t)size > farm->shape.item_size)
            return size < 0 ? size : YOKE_ERROR_TOO_BIG;
        admit(farm, size);
        keep_workers_busy(farm);
    }
    return YOKE_OK;
}

int yoke_farm_run(yoke_farm *farm, yoke_source *source, yoke_sink *sink, void *context, yoke_time deadline,
                  yoke_farm_outcome *outcome)
{
    if (!is_open(farm) || !source || !sink)
        return YOKE_ERROR_ARGUMENT;
    for (int fed = YOKE_OK;;) {
        if (fed == YOKE_OK)
            fed = feed(farm, source, context);
        if (fed < 0 && fed != YOKE_ERROR_END)
            return fed;
        int result = next_result(farm) ? YOKE_OK : await_result(farm, deadline);
        if (result < 0)
            return result == YOKE_ERROR_END ? YOKE_OK : result;
        for (const struct yoke_farm_slot *slot; (slot = next_result(farm));) {
            result =
                slot->size < 0 ? slot->size : sink(slot->bytes, (size_t)slot->size, slot->index, context);
            retire(farm, slot, outcome);
            if (result < 0)
                return result;
        }
    }
}

int yoke_farm_describe(const yoke_farm *farm, yoke_farm_stats *stats)
{
    if (!is_open(farm) || !stats)
        return YOKE_ERROR_ARGUMENT;
    *stats = (yoke_farm_stats){farm->workers, in_flight(farm), farm->lost, farm->resent};
    return YOKE_OK;
}
