/* The experiment's cores: a process each, which sleeps while it waits, so that its processor time is its
 * cost.
 */
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "bench/contenders/member.h"
#include "bench/driver.h"
#include "bench/topologies.h"
#include "bench/topology/experiment.h"

enum {
    REPEATS = 5,
    VARIANTS = EXPERIMENT_PATHS * EXPERIMENT_TOPOLOGIES,
    STOP = 0, /* in place of a round's number */
};

/* Shared by the driver and the cores. */
static struct meeting {
    pthread_barrier_t barrier;
    pid_t processes[YOKE_CORES_MAX];
    yoke_queue queues[YOKE_CORES_MAX];
    struct experiment_cost costs[VARIANTS][REPEATS];
} * meeting;

static int cores, self;
static uint64_t steps, duration;
static yoke_pool pool;

/* Core 0's account of the round that is under way. */
static struct {
    uint32_t round;
    int answers; /* that are still to come */
    uint64_t end;
    sem_t finished;
} run;

static int answers_per_round(enum experiment_topology topology)
{
    return topology == EXPERIMENT_MASTER ? cores - 1 : 1;
}

static int next_core(enum experiment_topology topology)
{
    return topology == EXPERIMENT_MASTER ? 0 : (self + 1) % cores;
}

static void signal_core(enum experiment_path path, enum experiment_topology topology, int core,
                        uint32_t round)
{
    if (path == EXPERIMENT_INTERRUPTS) {
        member_check(yoke_event_post(core, topology, round), "send an event");
        return;
    }
    void *message;
    member_check(yoke_pool_alloc(pool, sizeof round, YOKE_FOREVER, &message), "allocate");
    *(uint32_t *)message = round;
    member_check(yoke_queue_put(meeting->queues[core], message), "put");
}

static uint32_t receive(void)
{
    void *message;
    member_check(yoke_queue_get(meeting->queues[self], YOKE_FOREVER, &message), "get");
    uint32_t round = *(uint32_t *)message;
    member_check(yoke_message_free(message), "free");
    return round;
}

static void begin_round(enum experiment_path path, enum experiment_topology topology)
{
    int targets = run.answers = answers_per_round(topology);
    uint32_t round = ++run.round;
    for (int core = 1; core <= targets; core++)
        signal_core(path, topology, core, round);
}

/* What any core does when it is signalled. False once core 0 has ended the last round. */
static bool react(enum experiment_path path, enum experiment_topology topology, uint32_t round)
{
    if (self != 0) {
        bench_compute(steps);
        signal_core(path, topology, next_core(topology), round);
        return true;
    }
    if (round != run.round)
        bench_fail("round %u was answered during round %u", round, run.round);
    if (--run.answers)
        return true;
    if (bench_now() >= run.end)
        return false;
    begin_round(path, topology);
    return true;
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)context;
    if (!react(EXPERIMENT_INTERRUPTS, (enum experiment_topology)id, payload))
        sem_post(&run.finished);
}

static void read_clocks(double microseconds[YOKE_CORES_MAX])
{
    for (int core = 0; core < cores; core++) {
        clockid_t clock;
        struct timespec time;
        if (clock_getcpuclockid(meeting->processes[core], &clock) != 0 || clock_gettime(clock, &time) != 0)
            bench_fail("cannot read the processor time of core %d", core);
        microseconds[core] = (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
    }
}

/* Runs rounds for a time, and at least one. Returns how many. */
static uint32_t run_rounds(enum experiment_path path, enum experiment_topology topology, uint64_t nanoseconds)
{
    uint32_t before = run.round;
    run.end = bench_now() + nanoseconds;
    begin_round(path, topology);
    while (path == EXPERIMENT_INTERRUPTS ? sem_wait(&run.finished) != 0 : react(path, topology, receive()))
        continue;
    return run.round - before;
}

static struct experiment_cost lead(enum experiment_path path, enum experiment_topology topology)
{
    double before[YOKE_CORES_MAX] = {0}, after[YOKE_CORES_MAX] = {0};
    run_rounds(path, topology, duration / 8); /* until all have left the barrier, and are warm */
    read_clocks(before);
    uint64_t start = bench_now();
    double rounds = run_rounds(path, topology, duration);
    struct experiment_cost cost = {.measured = (double)(bench_now() - start) / 1e3 / rounds};
    read_clocks(after);

    cost.sum = cost.first = (after[0] - before[0]) / rounds;
    for (int core = 1; core < cores; core++) {
        double own = (after[core] - before[core]) / rounds;
        cost.sum += own;
        cost.slowest = MAX(cost.slowest, own);
        if (path == EXPERIMENT_QUEUES)
            signal_core(path, topology, core, STOP);
    }
    cost.other = (cost.sum - cost.first) / (cores - 1);
    /* Workers overlap each other, and the cores of a chain do not. */
    cost.derived = topology == EXPERIMENT_MASTER ? cost.first + cost.other : cost.sum;
    return cost;
}

static void join(void)
{
    static yoke_listener listeners[YOKE_CORES_MAX + 1];
    char name[16];
    snprintf(name, sizeof name, "C%d", self);
    setenv("YOKE_CORE", self ? name : "HOST", 1);
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
    member_check(yoke_attach(), "attach");
    member_check(self ? yoke_pool_open("rounds", YOKE_FOREVER, &pool)
                      : yoke_pool_create("rounds", sizeof(uint32_t), 256 * YOKE_CORES_MAX, &pool),
                 "share a pool");
    member_check(yoke_queue_create(NULL, &meeting->queues[self]), "create a queue");
    sem_init(&run.finished, 0, 0);
    for (int core = 0; core < cores; core++)
        if ((core == 0) != (self == 0))
            member_check(yoke_event_listen(&listeners[core], core, EXPERIMENT_MASTER, on_event, NULL),
                         "listen");
    member_check(
        yoke_event_listen(&listeners[cores], (self + cores - 1) % cores, EXPERIMENT_CHAIN, on_event, NULL),
        "listen");
    meeting->processes[self] = getpid();
}

/* The variants take turns, so that all meet the same changes of the machine. */
static _Noreturn void be_core(void)
{
    join();
    for (int turn = 0; turn < REPEATS * VARIANTS; turn++) {
        enum experiment_path path = (enum experiment_path)(turn % VARIANTS / EXPERIMENT_TOPOLOGIES);
        enum experiment_topology topology = (enum experiment_topology)(turn % EXPERIMENT_TOPOLOGIES);
        pthread_barrier_wait(&meeting->barrier);
        if (self == 0)
            meeting->costs[turn % VARIANTS][turn / VARIANTS] = lead(path, topology);
        for (uint32_t round; self != 0 && path == EXPERIMENT_QUEUES && (round = receive()) != STOP;)
            react(path, topology, round);
    }
    pthread_barrier_wait(&meeting->barrier);
    member_check(yoke_detach(), "detach");
    exit(EXIT_SUCCESS);
}

static int compare_sums(const void *left, const void *right)
{
    double difference =
        ((const struct experiment_cost *)left)->sum - ((const struct experiment_cost *)right)->sum;
    return (difference > 0) - (difference < 0);
}

static bool measure_size(struct experiment_size *size, double work)
{
    static const struct bench_row label = {.scenario = "topology", .contender = "a core"};
    cores = (int)size->cores;
    pthread_barrierattr_t attributes;
    pthread_barrierattr_init(&attributes);
    pthread_barrierattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_barrier_init(&meeting->barrier, &attributes, size->cores);

    pid_t children[YOKE_CORES_MAX] = {0};
    for (self = 0; self < cores; self++) {
        children[self] = bench_fork(SIGKILL);
        if (children[self] == 0) {
            bench_set_label(&label);
            be_core();
        }
    }
    uint64_t expected = (uint64_t)REPEATS * VARIANTS * (duration + (uint64_t)(2e3 * work * cores));
    bool succeeded = bench_await_sides(&label, children, cores, 8 * expected);
    for (int core = 0; core < cores; core++)
        bench_end(children[core], SIGKILL);

    for (int variant = 0; variant < VARIANTS; variant++) {
        qsort(meeting->costs[variant], REPEATS, sizeof(struct experiment_cost), compare_sums);
        size->costs[variant / EXPERIMENT_TOPOLOGIES][variant % EXPERIMENT_TOPOLOGIES] =
            meeting->costs[variant][REPEATS / 2];
    }
    return succeeded;
}

static bool start_system(void)
{
    char text[YOKE_CORES_MAX * 32];
    size_t length = (size_t)snprintf(text, sizeof text, "name: bench\ncores:\n- name: HOST\n");
    for (int core = 1; core < YOKE_CORES_MAX; core++)
        length += (size_t)snprintf(text + length, sizeof text - length, "- name: C%d\n", core);
    return member_start_system(text);
}

bool experiment_measure(struct experiment *experiment)
{
    static const struct bench_service service = {start_system, member_stop_system};
    steps = (uint64_t)(bench_steps_per_microsecond() * experiment->work);
    duration = experiment->duration;
    meeting = bench_map_shared(sizeof *meeting);
    bench_begin();
    bool succeeded = bench_require(&service);
    for (size_t index = 0; succeeded && index < experiment->count; index++)
        succeeded = measure_size(&experiment->sizes[index], experiment->work);
    bench_finish();
    munmap(meeting, sizeof *meeting);
    return succeeded;
}
