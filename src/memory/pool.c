/* Allocating and freeing a pool's blocks.
 *
 * A free pushes the block on this member's own share, and an allocation pops from it, with plain stores. An
 * empty share is refilled, a batch at a time and under the shelf's gate, from the shares of members that only
 * free, then from the depot, and last by raiding the shares that other allocators keep. */
#include "base/bakery.h"
#include "memory/heap_message.h"
#include "memory/pool_wire.h"

#define GATE_PATIENCE UINT64_C(1000000000) /* its holder may have been pre-empted */
#define PREFETCH_AHEAD 8U
#define PREFETCH_LINE 64U

/* This member's view of a shelf. It is only a cache of shared state, so it can be dropped at any time. */
struct shelf {
    YOKE_TABLE_ENTRY yoke_lock lock;
    yoke_handle handle;
    uint32_t tail;
    struct yoke_wire_share *own;
    struct yoke_wire_shelf *wire;
    const yoke_word *alive;
    yoke_word *wanted;
    char *start;
    struct yoke_wire_shelf_shape shape;
    uint32_t quick_below; /* sizes that the fast path serves: none until the pool is known to be open */
};

static struct shelf shelves[YOKE_PORT_SHELVES];
static const struct yoke_module module = {.table = shelves, .size = sizeof shelves};

YOKE_HOT struct shelf *shelf_for(yoke_handle handle)
{
    struct shelf *shelf = &shelves[handle % YOKE_PORT_SHELVES];
    yoke_port_pin(shelf);
    return shelf;
}

/* Not for the handle 0 on a shelf that is still all zero. One whose lock is favoured never is: see drop(). */
YOKE_HOT bool shows(const struct shelf *shelf, yoke_handle handle)
{
    return shelf->handle == handle && yoke_equals(shelf->alive, shelf->shape.serial);
}

/* Empties the view. Where there are fast paths, it gets a handle that cannot lead to it. */
YOKE_HOT void drop(struct shelf *shelf, yoke_handle handle)
{
    shelf->handle = YOKE_PORT_FAST_PATHS ? ~handle : YOKE_NO_HANDLE;
    if (YOKE_PORT_FAST_PATHS)
        shelf->quick_below = 0;
}

static struct yoke_wire_share *share_of(const struct shelf *shelf, uint32_t member)
{
    return yoke_shelf_share(shelf->wire, shelf->shape.share_bytes, member);
}

YOKE_HOT struct yoke_bakery gate_of(const struct shelf *shelf)
{
    return (struct yoke_bakery){&yoke_shelf_share(shelf->wire, 0, 0)->ticket, shelf->shape.share_bytes};
}

static int load_shelf(struct shelf *shelf, yoke_handle handle)
{
    if (handle && shows(shelf, handle))
        return YOKE_OK;
    drop(shelf, handle);
    uint32_t size;
    struct yoke_wire_shelf *wire = yoke_object_state(handle, YOKE_KIND_POOL, &size);
    if (!wire || size < sizeof *wire)
        return YOKE_ERROR_BAD_HANDLE;
    yoke_local.modules[YOKE_KIND_POOL] = &module;
    shelf->wire = wire;

    const struct yoke_wire_shelf_shape *shape = &shelf->shape;
    yoke_fetch(&shelf->shape, &wire->shape, sizeof *shape);
    if (yoke_wire_sum(shape, sizeof *shape) != size)
        return YOKE_ERROR_CORRUPT;
    shelf->start = yoke_bytes_at(shape->start, shape->span);
    if (!shelf->start)
        return YOKE_ERROR_UNREACHABLE;

    shelf->own = share_of(shelf, yoke_local.member);
    shelf->tail = yoke_peek(&shelf->own->tail);
    shelf->alive = yoke_object_serial(handle);
    shelf->wanted = &yoke_local.header->shortages[handle % YOKE_WIRE_SHORTAGES].wanted;
    shelf->handle = handle;
    return YOKE_OK;
}

/* Orders a store to the own share before a load of what others write. The other side is thorough_fence(). */
YOKE_HOT void cheap_fence(const struct shelf *shelf)
{
    if (YOKE_PORT_HAS_HEAVY_FENCE && YOKE_LIKELY(!shelf->shape.fenced))
        yoke_port_light_fence();
    else
        yoke_port_fence();
}

static void thorough_fence(const struct shelf *shelf)
{
    if (YOKE_PORT_HAS_HEAVY_FENCE && !shelf->shape.fenced)
        yoke_port_heavy_fence();
    else
        yoke_port_fence();
}

/* A pop that finds nothing has the tail below the head for a moment. */
static uint32_t blocks_in(const struct yoke_wire_share *share)
{
    uint32_t head = yoke_peek(&share->head);
    int32_t blocks = (int32_t)(yoke_load(&share->tail) - head);
    return blocks < 0 ? 0 : (uint32_t)blocks;
}

/* Takes the newest block of the own share, unless that is empty or has been raided. */
YOKE_HOT int pop(struct shelf *shelf, uint32_t size, void **message)
{
    struct yoke_wire_share *own = shelf->own;
    uint32_t tail = shelf->tail - 1;
    yoke_poke(&own->tail, tail);
    cheap_fence(shelf); /* `tail` before `kept`: either a raider sees the block gone, or we see the raid */
    if (YOKE_UNLIKELY(!yoke_load(&own->kept) || (int32_t)(tail - yoke_peek(&own->head)) < 0)) {
        yoke_poke(&own->tail, tail + 1);
        return YOKE_ERROR_TIMEOUT;
    }
    shelf->tail = tail;

    yoke_pointer pointer = yoke_peek(&own->slots[tail & shelf->shape.share_mask]);
    uint32_t offset = pointer - YOKE_MESSAGE_HEADER - shelf->shape.start;
    struct yoke_wire_message *header = (void *)((uintptr_t)shelf->start + offset);
    bool sound = offset <= shelf->shape.span && offset % 8 == 0;
    if (sound)
        yoke_region_invalidate(pointer, header, sizeof *header);
    if (YOKE_UNLIKELY(!sound || !yoke_header_intact(header, pointer) || header->state != YOKE_MESSAGE_FREE)) {
        yoke_store(&own->settled, tail);
        *message = NULL;
        return YOKE_ERROR_CORRUPT;
    }
    yoke_message_begin(header, pointer, size);
    yoke_store(&own->settled, tail);
    *message = header + 1;
    return YOKE_OK;
}

/* A block that another core used last takes a while to arrive, so ask for it a few allocations early. */
YOKE_HOT void prefetch_block(const struct shelf *shelf, uint32_t position)
{
    uint32_t offset = shelf->own->slots[position & shelf->shape.share_mask] - shelf->shape.start;
    uintptr_t message = (uintptr_t)shelf->start + offset;
    yoke_port_prefetch((void *)(message - YOKE_MESSAGE_HEADER));
    yoke_port_prefetch((void *)message);
    if (shelf->shape.block_size > PREFETCH_LINE)
        yoke_port_prefetch((void *)(message + PREFETCH_LINE));
}

/* With the gate held, moves up to `most` blocks from one member's share to another's. */
static void move(struct shelf *shelf, uint32_t from, uint32_t to, uint32_t most)
{
    uint32_t depot = yoke_local.layout.members;
    uint32_t from_mask = from == depot ? shelf->shape.depot_mask : shelf->shape.share_mask;
    uint32_t to_mask = to == depot ? shelf->shape.depot_mask : shelf->shape.share_mask;
    struct yoke_wire_share *source = share_of(shelf, from);
    struct yoke_wire_share *target = share_of(shelf, to);
    struct yoke_wire_share *own = shelf->own;

    uint32_t head = yoke_peek(&source->head);
    uint32_t tail = yoke_peek(&target->tail);
    uint32_t blocks = blocks_in(source);
    for (blocks = blocks < most ? blocks : most; blocks; blocks--)
        yoke_poke(&target->slots[tail++ & to_mask], yoke_peek(&source->slots[head++ & from_mask]));

    own->move_from = from;
    own->move_head = head;
    own->move_to = to;
    own->move_tail = tail;
    yoke_store(&own->moving, 1);
    yoke_store(&source->head, head);
    yoke_poke(&target->settled, tail);
    yoke_poke(&target->tail, tail);
    yoke_store(&own->moving, 0);
    shelf->tail = yoke_peek(&own->tail);
}

/* With the gate held, gathers up to a batch. Shares that are kept are passed over unless `raid`. */
static void gather(struct shelf *shelf, bool raid)
{
    uint32_t used = yoke_members_used();
    for (uint32_t turn = 0; turn <= used; turn++) {
        uint32_t member = turn < used ? turn : yoke_local.layout.members;
        struct yoke_wire_share *share = share_of(shelf, member);
        uint32_t have = blocks_in(shelf->own);
        if (have >= (raid ? 1 : shelf->shape.batch))
            break;
        if (share == shelf->own || !blocks_in(share))
            continue;
        if (yoke_peek(&share->kept)) {
            if (!raid)
                continue;
            yoke_poke(&share->kept, 0);
            thorough_fence(shelf); /* `kept` before `tail`; pop() has the other side */
        }
        move(shelf, member, yoke_local.member, shelf->shape.batch - have);
    }
}

/* Whether gather() without a raid would find anything. Looking first keeps a spinning waiter out of the gate.
 */
static bool worth_gathering(const struct shelf *shelf)
{
    for (uint32_t member = yoke_members_used(); member--;) {
        const struct yoke_wire_share *share = share_of(shelf, member);
        if (blocks_in(share) && (shelf->shape.fenced || !yoke_peek(&share->kept)))
            return true;
    }
    return blocks_in(share_of(shelf, yoke_local.layout.members));
}

struct allocation {
    yoke_handle handle;
    size_t size;
    yoke_time deadline;
    void **message;
    yoke_time gate_deadline; /* 0 until the gate is first needed; all tries share it */
};

static int refill_and_pop(struct shelf *shelf, struct allocation *allocation, uint32_t *channels)
{
    if (channels) {
        yoke_poke(shelf->wanted, 1);
        thorough_fence(shelf); /* `wanted` before the shares; release() has the other side */
    }
    /* A heavy fence disturbs every processor, so a waiter first spins for a block that needs no raid. */
    bool last_try = !YOKE_PORT_HAS_HEAVY_FENCE || channels || allocation->deadline == YOKE_NO_WAIT;
    if (!last_try && !worth_gathering(shelf))
        return YOKE_ERROR_TIMEOUT;

    struct yoke_bakery gate = gate_of(shelf);
    if (!allocation->gate_deadline) {
        yoke_time patience = yoke_port_now() + GATE_PATIENCE;
        allocation->gate_deadline = allocation->deadline > patience ? allocation->deadline : patience;
    }
    int result = yoke_bakery_enter(&gate, allocation->gate_deadline);
    if (result < 0)
        return result;
    gather(shelf, false);
    if (last_try || shelf->shape.fenced)
        gather(shelf, true);
    yoke_poke(&shelf->own->kept, blocks_in(shelf->own) != 0);
    result = pop(shelf, (uint32_t)allocation->size, allocation->message);
    yoke_bakery_leave(&gate);
    for (uint32_t ahead = 1; YOKE_PORT_FAST_PATHS && ahead <= PREFETCH_AHEAD; ahead++)
        prefetch_block(shelf, shelf->tail - ahead);
    return result;
}

/* The supervisor reclaims a pool that nobody has open once it has seen each block free. */
static int check_open(struct shelf *shelf)
{
    if (!(yoke_peek(&shelf->wire->openers[yoke_local.member / 32]) >> yoke_local.member % 32 & 1))
        return YOKE_ERROR_BAD_HANDLE;
    if (YOKE_PORT_FAST_PATHS)
        shelf->quick_below = shelf->shape.block_size + 1;
    return YOKE_OK;
}

void yoke_shelf_doubt_open(yoke_pool pool)
{
    struct shelf *shelf = shelf_for(pool);
    yoke_port_key key = yoke_lock_enter(&shelf->lock, YOKE_LOCK_MEMORY);
    drop(shelf, pool);
    yoke_lock_leave(&shelf->lock, YOKE_LOCK_MEMORY, key);
}

static int try_allocation(void *context, uint32_t *channels)
{
    struct allocation *allocation = context;
    yoke_waiting_for(channels, allocation->handle);
    for (uint32_t sizes = 0; sizes < YOKE_POOL_SIZES_MAX; sizes++) {
        struct shelf *shelf = shelf_for(allocation->handle);
        yoke_port_key key = yoke_lock_enter(&shelf->lock, YOKE_LOCK_MEMORY);
        int result = load_shelf(shelf, allocation->handle);
        if (result == YOKE_OK)
            result = check_open(shelf);
        bool too_small = result == YOKE_OK && allocation->size > shelf->shape.block_size;
        if (too_small)
            allocation->handle = shelf->shape.next;
        else if (result == YOKE_OK)
            result = pop(shelf, (uint32_t)allocation->size, allocation->message);
        if (result == YOKE_ERROR_TIMEOUT)
            result = refill_and_pop(shelf, allocation, channels);
        yoke_lock_leave(&shelf->lock, YOKE_LOCK_MEMORY, key);
        if (!too_small)
            return result;
        if (!allocation->handle)
            break;
    }
    return YOKE_ERROR_TOO_BIG;
}

YOKE_COLD int allocate(yoke_pool pool, size_t size, yoke_time deadline, void **message)
{
    if (!message)
        return YOKE_ERROR_ARGUMENT;
    *message = NULL;
    if (!yoke_local.self)
        return YOKE_ERROR_NOT_ATTACHED;
    struct allocation allocation = {pool, size, deadline, message, 0};
    return yoke_wait_for(try_allocation, &allocation, &yoke_local.self->general, deadline);
}

int yoke_pool_alloc(yoke_pool pool, size_t size, yoke_time deadline, void **message)
{
    struct shelf *shelf = shelf_for(pool);
    yoke_port_key key = yoke_lock_enter_favoured(&shelf->lock, YOKE_LOCK_MEMORY);
    if (YOKE_UNLIKELY(!key))
        return allocate(pool, size, deadline, message);
    int result = YOKE_ERROR_TIMEOUT;
    if (YOKE_LIKELY(shows(shelf, pool) && size < shelf->quick_below && message))
        result = pop(shelf, (uint32_t)size, message);
    if (YOKE_LIKELY(result == YOKE_OK))
        prefetch_block(shelf, shelf->tail - PREFETCH_AHEAD);
    yoke_lock_leave_favoured(YOKE_LOCK_MEMORY, key);
    return YOKE_UNLIKELY(result == YOKE_ERROR_TIMEOUT) ? allocate(pool, size, deadline, message) : result;
}

YOKE_HOT bool share_is_full(const struct shelf *shelf)
{
    return shelf->tail - yoke_load(&shelf->own->head) > shelf->shape.share_mask;
}

/* Pushes a block on the own share, and returns whether somebody waits for one. */
YOKE_HOT bool release(struct shelf *shelf, void *message, yoke_pointer pointer)
{
    struct yoke_wire_share *own = shelf->own;
    uint32_t tail = shelf->tail++;
    yoke_message_keep_up(yoke_port_invalidate, message,
                         pointer); /* a dirty line left here would later land on the next holder */
    yoke_poke(&own->slots[tail & shelf->shape.share_mask], pointer);
    yoke_store(&own->settled, tail + 1);
    yoke_message_set_state(yoke_header_of(message), pointer, YOKE_MESSAGE_FREE);
    yoke_store(&own->tail, tail + 1);
    cheap_fence(shelf); /* `tail` before `wanted` */
    return !yoke_equals(shelf->wanted, 0);
}

YOKE_COLD int wake_waiters(yoke_word *wanted)
{
    yoke_poke(wanted, 0);
    yoke_members_wake();
    return YOKE_OK;
}

int yoke_shelf_free(void *message, yoke_pointer pointer, yoke_handle origin, yoke_time deadline)
{
    if (yoke_handle_kind(origin) == YOKE_KIND_HEAP)
        return yoke_heap_message_free(message, pointer, origin);
    struct shelf *shelf = shelf_for(origin);
    yoke_port_key key = yoke_lock_enter(&shelf->lock, YOKE_LOCK_MEMORY);
    int result = load_shelf(shelf, origin) < 0 ? YOKE_ERROR_FOREIGN : YOKE_OK;
    if (result == YOKE_OK && share_is_full(shelf)) {
        struct yoke_bakery gate = gate_of(shelf);
        result = yoke_bakery_enter(&gate, deadline);
        if (result == YOKE_OK) {
            move(shelf, yoke_local.member, yoke_local.layout.members, shelf->shape.share_mask / 2 + 1);
            yoke_bakery_leave(&gate);
        }
    }
    if (result == YOKE_OK && release(shelf, message, pointer))
        wake_waiters(shelf->wanted);
    yoke_lock_leave(&shelf->lock, YOKE_LOCK_MEMORY, key);
    return result;
}

int yoke_message_free(void *message)
{
    yoke_pointer pointer;
    int result = yoke_message_check(message, &pointer);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    yoke_handle origin = yoke_header_of(message)->origin;
    struct shelf *shelf = shelf_for(origin);
    yoke_port_key key = yoke_lock_enter_favoured(&shelf->lock, YOKE_LOCK_MEMORY);
    if (YOKE_UNLIKELY(!key))
        return yoke_shelf_free(message, pointer, origin, YOKE_FOREVER);
    if (YOKE_UNLIKELY(!shows(shelf, origin) || share_is_full(shelf))) {
        yoke_lock_leave_favoured(YOKE_LOCK_MEMORY, key);
        return yoke_shelf_free(message, pointer, origin, YOKE_FOREVER);
    }
    yoke_word *hint = shelf->wanted;
    bool wanted = release(shelf, message, pointer);
    yoke_lock_leave_favoured(YOKE_LOCK_MEMORY, key);
    return YOKE_UNLIKELY(wanted) ? wake_waiters(hint) : YOKE_OK;
}

static void take_stock(const struct shelf *shelf, yoke_pool_stats *stats)
{
    for (uint32_t member = 0; member <= yoke_local.layout.members; member++) {
        uint32_t peak = yoke_peek(&share_of(shelf, member)->peak);
        stats->free += blocks_in(share_of(shelf, member));
        if (peak > stats->peak && peak <= stats->count)
            stats->peak = peak;
    }
    if (stats->free < stats->count - stats->peak)
        yoke_poke(&shelf->own->peak, stats->peak = stats->count - stats->free);
}

int yoke_pool_describe(yoke_pool pool, unsigned index, yoke_pool_stats *stats)
{
    if (!stats)
        return YOKE_ERROR_ARGUMENT;
    for (uint32_t sizes = 0; sizes < YOKE_POOL_SIZES_MAX; sizes++) {
        struct shelf *shelf = shelf_for(pool);
        yoke_port_key key = yoke_lock_enter(&shelf->lock, YOKE_LOCK_MEMORY);
        int result = load_shelf(shelf, pool);
        if (result == YOKE_OK && sizes == index) {
            *stats = (yoke_pool_stats){.size = shelf->shape.block_size, .count = shelf->shape.count};
            take_stock(shelf, stats);
        }
        pool = shelf->shape.next;
        yoke_lock_leave(&shelf->lock, YOKE_LOCK_MEMORY, key);
        if (result < 0 || sizes == index)
            return result;
        if (!pool)
            break;
    }
    return YOKE_ERROR_NOT_FOUND;
}
