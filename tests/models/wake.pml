/* Sleep and wake. Two threads of a queue's reader each wait for an item, and may relax the signal. A sender
 * provides two items. A lost wake-up leaves a thread asleep for ever, which is an invalid end state.
 *
 * sound                 passes
 * no_heavy_fence        fails with invalid end state
 * no_fence_in_watch     fails with invalid end state
 * no_fence_in_wake      fails with invalid end state
 * relax_wakes_nobody    fails with invalid end state
 * relax_beside_watch    fails with invalid end state
 * late_ticket           fails with invalid end state
 */
#define THREADS 3
#define MEMBERS 1
#define READER 0

#define FENCED 1
#define WANTED(member) 2
#define ITEMS 3
#define MEMBER_LOCK 4
#define READER_LOCK 5
#define WORDS 6

#include "parts/memory.pml"
#include "parts/signal.pml"

VARIANT no_heavy_fence, relax_wakes_nobody, relax_beside_watch, late_ticket;
byte taken; /* private to the reader, under its lock */

/* yoke_signal_watch() */
inline watch()
{
    lock(MEMBER_LOCK);
    if
    :: !load(FENCED) -> poke(FENCED, 1); EXCEPT_IN(no_heavy_fence, heavy_fence())
    :: else
    fi;
    unlock(MEMBER_LOCK);
    want(READER)
}

/* yoke_signal_relax() */
inline relax()
{
    if
    :: load(FENCED) ->
        lock(MEMBER_LOCK);
        poke(FENCED, 0);
        unlock(MEMBER_LOCK);
        EXCEPT_IN(relax_wakes_nobody, wake(READER))
    :: else
    fi
}

inline look() { d_step { got = load(ITEMS) > taken; taken = taken + got } }

/* yoke_wait_alone() around take_thoroughly() */
proctype waiter(byte me)
{
    byte ticket;
    bit got, relaxed;
    do
    :: got -> break
    :: else ->
        EXCEPT_IN(relax_beside_watch, lock(READER_LOCK));
        if
        :: !relaxed -> relaxed = 1; relax()
        :: true
        fi;
        look();
        EXCEPT_IN(relax_beside_watch, unlock(READER_LOCK));
        if :: got -> break :: else fi;

        ticket = rings[READER];
        EXCEPT_IN(relax_beside_watch, lock(READER_LOCK));
        watch();
        look();
        EXCEPT_IN(relax_beside_watch, unlock(READER_LOCK));
        if :: late_ticket -> ticket = rings[READER] :: else fi;
        if :: got -> ticket = 0 :: else -> sleep(READER, ticket) fi
    od
}

/* A put, and yoke_signal_notify() */
proctype sender(byte me)
{
    byte item;
    for (item : 1 .. 2) {
        store(ITEMS, item);
        light_fence();
        if :: load(FENCED) -> wake(READER) :: else fi
    }
}

init
{
    choose_variant();
    atomic { run waiter(0); run waiter(1); run sender(2) }
}
