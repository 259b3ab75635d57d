/* A member dies at any step of a pop, a raid, a move or a push, while another allocates and frees. The supervisor
 * takes over (src/host/directory/pool.c). Either member may start with the blocks, and in the end both blocks are
 * free, once each. In `third_member`, another member then allocates twice, from a share whose raid was cut short.
 *
 * sound               passes
 * third_member        passes
 * no_finish_move      fails with leak
 * no_settle           fails with leak
 * no_sweep            fails with leak
 * no_fence_for_raid   fails with not_free
 */
#define THREADS 3
#define VICTIM 0

#include "parts/pool.pml"

VARIANT third_member, no_finish_move, no_settle, no_sweep, no_fence_for_raid;
bit dead, stopped;
byte finished;

proctype user(byte me)
{
    MEMBER_VARIABLES;
    {
        allocate();
        if :: block && !third_member -> push() :: else fi;
        drained(me)
    } unless { dead && me == VICTIM };
    atomic {
        if :: me == VICTIM -> in_use = in_use & ~(1 << block); stopped = 1 :: else fi;
        block = 0; tail = 0; head = 0; other = 0;
        finished++
    }
}

/* finish_move() */
inline finish_move()
{
    poke(HEAD(move_from), move_head);
    poke(SETTLED(VICTIM), move_tail);
    store(TAIL(VICTIM), move_tail);
    d_step { moving = 0; move_from = 0; move_head = 0; move_tail = 0 }
}

/* settle() */
inline settle()
{
    if
    :: load(SETTLED(VICTIM)) == load(TAIL(VICTIM)) + 1 ->
        d_step { tail = load(TAIL(VICTIM)); block = load(SLOT(VICTIM, tail)) }
        if
        :: block && load(STATE(block)) == HELD(VICTIM) ->
            if :: tail >= load(HEAD(VICTIM)) -> store(STATE(block), FREE) :: else fi
        :: else
        fi;
        store(TAIL(VICTIM), tail + 1);
        d_step { tail = 0; block = 0 }
    :: else
    fi
}

/* members_release(), with take_over() and sweep() */
proctype supervisor(byte me)
{
    MEMBER_VARIABLES, swept, round;
    dead = 1;
    stopped && drained(VICTIM);
    EXCEPT_IN(no_fence_for_raid, heavy_fence());
    if :: memory[GATE] == VICTIM + 1 && moving && !no_finish_move -> finish_move() :: else fi;
    EXCEPT_IN(no_settle, settle());
    if :: memory[GATE] == VICTIM + 1 -> unlock(GATE) :: else fi;
    for (swept : 1 .. BLOCKS) {
        if
        :: load(STATE(swept)) == HELD(VICTIM) && !no_sweep ->
            block = swept;
            store(STATE(block), HELD(me));
            push()
        :: else
        fi
    }

    /* This thread goes on as the third member. */
    for (round : 1 .. 2 * third_member) {
        allocate();
        block = 0
    }
    atomic { drained(me); finished++ }
}

init
{
    choose_variant();
    third_member = third_member || no_fence_for_raid;
    if :: !third_member -> d_step { stock(0); skip } :: d_step { stock(1); skip } fi;
    atomic { run user(1); run supervisor(2); run user(VICTIM) }
    finished == 3;
    take_stock()
}
