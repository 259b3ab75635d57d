/* Both ends of an inbox. Each keeps a *run*: cells that follow each other in one ring and need no more checks
 * than the fast path makes. */
#include "base/ask.h"
#include "base/trace.h"
#include "ipc/inbox_wire.h"
#include "ipc/pace.h"

#define ENDS (YOKE_PORT_FAST_PATHS ? 1024u : 2u)
#define RUN_MAX 256u     /* also the messages between two relaxations of a signal */
#define RUN_SHARED 16u   /* from one ring, while there are others */
#define AHEAD_BYTES 512u /* how far a stream's lines are asked for in advance */
#define LINE_BYTES 64u

/* It is only a cache of shared state, so it can be dropped at any time. */
struct end {
    YOKE_TABLE_ENTRY yoke_lock lock;
    yoke_handle handle;
    uint32_t position;
    uint32_t limit; /* of the run */
    uint32_t turn;  /* which ring a reader is at */
    char *cell;     /* at `position` */
    struct yoke_wire_inbox_ring *ring;
    struct yoke_wire_inbox *wire;
    struct yoke_wire_inbox_shape shape;
    uint32_t loads;   /* how often a reader has filled this entry */
    uint32_t relaxed; /* messages since its signal last was */
    struct yoke_tenure tenure;
};

static struct {
    struct end senders[ENDS];
    struct end readers[ENDS];
} ends;

struct transfer {
    yoke_handle handle;
    char *bytes; /* NULL to only look */
    size_t size;
    bool will_spin;
};

static int ready(yoke_handle handle, uint32_t *channels);
static const struct yoke_module module = {.table = &ends, .size = sizeof ends, .ready = ready};

/* Where every access may be unaligned and needs no upkeep. Pieces of 16 bytes suit the stores that made a
 * message, and the loads that will use it, better than the wider ones of memcpy(). */
YOKE_HOT void copy_freely(char *to, const char *from, size_t size)
{
    if (YOKE_LIKELY(size >= 16)) {
        for (size_t at = 0; at < size - 16; at += 16) {
            __builtin_memcpy(to + at, from + at, 16);
            __asm__(""); /* or the compiler makes a call of it */
        }
        __builtin_memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 4) {
        size_t middle = size / 8 * 4;
        __builtin_memcpy(to, from, 4);
        __builtin_memcpy(to + middle, from + middle, 4);
        __builtin_memcpy(to + size - 4 - middle, from + size - 4 - middle, 4);
        __builtin_memcpy(to + size - 4, from + size - 4, 4);
    } else {
        for (volatile char *byte = to; size; size--)
            *byte++ = *from++;
    }
}

YOKE_HOT void copy_in(char *cell, const char *data, size_t size)
{
    if (YOKE_PORT_COPIES_FREELY) {
        copy_freely(cell, data, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(yoke_word)) {
        uint32_t word = 0;
        if (size - at >= sizeof word)
            __builtin_memcpy(&word, data + at, sizeof word);
        else
            yoke_copy(&word, data + at, size - at);
        yoke_poke((yoke_word *)(void *)(cell + at), word);
    }
}

YOKE_HOT void copy_out(char *buffer, const char *cell, size_t size)
{
    if (YOKE_PORT_COPIES_FREELY) {
        copy_freely(buffer, cell, size);
        return;
    }
    for (size_t at = 0; at < size; at += sizeof(yoke_word)) {
        uint32_t word = yoke_peek((const yoke_word *)(const void *)(cell + at));
        if (size - at >= sizeof word)
            __builtin_memcpy(buffer + at, &word, sizeof word);
        else
            yoke_copy(buffer + at, &word, size - at);
    }
}

static bool is_filled(struct yoke_wire_inbox_ring *ring, const struct yoke_wire_inbox_shape *shape,
                      uint32_t position)
{
    uint32_t stamp = yoke_load(yoke_inbox_stamp_of(yoke_inbox_cell(ring, shape, position), shape));
    return stamp - yoke_inbox_stamp(position) <= YOKE_INBOX_SIZE_MASK;
}

/* Halves the range, since a sender whose entry in `ends` is contested asks for every message. */
uint32_t yoke_inbox_tail(struct yoke_wire_inbox_ring *ring, const struct yoke_wire_inbox_shape *shape)
{
    uint32_t tail = yoke_load(&ring->head);
    for (uint32_t unknown = shape->depth; unknown;) {
        uint32_t middle = tail + unknown / 2;
        if (is_filled(ring, shape, middle)) {
            tail = middle + 1;
            unknown--;
        }
        unknown /= 2;
    }
    return tail;
}

/* Whether every cell lies within the state. Two damaged words can cancel out in the checksum. */
static bool fits(const struct yoke_wire_inbox_shape *shape, uint32_t size)
{
    return shape->size <= shape->stamp_at && shape->stamp_at <= YOKE_INBOX_SIZE_MAX &&
           (shape->stamp_at | shape->ring_bytes) % sizeof(yoke_word) == 0 &&
           shape->depth - 1 < YOKE_INBOX_DEPTH_MAX &&
           sizeof(struct yoke_wire_inbox_ring) + shape->depth * (shape->stamp_at + sizeof(yoke_word)) <=
               shape->ring_bytes &&
           sizeof(struct yoke_wire_inbox) + (uint64_t)shape->ring_bytes * shape->senders == size;
}

/* Empties the end, and fills in what both kinds have. */
static int load(struct end *end, yoke_handle handle)
{
    uint32_t size = 0;
    end->handle = YOKE_NO_HANDLE;
    end->limit = end->position;
    end->wire =
        yoke_tenure_of(handle, &end->tenure) ? yoke_object_state(handle, YOKE_KIND_INBOX, &size) : NULL;
    if (!end->wire || size < sizeof *end->wire)
        return YOKE_ERROR_BAD_HANDLE;
    yoke_local.modules[YOKE_KIND_INBOX] = &module;
    yoke_fetch(&end->shape, &end->wire->shape, sizeof end->shape);
    bool is_sound = yoke_wire_sum(&end->shape, sizeof end->shape) == size && fits(&end->shape, size);
    return is_sound ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

static bool shows(const struct end *end, yoke_handle handle)
{
    return handle && end->handle == handle && yoke_tenure_goes_on(&end->tenure);
}

/* Starts a run of at most `cells` at the end's position. */
static void begin_run(struct end *end, uint32_t cells, struct yoke_wire_signal *own)
{
    uint32_t to_wrap = end->shape.depth - (end->position & (end->shape.depth - 1));
    cells = cells < to_wrap ? cells : to_wrap;
    end->cell = yoke_inbox_cell(end->ring, &end->shape, end->position);
    end->limit = end->position + (cells < RUN_MAX ? cells : RUN_MAX);
    end->relaxed += end->limit - end->position;
    if (end->relaxed >= RUN_MAX) {
        end->relaxed = 0;
        yoke_signal_relax(own);
    }
}

/* The holder of an open inbox keeps it alive, so the fast paths need not ask whether it is. */
YOKE_HOT bool is_in_run(const struct end *end, yoke_handle handle)
{
    return end->position != end->limit && end->handle == handle && !yoke_tracing();
}

static uint32_t journey_of(const struct end *end)
{
    return yoke_trace_journey((uint32_t)((char *)end->ring - (char *)end->wire), end->position);
}

/* Sending */

static int load_sender(struct end *end, yoke_handle handle)
{
    if (shows(end, handle))
        return YOKE_OK;
    int result = load(end, handle);
    for (uint32_t index = 0; result == YOKE_OK && index < end->shape.senders; index++) {
        end->ring = yoke_inbox_ring(end->wire, &end->shape, index);
        if (yoke_load(&end->ring->sender) == yoke_local.member + 1) {
            end->position = end->limit = yoke_inbox_tail(end->ring, &end->shape);
            end->handle = handle;
            return YOKE_OK;
        }
    }
    return result < 0 ? result : YOKE_ERROR_BAD_HANDLE;
}

YOKE_HOT void fill(struct end *end, const char *data, size_t size)
{
    char *cell = end->cell;
    yoke_word *stamp = yoke_inbox_stamp_of(cell, &end->shape);
    uint32_t position = end->position++;
    end->cell = (char *)(stamp + 1);
    copy_in(cell, data, size);
    yoke_store(stamp, yoke_inbox_stamp(position) + (uint32_t)size);
    if (!YOKE_PORT_FAST_PATHS)
        return;
    yoke_pace.next_slot = (char *)(stamp + 1) + end->shape.stamp_at;
    /* In a conversation, lines that are fetched ahead only get in the answer's way. */
    if (yoke_pace.sent++) {
        yoke_port_prefetch(cell + AHEAD_BYTES);
        yoke_port_prefetch(cell + AHEAD_BYTES + LINE_BYTES);
    }
}

YOKE_COLD int wake(struct yoke_wire_signal *signal, const yoke_word *owner, int result)
{
    yoke_signal_wake_owner(signal, owner, 1);
    return result;
}

static int find_room(struct end *end, bool will_spin)
{
    if (end->position != end->limit)
        return YOKE_OK;
    uint32_t waiting = end->position - yoke_load(&end->ring->head);
    if (waiting > end->shape.depth)
        return YOKE_ERROR_CORRUPT;
    /* Each look at `head` takes its line from the reader, so a sender that is ahead lets room gather. */
    for (uint32_t turn = 0; will_spin && waiting > end->shape.depth / 4 * 3 && turn < end->shape.depth / 16 &&
                            turn < PACE_TURNS_MAX;
         turn++)
        yoke_port_relax();
    if (waiting == end->shape.depth)
        return yoke_peek(&end->wire->reader) ? YOKE_ERROR_TIMEOUT : YOKE_ERROR_PEER_GONE;
    begin_run(end, end->shape.depth - waiting, &end->ring->room);
    return YOKE_OK;
}

static int try_send(void *context, uint32_t *channels)
{
    const struct transfer *transfer = context;
    struct end *end = &ends.senders[transfer->handle % ENDS];
    yoke_port_key key = yoke_lock_enter(&end->lock, YOKE_LOCK_ROUTE);
    int result = yoke_port_failure() ? yoke_port_failure() : load_sender(end, transfer->handle);
    if (result == YOKE_OK && transfer->size > end->shape.size)
        result = YOKE_ERROR_TOO_BIG;
    if (result == YOKE_OK && channels) {
        yoke_signal_watch(&end->ring->room, channels);
        yoke_waits_add(transfer->handle);
    }
    if (result == YOKE_OK)
        result = find_room(end, transfer->will_spin && !channels);
    if (result == YOKE_OK) {
        YOKE_TRACE(YOKE_TRACE_PUT, end->handle, journey_of(end));
        fill(end, transfer->bytes, transfer->size);
    }
    struct yoke_wire_inbox *wire = end->wire;
    yoke_lock_leave(&end->lock, YOKE_LOCK_ROUTE, key);
    if (result == YOKE_OK && yoke_signal_needs_wake(&wire->signal))
        wake(&wire->signal, &wire->reader, 0);
    return result;
}

YOKE_HOT bool may_spin(yoke_time deadline)
{
    return YOKE_PORT_FAST_PATHS && deadline != YOKE_NO_WAIT && yoke_may_spin();
}

YOKE_COLD int wait_to(yoke_attempt *attempt, yoke_inbox inbox, const void *bytes, size_t size,
                      yoke_time deadline)
{
    static char nothing;
    if (!bytes && size)
        return YOKE_ERROR_ARGUMENT;
    struct transfer transfer = {inbox, bytes ? (char *)bytes : &nothing, size, may_spin(deadline)};
    return yoke_wait_for(attempt, &transfer, NULL, deadline);
}

int yoke_inbox_send(yoke_inbox inbox, const void *data, size_t size, yoke_time deadline)
{
    struct end *end = &ends.senders[inbox % ENDS];
    yoke_port_pin(end);
    yoke_port_key key = yoke_lock_enter_favoured(&end->lock, YOKE_LOCK_ROUTE);
    if (YOKE_UNLIKELY(!key))
        return wait_to(try_send, inbox, data, size, deadline);
    if (YOKE_UNLIKELY(!is_in_run(end, inbox) || size > end->shape.size || !data || yoke_port_failure())) {
        yoke_lock_leave_favoured(YOKE_LOCK_ROUTE, key);
        return wait_to(try_send, inbox, data, size, deadline);
    }
    struct yoke_wire_inbox *wire = end->wire;
    fill(end, data, size);
    yoke_lock_leave_favoured(YOKE_LOCK_ROUTE, key);
    return yoke_signal_needs_wake(&wire->signal) ? wake(&wire->signal, &wire->reader, YOKE_OK) : YOKE_OK;
}

/* Receiving */

static uint32_t rings_of(const struct end *end)
{
    uint32_t used = yoke_load(&end->wire->rings_used);
    return used < end->shape.senders ? used : end->shape.senders;
}

static int load_reader(struct end *end, yoke_handle handle)
{
    if (shows(end, handle))
        return YOKE_OK;
    int result = load(end, handle);
    if (result == YOKE_OK && yoke_load(&end->wire->reader) != yoke_local.member + 1)
        return YOKE_ERROR_BAD_HANDLE;
    if (result < 0)
        return result;
    end->handle = handle;
    /* Inboxes that share the entry would keep resetting each other's turn, and a ring could starve. Steps of
     * the golden ratio spread over the rings evenly, in whatever pattern the inboxes alternate. */
    end->turn = (++end->loads * 0x9E3779B1u >> 16) * rings_of(end) >> 16;
    return YOKE_OK;
}

/* The size of the message at the end's position, or more than YOKE_INBOX_SIZE_MASK if there is none. */
YOKE_HOT uint32_t size_at(const struct end *end)
{
    return yoke_load(yoke_inbox_stamp_of(end->cell, &end->shape)) - yoke_inbox_stamp(end->position);
}

/* Whether a result of size_at() comes from the stamp of the lap before, or from none in the first lap. */
YOKE_HOT bool is_vacant(const struct end *end, uint32_t size)
{
    uint32_t behind = end->position < end->shape.depth ? end->position + 1 : end->shape.depth;
    return size + (behind << YOKE_INBOX_SIZE_BITS) <= YOKE_INBOX_SIZE_MASK;
}

/* A damaged stamp counts as a message once the sender has gone past it, or it would block the ring for good.
 */
static bool has_message(const struct end *end)
{
    uint32_t size = size_at(end);
    if (size <= YOKE_INBOX_SIZE_MASK || is_vacant(end, size))
        return size <= YOKE_INBOX_SIZE_MASK;
    return is_filled(end->ring, &end->shape, end->position + 1);
}

YOKE_HOT void empty(struct end *end, char *buffer, uint32_t size)
{
    const char *cell = end->cell;
    struct yoke_wire_inbox_ring *ring = end->ring;
    uint32_t position = ++end->position;
    end->cell += end->shape.stamp_at + sizeof(yoke_word);
    copy_out(buffer, cell, size);
    yoke_store(&ring->head, position);
}

/* Begins a run in the next ring that has a message. */
static int find_message(struct end *end)
{
    uint32_t rings = rings_of(end);
    end->relaxed -= end->relaxed < end->limit - end->position ? end->relaxed : end->limit - end->position;
    end->limit = end->position;
    for (uint32_t left = rings; left; left--) {
        end->turn = end->turn + 1 < rings ? end->turn + 1 : 0;
        end->ring = yoke_inbox_ring(end->wire, &end->shape, end->turn);
        end->position = end->limit = yoke_peek(&end->ring->head);
        end->cell = yoke_inbox_cell(end->ring, &end->shape, end->position);
        if (has_message(end)) {
            begin_run(end, rings > 1 ? RUN_SHARED : RUN_MAX, &end->wire->signal);
            return YOKE_OK;
        }
    }
    return YOKE_ERROR_TIMEOUT;
}

static int take(struct end *end, const struct transfer *transfer)
{
    bool is_next = end->position != end->limit && size_at(end) <= YOKE_INBOX_SIZE_MASK;
    int result = is_next ? YOKE_OK : find_message(end);
    if (result < 0 || !transfer->bytes)
        return result;
    uint32_t size = size_at(end);
    bool is_sound = size <= end->shape.size;
    if (is_sound && size > transfer->size)
        return YOKE_ERROR_TOO_BIG;
    YOKE_TRACE(YOKE_TRACE_GET, end->handle, journey_of(end));
    empty(end, transfer->bytes, is_sound ? size : 0);
    if (yoke_signal_needs_wake(&end->ring->room))
        wake(&end->ring->room, &end->ring->sender, 0);
    return is_sound ? (int)size : YOKE_ERROR_CORRUPT;
}

static int take_thoroughly(const struct transfer *transfer, uint32_t *channels)
{
    struct end *end = &ends.readers[transfer->handle % ENDS];
    yoke_port_key key = yoke_lock_enter(&end->lock, YOKE_LOCK_OBJECT);
    int result = load_reader(end, transfer->handle);
    if (result == YOKE_OK && channels) {
        yoke_signal_watch(&end->wire->signal, channels);
        yoke_waits_add(transfer->handle);
    }
    if (result == YOKE_OK)
        result = take(end, transfer);
    yoke_lock_leave(&end->lock, YOKE_LOCK_OBJECT, key);
    return result;
}

/* The hot path. Gives YOKE_ERROR_STATE, having taken nothing, where it takes more than the run to tell. */
YOKE_HOT int take_quickly(yoke_inbox inbox, char *buffer, size_t capacity, bool has_waited)
{
    struct end *end = &ends.readers[inbox % ENDS];
    yoke_port_pin(end);
    yoke_port_key key = yoke_lock_enter_favoured(&end->lock, YOKE_LOCK_OBJECT);
    if (YOKE_UNLIKELY(!key))
        return YOKE_ERROR_STATE;
    int result = YOKE_ERROR_STATE;
    if (YOKE_LIKELY(is_in_run(end, inbox))) {
        if (has_waited)
            __builtin_prefetch(end->cell); /* so that it travels beside the stamp */
        uint32_t size = size_at(end);
        if (YOKE_LIKELY(size <= capacity && size <= end->shape.size)) {
            struct yoke_wire_inbox_ring *ring = end->ring;
            empty(end, buffer, size);
            yoke_pace.burst++;
            yoke_lock_leave_favoured(YOKE_LOCK_OBJECT, key);
            return yoke_signal_needs_wake(&ring->room) ? wake(&ring->room, &ring->sender, (int)size)
                                                       : (int)size;
        }
        if (is_vacant(end, size) && yoke_equals(&end->wire->rings_used, 1))
            result = YOKE_ERROR_TIMEOUT;
    }
    yoke_lock_leave_favoured(YOKE_LOCK_OBJECT, key);
    return result;
}

YOKE_HOT int look(const struct transfer *transfer)
{
    int result = take_quickly(transfer->handle, transfer->bytes, transfer->size, yoke_pace.looks != 0);
    if (YOKE_UNLIKELY(result == YOKE_ERROR_STATE))
        result = take_thoroughly(transfer, NULL);
    if (result < 0) {
        pace_found_empty(transfer->will_spin);
        return result;
    }
    yoke_pace.sent = 0;
    if (pace_is_prompt())
        yoke_port_prefetch((const void *)((uintptr_t)yoke_pace.next_slot - LINE_BYTES));
    pace_received((struct pace_lines){&ends, &ends, NULL, 0}); /* there is nothing to guess */
    return result;
}

static int try_receive(void *context, uint32_t *channels)
{
    return !YOKE_PORT_FAST_PATHS || channels ? take_thoroughly(context, channels) : look(context);
}

YOKE_COLD int wait_to_receive(yoke_inbox inbox, void *buffer, size_t capacity, yoke_time deadline)
{
    struct transfer transfer = {inbox, buffer, capacity, may_spin(deadline)};
    /* The look that pacing aims at an answer is made here, from where the way back is shortest. */
    for (int looks = 0; buffer && transfer.will_spin && looks < 2; looks++) {
        int result = look(&transfer);
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
    }
    return wait_to(try_receive, inbox, buffer, capacity, deadline);
}

int yoke_inbox_receive(yoke_inbox inbox, void *buffer, size_t capacity, yoke_time deadline)
{
    int result = YOKE_LIKELY(buffer) ? take_quickly(inbox, buffer, capacity, false) : YOKE_ERROR_STATE;
    return YOKE_LIKELY(result >= 0) ? result : wait_to_receive(inbox, buffer, capacity, deadline);
}

static int ready(yoke_handle handle, uint32_t *channels)
{
    return take_thoroughly(&(struct transfer){.handle = handle}, channels);
}

/* Setting up */

int yoke_inbox_create(const char *name, const yoke_inbox_config *config, yoke_inbox *inbox)
{
    yoke_inbox_config wanted = config ? *config : (yoke_inbox_config){0};
    int result = yoke_ask_create(YOKE_KIND_INBOX, name, &wanted, sizeof wanted, inbox);
    if (result == YOKE_OK)
        yoke_local.modules[YOKE_KIND_INBOX] = &module;
    return result;
}

int yoke_inbox_open(const char *name, yoke_time deadline, yoke_inbox *inbox)
{
    return yoke_ask_open(YOKE_KIND_INBOX, name, deadline, inbox);
}

int yoke_inbox_open_handle(yoke_inbox inbox)
{
    return yoke_ask_open_handle(YOKE_KIND_INBOX, inbox);
}

static void drop(struct end *end, enum yoke_lock_level level)
{
    yoke_port_key key = yoke_lock_enter(&end->lock, level);
    end->handle = YOKE_NO_HANDLE;
    end->limit = end->position;
    yoke_lock_leave(&end->lock, level, key);
    (void)level;
}

int yoke_inbox_close(yoke_inbox inbox)
{
    drop(&ends.senders[inbox % ENDS], YOKE_LOCK_ROUTE);
    drop(&ends.readers[inbox % ENDS], YOKE_LOCK_OBJECT);
    return yoke_ask_close(YOKE_KIND_INBOX, inbox);
}
