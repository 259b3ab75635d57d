/* The chain, and its order against the lane. Four messages, each normal or high, go in three blocks to a lane of
 * one slot, so they spill, come back to the lane, and reuse a block that was chained before.
 *
 * sound                  passes
 * no_drain               fails with out_of_order
 * lane_before_taken      fails with out_of_order
 * taken_before_drain     fails with out_of_order
 * count_before_last      fails with corrupt
 * trust_count            fails with corrupt
 * no_fence_in_collect    fails with lost
 */
#define THREADS 2
#define SLOTS 1
#define BLOCKS 3
#define REUSE

#include "parts/queue.pml"

proctype sender(byte me)
{
    SENDER_VARIABLES, message;
    open_route();
    for (message : 1 .. 4) {
        if :: rank = NORMAL :: rank = HIGH fi;
        put(message)
    }
    atomic { drained(me); all_sent = 1 }
}

init
{
    choose_variant();
    atomic { run sender(0); run reader(1) }
}
