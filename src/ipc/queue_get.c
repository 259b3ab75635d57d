/* The reading end of a queue.
 *
 * A get takes the next reference from the senders' lanes in turn. When a sender asks for attention, the
 * reader collects: it notes new lanes, and sorts the senders' chains into two lists, which it serves before
 * the lanes. */
#include <yoke/queue.h>

#include "base/ask.h"
#include "ipc/lane.h"
#include "ipc/pace.h"

#define PREFETCH_AHEAD 8u
#define GETS_PER_RELAX 256u
#define GETS_PER_TURN 16u /* from one lane, while there are others */

/* Linked through the envelopes. The count, which is private, bounds every walk. */
struct list {
    uint32_t first;
    uint32_t last;
    uint32_t count;
};

/* A stretch of one lane that gets may take from with few checks: it has one lap flag, and is expected to
 * refer to messages in the region of the last one. */
struct run {
    const yoke_word *slot;
    uint32_t head; /* the position of `slot` */
    uint32_t start;
    uint32_t end;
    uint32_t lowest; /* the reference, with the lap flag, of a message whose header starts the region */
    uint32_t header_places;
    char *base;
};

struct reader {
    YOKE_TABLE_ENTRY yoke_lock lock;
    yoke_handle handle;
    uint32_t loss; /* the queue's, as far as it has been reported */
    struct yoke_wire_queue *queue;
    struct list ahead;   /* urgent messages, then high ones */
    struct list backlog; /* normal messages that are older than any in the lanes */
    bool unblocked;
    int8_t unreported; /* an error that came up in a batch that had messages to return, or 0 */
    uint8_t lanes;     /* entries in the queue's list of lanes */
    uint8_t turn;      /* the current one, which is `lane` */
    uint8_t region;    /* of the last message from a lane */
    uint32_t gets;     /* from lanes, since the signal was last relaxed */
    struct yoke_wire_lane *lane;
    struct run run;
};

static struct reader readers[YOKE_PORT_QUEUES];

/* Where the search for a handle's reader starts. Its lock guards the reader that is found. */
YOKE_HOT struct reader *home_of(yoke_handle handle)
{
    struct reader *reader = &readers[handle % YOKE_PORT_QUEUES];
    yoke_port_pin(reader);
    return reader;
}

/* The reader with the handle `wanted`; a table that is smaller than the indexes has to be searched. */
YOKE_HOT struct reader *search(yoke_handle handle, yoke_handle wanted)
{
    for (uint32_t probe = 0; handle && probe < (YOKE_PORT_QUEUES < YOKE_WIRE_INDEXES ? YOKE_PORT_QUEUES : 1);
         probe++) {
        if (home_of(handle + probe)->handle == wanted)
            return home_of(handle + probe);
    }
    return NULL;
}

YOKE_HOT struct yoke_wire_envelope *envelope_of(uint32_t reference)
{
    yoke_pointer pointer = reference & ~YOKE_REFERENCE_FLAGS;
    uint32_t header = reference & YOKE_REFERENCE_STATIC ? 0 : YOKE_MESSAGE_HEADER;
    uint32_t size = header ? header : (uint32_t)sizeof(struct yoke_wire_envelope);
    struct yoke_wire_envelope *envelope = yoke_bytes_at(pointer - header, size);
    if (envelope)
        yoke_region_invalidate(pointer, envelope, size);
    return envelope;
}

/* A bad reference is left for the get that comes to it to report. */
static void set_link(uint32_t reference, uint32_t link)
{
    struct yoke_wire_envelope *envelope = envelope_of(reference);
    if (envelope) {
        envelope->link = link;
        yoke_region_write_back(reference, envelope, sizeof *envelope);
    }
}

static void append(struct list *list, uint32_t reference)
{
    if (list->count++)
        set_link(list->last, reference);
    else
        list->first = reference;
    list->last = reference;
}

static void prepend(struct list *list, uint32_t reference)
{
    if (!list->count++)
        list->last = reference;
    set_link(reference, list->first);
    list->first = reference;
}

/* Removes a list's first reference. Without its envelope, the rest of the list is lost too. */
static uint32_t shift(struct list *list)
{
    uint32_t reference = list->first;
    const struct yoke_wire_envelope *envelope = envelope_of(reference);
    list->count = envelope ? list->count - 1 : 0;
    list->first = envelope ? envelope->link : 0;
    return reference;
}

static void next_lane(struct reader *reader)
{
    if (++reader->turn >= reader->lanes)
        reader->turn = 0;
    reader->lane = reader->lanes ? yoke_lane(yoke_peek(&reader->queue->inlets[reader->turn].lane)) : NULL;
}

/* Whether the current lane has a reference at its head. */
YOKE_HOT bool look_in_lane(const struct reader *reader, uint32_t *head, uint32_t *reference)
{
    if (YOKE_UNLIKELY(!YOKE_PORT_LANES || !reader->lane))
        return false;
    *head = yoke_peek(&reader->lane->head);
    *reference = yoke_load(yoke_lane_slot(reader->lane, *head));
    return yoke_lane_filled(*reference, *head);
}

/* Empties every lane, and not only that of the sender who needs it, so that the backlog starves nobody. */
static void drain_lanes(struct reader *reader)
{
    for (uint32_t lanes = reader->lanes; lanes; lanes--, next_lane(reader)) {
        uint32_t head;
        uint32_t reference;
        for (uint32_t left = yoke_local.layout.lane_slots; left && look_in_lane(reader, &head, &reference);
             left--) {
            append(&reader->backlog, reference);
            yoke_store(&reader->lane->head, head + 1);
        }
    }
}

/* Takes what a member has chained since the last time. */
static int take_chain(struct reader *reader, const struct yoke_wire_outlet *outlet, yoke_word *inlet)
{
    uint32_t taken = yoke_peek(inlet);
    uint32_t newest = yoke_load(&outlet->count);
    if ((int32_t)(newest - taken) <= 0)
        return YOKE_OK;

    /* `last` may be newer than `count`, so its envelope says how long the chain is. Each step back has to
     * have the sequence before, which rules out a loop. */
    uint32_t reference = yoke_load(&outlet->last);
    const struct yoke_wire_envelope *envelope = envelope_of(reference);
    uint32_t claimed = envelope ? envelope->sequence & -YOKE_SEQUENCE_STEP : newest;
    if ((int32_t)(claimed - newest) > 0)
        newest = claimed;
    struct list chain = {0};
    bool has_normal = false;
    uint32_t position = newest;
    for (; position != taken && (envelope = envelope_of(reference)); position -= YOKE_SEQUENCE_STEP) {
        uint32_t priority = envelope->sequence - position;
        uint32_t older = envelope->link;
        if (priority > YOKE_PRIORITY_URGENT)
            break;
        has_normal |= priority == YOKE_PRIORITY_NORMAL;
        prepend(&chain, reference);
        reference = older;
    }

    if (YOKE_PORT_LANES && has_normal)
        drain_lanes(
            reader); /* what the sender's lane holds is older, and it adds no more until it sees `taken` */
    yoke_store(inlet, newest);
    while (chain.count) {
        reference = shift(&chain);
        envelope = envelope_of(reference);
        uint32_t priority = envelope ? envelope->sequence % YOKE_SEQUENCE_STEP : YOKE_PRIORITY_NORMAL;
        if (priority == YOKE_PRIORITY_URGENT)
            prepend(&reader->ahead, reference);
        else
            append(priority == YOKE_PRIORITY_NORMAL ? &reader->backlog : &reader->ahead, reference);
    }
    return position == taken ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

/* Moves the lane to the entry after the `noted` ones, adding it if it is new. The list thus stays in the
 * order in which collect() comes to the lanes, and a search ends at its first look. */
static void note_lane(struct reader *reader, uint32_t lane, uint32_t *noted)
{
    struct yoke_wire_queue *queue = reader->queue;
    if (!yoke_lane(lane))
        return;
    uint32_t entry = *noted;
    while (entry < reader->lanes && yoke_peek(&queue->inlets[entry].lane) != lane)
        entry++;
    if (entry >= yoke_local.layout.members)
        return;
    if (entry != *noted || entry == reader->lanes) {
        yoke_poke(&queue->inlets[entry].lane, yoke_peek(&queue->inlets[*noted].lane));
        yoke_poke(&queue->inlets[*noted].lane, lane);
        if (entry == reader->lanes)
            reader->lanes++;
        next_lane(reader);
    }
    ++*noted;
}

static int collect(struct reader *reader)
{
    struct yoke_wire_queue *queue = reader->queue;
    yoke_poke(&queue->attention, 0);
    yoke_port_fence(); /* `attention` before the outlets, so that a sender whom we miss sets it again */
    int result = YOKE_OK;
    uint32_t noted = 0;
    for (uint32_t member = yoke_members_used(); member--;) {
        const struct yoke_wire_outlet *outlet = yoke_outlet(member, reader->handle);
        if (yoke_load(&outlet->queue) != reader->handle)
            continue;
        if (YOKE_PORT_LANES)
            note_lane(reader, yoke_peek(&outlet->lane), &noted);
        if (take_chain(reader, outlet, &queue->inlets[member].taken) < 0)
            result = YOKE_ERROR_CORRUPT;
    }
    return result;
}

YOKE_HOT void prefetch_message(const struct yoke_wire_message *header)
{
    yoke_port_prefetch(header);
    yoke_port_prefetch(header + 1);
}

/* Checks that a header is that of a queued message, and makes this member its holder. */
YOKE_HOT bool accept(struct yoke_wire_message *header, yoke_pointer pointer, void **message)
{
    prefetch_message(header);
    if (YOKE_UNLIKELY(!yoke_header_intact(header, pointer) ||
                      header->state - YOKE_MESSAGE_IN_LANE >= YOKE_MESSAGE_SHARED - YOKE_MESSAGE_IN_LANE))
        return false;
    yoke_message_set_state(header, pointer, YOKE_MESSAGE_HELD + yoke_local.member);
    yoke_message_keep_up(yoke_port_invalidate, header + 1, pointer);
    YOKE_CHECK(yoke_check_received(header + 1, header->capacity));
    *message = header + 1;
    return true;
}

/* Finds the next lane that has a reference at its head. */
static bool search_lanes(struct reader *reader, uint32_t *head, uint32_t *reference)
{
    for (uint32_t left = reader->lanes; YOKE_PORT_LANES && left; left--) {
        next_lane(reader);
        if (look_in_lane(reader, head, reference))
            return true;
    }
    return false;
}

/* Takes the next message, or if `message` is NULL only says whether there is one. */
static int take(struct reader *reader, void **message)
{
    uint32_t head = 0;
    uint32_t reference = 0;
    struct list *list = reader->ahead.count ? &reader->ahead : &reader->backlog;
    if (!list->count && !search_lanes(reader, &head, &reference))
        return reader->unblocked ? YOKE_ERROR_UNBLOCKED : YOKE_ERROR_TIMEOUT;
    if (!message)
        return YOKE_OK;
    if (!YOKE_PORT_LANES || list->count) {
        reference = shift(list);
    } else {
        yoke_store(&reader->lane->head, head + 1);
        reader->region = (uint8_t)(yoke_region_at(reference) - yoke_local.regions);
        reader->gets++;
    }

    struct yoke_wire_envelope *envelope = envelope_of(reference);
    if (!envelope)
        return YOKE_ERROR_CORRUPT;
    YOKE_TRACE(YOKE_TRACE_GET, reader->handle,
               yoke_trace_journey(reference & ~YOKE_REFERENCE_LAP, envelope->sequence));
    if (reference & YOKE_REFERENCE_STATIC) {
        *message = envelope;
        return YOKE_OK;
    }
    return accept((struct yoke_wire_message *)envelope, reference & ~YOKE_REFERENCE_FLAGS, message)
               ? YOKE_OK
               : YOKE_ERROR_CORRUPT;
}

/* Whoever does anything else with a reader ends its run first. */
YOKE_HOT void end_run(struct reader *reader)
{
    if (!YOKE_PORT_LANES)
        return;
    reader->gets += reader->run.head - reader->run.start;
    reader->run.start = reader->run.end = reader->run.head;
}

/* Gets from a run are not traced. A trace begins with a call for attention, which ends the run. */
YOKE_HOT void begin_run(struct reader *reader)
{
    if (!YOKE_PORT_LANES || !reader->lane || reader->ahead.count || reader->backlog.count ||
        reader->unblocked || reader->unreported || yoke_tracing())
        return;
    const struct yoke_local_region *region = &yoke_local.regions[reader->region];
    uint32_t head = yoke_peek(&reader->lane->head);
    uint32_t length = reader->lanes > 1 ? GETS_PER_TURN : GETS_PER_RELAX; /* both divide a lap */
    reader->run = (struct run){
        .slot = yoke_lane_slot(reader->lane, head),
        .head = head,
        .start = head,
        .end = (head | (length - 1)) + 1,
        .lowest = ((uint32_t)reader->region << yoke_local.layout.region_shift) + YOKE_MESSAGE_HEADER +
                  yoke_lane_lap(head),
        .header_places = region->header_places,
        .base = region->base,
    };
}

/* The hot path. Gives YOKE_ERROR_STATE, having taken nothing, where it takes more than the run to tell. */
YOKE_HOT int take_from_run(struct reader *reader, yoke_handle handle, void **message)
{
    struct run *run = &reader->run;
    if (YOKE_UNLIKELY(run->head == run->end || reader->handle != handle ||
                      !yoke_equals(&reader->queue->attention, 0)))
        return YOKE_ERROR_STATE;
    const yoke_word *slot = run->slot;
    uint32_t reference = yoke_load(slot);
    uint32_t offset = reference - run->lowest;
    if (YOKE_UNLIKELY(!yoke_aligned_below(offset, run->header_places)))
        return (offset & YOKE_REFERENCE_LAP) && reader->lanes == 1 ? YOKE_ERROR_TIMEOUT : YOKE_ERROR_STATE;
    struct yoke_wire_message *header = (void *)(run->base + offset);
    yoke_region_invalidate(reference, header, sizeof *header);
    if (YOKE_UNLIKELY(!accept(header, reference & ~YOKE_REFERENCE_LAP, message)))
        return YOKE_ERROR_STATE;
    run->slot = slot + 1;
    yoke_pace.burst++;
    yoke_pace.size = header->size;
    yoke_store(&reader->lane->head, ++run->head);

    /* This may look a few words past the lane's end, which is never the area's. */
    offset = slot[PREFETCH_AHEAD] - run->lowest;
    if (!(offset & YOKE_REFERENCE_LAP)) {
        const struct yoke_wire_message *later = (void *)((uintptr_t)run->base + offset);
        prefetch_message(later);
        if (yoke_pace.size > PACE_LINE)
            yoke_port_prefetch((const char *)(later + 1) + PACE_LINE);
    }
    return YOKE_OK;
}

YOKE_HOT int take_quickly(yoke_handle handle, void **message)
{
    struct reader *reader = home_of(handle);
    yoke_port_key key = yoke_lock_enter_favoured(&reader->lock, YOKE_LOCK_OBJECT);
    if (YOKE_UNLIKELY(!key))
        return YOKE_ERROR_STATE;
    int result = take_from_run(reader, handle, message);
    yoke_lock_leave_favoured(YOKE_LOCK_OBJECT, key);
    return result;
}

/* Tells the supervisor, which cannot see the lists, how many messages they hold. */
static uint32_t publish_listed(struct reader *reader)
{
    uint32_t listed = reader->ahead.count + reader->backlog.count;
    yoke_poke(&reader->queue->listed, listed);
    return listed;
}

/* One visit to a reader under its lock. */
struct visit {
    yoke_handle handle;
    bool will_spin;
    void **messages; /* NULL to only look */
    size_t capacity;
};

/* Adds to the `taken` messages that the visit has already. */
YOKE_COLD int take_thoroughly(const struct visit *visit, uint32_t *channels, size_t taken)
{
    yoke_lock *lock = &home_of(visit->handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct reader *reader = search(visit->handle, visit->handle);
    int result = reader ? reader->unreported : YOKE_ERROR_BAD_HANDLE;
    if (reader) {
        end_run(reader);
        if (channels) {
            yoke_signal_watch(&reader->queue->signal, channels);
            yoke_waits_add(visit->handle);
        } else if (YOKE_PORT_LANES && reader->gets >= GETS_PER_RELAX) {
            reader->gets = 0;
            yoke_signal_relax(&reader->queue->signal);
        }
        uint32_t loss = yoke_load(&reader->queue->loss); /* before the messages that the peer left */
        bool peer_gone = loss > reader->loss;
        /* `attention` will do even before a sleep: whoever sets it wakes us afterwards, and the supervisor
         * does both for a sender that has died. */
        if (result == YOKE_OK && (peer_gone || yoke_peek(&reader->queue->attention)))
            result = collect(reader);
        while (result == YOKE_OK && taken < visit->capacity) {
            result = take(reader, visit->messages ? &visit->messages[taken] : NULL);
            taken += result == YOKE_OK;
        }
        reader->unreported = taken && result == YOKE_ERROR_CORRUPT ? YOKE_ERROR_CORRUPT : YOKE_OK;
        publish_listed(reader);
        if (!peer_gone) {
            begin_run(reader);
        } else if (!taken && result == YOKE_ERROR_TIMEOUT) {
            result = YOKE_ERROR_PEER_GONE;
            if (visit->messages)
                reader->loss = loss & ~YOKE_LOSS_LASTS;
        }
    }
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    return taken ? (int)taken : result;
}

/* Takes what the run has, and then whatever else there is. */
YOKE_HOT int take_in_haste(const struct visit *visit)
{
    size_t taken = 0;
    int result;
    do
        result = take_quickly(visit->handle, &visit->messages[taken]);
    while (result == YOKE_OK && ++taken < visit->capacity);
    if (YOKE_UNLIKELY(result == YOKE_ERROR_STATE))
        return take_thoroughly(visit, NULL, taken);
    return taken ? (int)taken : result;
}

YOKE_HOT int look(const struct visit *visit)
{
    pace_before_look();
    int result = take_in_haste(visit);
    if (result > 0)
        pace_received((struct pace_lines){(void *)((uintptr_t)visit->messages[0] - YOKE_MESSAGE_HEADER),
                                          visit->messages[0], NULL, pace_guessed_size()});
    else
        pace_found_empty(visit->will_spin);
    return result;
}

static int try_get(void *context, uint32_t *channels)
{
    return !YOKE_PORT_LANES || channels ? take_thoroughly(context, channels, 0) : look(context);
}

YOKE_HOT int get_up_to(yoke_queue queue, yoke_time deadline, void **messages, size_t capacity)
{
    if (!messages || capacity - 1 >= INT32_MAX)
        return YOKE_ERROR_ARGUMENT;
    messages[0] = NULL;
    struct visit visit = {queue, YOKE_PORT_LANES && deadline != YOKE_NO_WAIT && yoke_may_spin(), messages,
                          capacity};
    /* The look that pacing aims at an answer is made here, from where the way back to the caller is shortest.
     */
    for (int looks = 0; visit.will_spin && looks < 2; looks++) {
        int result = look(&visit);
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
    }
    return yoke_wait_for(try_get, &visit, NULL, deadline);
}

int yoke_queue_get_many(yoke_queue queue, yoke_time deadline, void **messages, size_t capacity)
{
    return get_up_to(queue, deadline, messages, capacity);
}

YOKE_COLD int get_one(yoke_queue queue, yoke_time deadline, void **message)
{
    int result = get_up_to(queue, deadline, message, 1);
    return result < 0 ? result : YOKE_OK;
}

int yoke_queue_get(yoke_queue queue, yoke_time deadline, void **message)
{
    if (YOKE_LIKELY(message && take_quickly(queue, message) == YOKE_OK))
        return YOKE_OK;
    return get_one(queue, deadline, message);
}

static int ready(yoke_handle handle, uint32_t *channels)
{
    int result = take_thoroughly(&(struct visit){handle, false, NULL, 1}, channels, 0);
    return result > 0 || result == YOKE_ERROR_UNBLOCKED || result == YOKE_ERROR_PEER_GONE ? YOKE_OK : result;
}

static const struct yoke_module module = {.table = readers, .size = sizeof readers, .ready = ready};

int yoke_queue_create(const char *name, yoke_queue *queue)
{
    int result = yoke_ask_create(YOKE_KIND_QUEUE, name, NULL, 0, queue);
    if (result < 0)
        return result;
    yoke_handle handle = *queue;
    struct yoke_wire_queue *wire = yoke_queue_find(handle);
    yoke_local.modules[YOKE_KIND_QUEUE] = &module;

    yoke_lock *lock = &home_of(handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct reader *reader = wire ? search(handle, YOKE_NO_HANDLE) : NULL;
    if (reader) {
        __builtin_memset(&reader->handle, 0, sizeof *reader - offsetof(struct reader, handle));
        reader->handle = handle;
        reader->queue = wire;
    }
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    if (reader)
        return YOKE_OK;
    yoke_ask_close(YOKE_KIND_QUEUE, handle);
    *queue = YOKE_NO_HANDLE;
    return YOKE_ERROR_LIMIT;
}

int yoke_queue_open(const char *name, yoke_time deadline, yoke_queue *queue)
{
    return yoke_ask_open(YOKE_KIND_QUEUE, name, deadline, queue);
}

static int with_reader(yoke_handle handle, int (*action)(struct reader *))
{
    yoke_lock *lock = &home_of(handle)->lock;
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    struct reader *reader = search(handle, handle);
    if (reader)
        end_run(reader);
    int result = reader ? action(reader) : YOKE_ERROR_BAD_HANDLE;
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    return result;
}

static int count_messages(struct reader *reader)
{
    int result = yoke_peek(&reader->queue->attention) ? collect(reader) : YOKE_OK;
    if (YOKE_PORT_LANES)
        drain_lanes(reader);
    uint32_t listed = publish_listed(reader);
    return result < 0 ? result : (int)listed;
}

int yoke_queue_count(yoke_queue queue)
{
    return with_reader(queue, count_messages);
}

static int unblock(struct reader *reader)
{
    reader->unblocked = true;
    yoke_signal_wake(&reader->queue->signal, yoke_local.member);
    return YOKE_OK;
}

int yoke_queue_unblock(yoke_queue queue)
{
    return with_reader(queue, unblock);
}

static int set_tie(yoke_queue queue, int core, bool tied)
{
    struct yoke_wire_tie tie = {(uint32_t)core, tied};
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_COMMAND,
                                       .kind = YOKE_KIND_QUEUE,
                                       .handle = queue,
                                       .data = &tie,
                                       .size = sizeof tie});
}

int yoke_queue_tie(yoke_queue queue, int core)
{
    return set_tie(queue, core, true);
}

int yoke_queue_untie(yoke_queue queue, int core)
{
    return set_tie(queue, core, false);
}

static int retire(struct reader *reader)
{
    reader->handle = YOKE_NO_HANDLE;
    return unblock(reader);
}

int yoke_queue_delete(yoke_queue queue)
{
    int result = with_reader(queue, retire);
    return result < 0 ? result : yoke_ask_close(YOKE_KIND_QUEUE, queue);
}
