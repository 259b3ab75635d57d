/* An interrupt from one KeyStone core to another: keystone/hop.c. */
#include <stdio.h>
#include <stdlib.h>

#include "command.h"

#ifdef BENCH_KEYSTONE_HOP

#define CORE(name) "- {name: " name ", program: '" BENCH_KEYSTONE_HOP "', cpu: %d, args: [%s]}\n"

static double measure(struct bench_side *side)
{
    const int *cpus = lend_cpus(side);
    if (!cpus)
        return 0;
    const char *way = side->row->contender;
    char *system;
    bench_system(asprintf(&system, "cores:\n" CORE("HOST") CORE("DSP"), cpus[0], way, cpus[1], way),
                 "write the system file");
    double figure = figure_of("yoke run", system);
    free(system);
    return figure;
}

BENCH_SCENARIO(.name = "keystone-hop", .title = "a hop through the CSL calls, two spinning cores",
               .unit = "ns", .order = 800, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "csl", "signal", 1.3}})

BENCH_ROW(.scenario = "keystone-hop", .contender = "csl", .description = "test, clear, unlock and generate")
BENCH_ROW(.scenario = "keystone-hop", .contender = "signal", .description = "a bare POSIX signal")
BENCH_ROW(.scenario = "keystone-hop", .contender = "registers",
          .description = "three accesses through pointers")

#endif
