/* Finding a free header and taking it, with no read-modify-write.
 *
 * A free is one store to the header's ledger. Only the header's keeper may take it again, which it does with
 * plain stores. A member that keeps no free header becomes the keeper of one, under the pool's gate.
 *
 * No reference count is stored: a buffer is free when its original is, and no duplicate in use refers to it.
 */
#include "base/bakery.h"
#include "ipc/frame_pool.h"

#define GATE_PATIENCE UINT64_C(1000000000) /* its holder may have been pre-empted */

YOKE_HOT struct yoke_wire_frame_ledger *ledger_at(const struct frame_pool *pool, uint32_t index)
{
    struct yoke_wire_frame_ledger *ledger = yoke_ledger_of(frame_header(pool, index));
    if (pool->cached)
        yoke_port_refresh(ledger, sizeof *ledger);
    return ledger;
}

YOKE_HOT uint32_t state_of(const struct yoke_wire_frame_ledger *ledger)
{
    uint32_t state = ledger->state;
    yoke_acquire();
    return state;
}

static struct yoke_wire_frame_user *user_of(const struct frame_pool *pool, uint32_t member)
{
    return yoke_frame_user(pool->wire, pool->shape.user_bytes, member);
}

static uint32_t relays_of(const struct frame_pool *pool, uint32_t original)
{
    uint32_t relays = 0;
    for (uint32_t member = yoke_members_used(); member--;)
        relays += yoke_load(&user_of(pool, member)->relays[original]);
    return relays;
}

/* For an original that was seen free. A reference can move behind the search, if a duplicate is duplicated
 * and then freed; the count of relays gives that away. */
YOKE_COLD bool has_duplicates(const struct frame_pool *pool, uint32_t original)
{
    uint32_t relays = relays_of(pool, original);
    for (uint32_t index = pool->shape.count; index < pool->shape.headers; index++) {
        const struct yoke_wire_frame_ledger *ledger = ledger_at(pool, index);
        if (state_of(ledger) != YOKE_FRAME_FREE && ledger->shares == original)
            return true;
    }
    return relays_of(pool, original) != relays;
}

static bool is_taken(const struct frame_census *census, uint32_t original)
{
    return census->taken[original / 32] >> original % 32 & 1;
}

void yoke_frame_census(const struct frame_pool *pool, struct frame_census *census)
{
    *census = (struct frame_census){.free = pool->shape.count};
    for (uint32_t index = 0; index < pool->shape.headers; index++) {
        if (state_of(ledger_at(pool, index)) == YOKE_FRAME_FREE) {
            census->free_duplicates += index >= pool->shape.count;
            continue;
        }
        uint32_t original = frame_original(pool, index);
        if (original < pool->shape.count && !is_taken(census, original)) {
            census->taken[original / 32] |= 1u << original % 32;
            census->free--;
        }
    }
}

static bool is_deserted(uint32_t ticket)
{
    uint32_t index = ticket >> YOKE_TICKET_QUEUE_SHIFT;
    if (index >= yoke_local.layout.objects)
        return false;
    uint32_t size;
    const struct yoke_wire_frame_queue *queue =
        yoke_object_state(yoke_peek(yoke_object_alive(index)), YOKE_KIND_FRAME_QUEUE, &size);
    /* Frames with an earlier ticket are about to be freed. */
    return queue && size > sizeof *queue + sizeof queue->readers[0] && yoke_load(&queue->deserted) &&
           yoke_peek(&queue->readers[0].status) == ticket;
}

int yoke_frame_prospects(const struct frame_pool *pool)
{
    bool stranded = false;
    bool moving = false;
    for (uint32_t index = 0; index < pool->shape.headers; index++) {
        const struct yoke_wire_frame_ledger *ledger = ledger_at(pool, index);
        uint32_t state = state_of(ledger);
        if (state == YOKE_FRAME_FREE || state == YOKE_FRAME_HELD + yoke_local.member)
            continue;
        if (yoke_frame_phase(state) != YOKE_FRAME_HELD && !yoke_frame_in_queue(state))
            return YOKE_ERROR_CORRUPT;
        if (yoke_frame_in_queue(state) && is_deserted(ledger->destination))
            stranded = true;
        else
            moving = true;
    }
    return stranded && !moving ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_TIMEOUT;
}

/* Takes a header if this member keeps it and it is free. */
YOKE_HOT bool take(struct frame_pool *pool, uint32_t index, uint32_t original)
{
    const yoke_word *keeper = &pool->keepers[index];
    if (yoke_load(keeper) != yoke_local.member + 1)
        return false;
    struct yoke_wire_frame_ledger *ledger = ledger_at(pool, index);
    if (state_of(ledger) != YOKE_FRAME_FREE ||
        (original == FRAME_NEW && ledger->shares && has_duplicates(pool, index)))
        return false;

    yoke_poke(&pool->own->claiming, index + 1);
    frame_cheap_fence(pool); /* `claiming` before the keeper: either a rival sees our claim, or we see its */
    bool kept = yoke_load(keeper) == yoke_local.member + 1;
    if (YOKE_LIKELY(kept)) {
        ledger->shares = original == FRAME_NEW ? 0 : original;
        yoke_ledger_set_state(ledger, pool->shape.start, YOKE_FRAME_HELD + yoke_local.member);
    }
    yoke_store(&pool->own->claiming, 0);
    if (YOKE_UNLIKELY(!kept))
        frame_announce_free(pool); /* the rival may have backed off too */
    return kept;
}

/* Becomes a header's keeper, unless somebody is taking it just now. That needs no help from the last keeper.
 * The header has no keeper in between, so dying at any point leaves nothing to repair. */
static int become_keeper(struct frame_pool *pool, uint32_t index)
{
    struct yoke_bakery gate = {&user_of(pool, 0)->ticket, pool->shape.user_bytes};
    int result = yoke_bakery_enter(&gate, yoke_port_now() + GATE_PATIENCE);
    if (result < 0)
        return result;
    if (yoke_peek(&pool->keepers[index])) {
        yoke_poke(&pool->keepers[index], 0);
        frame_thorough_fence(pool); /* the keeper before `claiming`; take() has the other side */
    }
    bool contested = false;
    for (uint32_t member = yoke_members_used(); member--;)
        contested |= yoke_load(&user_of(pool, member)->claiming) == index + 1;
    if (!contested)
        yoke_store(&pool->keepers[index], yoke_local.member + 1);
    yoke_bakery_leave(&gate);
    return YOKE_OK;
}

/* Tries the headers that this member keeps, and then the others, so that members settle on different ones. */
YOKE_COLD int search(struct frame_pool *pool, uint32_t first, uint32_t end, uint32_t original)
{
    struct frame_census census;
    if (original == FRAME_NEW) {
        yoke_frame_census(pool, &census);
        if (!census.free)
            return YOKE_ERROR_TIMEOUT;
    }
    enum {
        OWN,
        UNKEPT,
        ANY
    };
    for (int round = OWN; round <= ANY; round++) {
        for (uint32_t index = first; index < end; index++) {
            uint32_t keeper = yoke_peek(&pool->keepers[index]);
            bool own = keeper == yoke_local.member + 1;
            if ((!own && round < (keeper ? ANY : UNKEPT)) ||
                (original == FRAME_NEW && is_taken(&census, index)) ||
                state_of(ledger_at(pool, index)) != YOKE_FRAME_FREE)
                continue;
            int result = own ? YOKE_OK : become_keeper(pool, index);
            /* With two, the member can fetch one while the other is away. */
            if (YOKE_PORT_FAST_PATHS && result == YOKE_OK && !keeper && index + 1 < end &&
                !yoke_peek(&pool->keepers[index + 1]))
                result = become_keeper(pool, index + 1);
            if (result < 0)
                return result;
            if (take(pool, index, original))
                return (int)index;
        }
    }
    return YOKE_ERROR_TIMEOUT;
}

/* Frames mostly come back in order, so the best guess is the next header of the run that this member keeps.
 */
YOKE_HOT uint32_t guess_after(const struct frame_pool *pool, uint32_t index, uint32_t first, uint32_t end)
{
    if (index + 1 < end && yoke_peek(&pool->keepers[index + 1]) == yoke_local.member + 1)
        return index + 1;
    while (index > first && yoke_peek(&pool->keepers[index - 1]) == yoke_local.member + 1)
        index--;
    return index;
}

int yoke_frame_claim(struct frame_pool *pool, uint32_t original)
{
    uint32_t first = original == FRAME_NEW ? 0 : pool->shape.count;
    uint32_t end = original == FRAME_NEW ? pool->shape.count : pool->shape.headers;
    if (first == end)
        return YOKE_ERROR_TIMEOUT;
    uint32_t *guess = &pool->guesses[original != FRAME_NEW];
    int index = YOKE_LIKELY(take(pool, *guess, original)) ? (int)*guess : search(pool, first, end, original);
    if (index < 0)
        return index;
    /* Another core has probably freed that one, and its lines take a while to arrive. */
    *guess = guess_after(pool, (uint32_t)index, first, end);
    yoke_port_prefetch(yoke_ledger_of(frame_header(pool, *guess)));
    if (original == FRAME_NEW)
        yoke_port_prefetch(pool->start + (size_t)*guess * pool->shape.buffer_stride);
    return index;
}
