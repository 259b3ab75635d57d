/* Contexts: their whole life, their mailboxes and their DMA. The one side is the host. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <yoke/offload.h>

#include "bench/bench.h"
#include "bench/contenders/member.h"
#include "bench/floor.h"
#include "offload/jobs.h"

extern yoke_program bench_core;

static yoke_context *context;
static uint64_t arguments[YOKE_CONTEXT_ARGUMENTS];
static pthread_t runner;

static void load(void)
{
    if (yoke_context_create(0, NULL, &context) < 0 || yoke_context_load(context, &bench_core) < 0)
        bench_fail("%s", yoke_offload_problem());
}

/* Lets this thread, and what it starts, use the driver's CPUs: all, or all but its own. Gives the old set. */
static cpu_set_t roam(bool elsewhere)
{
    cpu_set_t own, all, others;
    bench_system(sched_getaffinity(0, sizeof own, &own), "list a side's CPUs");
    bench_system(sched_getaffinity(getppid(), sizeof all, &all), "list the driver's CPUs");
    CPU_XOR(&others, &all, &own);
    bench_system(sched_setaffinity(0, sizeof all, elsewhere && CPU_COUNT(&others) ? &others : &all),
                 "move a side");
    return own;
}

static void unpin(struct bench_side *side)
{
    (void)side;
    roam(false);
}

static void spawn_and_wait(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)stamps;
    for (pid_t child; count; count--) {
        errno = posix_spawn(&child, BENCH_OFFLOAD_CORE, NULL, NULL, (char *[]){"core", NULL}, environ);
        bench_system(errno ? -1 : waitpid(child, NULL, 0), "run a process");
    }
}

static void live_and_die(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)stamps;
    for (yoke_stop stop; count; count--) {
        load();
        member_check(yoke_context_run(context, NULL, &stop), "run a context");
        if (stop.reason != YOKE_STOP_EXIT)
            bench_fail("the core %s", stop.text);
        yoke_context_destroy(context);
    }
}

static void *run_core(void *unused)
{
    yoke_stop stop;
    member_check(yoke_context_run(context, arguments, &stop), "run a context");
    return unused;
}

static void start_core(enum offload_job job, void *buffer)
{
    arguments[0] = job;
    arguments[1] = buffer ? (uintptr_t)memset(buffer, 1, JOB_BYTES) : 0;
    cpu_set_t own = roam(true);
    load();
    pthread_create(&runner, NULL, run_core, NULL);
    sched_setaffinity(0, sizeof own, &own);
}

static void end_core(struct bench_side *side)
{
    (void)side;
    yoke_context_kill(context);
    pthread_join(runner, NULL);
    yoke_context_destroy(context);
}

static void exchange(uint32_t word)
{
    uint32_t answer;
    member_check(yoke_context_send(context, word, YOKE_FOREVER), "send a word");
    member_check(yoke_context_receive(context, YOKE_MAILBOX_OUT, &answer, YOKE_FOREVER), "receive a word");
    if (answer != word)
        bench_fail("the core answered %u with %u", word, answer);
}

static void run_trips(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)stamps;
    for (; count; count--)
        exchange((uint32_t)count);
}

static void run_copies(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)stamps;
    exchange((uint32_t)count);
}

struct floor_run {
    void *shared;
    uint64_t count;
};

static void *answer_floor(void *argument)
{
    const struct floor_run *run = argument;
    floor_trips(run->shared, 1, run->count, NULL);
    return NULL;
}

static void run_floor(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    cpu_set_t own = roam(true);
    struct floor_run run = {side->shared, count};
    pthread_create(&runner, NULL, answer_floor, &run);
    sched_setaffinity(0, sizeof own, &own);
    floor_trips(side->shared, 0, count, stamps);
    pthread_join(runner, NULL);
}

static _Alignas(4096) char plain[JOB_BYTES];

#define CORE_ROW(name, job, buffer, ...)             \
    static void open_##name(struct bench_side *side) \
    {                                                \
        (void)side;                                  \
        start_core(job, buffer);                     \
    }                                                \
    BENCH_ROW(__VA_ARGS__, .open = open_##name, .close = end_core)

BENCH_SCENARIO(.name = "context", .title = "create, load, run and destroy an empty context", .unit = "ns",
               .order = 90, .sides = 1, .targets = {{BENCH_AT_MOST, "yoke", "posix_spawn", 2}})
BENCH_ROW("context", "posix_spawn", "and waitpid, of the same program", .open = unpin, .run = spawn_and_wait)
BENCH_ROW("context", "yoke", "an embedded native image", .open = unpin, .run = live_and_die)

BENCH_SCENARIO(.name = "mailbox", .title = "a context's mailbox round trip", .unit = "ns", .order = 91,
               .sides = 1, .targets = {{BENCH_AT_MOST, "yoke", "floor", 2}})
BENCH_ROW("mailbox", "floor", "one word each way in two cache lines", .run = run_floor)
CORE_ROW(echo, JOB_ECHO, NULL, "mailbox", "yoke", "send and receive", .run = run_trips)

BENCH_SCENARIO(.name = "context-dma", .title = "16 KiB from the host into a local store", .unit = "ns",
               .order = 92, .sides = 1,
               .targets = {{BENCH_FASTER, "yoke-region", "memcpy", 0.8},
                           {BENCH_FASTER, "yoke-any", "vm_readv", 0.8}})
CORE_ROW(memcpy, JOB_MEMCPY, NULL, "context-dma", "memcpy", "within the core", .run = run_copies)
CORE_ROW(region, JOB_DMA, yoke_offload_allocate(JOB_BYTES), "context-dma", "yoke-region",
         "from yoke_offload_allocate()", .run = run_copies)
CORE_ROW(readv, JOB_PROCESS_VM_READV, plain, "context-dma", "vm_readv", "process_vm_readv by the core",
         .run = run_copies)
CORE_ROW(any, JOB_DMA, plain, "context-dma", "yoke-any", "from a variable of the host", .run = run_copies)
