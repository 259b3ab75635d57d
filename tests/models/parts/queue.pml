/* One sender's lane and chain to one queue: src/ipc/queue_put.c and queue_get.c.
 *
 * A model defines THREADS, SLOTS and BLOCKS; REUSE if the reader gives blocks back; and RUNS to add the order of
 * take_from_run(). Blocks count from 1. A reference is twice the block, plus the lap flag in a lane. A `rank` is a
 * priority, which is a keyword here. The lists of the reader are private, and only overwrite the links. */
#define OUTLET 1 /* whether it has the queue's handle */
#define LAST 2
#define COUNT 3
#define TAKEN 4
#define ATTENTION 5
#define HEAD 6
#define SLOT(position) (7 + (position) % SLOTS)
#define LINK(block) (3 + SLOTS + 4 * (block))
#define SEQUENCE(block) (LINK(block) + 1)
#define STATE(block) (LINK(block) + 2)
#define PAYLOAD(block) (LINK(block) + 3) /* the message's number */
#define WORDS (7 + SLOTS + 4 * BLOCKS)

#include "memory.pml"

#define STEP 4
#define NORMAL 0
#define HIGH 1

#define WITH_SENDER 0
#define IN_LANE 1
#define IN_CHAIN 2
#define WITH_READER 3

#define lap(position) (((position) & SLOTS) == 0)
#define filled(slot, position) ((slot) % 2 == lap(position))

VARIANT no_release_in_lane, ignore_head, no_drain, lane_before_taken, taken_before_drain;
VARIANT count_before_last, trust_count, no_fence_in_collect;
REASON corrupt, out_of_order, duplicate, lost;

/* What the checks know, a bit per message or block. */
byte underway, is_high, blocks_out;
bit all_sent; /* and every store has arrived */

#define SENDER_VARIABLES byte tail, limit, block, rank, chained

/* yoke_lane_tail() */
inline find_tail()
{
    d_step { tail = load(HEAD); limit = tail + SLOTS }
    do
    :: d_step { tail < limit && filled(load(SLOT(tail)), tail); tail++ }
    :: else -> break
    od;
    limit = tail
}

/* open_route() and open_outlet() */
inline open_route()
{
    if
    :: !load(OUTLET) -> poke(COUNT, 0); store(OUTLET, 1); store(ATTENTION, 1)
    :: else
    fi;
    find_tail()
}

/* The caller's part: it fills in the lowest block that the reader has given back. */
inline compose(number)
{
    d_step {
        blocks_out != (2 << BLOCKS) - 2;
        block = 1;
        do :: blocks_out >> block & 1 -> block++ :: else -> break od;
        blocks_out = blocks_out | 1 << block;
        is_high = is_high | rank << number;
        memory[STATE(block)] = WITH_SENDER
    }
    poke(PAYLOAD(block), number)
}

/* seal(). From its last store on, the message has to arrive. */
inline seal(number, sequence, state)
{
    poke(SEQUENCE(block), sequence);
    d_step { OWN.used < DEPTH; release(); enqueue(STATE(block), state); underway = underway | 1 << number }
}

/* lane_has_room(), which leaves its answer in `tail != limit` */
inline find_room()
{
    if
    :: tail == limit && (load(TAKEN) == load(COUNT) || lane_before_taken) ->
        d_step {
            limit = (ignore_head -> tail : load(HEAD)) + SLOTS;
            if :: limit > tail - tail % SLOTS + SLOTS -> limit = tail - tail % SLOTS + SLOTS :: else fi
        }
    :: else
    fi
}

/* put_in_lane() */
inline put_in_lane(number)
{
    seal(number, tail * STEP, IN_LANE);
    if
    :: no_release_in_lane -> poke(SLOT(tail), 2 * block + lap(tail))
    :: else -> store(SLOT(tail), 2 * block + lap(tail))
    fi;
    d_step { tail++; block = 0 }
}

/* put_in_chain() */
inline put_in_chain(number)
{
    d_step { limit = tail; chained = load(COUNT) + STEP }
    poke(LINK(block), load(LAST));
    seal(number, chained + rank, IN_CHAIN);
    if :: count_before_last -> store(COUNT, chained) :: else fi;
    store(LAST, 2 * block);
    store(COUNT, chained);
    store(ATTENTION, 1);
    d_step { chained = 0; block = 0; rank = 0 }
}

/* put_parcel() */
inline put(number)
{
    compose(number);
    if :: rank == NORMAL -> find_room() :: else fi;
    if
    :: rank == NORMAL && tail != limit -> put_in_lane(number)
    :: else -> put_in_chain(number)
    fi
}

/* A list of blocks is a number in base 4, with the first in the lowest digit. */
#define append(list, block) list = list + (block) * (list > 15 -> 64 : (list > 3 -> 16 : (list -> 4 : 1)))

/* look_in_lane(), which leaves a block or 0 in `found` */
inline look_in_lane()
{
    found = (knows_lane && filled(load(SLOT(load(HEAD))), load(HEAD)) -> load(SLOT(load(HEAD))) / 2 : 0)
}

/* drain_lanes() */
inline drain_lane()
{
    for (left : 1 .. SLOTS) {
        look_in_lane();
        if :: !found -> break :: else fi;
        d_step { append(backlog, found); found = 0 }
        store(HEAD, load(HEAD) + 1)
    }
    left = 0
}

/* take_chain() */
inline take_chain()
{
    newest = load(COUNT);
    if
    :: newest > load(TAKEN) ->
        found = load(LAST) / 2;
        d_step {
            require(found, corrupt);
            position = load(SEQUENCE(found)) / STEP * STEP;
            if :: position > newest && !trust_count -> newest = position :: else fi;
            position = newest
        }
        do
        :: position == load(TAKEN) -> break
        :: else ->
            d_step {
                require(found && load(SEQUENCE(found)) / STEP * STEP == position, corrupt);
                has_normal = has_normal || load(SEQUENCE(found)) == position;
                chain = chain * 4 + found;
                found = load(LINK(found)) / 2;
                position = position - STEP
            }
            poke(LINK(chain % 4), 0)
        od;
        atomic { found = 0; position = 0 }
        if :: taken_before_drain -> store(TAKEN, newest) :: else fi;
        if :: has_normal && !no_drain -> drain_lane() :: else fi;
        store(TAKEN, newest);
        d_step {
            do
            :: chain ->
                if
                :: load(SEQUENCE(chain % 4)) % STEP == NORMAL -> append(backlog, chain % 4)
                :: else -> append(ahead, chain % 4)
                fi;
                chain = chain / 4
            :: else -> break
            od;
            has_normal = 0
        }
    :: else
    fi;
    newest = 0
}

/* collect() */
inline collect()
{
    poke(ATTENTION, 0);
    EXCEPT_IN(no_fence_in_collect, fence());
    if
    :: load(OUTLET) -> knows_lane = 1; take_chain()
    :: else
    fi
}

/* accept(), and the checks. A message may overtake only those of a lower priority. */
inline accept()
{
    d_step {
        require(load(STATE(found)) == IN_LANE || load(STATE(found)) == IN_CHAIN, corrupt);
        number = 1 << load(PAYLOAD(found));
        require(underway & number, duplicate);
        require(!(underway & (number - 1) & (is_high & number -> is_high : 255)), out_of_order);
        underway = underway & ~number;
        is_high = is_high & ~number;
        number = 0
    }
    store(STATE(found), WITH_READER)
}

/* Gets, which rely on `attention`: take_thoroughly() and take(), or take_from_run(). */
proctype reader(byte me)
{
    byte ahead, backlog, chain, found, newest, position, left, number;
    bit knows_lane, has_normal, last_look;
    do
    ::  last_look = all_sent && drained(me);
        if :: load(ATTENTION) -> collect() :: else fi;
        if
        :: d_step { ahead; found = ahead % 4; ahead = ahead / 4 } accept()
        :: d_step { !ahead && backlog; found = backlog % 4; backlog = backlog / 4 } accept()
        :: else ->
            look_in_lane();
            if
            :: found -> store(HEAD, load(HEAD) + 1); accept()
#ifdef RUNS
            :: found -> accept(); store(HEAD, load(HEAD) + 1)
#endif
            :: !found && last_look -> break
            :: !found && !last_look
            fi
        fi;
        if
#ifdef REUSE
        :: found -> d_step { drained(me); blocks_out = blocks_out & ~(1 << found); found = 0 }
        :: else
#else
        :: found = 0
#endif
        fi
    od;
    require(!underway, lost)
}
