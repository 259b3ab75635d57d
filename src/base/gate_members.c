/* A software gate is a bakery. An atomic gate keeps its holder and the next two members in one word, so
 * joining, giving up and handing over are each one compare-and-swap, and a death leaves nothing half done.
 * Only when those places are taken do further members line up in the bakery. */
#include "base/gate_members.h"

#define LAST_PLACE_SHIFT (2 * YOKE_GATE_PLACE_BITS)

static uint32_t place_at(uint32_t word, uint32_t shift)
{
    return word >> shift & YOKE_GATE_PLACE;
}

/* Where `place` is among those who wait, or 0. */
static uint32_t waiting_at(uint32_t word, uint32_t place)
{
    if (place_at(word, YOKE_GATE_PLACE_BITS) == place)
        return YOKE_GATE_PLACE_BITS;
    return place_at(word, LAST_PLACE_SHIFT) == place ? LAST_PLACE_SHIFT : 0;
}

/* Those behind move up. */
static uint32_t without_place(uint32_t word, uint32_t shift)
{
    uint32_t moving = YOKE_GATE_PLACES >> shift << shift;
    return (word & ~moving) | ((word & YOKE_GATE_PLACES) >> YOKE_GATE_PLACE_BITS & moving);
}

static bool is_sound(uint32_t word)
{
    uint32_t places = word & YOKE_GATE_PLACES;
    for (; places & YOKE_GATE_PLACE; places >>= YOKE_GATE_PLACE_BITS) {
        if ((places & YOKE_GATE_PLACE) > yoke_local.layout.members)
            return false;
    }
    return !places && !(word & ~(YOKE_GATE_PLACES | YOKE_GATE_CROWDED | YOKE_GATE_NOTICE));
}

/* On failure, *word becomes what the gate's word is now. */
YOKE_HOT bool replace(struct yoke_wire_gate *state, uint32_t *word, uint32_t next)
{
    uint32_t expected = *word;
    *word = yoke_port_compare_swap(&state->word, expected, next);
    return *word == expected;
}

/* Only after a compare-and-swap, which is the fence between the change of state and this look. */
YOKE_HOT void wake(uint32_t member)
{
    if (member < yoke_local.layout.members && yoke_peek(&yoke_member(member)->general.wanted))
        yoke_member_wake(member);
}

/* After a place has been given up, which made the word `word`. */
YOKE_HOT void wake_successors(const struct yoke_wire_gate *state, uint32_t word)
{
    wake(place_at(word, 0) - 1);
    if (word & YOKE_GATE_CROWDED)
        wake(yoke_peek(&state->front));
}

static uint32_t members_in_bakery(struct yoke_wire_gate *state)
{
    struct yoke_bakery bakery = yoke_gate_bakery(state);
    uint32_t count = 0;
    for (uint32_t member = yoke_members_used(); member--;)
        count += yoke_peek(yoke_bakery_ticket(&bakery, member)) != YOKE_BAKERY_OUTSIDE;
    return count;
}

/* Takes the first free place. If there is none, or others wait for one, it marks the gate crowded and gives
 * YOKE_ERROR_TIMEOUT. */
YOKE_HOT int join(struct yoke_wire_gate *state, bool holds_bakery)
{
    uint32_t word = yoke_peek(&state->word);
    for (;;) {
        if (!is_sound(word))
            return YOKE_ERROR_CORRUPT;
        if (place_at(word, LAST_PLACE_SHIFT) || (!holds_bakery && (word & YOKE_GATE_CROWDED))) {
            if ((word & YOKE_GATE_CROWDED) || replace(state, &word, word | YOKE_GATE_CROWDED))
                return YOKE_ERROR_TIMEOUT;
            continue;
        }
        uint32_t shift = 0;
        while (place_at(word, shift))
            shift += YOKE_GATE_PLACE_BITS;
        uint32_t crowded = holds_bakery && members_in_bakery(state) > 1 ? YOKE_GATE_CROWDED : 0;
        if (replace(state, &word, (word & ~YOKE_GATE_CROWDED) | crowded | yoke_gate_own_place() << shift))
            return YOKE_OK;
    }
}

static int join_from_bakery(void *state, uint32_t *channels)
{
    yoke_waiting_at(channels, state);
    return join(state, true);
}

YOKE_COLD int join_behind_crowd(struct yoke_wire_gate *state, yoke_time deadline)
{
    struct yoke_bakery bakery = yoke_gate_bakery(state);
    int result = yoke_bakery_enter(&bakery, deadline);
    if (result < 0)
        return result;
    yoke_poke(&state->front, yoke_local.member);
    result = yoke_wait_for(join_from_bakery, state, &yoke_local.self->general, deadline);
    yoke_bakery_leave(&bakery);
    return result;
}

/* Another thread of this member may be the holder, so it is our turn only once we no longer wait. */
static int turn_in(uint32_t word)
{
    if (waiting_at(word, yoke_gate_own_place()))
        return YOKE_ERROR_TIMEOUT;
    if (place_at(word, 0) != yoke_gate_own_place())
        return YOKE_ERROR_CORRUPT;
    return word & YOKE_GATE_NOTICE ? YOKE_GATE_ABANDONED : YOKE_OK;
}

static int has_turn(void *state, uint32_t *channels)
{
    yoke_waiting_at(channels, state);
    return turn_in(yoke_load(&((struct yoke_wire_gate *)state)->word));
}

/* Gives up our place with `error`, unless our turn has just come. */
YOKE_COLD int withdraw(struct yoke_wire_gate *state, int error)
{
    uint32_t word = yoke_load(&state->word);
    for (uint32_t shift = 0; (shift = waiting_at(word, yoke_gate_own_place()));) {
        if (replace(state, &word, without_place(word, shift))) {
            wake_successors(state, word);
            return error;
        }
    }
    return turn_in(word);
}

int yoke_gate_enter_atomic(struct yoke_wire_gate *state, yoke_time deadline)
{
    int result = join(state, false);
    if (result == YOKE_ERROR_TIMEOUT)
        result = join_behind_crowd(state, deadline);
    if (result < 0)
        return result;
    result = yoke_wait_for(has_turn, state, &yoke_local.self->general, deadline);
    return result < 0 ? withdraw(state, result) : result;
}

int yoke_gate_leave_atomic(struct yoke_wire_gate *state, uint32_t word, uint32_t notice)
{
    uint32_t next = 0;
    do {
        if (place_at(word, 0) != yoke_gate_own_place())
            return YOKE_ERROR_CORRUPT;
        next = (without_place(word, 0) & ~YOKE_GATE_NOTICE) | notice;
    } while (!replace(state, &word, next));
    wake_successors(state, next);
    return YOKE_OK;
}

int yoke_gate_enter_software(struct yoke_wire_gate *state, yoke_time deadline)
{
    struct yoke_bakery bakery = yoke_gate_bakery(state);
    int result = yoke_bakery_enter(&bakery, deadline);
    if (result < 0)
        return result;
    bool abandoned = yoke_peek(&state->word);
    yoke_poke(&state->word, yoke_gate_own_place());
    yoke_release(); /* our place before what we do inside */
    return abandoned ? YOKE_GATE_ABANDONED : YOKE_OK;
}

int yoke_gate_leave_software(struct yoke_wire_gate *state, uint32_t notice)
{
    struct yoke_bakery bakery = yoke_gate_bakery(state);
    yoke_store(&state->word, notice);
    yoke_bakery_leave(&bakery);
    return YOKE_OK;
}

static uint32_t without_member(uint32_t word, uint32_t member)
{
    if (waiting_at(word, member + 1))
        word = without_place(word, waiting_at(word, member + 1));
    return place_at(word, 0) == member + 1 ? without_place(word, 0) | YOKE_GATE_NOTICE : word;
}

void yoke_gate_evict(struct yoke_wire_gate *state, uint32_t member)
{
    struct yoke_bakery bakery = yoke_gate_bakery(state);
    yoke_word *ticket = yoke_bakery_ticket(&bakery, member);
    uint32_t word = yoke_peek(&state->word);
    bool in_bakery = yoke_peek(ticket) != YOKE_BAKERY_OUTSIDE;

    if (!in_bakery && without_member(word, member) == word)
        return;
    if (yoke_peek(&state->method) == YOKE_GATE_ATOMIC) {
        while (!replace(state, &word, without_member(word, member))) {
        }
    } else if (word == member + 1) {
        yoke_store(&state->word, YOKE_GATE_NOTICE);
    }
    yoke_store(ticket, YOKE_BAKERY_OUTSIDE);
    yoke_members_wake();
}

int yoke_gate_holder(struct yoke_wire_gate *state, uint32_t *waiting)
{
    uint32_t word = yoke_peek(&state->word);
    uint32_t holder = place_at(word, 0);

    *waiting = members_in_bakery(state);
    *waiting += place_at(word, YOKE_GATE_PLACE_BITS) != 0;
    *waiting += place_at(word, LAST_PLACE_SHIFT) != 0;
    if (holder && *waiting && yoke_peek(&state->method) != YOKE_GATE_ATOMIC)
        --*waiting; /* the holder keeps its ticket */
    return holder <= yoke_local.layout.members ? (int)holder - 1 : -1;
}
