/* An interrupt from one KeyStone core to another: keystone/hop.c. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/bench.h"

#ifdef BENCH_KEYSTONE_HOP

#define CORE(name) "- {name: " name ", program: '" BENCH_KEYSTONE_HOP "', cpu: %d, args: [%s]}\n"

static void idle(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)side, (void)count, (void)stamps;
}

/* The sides only lend their CPUs. */
static double measure(struct bench_side *side)
{
    int *cpus = side->shared;
    cpus[side->index] = sched_getcpu();
    bench_barrier(side);
    if (side->index != 0)
        return 0;
    const char *way = side->row->contender;
    char *system;
    bench_system(asprintf(&system, "cores:\n" CORE("HOST") CORE("DSP"), cpus[0], way, cpus[1], way),
                 "write the system file");
    bench_write_file("keystone.yaml", system);
    free(system);
    setenv("YOKE_SYSTEM", bench_path("keystone.yaml"), 1);
    FILE *output = popen("yoke run", "r");
    char figure[64];
    if (!output || !fgets(figure, sizeof figure, output) || pclose(output) != 0)
        bench_fail("the cores failed");
    return strtod(figure, NULL);
}

BENCH_SCENARIO(.name = "keystone-hop", .title = "a hop through the CSL calls, two spinning cores",
               .unit = "ns", .order = 800, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "csl", "signal", 1.3}})

BENCH_ROW(.scenario = "keystone-hop", .contender = "csl", .description = "test, clear, unlock and generate",
          .run = idle)
BENCH_ROW(.scenario = "keystone-hop", .contender = "signal", .description = "a bare POSIX signal",
          .run = idle)
BENCH_ROW(.scenario = "keystone-hop", .contender = "registers",
          .description = "three accesses through pointers", .run = idle)

#endif
