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

/* Spoils a message's header, or mends it again. */
static void flip_check(void *message)
{
    struct yoke_wire_message *header = yoke_header_of(message);
    CHECK_OK(yoke_cache_invalidate(header, sizeof *header));
    header->check ^= 1;
    CHECK_OK(yoke_cache_write_back(header, sizeof *header));
}

static void a_batch_does_not_hide_a_damaged_message(void)
{
    enum {
        SENT = 5
    };
    yoke_pool pool = shared_pool(A, 4, SENT);
    for (uint32_t damaged = 0; damaged < SENT; damaged++) {
        yoke_queue queue = shared_queue(B);
        static void *messages[2 * SENT];
        if (role == A)
            put_number(queue, pool, 0); /* after which a Linux reader starts its batch on the fast path */
        if (role == B)
            get_number(queue);
        meet();
        for (uint32_t number = 0; role == A && number < SENT; number++)
            messages[number] = new_number(pool, number);
        if (role == A) {
            CHECK_EQUAL(yoke_queue_put_many(queue, messages, SENT), SENT);
            flip_check(messages[damaged]);
        }
        meet();
        uint32_t reports = 0;
        for (uint32_t next = 0; role == B && next < SENT;) {
            int count = yoke_queue_get_many(queue, YOKE_NO_WAIT, messages, COUNT_OF(messages));
            if (count < 0) {
                CHECK_FAILS(count, CORRUPT);
                CHECK_EQUAL(next++, damaged);
                reports++;
            }
            for (int index = 0; index < count; index++) {
                CHECK_EQUAL(number_in(messages[index]), next++);
                CHECK_OK(yoke_message_free(messages[index]));
            }
        }
        if (role == B) {
            CHECK_EQUAL(reports, 1);
            CHECK_FAILS(yoke_queue_get(queue, YOKE_NO_WAIT, messages), TIMEOUT);
        }
        meet();
        if (role == A) {
            flip_check(messages[damaged]);
            yoke_message_set_state(yoke_header_of(messages[damaged]), yoke_pointer_from(messages[damaged]),
                                   YOKE_MESSAGE_SHARED);
            CHECK_OK(yoke_message_free(messages[damaged]));
        }
    }
}

CASES(CASE(a_stuck_gate_delays_an_allocation_only_once), CASE(a_batch_does_not_hide_a_damaged_message))
