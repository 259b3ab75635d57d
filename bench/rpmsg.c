/* An RPMsg echo through yoke/rpmsg_host.h, with rings of the usual 256 slots. Side 1 only lends its CPU to
 * rpmsg/echo.c. */
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/contenders/member.h"
#include "bench/floor.h"
#include "bench/messaging.h"

#define SYSTEM                                                      \
    "cores: [{name: HOST}, {name: ECHO, program: '%s', cpu: %d}]\n" \
    "regions: [{size: 320K, rpmsg: ECHO}]\n"

struct meeting {
    int cpu;
    sem_t batch_done;
};

static yoke_handle service;
static _Alignas(BENCH_APART) char bytes[BENCH_SMALL];

static void open_echo(struct bench_side *side)
{
    struct meeting *meeting = side->shared;
    if (side->index == 1) {
        meeting->cpu = sched_getcpu();
        sem_init(&meeting->batch_done, 1, 0);
    }
    bench_barrier(side);
    if (side->index == 1)
        return;
    char *system = NULL;
    bench_system(asprintf(&system, SYSTEM, BENCH_RPMSG_ECHO, meeting->cpu), "write the system file");
    bench_write_file("rpmsg.yaml", system);
    free(system);
    setenv("YOKE_SYSTEM", bench_path("rpmsg.yaml"), 1);
    setenv("YOKE_CORE", "HOST", 1);
    cpu_set_t own;
    sched_getaffinity(0, sizeof own, &own);
    bench_unpin(); /* or the supervisor could not use the other CPU */
    member_check(yoke_attach(), "attach");
    sched_setaffinity(0, sizeof own, &own);
    member_check(yoke_core_start(1), "start the echo");
    member_check(yoke_service_open(1, "echo", yoke_after_ms(10000), &service), "open the service");
}

static void close_echo(struct bench_side *side)
{
    if (side->index == 0)
        member_check(yoke_core_stop(1), "stop the echo");
}

BENCH_INLINE void send_message(size_t size, uint64_t sequence)
{
    bench_fill(bytes, size, sequence);
    member_check(yoke_service_send(service, bytes, size, YOKE_FOREVER), "send");
}

BENCH_INLINE void receive_message(size_t size, uint64_t sequence)
{
    member_check(yoke_service_receive(service, bytes, size, YOKE_FOREVER), "receive");
    bench_read(bytes, size, sequence);
}

static void run_echo(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    struct meeting *meeting = side->shared;
    if (side->index == 1) {
        sem_wait(&meeting->batch_done);
        return;
    }
    bench_laps(side, count, stamps, BENCH_SMALL, 0, send_message, receive_message);
    sem_post(&meeting->batch_done);
}

static void run_floor(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    floor_trips(side->shared, side->index, count, stamps);
}

BENCH_SCENARIO(.name = "rpmsg", .title = "RPMsg echo of 64 B", .unit = "ns", .order = 600, .sides = 2,
               .size = BENCH_SMALL, .depth = 256, .by_state = true, .trips = true,
               .targets = {{BENCH_AT_MOST, "yoke", "floor", 2}})
BENCH_ROW(.scenario = "rpmsg", .contender = "floor", .description = "one word each way in two cache lines",
          .run = run_floor)
BENCH_ROW(.scenario = "rpmsg", .contender = "yoke", .description = "both ends copy", .open = open_echo,
          .run = run_echo, .close = close_echo)
