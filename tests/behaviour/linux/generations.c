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

/* B only ever frees, so nothing but the pool itself can tell it that its view is out of date. */
static void a_pool_inherits_nothing_from_its_namesake(void)
{
    if (core_of(A) != 0)
        return;
    yoke_queue queue = shared_queue(B);
    yoke_pool first = YOKE_NO_HANDLE;
    for (uint32_t round = 0; round < 2; round++) {
        uint32_t blocks = round ? 100 : 3;
        yoke_pool pool = YOKE_NO_HANDLE;
        if (role == A) {
            CHECK_OK(yoke_pool_create(NULL, 4, blocks, &pool));
            CHECK(!round || pool == first);
            first = pool;
            put_number(queue, pool, round);
        }
        if (role == B)
            CHECK_EQUAL(get_number(queue), round);
        meet();
        if (role != A)
            continue;
        take_every_block(pool, blocks);
        CHECK_OK(yoke_pool_close(pool));
        for (int generation = 1; round == 0 && generation < GENERATIONS; generation++) {
            CHECK_OK(yoke_pool_create(NULL, 4, 1, &pool));
            CHECK_OK(yoke_pool_close(pool));
        }
    }
}

/* It runs first, while the private tables are all zero. Later rounds take the fast path. */
static void no_handle_is_never_a_pool(void)
{
    void *message;
    for (int round = 0; round < 3; round++)
        CHECK_FAILS(yoke_pool_alloc(YOKE_NO_HANDLE, 0, YOKE_NO_WAIT, &message), BAD_HANDLE);
}

CASES(CASE(no_handle_is_never_a_pool), CASE(a_queue_inherits_nothing_from_its_namesake),
      CASE(a_pool_inherits_nothing_from_its_namesake))
