/* Times the hot path with no other core to wait for, where the cost of a call shows most. */
#include <stdio.h>

#include <yoke/yoke.h>

enum {
    BYTES = 64,
    ROUNDS = 200,
    MESSAGES = 50000
};

int main(void)
{
    yoke_pool pool;
    yoke_queue queue;
    if (yoke_attach() < 0 || yoke_pool_create(NULL, BYTES, 256, &pool) < 0 ||
        yoke_queue_create(NULL, &queue) < 0)
        return 1;
    yoke_time best = YOKE_FOREVER;
    for (int round = 0; round < ROUNDS; round++) {
        yoke_time start = yoke_now();
        for (int count = 0; count < MESSAGES; count++) {
            void *message;
            if (yoke_pool_alloc(pool, BYTES, YOKE_NO_WAIT, &message) < 0 ||
                yoke_queue_put(queue, message) < 0 || yoke_queue_get(queue, YOKE_NO_WAIT, &message) < 0 ||
                yoke_message_free(message) < 0)
                return 1;
        }
        yoke_time taken = yoke_now() - start;
        best = taken < best ? taken : best;
    }
    printf("%.1f ns to allocate, put, get and free\n", (double)best / MESSAGES);
    return 0;
}
