/* FreeRTOS, as the Ameba interface has it. */
#include <FreeRTOS.h>
#include <queue.h>
#include <stdlib.h>

#include "sweep.h"

#define STACK_WORDS 512

static QueueHandle_t queue;
static int argument_count;

static void queue_depth(uint32_t depth)
{
    queue = MUST_GET(xQueueCreate(depth, sizeof depth));
    while (sweep_repeats(depth)) {
        for (uint32_t sent = 0; sent < depth; sent++)
            MUST(xQueueSendToFront(queue, &sent, 0) == pdPASS ? 0 : -1);
        for (uint32_t got = 0, word; got < depth; got++)
            MUST(xQueueReceive(queue, &word, 0) == pdPASS ? 0 : -1);
    }
}

static void keep_receiving(void *unused)
{
    (void)unused;
    for (uint32_t word;;)
        xQueueReceive(queue, &word, 1000000);
}

static void receivers(uint32_t count)
{
    queue = MUST_GET(xQueueCreate(1, sizeof count));
    for (uint32_t task = 0; task < count; task++)
        MUST(xTaskCreate(keep_receiving, NULL, STACK_WORDS, NULL, 2, NULL));
    while (sweep_repeats(1))
        xQueueSend(queue, &count, portMAX_DELAY);
}

const struct shape shapes[] = {
    {"queue item, by depth", queue_depth, 10, SIZED(1000000, 1000)},
    {"queue item, by receiving tasks", receivers, 2, SIZED(1000, 32)},
    {0},
};

static void sweep(void *argv)
{
    exit(sweep_main(argument_count, argv));
}

int main(int argc, char **argv)
{
    argument_count = argc;
    MUST(xTaskCreate(sweep, NULL, 8 * STACK_WORDS, argv, 1, NULL));
    vTaskStartScheduler();
}
