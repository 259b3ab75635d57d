/* What stray writes and stuck members do to pools and queues. These cases reach into the wire format. */
#include "base/bakery.h"
#include "harness/harness.h"
#include "memory/pool_wire.h"

static void a_stuck_gate_delays_an_allocation_only_once(void)
{
    if (core_of(A) != 0)
        return; /* it takes a second, so one turn will do */
    yoke_pool pool = shared_pool(A, 4, 4);
    uint32_t size;
    struct yoke_wire_shelf *shelf = yoke_object_state(pool, YOKE_KIND_POOL, &size);
    struct yoke_bakery gate = {&yoke_shelf_share(shelf, 0, 0)->ticket, shelf->shape.share_bytes};
    if (role == A)
        CHECK_OK(yoke_bakery_enter(&gate, patiently()));
    meet();
    if (role == B) {
        void *message;
        yoke_time hung = yoke_after_ms(15000);
        CHECK_FAILS(yoke_pool_alloc(pool, 4, briefly(), &message), TIMEOUT);
        CHECK(yoke_now() < hung);
    }
    meet();
    if (role == A)
        yoke_bakery_leave(&gate);
    meet();
    if (role == B)
        take_every_block(pool, 4);
}

CASES(CASE(a_stuck_gate_delays_an_allocation_only_once))
