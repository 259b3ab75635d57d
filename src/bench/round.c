/* One round of one row: the driver forks the sides, which warm up, probe, measure and probe again. */
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/driver.h"
#include "bench/floor.h"
#include "bench/machine.h"

enum {
    TRIPS_MAX = 20000
};
#define HANG_NANOSECONDS UINT64_C(30000000000)

/* Shared by the driver and the sides. */
struct bench_round {
    struct floor_lines lines;
    _Atomic unsigned arrivals;
    pthread_barrier_t barrier;
    uint64_t duration;
    uint64_t agreed;
    pid_t processes[BENCH_SIDES_MAX];
    double sleeps[BENCH_SIDES_MAX];
    struct bench_result result;
    double trips[TRIPS_MAX];
};

uint64_t bench_duration(const struct bench_side *side)
{
    return side->round->duration;
}

pid_t bench_side_process(const struct bench_side *side, int index)
{
    return side->round->processes[index];
}

void bench_barrier(struct bench_side *side)
{
    if (!side->scenario->by_state) {
        pthread_barrier_wait(&side->round->barrier);
        return;
    }
    /* A virtual CPU that goes idle may wake somewhere else, in another state than the probe saw. */
    unsigned sides = (unsigned)side->scenario->sides;
    unsigned all = (atomic_fetch_add(&side->round->arrivals, 1) / sides + 1) * sides;
    while (atomic_load(&side->round->arrivals) < all)
        sched_yield();
}

/* Gives every side the value of side 0. */
static uint64_t agree(struct bench_side *side, uint64_t value)
{
    if (side->index == 0)
        side->round->agreed = value;
    bench_barrier(side);
    value = side->round->agreed;
    bench_barrier(side);
    return value;
}

/* Nanoseconds until the last side has finished. */
static uint64_t run_batch(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    bench_barrier(side);
    uint64_t start = bench_now();
    side->row->run(side, count, stamps);
    bench_barrier(side);
    side->done += count;
    return bench_now() - start;
}

/* Warms up with ever longer batches, and returns how many operations fill the round. */
static uint64_t warm_up(struct bench_side *side)
{
    uint64_t duration = bench_duration(side);
    /* Page faults on first use would make the first batches look long enough. */
    run_batch(side, 2 * (uint64_t)side->scenario->depth + 1, NULL);
    for (uint64_t count = 8;; count *= 2) {
        uint64_t elapsed = agree(side, run_batch(side, count, NULL));
        if (elapsed >= duration / 4 && (count >= 64 || elapsed >= duration))
            return count * duration / elapsed + 8;
    }
}

static double held_per_operation(const struct bench_side *side)
{
    return (double)side->scenario->hold * side->scenario->sides;
}

static void time_trips(struct bench_side *side, uint64_t count)
{
    static uint64_t stamps[TRIPS_MAX + 1];
    if (count > TRIPS_MAX)
        count = TRIPS_MAX;
    memset(stamps, 0, sizeof stamps); /* takes the page faults now */
    uint64_t start = bench_now(), start_ticks = bench_ticks();
    run_batch(side, count + 1, side->index == 0 ? stamps : NULL);
    double tick = (double)(bench_now() - start) / (double)(bench_ticks() - start_ticks);
    if (side->index != 0)
        return;
    for (uint64_t trip = 0; trip < count; trip++)
        side->round->trips[trip] =
            (double)(stamps[trip + 1] - stamps[trip]) * tick - held_per_operation(side);
    side->round->result.trip_count = (size_t)count;
}

static void probe(struct bench_side *side, int which)
{
    if (!side->scenario->by_state)
        return;
    double floor = floor_probe(&side->round->lines, side->index);
    if (side->index == 0)
        side->round->result.probes[which] = floor;
}

static long sleeps_so_far(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

static double time_operations(struct bench_side *side)
{
    uint64_t count = warm_up(side);
    probe(side, 0);
    long sleeps = sleeps_so_far();
    uint64_t elapsed = run_batch(side, count, NULL);
    side->round->sleeps[side->index] = (double)(sleeps_so_far() - sleeps) / (double)count;
    if (side->scenario->trips)
        time_trips(side, count);
    probe(side, 1);
    return (double)elapsed / (double)count - held_per_operation(side);
}

static void pin(int cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET((size_t)cpu, &set);
    bench_system(sched_setaffinity(0, sizeof set, &set), "pin a process to its CPU");
}

/* Libraries, libc among them, skip their locks in a process that has only ever had one thread. */
static void *idle_thread(void *unused)
{
    for (;;)
        pause();
    return unused;
}

static _Noreturn void be_side(struct bench_side *side)
{
    const struct bench_row *row = side->row;
    bench_set_label(row);
    side->round->processes[side->index] = getpid();
    pthread_t thread;
    if (pthread_create(&thread, NULL, idle_thread, NULL) != 0)
        bench_fail("cannot start a thread");
    if (row->open)
        row->open(side);
    bench_barrier(side);
    double figure = side->scenario->measure ? side->scenario->measure(side) : time_operations(side);
    if (side->index == 0)
        side->round->result.figure = figure;
    bench_barrier(side);
    if (row->close)
        row->close(side);
    exit(EXIT_SUCCESS);
}

bool bench_await_sides(const struct bench_row *row, pid_t *sides, int count, uint64_t allowed)
{
    uint64_t deadline = bench_now() + HANG_NANOSECONDS + allowed;
    for (int left = count; left > 0;) {
        bench_await_children();
        for (int index = 0; index < count; index++) {
            int status;
            if (sides[index] == 0 || waitpid(sides[index], &status, WNOHANG) <= 0)
                continue;
            sides[index] = 0;
            left--;
            if (WIFSIGNALED(status))
                fprintf(stderr, "yoke: %s in %s: %s\n", row->contender, row->scenario,
                        strsignal(WTERMSIG(status)));
            if (status != 0)
                return false;
        }
        if (bench_interrupted())
            return false;
        if (left > 0 && bench_now() > deadline) {
            fprintf(stderr, "yoke: %s in %s: the round hangs\n", row->contender, row->scenario);
            return false;
        }
    }
    return true;
}

static bool run_sides(struct bench_side side, const int cpus[2])
{
    const struct bench_row *row = side.row;
    int count = side.scenario->sides;
    pid_t children[BENCH_SIDES_MAX + 2] = {0};
    if (row->prepare)
        row->prepare();
    for (side.index = 0; side.index < count + (side.scenario->busy ? 2 : 0); side.index++) {
        children[side.index] = bench_fork(SIGKILL);
        if (children[side.index] != 0)
            continue;
        pin(cpus[side.index % 2]);
        while (side.index >= count)
            bench_relax();
        be_side(&side);
    }
    if (row->release)
        row->release();
    bool succeeded = bench_await_sides(row, children, count, 8 * side.round->duration);
    for (int index = 0; index < count + 2; index++)
        bench_end(children[index], SIGKILL);
    return succeeded;
}

void *bench_map_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench_system(memory == MAP_FAILED ? -1 : 0, "map shared memory");
    return memory;
}

static void collect(struct bench_result *result, const struct bench_round *round, int sides)
{
    *result = round->result;
    result->sleeps = round->sleeps[0];
    for (int index = 1; index < sides; index++)
        if (round->sleeps[index] < result->sleeps)
            result->sleeps = round->sleeps[index];
    result->trips = calloc(result->trip_count + 1, sizeof *result->trips);
    if (!result->trips)
        bench_fail("out of memory");
    memcpy(result->trips, round->trips, result->trip_count * sizeof *result->trips);
}

bool bench_run_round(struct bench_series *series, const struct bench_settings *settings)
{
    const struct bench_scenario *scenario = series->scenario;
    if (series->row->service && !bench_require(series->row->service))
        return false;

    struct bench_round *round = bench_map_shared(sizeof *round);
    round->duration = settings->duration * (scenario->length ? scenario->length : 1);
    pthread_barrierattr_t attributes;
    pthread_barrierattr_init(&attributes);
    pthread_barrierattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&round->barrier, &attributes, (unsigned)scenario->sides);

    struct bench_side side = {.row = series->row,
                              .scenario = scenario,
                              .shared = bench_map_shared(BENCH_SHARED_BYTES),
                              .round = round};
    bool succeeded = run_sides(side, settings->cpus);
    if (succeeded)
        collect(&series->results[series->count++], round, scenario->sides);
    munmap(side.shared, BENCH_SHARED_BYTES);
    munmap(round, sizeof *round);
    return succeeded;
}

void bench_unpin(void)
{
    cpu_set_t cpus;
    bench_system(sched_getaffinity(getppid(), sizeof cpus, &cpus), "list the driver's CPUs");
    bench_system(sched_setaffinity(0, sizeof cpus, &cpus), "unpin a process");
}
