/* Decides which queues' readers may be waiting for a member that has gone, and tells them. docs/recovery.md
 * has the rules. */
#include <string.h>

#include "host/directory/queue.h"
#include "ipc/lane.h"

static bool has_put_to(uint32_t member, yoke_handle queue)
{
    return yoke_peek(&yoke_outlet(member, queue)->queue) == queue;
}

static bool has_tie_that_is_down(const struct queue *queue)
{
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++) {
        uint32_t changes = directory.cores[core].changes;
        if (queue->ties >> core & 1 && changes && changes % 2 == 0)
            return true;
    }
    return false;
}

static void show(const struct queue *queue)
{
    struct yoke_wire_queue *wire = yoke_queue_at(yoke_handle_index(queue->handle));
    yoke_store(&wire->loss, has_tie_that_is_down(queue) ? queue->losses | YOKE_LOSS_LASTS : queue->last_loss);
    yoke_store(&wire->attention, 1);
    yoke_signal_wake(&wire->signal, queue->reader);
}

static void report_loss(struct queue *queue, bool certain)
{
    queue->last_loss = queue->losses += YOKE_LOSS_STEP;
    if (certain)
        queue->last_certain_loss = queue->last_loss;
    show(queue);
}

/* A reader that looks a queue up has turned to a living peer, whose answer a stale guess must not forestall.
 */
void peers_note_open(struct queue *opened, uint32_t member)
{
    opened->openers[member] = true;
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue)) {
        if (queue->reader == member && queue->last_loss != queue->last_certain_loss) {
            queue->last_loss = queue->last_certain_loss;
            show(queue);
        }
    }
}

int peers_tie(struct queue *queue, const struct request *request)
{
    struct yoke_wire_tie tie;
    memcpy(&tie, request->data, sizeof tie);
    if (!queue || queue->reader != request->member)
        return YOKE_ERROR_BAD_HANDLE;
    if (request->size != sizeof tie || tie.core >= yoke_local.layout.cores)
        return YOKE_ERROR_ARGUMENT;
    uint64_t bit = UINT64_C(1) << tie.core;
    queue->ties = tie.tied ? queue->ties | bit : queue->ties & ~bit;
    show(queue);
    return YOKE_OK;
}

static bool has_other_clients(const struct queue *queue, uint32_t departed)
{
    for (uint32_t member = 0; member < directory.members_used; member++) {
        if (queue->openers[member] && member != departed && member != queue->reader)
            return true;
    }
    return false;
}

/* After a departure the reader is told only once the member's last puts are finished. */
void peers_note_lost_request(yoke_handle reply, uint32_t departed)
{
    struct queue *queue = queue_find(reply);
    if (!queue || has_other_clients(queue, departed))
        return;
    if (departed == NO_MEMBER)
        report_loss(queue, true);
    else
        queue->clues.lost_request = true;
}

void peers_note_open_request(yoke_handle reply, uint32_t member)
{
    struct queue *queue = queue_find(reply);
    if (queue && queue->reader != member)
        queue->clues.open_request = true;
}

void queues_note_last_free(const struct yoke_wire_message *header, uint32_t departed)
{
    struct queue *queue = queue_find(header->reply);
    if (queue && !queue_find(header->destination) && !has_put_to(departed, queue->handle) &&
        !has_other_clients(queue, departed))
        queue->clues.freed_request = true;
}

static bool was_last_sender(const struct queue *queue, uint32_t departed)
{
    for (uint32_t member = 0; member < directory.members_used; member++) {
        if (member != departed && directory.members[member].present && has_put_to(member, queue->handle))
            return false;
    }
    return has_put_to(departed, queue->handle);
}

void queues_report_departure(uint32_t member, bool died)
{
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue)) {
        queue->openers[member] = false;
        bool lost = queue->clues.lost_request || (died && queue->clues.freed_request);
        bool deserted = died && !*queue->name && !queue->ties && !queue->clues.open_request &&
                        was_last_sender(queue, member);
        if (lost || deserted)
            report_loss(queue, lost);
        queue->clues = (struct clues){0};
    }
}

void queues_report_change(uint32_t core, bool up)
{
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue)) {
        if (!(queue->ties >> core & 1))
            continue;
        if (up)
            show(queue);
        else
            report_loss(queue, true);
    }
}
