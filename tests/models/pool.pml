/* Pop against raid. Two members each allocate twice, and may free in between; one starts with both blocks. No block
 * is handed out twice or lost. `fenced` is a small shelf, or one that firmware sees.
 *
 * sound               passes
 * fenced              passes
 * no_heavy_fence      fails with not_free
 * pop_ignores_kept    fails with not_free
 * tail_before_free    fails with not_free
 */
#define THREADS 2

#include "parts/pool.pml"

byte finished;

proctype user(byte me)
{
    MEMBER_VARIABLES, round;
    for (round : 1 .. 2) {
        allocate();
        if
        :: block -> push()
        :: block = 0
        fi
    }
    atomic { drained(me); finished++ }
}

init
{
    choose_variant();
    d_step { stock(0); skip }
    atomic { run user(0); run user(1) }
    finished == 2;
    take_stock()
}
