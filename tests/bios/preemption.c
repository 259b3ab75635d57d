/* The callback and the urgent tasks call whatever the busy task is in the middle of. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yoke/yoke.h>

#include "check.h"
#include "preemption.h"

static yoke_pool pool;
static yoke_queue requests, answers, own;
static Semaphore_Handle notified, busy;
static volatile uint32_t last_round, events_seen;
static volatile Bool urgent_runs;

static enum stage stage(void)
{
    return (enum stage)(last_round / ROUNDS_PER_STAGE);
}

/* Sizes beyond malloc()'s caches too, which take its lock. */
static void use_malloc(uint32_t seed)
{
    size_t size = 8 + seed * 613 % 3000;
    volatile uint8_t *block = malloc(size);
    volatile uint8_t *other = malloc(size / 2);
    CHECK(block && other && block != other);
    block[0] = block[size - 1] = (uint8_t)seed;
    free((void *)other);
    CHECK(block[0] == (uint8_t)seed && block[size - 1] == (uint8_t)seed);
    free((void *)block);
}

static void use_yoke(void)
{
    void *message;
    CHECK(yoke_pool_alloc(pool, 8, YOKE_FOREVER, &message) == YOKE_OK &&
          yoke_queue_put(own, message) == YOKE_OK);
    CHECK(yoke_queue_get(own, YOKE_NO_WAIT, &message) == YOKE_OK && yoke_message_free(message) == YOKE_OK);
}

static void use_everything(uint32_t round)
{
    use_malloc(round);
    use_yoke();
    if (stage() == STAGE_PRINTF)
        System_printf("round %u\n", (UInt)round);
}

static void answer(uint32_t round)
{
    void *message;
    use_everything(round);
    last_round = round;
    if (round == ROUNDS_PER_STAGE)
        Semaphore_post(busy);
    CHECK(yoke_pool_alloc(pool, 8, YOKE_FOREVER, &message) == YOKE_OK);
    *(uint32_t *)message = round;
    CHECK(yoke_queue_put(answers, message) == YOKE_OK);
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    use_everything(payload);
    events_seen = payload;
    Semaphore_post(notified);
}

static TASK(serve_events)
{
    while (Semaphore_pend(notified, BIOS_WAIT_FOREVER))
        answer(events_seen);
}

static TASK(serve_messages)
{
    for (void *message; yoke_queue_get(requests, YOKE_FOREVER, &message) == YOKE_OK;) {
        uint32_t round = *(uint32_t *)message;
        CHECK(yoke_message_free(message) == YOKE_OK);
        urgent_runs = TRUE;
        answer(round);
        while (stage() == STAGE_BURSTS && events_seen < round)
            continue;
        urgent_runs = FALSE;
    }
}

/* Natively printf() is never interrupted. On firmware it may be, between two characters. */
#ifdef __linux__
#define PRINT printf
#else
#define PRINT System_printf
#endif

static TASK(keep_busy)
{
    static char large[256 << 10];
    Semaphore_pend(busy, BIOS_WAIT_FOREVER);
    for (uint32_t turn = 0; stage() != STAGE_BURSTS; turn++) {
        CHECK(!urgent_runs || stage() == STAGE_BURSTS);
        if (stage() == STAGE_MALLOC)
            use_malloc(turn);
        if (stage() == STAGE_PRINTF)
            PRINT("line %u of the busy task\n", (UInt)turn);
        if (stage() == STAGE_MEMSET)
            __asm__ volatile("" : : "r"(memset(large, (int)turn, sizeof large - turn % 2)) : "memory");
        if (stage() == STAGE_YOKE)
            use_yoke();
    }
}

int main(void)
{
    static yoke_listener listener;
    CHECK(yoke_attach() == YOKE_OK);
    CHECK(yoke_queue_open("answers", YOKE_FOREVER, &answers) == YOKE_OK);
    CHECK(yoke_pool_open("pool", YOKE_FOREVER, &pool) == YOKE_OK);
    CHECK(yoke_queue_create(NULL, &own) == YOKE_OK && yoke_queue_create("requests", &requests) == YOKE_OK);
    CHECK(yoke_event_listen(&listener, yoke_core_id("HOST"), EVENT_ID, on_event, NULL) == YOKE_OK);
    notified = Semaphore_create(0, NULL, NULL);
    busy = Semaphore_create(0, NULL, NULL);
    spawn(keep_busy, 1, 0, 0);
    spawn(serve_messages, 2, 0, 0);
    spawn(serve_events, 3, 0, 0);
    BIOS_start();
}
