/* The objects and messages that most cases need. */
#include "harness.h"

uint32_t free_blocks(yoke_pool pool)
{
    yoke_pool_stats stats;
    uint32_t total = 0;
    unsigned index = 0;
    int result;
    while ((result = yoke_pool_describe(pool, index++, &stats)) == YOKE_OK)
        total += stats.free;
    CHECK_FAILS(result, NOT_FOUND);
    return total;
}

static void close_full_pool(yoke_pool pool)
{
    yoke_pool_stats stats;
    meet(); /* until the others have deleted their queues */
    for (unsigned index = 0; yoke_pool_describe(pool, index, &stats) == YOKE_OK; index++)
        CHECK_EQUAL(stats.free, stats.count);
    meet();
    CHECK_OK(yoke_pool_close(pool));
}

yoke_pool shared_pool_with(int creator, const yoke_pool_config *config)
{
    static unsigned made;
    char name[] = "shared pool ?";
    name[sizeof name - 2] = (char)('a' + made++ % 26);

    yoke_pool pool = YOKE_NO_HANDLE;
    if (role == creator)
        CHECK_OK(yoke_pool_create_with(name, config, &pool));
    yoke_pool created = share(creator, pool);
    if (role != creator)
        CHECK_OK(yoke_pool_open(name, YOKE_NO_WAIT, &pool));
    CHECK_EQUAL(pool, created);
    after_case(close_full_pool, pool);
    return pool;
}

yoke_pool shared_pool(int creator, uint32_t size, uint32_t count)
{
    return shared_pool_with(creator, &(yoke_pool_config){.blocks = {{size, count}}});
}

static void delete_queue(yoke_queue queue)
{
    CHECK_OK(yoke_queue_delete(queue));
}

yoke_queue shared_queue(int reader)
{
    yoke_queue queue = YOKE_NO_HANDLE;
    if (role == reader) {
        CHECK_OK(yoke_queue_create(NULL, &queue));
        after_case(delete_queue, queue);
    }
    return share(reader, queue);
}

void *new_number(yoke_pool pool, uint32_t number)
{
    void *message;
    CHECK_OK(yoke_pool_alloc(pool, sizeof number, patiently(), &message));
    *(uint32_t *)message = number;
    return message;
}

uint32_t number_in(const void *message)
{
    return *(const uint32_t *)message;
}

void put_number(yoke_queue queue, yoke_pool pool, uint32_t number)
{
    CHECK_OK(yoke_queue_put(queue, new_number(pool, number)));
}

void *get_message(yoke_queue queue)
{
    void *message;
    CHECK_OK(yoke_queue_get(queue, patiently(), &message));
    return message;
}

uint32_t get_number(yoke_queue queue)
{
    void *message = get_message(queue);
    uint32_t number = number_in(message);
    CHECK_OK(yoke_message_free(message));
    return number;
}

void take_every_block(yoke_pool pool, uint32_t count)
{
    /* The blocks themselves form the list of those taken; one handed out twice would be freed twice. */
    yoke_pointer last = YOKE_NULL_POINTER;
    void *block;
    uint32_t taken = 0;
    int result;
    while ((result = yoke_pool_alloc(pool, sizeof last, YOKE_NO_WAIT, &block)) == YOKE_OK) {
        CHECK(taken++ < count);
        *(yoke_pointer *)block = last;
        last = yoke_pointer_from(block);
    }
    CHECK_FAILS(result, TIMEOUT);
    CHECK(block == NULL);
    CHECK_EQUAL(taken, count);
    while (taken-- > 0) {
        block = yoke_pointer_address(last);
        last = number_in(block);
        CHECK_OK(yoke_message_free(block));
    }
}

uint32_t random_below(uint32_t *state, uint32_t bound)
{
    *state = *state * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)*state * bound >> 32);
}

void fill_pattern(void *bytes, size_t size, uint32_t seed)
{
    for (size_t at = 0; at < size; at++)
        ((uint8_t *)bytes)[at] = (uint8_t)random_below(&seed, 256);
}

bool has_pattern(const void *bytes, size_t size, uint32_t seed)
{
    for (size_t at = 0; at < size; at++)
        if (((const uint8_t *)bytes)[at] != random_below(&seed, 256))
            return false;
    return true;
}
