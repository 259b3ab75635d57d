/* Yoke's inboxes, through the public API. The payload is written and read in private memory, and copied. */
#include "bench/contenders/member.h"
#include "bench/messaging.h"

static yoke_inbox inbox, outbox;

static void open_inboxes(struct bench_side *side)
{
    member_attach(side);
    yoke_inbox_config config = {.depth = BENCH_DEPTH};
    member_check(yoke_inbox_create(yoke_core_name(yoke_core_self()), &config, &inbox), "create an inbox");
    member_check(yoke_inbox_open(yoke_core_name(member_next_core(side)), YOKE_FOREVER, &outbox),
                 "open an inbox");
}

BENCH_INLINE void send_value(size_t size, uint64_t sequence)
{
    _Alignas(64) char value[BENCH_SMALL];
    bench_fill(value, size, sequence);
    member_check(yoke_inbox_send(outbox, value, size, YOKE_FOREVER), "send");
}

BENCH_INLINE void receive_value(size_t size, uint64_t sequence)
{
    _Alignas(64) char value[BENCH_SMALL];
    member_check(yoke_inbox_receive(inbox, value, size, YOKE_FOREVER), "receive");
    bench_read(value, size, sequence);
}

BENCH_LAPS(run_laps, send_value, receive_value)
BENCH_ONE_WAY(run_one_way, send_value, receive_value)

#define INBOX                                                                                \
    .contender = "yoke-inbox", .description = "inbox, by value", .service = &member_service, \
    .open = open_inboxes, .close = member_detach
BENCH_ROW(.scenario = "trip", .run = run_laps, INBOX)
BENCH_ROW(.scenario = "one-way", .run = run_one_way, INBOX)
