/* The software gate: src/base/bakery.c. Nobody is inside together with another, and everybody gets through.
 *
 * Two members sleep at it and come twice, and one may give up at its deadline. In `three`, three members spin and
 * come once. In `death`, one of two dies at any step.
 *
 * sound                   passes
 * three                   passes
 * death                   passes
 * no_fence_in_announce    fails with two_inside
 * no_choosing             fails with two_inside
 * only_leaving_wakes      fails with invalid end state
 * death_rings_nobody      fails with invalid end state
 */
#define THREADS 3
#define MEMBERS 3

#define TICKET(member) (1 + (member))
#define WANTED(member) (4 + (member))
#define INSIDE 7 /* what the gate guards */
#define WORDS 8

#include "parts/memory.pml"
#include "parts/signal.pml"

#define OUTSIDE 0
#define CHOOSING 1

VARIANT three, death, no_fence_in_announce, no_choosing, only_leaving_wakes, death_rings_nobody;
REASON two_inside;
byte members = 2, rounds = 1;
bit spinning, dead;

/* announce() */
inline announce(value)
{
    store(TICKET(me), value);
    EXCEPT_IN(no_fence_in_announce, fence());
    other = members;
    do
    :: other == 0 -> break
    :: else ->
        atomic { other--; theirs = (other == me -> 0 : load(TICKET(other))) }
        if
        :: theirs > CHOOSING && value == CHOOSING -> highest = (theirs > highest -> theirs : highest)
        :: theirs > CHOOSING && value != CHOOSING && !spinning && (!lowest || theirs <= lowest) ->
            atomic { lowest = theirs; first = other }
        :: else
        fi;
        theirs = 0
    od;
    if :: lowest && !(value != OUTSIDE && only_leaving_wakes) -> wake(first) :: else fi;
    atomic { lowest = 0; first = 0 }
}

/* at_the_front() */
inline look()
{
    atomic { other = members; front = 1 }
    do
    :: d_step {
        other && front;
        other--;
        front = load(TICKET(other)) == OUTSIDE || load(TICKET(other)) >= place + (other < me)
    }
    :: !other || !front -> other = 0; break
    od
}

/* yoke_bakery_enter(), with yoke_wait_alone(), and yoke_bakery_leave() */
proctype contender(byte me)
{
    byte round, other, theirs, highest, lowest, first, place, ticket;
    bit front;
    {
        for (round : 1 .. rounds) {
            highest = CHOOSING;
            if
            :: no_choosing -> highest = (load(TICKET(1 - me)) -> load(TICKET(1 - me)) : CHOOSING)
            :: else -> announce(CHOOSING)
            fi;
            atomic { place = highest + 1; highest = 0 }
            announce(place);
            do
            :: look();
                if
                :: front -> break
                :: !front && me == 0 && round < rounds -> break
                :: !front && spinning
                :: !front && !spinning ->
                    ticket = rings[me];
                    want(me);
                    look();
                    if :: front -> ticket = 0; break :: else -> sleep(me, ticket) fi
                fi
            od;
            if
            :: front -> require(!load(INSIDE), two_inside); poke(INSIDE, me + 1); poke(INSIDE, 0)
            :: else
            fi;
            atomic { front = 0; place = 0 }
            announce(OUTSIDE)
        }
    } unless { dead && me == 0 }
}

/* members_release() */
proctype supervisor(byte me)
{
    dead = 1;
    drained(0);
    if :: load(INSIDE) == 1 && load(TICKET(0)) -> poke(INSIDE, 0) :: else fi;
    store(TICKET(0), OUTSIDE);
    EXCEPT_IN(death_rings_nobody, ring(1))
}

init
{
    choose_variant();
    atomic {
        if
        :: three -> members = 3; spinning = 1; run contender(2)
        :: death || death_rings_nobody -> run supervisor(2)
        :: no_fence_in_announce -> spinning = 1
        :: else -> rounds = 2
        fi;
        run contender(0);
        run contender(1)
    }
}
