/* MessageQ and Notify from a SysLink host to a BIOS task, beside the native calls between two plain
 * processes. A native message has the same bytes: 32 in place of the MsgHeader, which the sender writes, and
 * the payload. */
#include <ti/syslink/Std.h>

#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <ti/syslink/SysLink.h>
#include <unistd.h>

#include "bench/floor.h"
#include "syslink.h"
#include "syslink_host.h"

#define MESSAGE_BYTES (sizeof(MessageQ_MsgHeader) + BENCH_SMALL)

static int peer;

static bool is_trip(const struct bench_side *side)
{
    return side->scenario->trips;
}

/* Side 1 of the SysLink rows only passes its orders on to bios/task.c. */

static int task_socket;
static pid_t task;

static void await_task(void)
{
    char byte;
    if (read(task_socket, &byte, 1) != 1)
        bench_fail("the BIOS program has ended");
}

static void start_task(const struct bench_side *side)
{
    int ends[2];
    bench_system(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "create a socket pair");
    task = (pid_t)bench_system(fork(), "fork");
    if (task == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        setenv("YOKE_CORE", "C1", 1);
        bench_system(execl(BENCH_BIOS_PROGRAM, BENCH_BIOS_PROGRAM, side->scenario->name, side->row->contender,
                           "C0", NULL),
                     "start the BIOS program");
    }
    close(ends[1]);
    task_socket = ends[0];
    await_task();
}

void run_task(uint64_t count)
{
    bench_system(write(task_socket, &count, sizeof count), "write to the BIOS program");
    await_task();
}

bool open_syslink(struct bench_side *side)
{
    if (side->index == 1) {
        start_task(side);
        return false;
    }
    member_attach(side);
    SysLink_setup();
    peer = member_next_core(side);
    return true;
}

void close_syslink(struct bench_side *side)
{
    if (side->index == 1) {
        close(task_socket);
        waitpid(task, NULL, 0);
    } else {
        SysLink_destroy();
        member_detach(side);
    }
}

/* Messages */

static yoke_pool pool;
static yoke_queue inbox, outbox;

static void open_message_q(struct bench_side *side)
{
    HeapBufMP_Params params = {.name = SYSLINK_HEAP, .blockSize = MESSAGE_BYTES, .numBlocks = BENCH_DEPTH};
    if (open_syslink(side))
        syslink_open_queues(HeapBufMP_create(&params), (UInt16)peer);
}

static void open_queues(struct bench_side *side)
{
    member_attach(side);
    if (side->index == 0)
        member_check(yoke_pool_create("pool", MESSAGE_BYTES, BENCH_DEPTH, &pool), "create a pool");
    else
        member_check(yoke_pool_open("pool", YOKE_FOREVER, &pool), "open a pool");
    member_check(yoke_queue_create(yoke_core_name(yoke_core_self()), &inbox), "create a queue");
    member_check(yoke_queue_open(yoke_core_name(member_next_core(side)), YOKE_FOREVER, &outbox),
                 "open a queue");
}

BENCH_INLINE void native_send(size_t size, uint64_t sequence)
{
    void *message;
    member_check(yoke_pool_alloc(pool, MESSAGE_BYTES, YOKE_FOREVER, &message), "allocate");
    memset(message, 0, sizeof(MessageQ_MsgHeader));
    bench_fill((MessageQ_Msg)message + 1, size, sequence);
    member_check(yoke_queue_put(outbox, message), "put");
}

BENCH_INLINE void native_receive(size_t size, uint64_t sequence)
{
    void *message;
    member_check(yoke_queue_get(inbox, YOKE_FOREVER, &message), "get");
    bench_read((MessageQ_Msg)message + 1, size, sequence);
    member_check(yoke_message_free(message), "free");
}

BENCH_LAPS(native_laps, native_send, native_receive)
BENCH_ONE_WAY(native_one_way, native_send, native_receive)

static void run_message_q(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    if (side->index == 1)
        run_task(count);
    else if (is_trip(side))
        bench_laps(side, count, stamps, BENCH_SMALL, 0, syslink_send, syslink_receive);
    else
        bench_repeat(side, count, syslink_send);
}

/* Events. A payload is the number still to come. Side 0 sends each next one from its callback. */

static struct {
    uint64_t count;
    uint64_t *stamps;
    void (*send)(uint32_t payload);
} batch;
static sem_t finished;

static void send_native_event(uint32_t payload)
{
    member_check(yoke_event_send(peer, SYSLINK_EVENT, payload, YOKE_FOREVER), "send an event");
}

static void send_notify(uint32_t payload)
{
    syslink_check(Notify_sendEvent((UInt16)peer, 0, SYSLINK_EVENT, payload, TRUE), "send an event");
}

static void take_reply(uint32_t payload)
{
    bench_stamp(batch.stamps, batch.count - 1 - payload);
    if (payload == 0)
        sem_post(&finished);
    else
        batch.send(payload - 1);
}

static void on_native_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id;
    const struct bench_side *side = context;
    if (side->index == 0) {
        take_reply(payload);
        return;
    }
    if (is_trip(side))
        send_native_event(payload);
    if (payload == 0)
        sem_post(&finished);
}

static Void on_notify(UInt16 sender, UInt16 line, UInt32 id, UArg argument, UInt32 payload)
{
    (void)sender, (void)line, (void)id, (void)argument;
    take_reply(payload);
}

static void open_events(struct bench_side *side)
{
    static yoke_listener listener;
    member_attach(side);
    peer = member_next_core(side);
    batch.send = send_native_event;
    sem_init(&finished, 0, 0);
    member_check(yoke_event_listen(&listener, peer, SYSLINK_EVENT, on_native_event, side), "listen");
}

static void open_notify(struct bench_side *side)
{
    batch.send = send_notify;
    sem_init(&finished, 0, 0);
    if (open_syslink(side))
        syslink_check(Notify_registerEventSingle((UInt16)peer, 0, SYSLINK_EVENT, on_notify, 0), "register");
}

static void run_events(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    if (side->index == 1 && task) {
        run_task(count);
        return;
    }
    if (side->index == 0 && !is_trip(side)) {
        while (count--)
            batch.send((uint32_t)count);
        return;
    }
    if (side->index == 0) {
        batch.count = count;
        batch.stamps = stamps;
        batch.send((uint32_t)(count - 1));
    }
    while (sem_wait(&finished) != 0)
        continue;
}

BENCH_SCENARIO(.name = "messageq-trip", .title = "MessageQ round trip", .order = 200, TRIP,
               .targets[1] = {BENCH_AT_MOST, "syslink", "floor", 1.5})
BENCH_SCENARIO(.name = "messageq-one-way", .title = "MessageQ one way", .unit = "ns per message",
               .order = 201, .depth = BENCH_DEPTH, PAIR)
BENCH_SCENARIO(.name = "notify-trip", .title = "Notify round trip", .order = 202, TRIP,
               .targets[1] = {BENCH_AT_MOST, "syslink-callback", "yoke", 1.1})
BENCH_SCENARIO(.name = "notify-one-way", .title = "Notify one way", .unit = "ns per event", .order = 203,
               .depth = 1, PAIR)

BENCH_ROW(.scenario = "messageq-trip", FLOOR_WORDS)
BENCH_ROW(.scenario = "messageq-trip", .open = open_queues, .run = native_laps, NATIVE)
BENCH_ROW(.scenario = "messageq-trip", .open = open_message_q, .run = run_message_q, SYSLINK)
BENCH_ROW(.scenario = "messageq-one-way", .open = open_queues, .run = native_one_way, NATIVE)
BENCH_ROW(.scenario = "messageq-one-way", .open = open_message_q, .run = run_message_q, SYSLINK)
BENCH_ROW(.scenario = "notify-trip", .open = open_events, .run = run_events, NATIVE)
BENCH_ROW(.scenario = "notify-trip", .open = open_notify, .run = run_events, SYSLINK)
BENCH_ROW(.scenario = "notify-trip", .open = open_notify, .run = run_events, .contender = "syslink-callback",
          .description = "the same, answered in the callback as the native row is",
          .service = &member_service, .close = close_syslink)
BENCH_ROW(.scenario = "notify-one-way", .open = open_events, .run = run_events, NATIVE)
BENCH_ROW(.scenario = "notify-one-way", .open = open_notify, .run = run_events, SYSLINK)
