/* The lane alone. Five messages in three blocks go through two slots, into a third lap. Each arrives once, whole
 * and in order.
 *
 * sound                  passes
 * no_release_in_lane     fails with corrupt
 * ignore_head            fails with lost
 */
#define THREADS 2
#define SLOTS 2
#define BLOCKS 3
#define REUSE
#define RUNS

#include "parts/queue.pml"

proctype sender(byte me)
{
    SENDER_VARIABLES, message;
    open_route();
    for (message : 1 .. 5) {
        compose(message);
        do
        :: tail == limit -> find_room()
        :: else -> break
        od;
        put_in_lane(message)
    }
    atomic { drained(me); all_sent = 1 }
}

init
{
    choose_variant();
    atomic { run sender(0); run reader(1) }
}
