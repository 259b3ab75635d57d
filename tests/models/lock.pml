/* The biased lock: src/port/linux/inline.h and lock.c. Two threads take it three times each, and the favour is
 * won by a streak of two.
 *
 * sound             passes
 * no_heavy_fence    fails with two_inside
 * no_wait           fails with two_inside
 */
#define THREADS 2

#define FAVOURED 1 /* a thread's number plus 1, like LAST */
#define LAST 2
#define STREAK 3
#define MUTEX 4
#define GUARDED 5
#define INSIDE(thread) (6 + (thread))
#define WORDS 8

#include "parts/memory.pml"

#define STREAK_TO_FAVOUR 1

VARIANT no_heavy_fence, no_wait;
REASON two_inside;

/* yoke_lock_enter_favoured() */
inline enter_favoured()
{
    poke(INSIDE(me), 1);
    light_fence();
    key = load(FAVOURED) == me + 1;
    if :: !key -> store(INSIDE(me), 0) :: else fi
}

/* end_favour() */
inline end_favour()
{
    favoured = load(FAVOURED) - 1;
    poke(FAVOURED, 0);
    EXCEPT_IN(no_heavy_fence, heavy_fence());
    EXCEPT_IN(no_wait, !load(INSIDE(favoured)));
    favoured = 0
}

/* yoke_lock_enter_mutex() */
inline enter_mutex()
{
    lock(MUTEX);
    if :: load(FAVOURED) -> end_favour() :: else fi;
    if :: load(LAST) != me + 1 -> poke(STREAK, (load(LAST) -> 0 : STREAK_TO_FAVOUR)) :: else fi;
    poke(LAST, me + 1);
    poke(STREAK, load(STREAK) + 1);
    if :: load(STREAK) > STREAK_TO_FAVOUR -> store(FAVOURED, me + 1) :: else fi
}

/* yoke_lock_enter() and yoke_lock_leave() */
proctype user(byte me)
{
    byte round, favoured;
    bit key;
    for (round : 1 .. 3) {
        enter_favoured();
        if :: !key -> enter_mutex() :: else fi;
        require(!load(GUARDED), two_inside);
        poke(GUARDED, 1);
        poke(GUARDED, 0);
        if :: key -> store(INSIDE(me), 0) :: else -> unlock(MUTEX) fi
    }
}

init
{
    choose_variant();
    atomic { run user(0); run user(1) }
}
