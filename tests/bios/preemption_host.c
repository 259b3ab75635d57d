#include <stdio.h>
#include <stdlib.h>
#include <yoke/yoke.h>

#include "preemption.h"

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

int main(void)
{
    yoke_pool pool;
    yoke_queue answers;
    yoke_queue requests;
    CHECK(yoke_attach() == YOKE_OK);
    CHECK(yoke_pool_create("pool", 64, 256, &pool) == YOKE_OK);
    CHECK(yoke_queue_create("answers", &answers) == YOKE_OK);
    CHECK(yoke_queue_open("requests", YOKE_FOREVER, &requests) == YOKE_OK);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        void *message;
        if (round % 8 == 7)
            yoke_sleep_until(yoke_after_us(round)); /* so that the core stops expecting it */
        if (round % 2) {
            CHECK(yoke_event_send(yoke_core_id("DSP"), EVENT_ID, round, YOKE_FOREVER) == YOKE_OK);
        } else {
            CHECK(yoke_pool_alloc(pool, 8, YOKE_FOREVER, &message) == YOKE_OK);
            *(uint32_t *)message = round;
            CHECK(yoke_queue_put(requests, message) == YOKE_OK);
        }
        CHECK(yoke_queue_get(answers, yoke_after_ms(60000), &message) == YOKE_OK);
        CHECK(*(uint32_t *)message == round && yoke_message_free(message) == YOKE_OK);
    }
    puts("all rounds answered");
    return 0;
}
