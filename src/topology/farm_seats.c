/* The master's dealings with its workers: seating them, sending batches, and taking those of the dead back.
 *
 * Nobody knows which of its items a worker died of, if of any. So all become suspects, and each goes out
 * again alone, as a trial. A death counts against an item only once its worker has said that it has begun. */
#include <yoke/wait.h>

#include "base/wait.h"
#include "topology/farm_master.h"

/* Long enough to hide a wake-up, and short enough to share the last items out evenly. */
#define BATCH_NANOSECONDS 500000u
#define GROWTH 4u /* of one batch over the last, whose items may have been unusually quick */

/* A lost batch ends a wait, but a queue that is never empty reports nothing, nor does a worker that left
 * between its batches. */
#define ROLL_CALL_MS 100u

YOKE_HOT void finish(yoke_farm *farm, uint32_t number, int32_t size)
{
    struct yoke_farm_slot *slot = yoke_farm_slot(farm, number);
    slot->size = size;
    slot->done = true;
    if (!farm->config.ordered)
        yoke_farm_append(farm, &farm->done, number);
}

static bool send_batch(yoke_farm *farm, struct yoke_farm_seat *seat, struct yoke_farm_list *from,
                       uint32_t count)
{
    const struct yoke_wire_farm shape = farm->shape;
    void *message;
    size_t bytes = sizeof(struct yoke_wire_farm_header) + (size_t)count * yoke_farm_stride(&shape);
    int result = yoke_pool_alloc(shape.pool, bytes, YOKE_NO_WAIT, &message);
    if (result < 0) {
        if (result == YOKE_ERROR_CORRUPT)
            farm->broken = result;
        return false; /* a dead worker's blocks are on their way back */
    }
    struct yoke_wire_farm_header *header = message;
    header->subject = from == &farm->suspects ? YOKE_FARM_TRIAL : YOKE_FARM_BATCH;
    header->worker = seat->queue;
    header->seat = (uint32_t)(seat - farm->seats);
    header->count = count;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t number = yoke_farm_take(farm, from);
        struct yoke_farm_slot *slot = yoke_farm_slot(farm, number);
        struct yoke_wire_farm_record *record = yoke_farm_item(&shape, header, index);
        yoke_farm_will_write(record, yoke_farm_item(&shape, header, count));
        record->size = (uint32_t)slot->size;
        yoke_item_copy(record + 1, slot->bytes, (size_t)slot->size);
        slot->core = seat->core;
        yoke_farm_append(farm, &seat->items, number);
    }
    farm->idle -= !seat->batches;
    farm->batches++;
    seat->counts[seat->batches++] = count;
    yoke_message_set_reply(message, shape.inbox);
    if (yoke_farm_send(seat->queue, message) < 0) {
        seat->gone = true;
        farm->looks = YOKE_FARM_LOOKS_PER_ROLL_CALL;
    }
    return true;
}

/* Gives a batch to each worker that has `held` of them, while the items last. */
static void deal(yoke_farm *farm, uint32_t held)
{
    uint32_t share =
        (farm->waiting.count + farm->idle - !!farm->idle) / (held ? 2 * farm->workers : farm->idle);
    uint32_t place = farm->turn;
    for (uint32_t left = farm->config.workers; left && (farm->waiting.count || farm->suspects.count);
         left--) {
        struct yoke_farm_seat *seat = &farm->seats[place];
        place = place + 1 < farm->config.workers ? place + 1 : 0;
        if (!seat->queue || seat->gone || seat->batches != held || (held && !seat->quick))
            continue;
        struct yoke_farm_list *from = farm->suspects.count && !held ? &farm->suspects : &farm->waiting;
        uint32_t count = from == &farm->suspects ? 1 : yoke_item_clamp(share, 0, seat->allowance);
        count = yoke_item_clamp(count, 0, from->count);
        if (!count || !send_batch(farm, seat, from, count))
            return;
        farm->turn = place;
    }
}

void yoke_farm_scatter(yoke_farm *farm)
{
    if (farm->idle)
        deal(farm, 0);
    /* Suspects need a worker that has run dry. */
    if (farm->waiting.count && !farm->suspects.count && farm->batches < YOKE_FARM_BATCHES_OUT * farm->workers)
        deal(farm, 1);
}

static void vacate(yoke_farm *farm, struct yoke_farm_seat *seat)
{
    for (; seat->items.count; seat->begun = false) {
        uint32_t number = yoke_farm_take(farm, &seat->items);
        if (seat->begun && ++yoke_farm_slot(farm, number)->deaths >= farm->config.retries) {
            finish(farm, number, YOKE_ERROR_DEADLY);
        } else {
            yoke_farm_append(farm, &farm->suspects, number);
            farm->resent++;
        }
    }
    farm->batches -= seat->batches;
    farm->idle -= !seat->batches;
    farm->workers--;
    farm->lost++;
    *seat = (struct yoke_farm_seat){0};
}

static void send_last_word(yoke_queue worker, struct yoke_wire_farm_header *header, uint32_t subject)
{
    header->subject = subject;
    yoke_message_set_reply(header, YOKE_NO_HANDLE);
    yoke_message_set_priority(header, YOKE_PRIORITY_HIGH);
    yoke_farm_send(worker, header);
}

/* An empty seat, or else that of a worker that has gone. */
static struct yoke_farm_seat *find_seat(yoke_farm *farm)
{
    struct yoke_farm_seat *end = farm->seats + farm->config.workers;
    for (struct yoke_farm_seat *seat = farm->seats; seat < end; seat++) {
        if (!seat->queue)
            return seat;
    }
    for (struct yoke_farm_seat *seat = farm->seats; seat < end; seat++) {
        if (yoke_queue_core(seat->queue) < 0) {
            vacate(farm, seat);
            return seat;
        }
    }
    return NULL;
}

static bool seat_worker(yoke_farm *farm, yoke_queue queue)
{
    int core = yoke_queue_core(queue);
    struct yoke_farm_seat *seat = core < 0 ? NULL : find_seat(farm);
    if (!seat)
        return false;
    *seat = (struct yoke_farm_seat){.queue = queue, .core = (uint8_t)core, .allowance = 1};
    farm->workers++;
    farm->idle++;
    farm->deserted = 0;
    return true;
}

static void learn_pace(const yoke_farm *farm, struct yoke_farm_seat *seat, uint32_t count,
                       uint32_t nanoseconds)
{
    uint32_t fitting = BATCH_NANOSECONDS / (nanoseconds / count | 1);
    uint32_t most = yoke_item_clamp(GROWTH * count, seat->allowance, farm->config.batch);
    seat->allowance = yoke_item_clamp(fitting, 1, most);
    seat->quick = fitting && farm->config.batch > 1;
}

static void take_results(yoke_farm *farm, struct yoke_farm_seat *seat, struct yoke_wire_farm_header *header)
{
    const struct yoke_wire_farm shape = farm->shape;
    uint32_t count = seat->counts[0];
    if (!seat->batches || !count || header->count != count || !yoke_farm_holds(&shape, header, count)) {
        farm->broken = YOKE_ERROR_CORRUPT;
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        uint32_t number = yoke_farm_take(farm, &seat->items);
        struct yoke_farm_slot *slot = yoke_farm_slot(farm, number);
        struct yoke_wire_farm_record *record = yoke_farm_result(&shape, header, count, index);
        yoke_farm_will_read(record);
        int32_t size = (int32_t)record->size;
        if (YOKE_LIKELY((uint32_t)size <= shape.result_size)) {
            yoke_item_copy(slot->bytes, record + 1, (size_t)size);
        } else {
            slot->error = size < 0 ? size : YOKE_ERROR_TOO_BIG;
            size = YOKE_ERROR_STAGE;
        }
        finish(farm, number, size);
    }
    learn_pace(farm, seat, count, header->nanoseconds);
    seat->begun = false;
    seat->counts[0] = seat->counts[1];
    farm->batches--;
    farm->idle += !--seat->batches;
}

static void read_message(yoke_farm *farm, struct yoke_wire_farm_header *header)
{
    if (!yoke_farm_holds(&farm->shape, header, 0)) {
        farm->broken = YOKE_ERROR_CORRUPT;
        yoke_message_free(header);
        return;
    }
    uint32_t subject = header->subject, worker = header->worker, place = header->seat;
    if (subject == YOKE_FARM_JOIN) {
        if (!seat_worker(farm, worker)) {
            send_last_word(worker, header, YOKE_FARM_REFUSED);
            return;
        }
    } else if (!worker || place >= farm->config.workers || farm->seats[place].queue != worker) {
        /* The items of a worker that was given up are with others by now, so this must not count. */
        if (yoke_queue_core(worker) >= 0)
            farm->broken = YOKE_ERROR_CORRUPT;
    } else if (subject == YOKE_FARM_BEGUN) {
        farm->seats[place].begun = true;
    } else {
        take_results(farm, &farm->seats[place], header);
    }
    yoke_message_free(header);
}

/* Waits for one message, and reads all that are there. */
static int read_inbox(yoke_farm *farm, yoke_time deadline)
{
    void *messages[16];
    const int capacity = sizeof messages / sizeof *messages;
    for (bool first = true;; first = false) {
        int count = yoke_queue_get_many(farm->shape.inbox, first ? deadline : YOKE_NO_WAIT, messages,
                                        (size_t)capacity);
        if (count == YOKE_ERROR_CORRUPT)
            farm->broken = count;
        if (count == YOKE_ERROR_PEER_GONE)
            farm->looks = YOKE_FARM_LOOKS_PER_ROLL_CALL;
        if (count < 0)
            return first ? count : YOKE_OK;
        for (int index = 0; index < count; index++)
            read_message(farm, messages[index]);
        if (count < capacity)
            return YOKE_OK;
    }
}

/* Returns once the supervisor has finished with a death that has begun to show: it does one thing at a time.
 */
static void await_recovery(const yoke_farm *farm)
{
    struct yoke_wire_farm shape;
    yoke_topology_find(farm->name, YOKE_TOPOLOGY_FARM, &shape, sizeof shape, YOKE_NO_WAIT);
}

static bool call_roll(yoke_farm *farm)
{
    struct yoke_farm_seat *end = farm->seats + farm->config.workers;
    bool any = false;
    farm->looks = 0;
    for (struct yoke_farm_seat *seat = farm->seats; seat < end; seat++) {
        seat->gone |= seat->queue && yoke_queue_core(seat->queue) < 0;
        any |= seat->gone;
    }
    if (!any)
        return false;
    /* What they sent last decides which items are done, and which is to blame. */
    await_recovery(farm);
    read_inbox(farm, YOKE_NO_WAIT);
    for (struct yoke_farm_seat *seat = farm->seats; seat < end; seat++) {
        if (seat->gone)
            vacate(farm, seat);
    }
    return true;
}

int yoke_farm_gather(yoke_farm *farm, yoke_time deadline)
{
    yoke_farm_scatter(farm);
    int result = YOKE_OK;
    if (++farm->looks < YOKE_FARM_LOOKS_PER_ROLL_CALL || !call_roll(farm)) {
        yoke_time soon = deadline == YOKE_NO_WAIT ? YOKE_NO_WAIT : yoke_after_ms(ROLL_CALL_MS);
        result = read_inbox(farm, deadline < soon ? deadline : soon);
    }
    if (result == YOKE_ERROR_PEER_GONE) {
        await_recovery(farm);
        call_roll(farm);
        result = YOKE_OK;
    } else if (result == YOKE_ERROR_TIMEOUT && deadline != YOKE_NO_WAIT) {
        if (call_roll(farm) || !yoke_expired(deadline))
            result = YOKE_OK;
    }
    if (result == YOKE_OK)
        yoke_farm_scatter(farm);
    return farm->broken ? farm->broken : result;
}

void yoke_farm_dismiss(yoke_farm *farm)
{
    read_inbox(farm, YOKE_NO_WAIT); /* some may have just joined */
    for (uint32_t place = 0; place < farm->config.workers; place++) {
        void *message;
        if (farm->seats[place].queue &&
            yoke_pool_alloc(farm->shape.pool, sizeof(struct yoke_wire_farm_header),
                            yoke_after_ms(ROLL_CALL_MS), &message) == YOKE_OK)
            send_last_word(farm->seats[place].queue, message, YOKE_FARM_CLOSED);
    }
}
