/* Yoke's queues and pools, through the public API. Every side reads its own queue and writes to the next
 * one's, and all share one pool. */
#include <sys/param.h>

#include "bench/contenders/member.h"
#include "bench/messaging.h"
#include "bench/poller.h"

enum {
    BATCH = 32
};

static yoke_pool pool;
static yoke_queue inbox, outbox;
static int poller;

static void open_queues(struct bench_side *side)
{
    member_attach(side);
    if (side->index == 0)
        member_check(yoke_pool_create("pool", (uint32_t)side->scenario->size, BENCH_DEPTH, &pool),
                     "create a pool");
    else
        member_check(yoke_pool_open("pool", YOKE_FOREVER, &pool), "open a pool");
    member_check(yoke_queue_create(yoke_core_name(yoke_core_self()), &inbox), "create a queue");
    member_check(yoke_queue_open(yoke_core_name(member_next_core(side)), YOKE_FOREVER, &outbox),
                 "open a queue");
}

BENCH_INLINE void *produce(size_t size, uint64_t sequence)
{
    void *message;
    member_check(yoke_pool_alloc(pool, size, YOKE_FOREVER, &message), "allocate");
    bench_fill(message, size, sequence);
    return message;
}

BENCH_INLINE void consume(void *message, size_t size, uint64_t sequence)
{
    bench_read(message, size, sequence);
    member_check(yoke_message_free(message), "free");
}

BENCH_INLINE void send_message(size_t size, uint64_t sequence)
{
    void *message = produce(size, sequence);
    member_check(yoke_queue_put(outbox, message), "put");
}

BENCH_INLINE void receive_message(size_t size, uint64_t sequence)
{
    void *message;
    member_check(yoke_queue_get(inbox, YOKE_FOREVER, &message), "get");
    consume(message, size, sequence);
}

#define MEMBER .service = &member_service, .close = member_detach
#define DEFAULTS \
    MEMBER, .contender = "yoke", .description = "queue and pool, default settings", .open = open_queues
BENCH_TRANSPORT(queue, send_message, receive_message, DEFAULTS)
BENCH_ROW(.scenario = "frame-trip", .run = queue_laps, DEFAULTS)
BENCH_ROW(.scenario = "ring", .run = queue_laps, DEFAULTS)
BENCH_ROW(.scenario = "ring-busy", .run = queue_laps, DEFAULTS)

static void run_batches(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    void *messages[BATCH];
    for (uint64_t next = side->done, end = next + count; next < end;) {
        size_t batch = (size_t)MIN(end - next, BATCH);
        if (side->index == 0) {
            for (size_t index = 0; index < batch; index++)
                messages[index] = produce(BENCH_SMALL, next++);
            if (member_check(yoke_queue_put_many(outbox, messages, batch), "put") != (int)batch)
                bench_fail("a batch was put only in part");
        } else {
            int got = member_check(yoke_queue_get_many(inbox, YOKE_FOREVER, messages, batch), "get");
            for (int index = 0; index < got; index++)
                consume(messages[index], BENCH_SMALL, next++);
        }
    }
}

BENCH_ROW(.scenario = "one-way", MEMBER, .contender = "yoke-batch", .description = "put and get 32 at a time",
          .open = open_queues, .run = run_batches)

static void open_sleeping(struct bench_side *side)
{
    open_queues(side);
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
}

#define SLEEPING MEMBER, .description = "YOKE_WAIT_SLEEP", .open = open_sleeping, .run = queue_laps
BENCH_ROW(.scenario = "asleep", .contender = "yoke", SLEEPING)
BENCH_ROW(.scenario = "ring", .contender = "yoke-sleep", SLEEPING)
BENCH_ROW(.scenario = "ring-busy", .contender = "yoke-sleep", SLEEPING)

static void open_descriptor(struct bench_side *side)
{
    open_queues(side);
    poller = poller_open(member_check(yoke_descriptor(), "get the descriptor"));
}

BENCH_INLINE void receive_by_epoll(size_t size, uint64_t sequence)
{
    int ready;
    while ((ready = yoke_descriptor_next(&inbox, 1)) == YOKE_ERROR_TIMEOUT)
        poller_wait(poller);
    member_check(ready, "look for a message");
    receive_message(size, sequence);
}

BENCH_LAPS(run_descriptor, send_message, receive_by_epoll)
BENCH_ROW(.scenario = "epoll", MEMBER, .contender = "yoke", .description = "yoke_descriptor()",
          .open = open_descriptor, .run = run_descriptor)

static void ignore_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload, (void)context;
}

static void open_listening(struct bench_side *side)
{
    static yoke_listener listener;
    open_queues(side);
    member_check(yoke_event_listen(&listener, member_next_core(side), 0, ignore_event, NULL), "listen");
}

BENCH_ROW(.scenario = "idle", MEMBER, .contender = "yoke",
          .description = "the supervisor, and a core that waits for a message and an event",
          .open = open_listening, .run = queue_laps)
