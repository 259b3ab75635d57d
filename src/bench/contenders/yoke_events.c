/* Yoke's events. Each side answers from its callback, while its main thread sleeps until the last trip. */
#include <semaphore.h>

#include "bench/contenders/member.h"

/* A payload is the number of trips still to come. */
static struct {
    uint64_t count;
    uint64_t *stamps;
    uint32_t expected;
} batch;
static sem_t finished;
static int peer;

static void send_event(uint32_t payload)
{
    member_check(yoke_event_send(peer, 0, payload, YOKE_NO_WAIT), "send an event");
}

static void on_request(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    send_event(payload);
    if (payload == 0)
        sem_post(&finished);
}

static void on_reply(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    if (payload != batch.expected)
        bench_fail("an event carried %u instead of %u", payload, batch.expected);
    bench_stamp(batch.stamps, batch.count - 1 - payload);
    if (payload == 0)
        sem_post(&finished);
    else
        send_event(--batch.expected);
}

static void open_events(struct bench_side *side)
{
    static yoke_listener listener;
    member_attach(side);
    peer = member_next_core(side);
    sem_init(&finished, 0, 0);
    member_check(yoke_event_listen(&listener, peer, 0, side->index == 0 ? on_reply : on_request, NULL),
                 "listen");
}

static void run_events(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    if (side->index == 0) {
        batch.count = count;
        batch.stamps = stamps;
        batch.expected = (uint32_t)(count - 1);
        send_event(batch.expected);
    }
    while (sem_wait(&finished) != 0)
        continue;
}

BENCH_ROW(.scenario = "event", .contender = "yoke",
          .description = "lossless events, answered in the callback", .service = &member_service,
          .open = open_events, .run = run_events, .close = member_detach)
