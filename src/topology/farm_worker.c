/* A farm's worker. It keeps nothing between batches, so it may die at any moment. */
#include <yoke/farm.h>
#include <yoke/recovery.h>
#include <yoke/wait.h>

#include "topology/farm_wire.h"

/* Nothing wakes a worker whose master detaches, without a close, from a core that stays up. */
#define MASTER_CHECK_MS 1000u

struct worker {
    struct yoke_wire_farm shape;
    yoke_queue queue;
    yoke_stage *function;
    void *context;
    yoke_time now; /* as last read; reading the clock costs as much as a small batch */
};

static bool master_is_gone(const struct worker *worker)
{
    return yoke_queue_core(worker->shape.inbox) < 0;
}

/* Succeeds also if the master is gone: the next receive finds out why. */
static int tell_master(const struct worker *worker, uint32_t subject, uint32_t seat)
{
    void *message;
    int result;
    do {
        result = yoke_pool_alloc(worker->shape.pool, sizeof(struct yoke_wire_farm_header),
                                 yoke_after_ms(MASTER_CHECK_MS), &message);
    } while (result == YOKE_ERROR_TIMEOUT && !master_is_gone(worker));
    if (result == YOKE_OK) {
        struct yoke_wire_farm_header *header = message;
        header->subject = subject;
        header->worker = worker->queue;
        header->seat = seat;
        yoke_message_set_reply(message, worker->queue);
        result = yoke_farm_send(worker->shape.inbox, message);
    }
    return master_is_gone(worker) ? YOKE_OK : result;
}

static int work_through(struct worker *worker, struct yoke_wire_farm_header *batch)
{
    const struct yoke_wire_farm shape = worker->shape;
    uint32_t count = batch->count;
    if (!yoke_farm_holds(&shape, batch, count))
        return YOKE_ERROR_CORRUPT;
    yoke_time start = yoke_now();
    for (uint32_t index = 0; index < count; index++) {
        struct yoke_wire_farm_record *record = yoke_farm_item(&shape, batch, index);
        struct yoke_wire_farm_record *result = yoke_farm_result(&shape, batch, count, index);
        yoke_farm_will_read(record);
        yoke_farm_will_write(result, yoke_farm_result(&shape, batch, count, count));
        uint32_t size = record->size;
        if (size > shape.item_size)
            return YOKE_ERROR_CORRUPT;
        result->size =
            (uint32_t)worker->function(record + 1, size, result + 1, shape.result_size, worker->context);
        yoke_alive(); /* a watchdog's period has to cover one item, not a batch */
    }
    worker->now = yoke_now();
    yoke_time taken = worker->now - start;
    batch->nanoseconds = taken < UINT32_MAX ? (uint32_t)taken : UINT32_MAX;
    return YOKE_OK;
}

/* Gives YOKE_ERROR_END for the farm's close. */
static int obey(struct worker *worker, struct yoke_wire_farm_header *header)
{
    switch (yoke_farm_holds(&worker->shape, header, 0) ? header->subject : 0) {
    case YOKE_FARM_BATCH:
        return work_through(worker, header);
    case YOKE_FARM_TRIAL: {
        int result = tell_master(worker, YOKE_FARM_BEGUN, header->seat);
        return result < 0 ? result : work_through(worker, header);
    }
    case YOKE_FARM_REFUSED:
        return YOKE_ERROR_LIMIT;
    case YOKE_FARM_CLOSED:
        return YOKE_ERROR_END;
    default:
        return YOKE_ERROR_CORRUPT;
    }
}

static int receive(struct worker *worker, void **message)
{
    for (;;) {
        bool gone = master_is_gone(worker); /* before the get, because its last word comes before it goes */
        yoke_time check = worker->now + MASTER_CHECK_MS * UINT64_C(1000000);
        int result = yoke_queue_get(worker->queue, gone ? YOKE_NO_WAIT : check, message);
        if (result != YOKE_ERROR_TIMEOUT && result != YOKE_ERROR_PEER_GONE)
            return result;
        if (gone)
            return YOKE_ERROR_PEER_GONE;
        worker->now = yoke_now();
    }
}

static int serve(struct worker *worker)
{
    int result = tell_master(worker, YOKE_FARM_JOIN, 0);
    while (result == YOKE_OK) {
        void *message;
        result = receive(worker, &message);
        if (result < 0)
            break;
        result = obey(worker, message);
        if (result < 0)
            yoke_message_free(message);
        else if (yoke_farm_send(worker->shape.inbox, message) < 0 && !master_is_gone(worker))
            result = YOKE_ERROR_CORRUPT; /* leaving makes the master take the batch back */
    }
    return result == YOKE_ERROR_END ? YOKE_OK : result;
}

int yoke_farm_work(const char *name, yoke_stage *function, void *context, yoke_time deadline)
{
    if (!function)
        return YOKE_ERROR_ARGUMENT;
    struct worker worker = {.function = function, .context = context};
    int result = yoke_topology_find(name, YOKE_TOPOLOGY_FARM, &worker.shape, sizeof worker.shape, deadline);
    if (result < 0)
        return result;
    if (worker.shape.item_size > YOKE_ITEM_MAX || worker.shape.result_size > YOKE_ITEM_MAX)
        return YOKE_ERROR_CORRUPT;
    result = yoke_pool_open_handle(worker.shape.pool);
    if (result < 0)
        return result == YOKE_ERROR_BAD_HANDLE ? YOKE_ERROR_PEER_GONE : result;
    result = yoke_queue_create(NULL, &worker.queue);
    if (result == YOKE_OK) {
        yoke_queue_tie(worker.queue, yoke_queue_core(worker.shape.inbox)); /* fails only if it has gone */
        result = serve(&worker);
        yoke_queue_delete(worker.queue);
    }
    yoke_pool_close(worker.shape.pool);
    return result;
}
