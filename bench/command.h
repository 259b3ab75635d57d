/* For scenarios whose figure comes from a system under `yoke run`. The sides only lend their CPUs. */
#ifndef YOKE_BENCH_COMMAND_H
#define YOKE_BENCH_COMMAND_H

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"

/* For every side. Gives side 0 the CPU of each, and the others NULL. */
static inline const int *lend_cpus(struct bench_side *side)
{
    int *cpus = side->shared;
    cpus[side->index] = sched_getcpu();
    bench_barrier(side);
    return side->index == 0 ? cpus : NULL;
}

/* Runs a shell command with this text as its system file. Returns the number that it prints first. */
static inline double figure_of(const char *command, const char *system)
{
    bench_write_file("command.yaml", system);
    setenv("YOKE_SYSTEM", bench_path("command.yaml"), 1);
    FILE *output = popen(command, "r");
    char figure[64];
    if (!output || !fgets(figure, sizeof figure, output) || pclose(output) != 0)
        bench_fail("the cores failed");
    return strtod(figure, NULL);
}

#endif
