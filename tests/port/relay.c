/* One image for a ring of firmware cores, which pass a message round and sleep between turns. A lost wake-up
 * stops the ring for good. */
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <yoke/yoke.h>

#define LAPS 500u

int main(void)
{
    assert(yoke_attach() == 0);
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
    int self = yoke_core_self();
    int next = (self + 1) % yoke_core_count();
    yoke_queue input;
    yoke_queue output;
    assert(yoke_queue_create(yoke_core_name(self), &input) == 0);
    assert(yoke_queue_open(yoke_core_name(next), YOKE_FOREVER, &output) == 0);

    void *message = NULL;
    if (self == 0) {
        yoke_pool pool;
        assert(yoke_pool_create(NULL, sizeof(unsigned), 1, &pool) == 0);
        assert(yoke_pool_alloc(pool, sizeof(unsigned), YOKE_FOREVER, &message) == 0);
        *(unsigned *)message = 0;
    }
    for (unsigned lap = 0; lap < LAPS; lap++) {
        if (self != 0)
            assert(yoke_queue_get(input, YOKE_FOREVER, &message) == 0);
        ++*(unsigned *)message;
        assert(yoke_queue_put(output, message) == 0);
        if (self == 0)
            assert(yoke_queue_get(input, YOKE_FOREVER, &message) == 0);
    }
    if (self == 0)
        printf("%u turns\n", *(unsigned *)message);
    return 0;
}
