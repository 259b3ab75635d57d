/* The CPU time of a system with nothing to do. Side 0 watches side 1, which waits in the row's `run` for one
 * operation, and the rest of the system. */
#include "bench/contenders/member.h"
#include "bench/payload.h"

static uint64_t cpu_time(pid_t process)
{
    clockid_t clock;
    if (clock_getcpuclockid(process, &clock) != 0)
        bench_fail("cannot read the CPU time of process %d", process);
    return bench_clock(clock);
}

static double watch(const struct bench_side *side)
{
    pid_t waiter = bench_side_process(side, 1), supervisor = member_supervisor();
    yoke_sleep_until(yoke_now() + bench_duration(side) / 10); /* until the waiter has stopped spinning */
    uint64_t before = cpu_time(waiter) + cpu_time(supervisor);
    yoke_sleep_until(yoke_now() + bench_duration(side));
    uint64_t used = cpu_time(waiter) + cpu_time(supervisor) - before;
    return 1e6 * (double)used / (double)bench_duration(side);
}

static double measure_idle(struct bench_side *side)
{
    double figure = side->index == 0 ? watch(side) : 0;
    side->row->run(side, 1, NULL);
    return figure;
}

BENCH_SCENARIO(.name = "idle", .title = "an idle native system", .unit = "us of CPU per second", .order = 90,
               .sides = 2, .size = BENCH_SMALL, .depth = 1, .length = 200, .once = true,
               .measure = measure_idle, .targets = {{BENCH_ABSOLUTE, "yoke", NULL, 0}})
