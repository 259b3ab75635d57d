/* Who holds a message or an object, and what happens to those who do not. */
#include <string.h>

#include "harness/harness.h"

static void check_refused(void *message, yoke_queue queue, int error)
{
    CHECK_EQUAL(yoke_message_free(message), error);
    CHECK_EQUAL(yoke_queue_put(queue, message), error);
    CHECK_EQUAL(yoke_queue_put_many(queue, &message, 1), error);
    CHECK_EQUAL(yoke_message_size(message), error);
    CHECK_EQUAL(yoke_message_resize(message, 1), error);
    CHECK_EQUAL(yoke_message_priority(message), error);
    CHECK_EQUAL(yoke_message_set_priority(message, YOKE_PRIORITY_HIGH), error);
    CHECK_EQUAL(yoke_message_reply(message), YOKE_NO_HANDLE);
    CHECK_EQUAL(yoke_message_set_reply(message, queue), error);
    CHECK_EQUAL(yoke_message_share(message), error);
}

static void attributes_travel_and_start_afresh(void)
{
    yoke_pool pool = shared_pool(A, 256, 1);
    yoke_queue queue = shared_queue(B);
    for (int round = 0; round < 2; round++) {
        void *message;
        if (role == A) {
            CHECK_OK(yoke_pool_alloc(pool, 10, patiently(), &message));
            CHECK_EQUAL(yoke_message_size(message), 10);
            CHECK_EQUAL(yoke_message_priority(message), YOKE_PRIORITY_NORMAL);
            CHECK_EQUAL(yoke_message_reply(message), YOKE_NO_HANDLE);
            CHECK_OK(yoke_message_resize(message, 256));
            CHECK_OK(yoke_message_set_priority(message, YOKE_PRIORITY_HIGH));
            CHECK_OK(yoke_message_set_reply(message, queue));
            CHECK_FAILS(yoke_message_resize(message, 257), TOO_BIG);
            CHECK_FAILS(yoke_message_resize(message, SIZE_MAX / 2 + 2), TOO_BIG);
            CHECK_FAILS(yoke_message_set_priority(message, (yoke_priority)3), ARGUMENT);
            memset(message, 0xFF, 256);
            CHECK_OK(yoke_queue_put(queue, message));
        }
        if (role == B) {
            message = get_message(queue);
            CHECK_EQUAL(yoke_message_size(message), 256);
            CHECK_EQUAL(yoke_message_priority(message), YOKE_PRIORITY_HIGH);
            CHECK_EQUAL(yoke_message_reply(message), queue);
            CHECK_OK(yoke_message_free(message));
        }
    }
}

static void only_the_holder_may_touch_a_message(void)
{
    static const uint32_t counts[] = {2, 1000}; /* too small to be cached, and large enough */
    for (size_t index = 0; index < COUNT_OF(counts); index++) {
        yoke_pool pool = shared_pool(C, 64, counts[index]);
        yoke_queue queue = shared_queue(B);
        void *message = role == A ? new_number(pool, 1) : NULL;
        message = yoke_pointer_address(share(A, yoke_pointer_from(message)));
        enum {
            ALLOCATED,
            QUEUED,
            RECEIVED,
            FREED
        };
        for (int stage = ALLOCATED; stage <= FREED; stage++) {
            if (stage == QUEUED && role == A)
                CHECK_OK(yoke_queue_put(queue, message));
            if (stage == RECEIVED && role == B)
                CHECK(get_message(queue) == message);
            if (stage == FREED && role == B)
                CHECK_OK(yoke_message_free(message));
            meet();
            if (!(stage == ALLOCATED && role == A) && !(stage == RECEIVED && role == B))
                check_refused(message, queue, YOKE_ERROR_NOT_OWNER);
            meet();
        }
        if (role == B) {
            CHECK_EQUAL(yoke_queue_count(queue), 0);
            take_every_block(pool, counts[index]);
        }
    }
}

static void a_second_put_to_oneself_is_refused(void)
{
    yoke_pool pool = shared_pool(A, 4, 1);
    yoke_queue queue = shared_queue(A);
    if (role == A) {
        void *message = new_number(pool, 3);
        CHECK_OK(yoke_queue_put(queue, message));
        check_refused(message, queue, YOKE_ERROR_NOT_OWNER);
        CHECK_EQUAL(yoke_queue_count(queue), 1);
        CHECK_EQUAL(get_number(queue), 3);
    }
}

static void foreign_pointers_are_refused(void)
{
    yoke_pool pool = shared_pool(B, 512, 2);
    yoke_queue queue = shared_queue(B);
    if (role != A)
        return;
    char *message = new_number(pool, 0);
    CHECK_OK(yoke_message_resize(message, 512));
    memset(message, 0, 512); /* an earlier pool may have left a header here */
    yoke_region_info region;
    CHECK_OK(yoke_region_describe(0, &region));
    char *end = (char *)region.base + region.size;
    /* Bytes that look just like this message's header must not make a message either. */
    memcpy(message + 256 - 64, message - 64, 64);
    memcpy((char *)scratch() + 256 - 64, message - 64, 64);
    void *const pointers[] = {NULL,          &region,     &role,   message + 1, message + 64,
                              message + 256, region.base, end - 1, scratch(),   (char *)scratch() + 256};
    for (size_t index = 0; index < COUNT_OF(pointers); index++)
        check_refused(pointers[index], queue, YOKE_ERROR_FOREIGN);
    CHECK_OK(yoke_message_free(message));
    take_every_block(pool, 2);
}

static void anybody_frees_or_puts_a_shared_block(void)
{
    yoke_pool pool = shared_pool(A, 4, 2);
    yoke_queue queue = shared_queue(C);
    void *blocks[2] = {NULL};
    for (uint32_t index = 0; index < 2; index++) {
        if (role == A) {
            blocks[index] = new_number(pool, index);
            CHECK_OK(yoke_cache_write_back(blocks[index], 4));
            CHECK_OK(yoke_message_share(blocks[index]));
        }
        blocks[index] = yoke_pointer_address(share(A, yoke_pointer_from(blocks[index])));
        CHECK_EQUAL(yoke_message_size(blocks[index]), 4);
    }
    meet();
    if (role == B) {
        CHECK_OK(yoke_message_free(blocks[0]));
        CHECK_OK(yoke_queue_put(queue, blocks[1]));
    }
    meet();
    CHECK_FAILS(yoke_message_free(blocks[0]), NOT_OWNER);
    CHECK_FAILS(yoke_message_free(blocks[1]), NOT_OWNER);
    meet();
    if (role == C)
        CHECK_EQUAL(get_number(queue), 1);
}

static void check_not_readable(yoke_handle handle)
{
    void *message = &message;
    CHECK_FAILS(yoke_queue_get(handle, YOKE_FOREVER, &message), BAD_HANDLE);
    CHECK(message == NULL);
    CHECK_FAILS(yoke_queue_get_many(handle, YOKE_FOREVER, &message, 1), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_count(handle), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_unblock(handle), BAD_HANDLE);
    CHECK_FAILS(yoke_wait_any(&handle, 1, YOKE_FOREVER), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_delete(handle), BAD_HANDLE);
}

static void check_no_queue(yoke_handle handle, yoke_pool pool)
{
    check_not_readable(handle);
    CHECK_FAILS(yoke_queue_core(handle), BAD_HANDLE);
    void *message = new_number(pool, 0);
    CHECK_FAILS(yoke_queue_put(handle, message), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_put_many(handle, &message, 1), BAD_HANDLE);
    CHECK_FAILS(yoke_queue_put_static(handle, scratch(), 8, YOKE_PRIORITY_NORMAL), BAD_HANDLE);
    CHECK_OK(yoke_message_free(message));
}

static void check_no_pool(yoke_handle handle)
{
    void *message = &message;
    yoke_pool_stats stats;
    CHECK_FAILS(yoke_pool_alloc(handle, 1, YOKE_FOREVER, &message), BAD_HANDLE);
    CHECK(message == NULL);
    CHECK_FAILS(yoke_pool_describe(handle, 0, &stats), BAD_HANDLE);
    CHECK_FAILS(yoke_pool_close(handle), BAD_HANDLE);
}

static void wrong_handles_fail_cleanly(void)
{
    yoke_pool pool = shared_pool(A, 4, ROLES);
    yoke_queue queue = shared_queue(A);
    const yoke_handle nonsense[] = {YOKE_NO_HANDLE, 1, UINT32_MAX, queue | 0xFFFF, pool | 0xFFFF};
    for (size_t index = 0; index < COUNT_OF(nonsense); index++) {
        check_no_queue(nonsense[index], pool);
        check_no_pool(nonsense[index]);
    }
    check_no_queue(pool, pool);
    check_no_pool(queue);
    if (role != A)
        check_not_readable(queue);
}

static void null_arguments_are_refused(void)
{
    yoke_pool pool;
    yoke_queue queue;
    CHECK_FAILS(yoke_queue_create("nowhere", NULL), ARGUMENT);
    CHECK_FAILS(yoke_pool_create("nowhere", 4, 1, NULL), ARGUMENT);
    CHECK_FAILS(yoke_queue_open(NULL, YOKE_NO_WAIT, &queue), ARGUMENT);
    CHECK_FAILS(yoke_pool_open(NULL, YOKE_NO_WAIT, &pool), ARGUMENT);
}

static yoke_queue create_on(int reader, const char *name)
{
    yoke_queue queue = YOKE_NO_HANDLE;
    if (role == reader)
        CHECK_OK(yoke_queue_create(name, &queue));
    return share(reader, queue);
}

static void a_stale_handle_misses_its_successor(void)
{
    yoke_pool pool = shared_pool(A, 4, ROLES);
    yoke_queue stale = YOKE_NO_HANDLE;
    for (uint32_t round = 0; round < 12; round++) {
        int reader = round % 4 < 2 ? B : C;
        yoke_queue queue = create_on(reader, "reborn");
        check_no_queue(stale, pool);
        if (role == A)
            put_number(queue, pool, round);
        if (role == reader) {
            CHECK_EQUAL(get_number(queue), round);
            CHECK_OK(yoke_queue_unblock(queue)); /* which its successor must not inherit */
            CHECK_OK(yoke_queue_delete(queue));
        }
        meet();
        CHECK_FAILS(yoke_queue_open("reborn", YOKE_NO_WAIT, &stale), NOT_FOUND);
        stale = queue;
        meet();
    }
}

static void a_closed_pool_allocates_no_more(void)
{
    yoke_pool pool = YOKE_NO_HANDLE;
    if (role == A) {
        CHECK_OK(yoke_pool_create("closing", 4, 1000, &pool));
        CHECK_OK(yoke_message_free(new_number(pool, 0)));
    }
    pool = share(A, pool);
    if (role == B)
        CHECK_FAILS(yoke_pool_close(pool), BAD_HANDLE);
    meet();
    if (role == A)
        CHECK_OK(yoke_pool_close(pool));
    meet();
    shared_pool(A, 4, 1000);
    check_no_pool(pool);
}

static void only_those_who_have_a_pool_open_allocate(void)
{
    yoke_pool pool = YOKE_NO_HANDLE;
    void *message;
    if (role == A)
        CHECK_OK(yoke_pool_create_with("own", &(yoke_pool_config){.blocks = {{64, 500}, {512, 2}}}, &pool));
    pool = share(A, pool);
    if (role == B) {
        CHECK_OK(yoke_pool_open("own", YOKE_NO_WAIT, &pool));
        CHECK_OK(yoke_pool_open("own", YOKE_NO_WAIT, &pool));
        CHECK_OK(yoke_pool_close(pool));
        CHECK_OK(yoke_pool_alloc(pool, 512, YOKE_NO_WAIT, &message));
        CHECK_OK(yoke_message_free(message));
        message = new_number(pool, 0); /* which fills its cache */
        CHECK_OK(yoke_pool_close(pool));
        CHECK_OK(yoke_message_free(message));
    }
    for (size_t size = 0; role != A && size <= 512; size += 64)
        CHECK_FAILS(yoke_pool_alloc(pool, size, YOKE_FOREVER, &message), BAD_HANDLE);
    meet();
    if (role == A) {
        take_every_block(pool, 500);
        CHECK_OK(yoke_pool_close(pool));
    }
}

static void deleting_frees_what_is_queued(void)
{
    enum {
        EACH = 5000
    };
    yoke_pool pool = shared_pool(C, 4, ROLES * EACH);
    yoke_queue queue = create_on(B, NULL);
    for (uint32_t number = 0; number < EACH; number++) {
        void *message = new_number(pool, number);
        CHECK_OK(yoke_message_set_priority(message, (yoke_priority)(number % 100 < 3 ? number % 100 : 0)));
        CHECK_OK(yoke_queue_put(queue, message));
    }
    meet();
    if (role == B) {
        for (int taken = 0; taken < 200; taken++)
            get_number(queue);
        void *kept = get_message(queue);
        CHECK_OK(yoke_queue_delete(queue));
        CHECK_EQUAL(free_blocks(pool), ROLES * EACH - 1);
        CHECK_OK(yoke_message_free(kept));
    }
    meet();
    if (role == A)
        take_every_block(pool, ROLES * EACH);
}

static void deleting_amid_puts_loses_no_block(void)
{
    enum {
        BLOCKS = 10000
    };
    yoke_pool pool = shared_pool(A, 4, BLOCKS);
    for (uint32_t round = 0; round < 15; round++) {
        yoke_queue queue = create_on(B, NULL);
        if (role == B) {
            for (uint32_t taken = 0; taken <= round * round; taken++)
                get_number(queue);
            CHECK_OK(yoke_queue_delete(queue));
            continue;
        }
        void *message;
        int result;
        do {
            message = new_number(pool, 0);
            result = yoke_queue_put(queue, message);
        } while (result == YOKE_OK);
        CHECK_FAILS(result, BAD_HANDLE);
        CHECK_OK(yoke_message_free(message));
    }
    meet();
    AWAIT(free_blocks(pool) == BLOCKS); /* the supervisor collects a put that crossed the deletion */
    meet();
    if (role == C)
        take_every_block(pool, BLOCKS);
}

CASES(CASE(attributes_travel_and_start_afresh), CASE(only_the_holder_may_touch_a_message),
      CASE(a_second_put_to_oneself_is_refused), CASE(foreign_pointers_are_refused),
      CASE(anybody_frees_or_puts_a_shared_block), CASE(wrong_handles_fail_cleanly),
      CASE(null_arguments_are_refused), CASE(a_stale_handle_misses_its_successor),
      CASE(a_closed_pool_allocates_no_more), CASE(only_those_who_have_a_pool_open_allocate),
      CASE(deleting_frees_what_is_queued), CASE(deleting_amid_puts_loses_no_block))
