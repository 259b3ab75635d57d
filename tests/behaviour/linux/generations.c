/* Handles whose generation number has wrapped round. generations.yaml leaves few indexes, so that they do. */
#include "harness/harness.h"

enum {
    GENERATIONS = 4096
};

static void a_queue_inherits_nothing_from_its_namesake(void)
{
    if (core_of(A) != 0)
        return;
    yoke_pool pool = shared_pool(A, 4, 4);
    for (uint32_t round = 0; round < 2; round++) {
        yoke_queue queue = YOKE_NO_HANDLE;
        if (role == B)
            CHECK_OK(yoke_queue_create(NULL, &queue));
        queue = share(B, queue);
        if (role == A) {
            void *message = new_number(pool, round);
            CHECK_OK(yoke_message_set_priority(message, YOKE_PRIORITY_HIGH));
            CHECK_OK(yoke_queue_put(queue, message));
        }
        meet();
        if (role != B)
            continue;
        CHECK_EQUAL(yoke_queue_count(queue), 1);
        CHECK_EQUAL(get_number(queue), round);
        CHECK_OK(yoke_queue_delete(queue));
        for (int generation = 1; round == 0 && generation < GENERATIONS; generation++) {
            CHECK_OK(yoke_queue_create(NULL, &queue));
            CHECK_OK(yoke_queue_delete(queue));
        }
    }
}

CASES(CASE(a_queue_inherits_nothing_from_its_namesake))
