/* A shelf of two blocks, with a share of two slots for each thread and a batch of one: src/memory/pool.c.
 *
 * A model defines THREADS. Blocks count from 1. gate.pml checks the gate, so here it is a plain lock. */
#define BLOCKS 2
#define SLOTS 2

#define GATE 1
#define STATE(block) (1 + (block))
#define HEAD(member) (4 + 6 * (member))
#define KEPT(member) (HEAD(member) + 1)
#define TAIL(member) (HEAD(member) + 2)
#define SETTLED(member) (HEAD(member) + 3)
#define SLOT(member, position) (HEAD(member) + 4 + (position) % SLOTS)
#define WORDS HEAD(THREADS)

#include "memory.pml"

#define FREE 0
#define HELD(member) (1 + (member))
#define START 2 /* the first position, so that none goes below 0 */

VARIANT fenced, no_heavy_fence, pop_ignores_kept, tail_before_free;
REASON corrupt, not_free, listed_twice, leak;

/* The move that the gate's holder has recorded. Its target is that member's own share. */
bit moving;
byte move_from, move_head, move_tail;

byte in_use; /* what the checks know, a bit per block */

#define MEMBER_VARIABLES byte block, tail, head, other

inline cheap_fence() { !fenced || fence() }

inline thorough_fence() { if :: fenced -> fence() :: else -> heavy_fence() fi }

/* pop(), which leaves a block or 0 in `block` */
inline pop()
{
    tail = load(TAIL(me)) - 1;
    poke(TAIL(me), tail);
    cheap_fence();
    if
    :: load(KEPT(me)) || pop_ignores_kept ->
        if
        :: tail >= load(HEAD(me)) ->
            d_step {
                block = load(SLOT(me, tail));
                require(block, corrupt);
                require(!(in_use >> block & 1) && load(STATE(block)) == FREE, not_free);
                in_use = in_use | 1 << block
            }
            store(STATE(block), HELD(me));
            record(SETTLED(me), tail)
        :: else -> poke(TAIL(me), tail + 1)
        fi
    :: else -> poke(TAIL(me), tail + 1)
    fi;
    tail = 0
}

/* release() */
inline push()
{
    d_step { tail = load(TAIL(me)); in_use = in_use & ~(1 << block) }
    poke(SLOT(me, tail), block);
    record(SETTLED(me), tail + 1);
    if :: tail_before_free -> store(TAIL(me), tail + 1) :: else fi;
    store(STATE(block), FREE);
    store(TAIL(me), tail + 1);
    d_step { !fenced || fence(); tail = 0; block = 0 }
}

/* blocks_in(). Only the gate's holder asks, so the head stands still. */
#define has_blocks(member) (load(TAIL(member)) > load(HEAD(member)))

/* move(), to the own share */
inline move(from)
{
    d_step { head = load(HEAD(from)); tail = load(TAIL(me)) }
    if
    :: has_blocks(from) -> poke(SLOT(me, tail), load(SLOT(from, head))); d_step { head++; tail++ }
    :: else
    fi;
    d_step { release(); move_from = from; move_head = head; move_tail = tail; moving = 1 }
    store(HEAD(from), head);
    memory[SETTLED(me)] = tail;
    poke(TAIL(me), tail);
    d_step { release(); moving = 0; move_from = 0; move_head = 0; move_tail = 0; head = 0; tail = 0 }
}

/* gather() without a raid, and then with one */
inline gather()
{
    do
    :: other == 2 * THREADS || has_blocks(me) -> other = 0; break
    :: else ->
        if
        :: other % THREADS != me && has_blocks(other % THREADS) && (other >= THREADS || !load(KEPT(other))) ->
            if
            :: load(KEPT(other % THREADS)) ->
                poke(KEPT(other % THREADS), 0);
                if :: no_heavy_fence -> fence() :: else -> thorough_fence() fi
            :: else
            fi;
            move(other % THREADS)
        :: else
        fi;
        other++
    od
}

/* try_allocation() and refill_and_pop(), with no wait */
inline allocate()
{
    do
    ::  pop();
        if
        :: memory[GATE] == me + 1 -> unlock(GATE); fence(); break
        :: memory[GATE] != me + 1 && block -> break
        :: else ->
            fence();
            lock(GATE);
            gather();
            poke(KEPT(me), has_blocks(me))
        fi
    od
}

/* Both blocks start in one member's share, which it keeps. */
inline stock(member)
{
    for (entry : 0 .. THREADS - 1) {
        memory[HEAD(entry)] = START;
        memory[TAIL(entry)] = START + (entry == member -> BLOCKS : 0);
        memory[SETTLED(entry)] = memory[TAIL(entry)]
    }
    memory[SLOT(member, START)] = 1;
    memory[SLOT(member, START + 1)] = 2;
    memory[KEPT(member)] = 1
}

/* Once all is still, each block is in use or else free in exactly one share. */
inline take_stock()
{
    byte member, position, seen;
    d_step {
        seen = in_use;
        for (member : 0 .. THREADS - 1) {
            require(memory[HEAD(member)] <= memory[TAIL(member)], corrupt);
            for (position : memory[HEAD(member)] .. memory[TAIL(member)] - 1) {
                entry = memory[SLOT(member, position)];
                require(!(seen >> entry & 1), listed_twice);
                require(memory[STATE(entry)] == FREE, not_free);
                seen = seen | 1 << entry
            }
        }
        require(seen == (2 << BLOCKS) - 2, leak)
    }
}
