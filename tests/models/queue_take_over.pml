/* A sender dies at any step of two puts, to the lane or the chain, while the reader runs on. The supervisor takes
 * over (src/host/directory/queue.c), and the next holder of the member's number puts a third message. Whatever was
 * sealed arrives once and in order.
 *
 * sound              passes
 * no_finish_put      fails with lost
 * no_settle_count    fails with lost
 * no_attention       fails with lost
 * always_publish     fails with corrupt
 */
#define THREADS 2
#define SLOTS 1
#define BLOCKS 3

#include "parts/queue.pml"

/* The sender, the supervisor and the successor act one after the other, so they share a buffer. */
#define SENDER 0

VARIANT no_finish_put, no_settle_count, no_attention, always_publish;
bit dead, stopped, released;

/* finish_put(), for a lane */
inline finish_in_lane()
{
    if
    :: !always_publish && sequence / STEP < load(HEAD)
    :: else ->
        if
        :: !always_publish && filled(load(SLOT(sequence / STEP)), sequence / STEP)
        :: else ->
            find_tail();
            if
            :: sequence == tail * STEP || always_publish -> store(SLOT(tail), 2 * block + lap(tail))
            :: else
            fi
        fi
    fi
}

/* finish_put(), for a chain */
inline finish_in_chain()
{
    if
    :: sequence / STEP * STEP == load(COUNT) + STEP -> store(LAST, 2 * block); store(COUNT, load(COUNT) + STEP)
    :: else
    fi
}

/* members_release() */
proctype supervisor(byte me)
{
    byte block, state, sequence, tail, limit, taken;
    dead = 1;
    stopped;
    heavy_fence();

    /* message_is_abandoned() */
    for (block : 1 .. 2) {
        state = load(STATE(block));
        sequence = load(SEQUENCE(block));
        if
        :: load(STATE(block)) == state && load(OUTLET) && !no_finish_put ->
            if
            :: state == IN_LANE -> finish_in_lane()
            :: state == IN_CHAIN -> finish_in_chain()
            :: else
            fi
        :: else
        fi;
        d_step { state = 0; sequence = 0; tail = 0; limit = 0 }
    }

    /* queues_settle_puts_of() */
    if
    :: load(OUTLET) ->
        taken = load(TAKEN);
        if :: taken > load(COUNT) && !no_settle_count -> poke(COUNT, taken) :: else fi;
        taken = 0;
        EXCEPT_IN(no_attention, store(ATTENTION, 1))
    :: else
    fi;
    atomic { fence(); released = 1 }
}

proctype sender(byte me; byte message; byte last)
{
    SENDER_VARIABLES;
    {
        message == 1 || released;
        if
        :: message > 1 -> goto done /* there need be no successor */
        :: true
        fi;
        open_route();
        do
        :: message <= last ->
            if :: rank = NORMAL :: message < 3 -> rank = HIGH fi;
            put(message);
            message++
        :: else -> break
        od;
done:   atomic { drained(me); all_sent = last == 3 }
    } unless { dead && last == 2 };
    atomic { tail = 0; limit = 0; block = 0; rank = 0; chained = 0; message = 0; stopped = 1 }
}

init
{
    choose_variant();
    atomic { run reader(1); run sender(SENDER, 3, 3); run supervisor(SENDER); run sender(SENDER, 1, 2) }
}
