/* What `yoke run --check-caches` costs: caches/pipeline.c, built plain and with --instrument. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

#define SYSTEM                                                                                       \
    "cores: [{name: HOST, program: '%s', cpu: %d}, {name: DSP, program: '%s', cpu: %d}]\n"           \
    "regions: [{name: SR0, size: 1M, cached: true}, {name: MATRIX, size: 384K, cached: true, heap: " \
    "false}]\n"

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
    bool checks = strcmp(side->row->contender, "checked") == 0;
    bool computes = strcmp(side->scenario->name, "caches-layer") == 0;
    const char *program = checks ? BENCH_PIPELINE "-checked" : BENCH_PIPELINE;
    char *system;
    bench_system(asprintf(&system, SYSTEM, program, cpus[0], program, cpus[1]), "write the system file");
    bench_write_file("caches.yaml", system);
    free(system);

    setenv("YOKE_SYSTEM", bench_path("caches.yaml"), 1);
    setenv("WORK", computes ? "layer 20" : "trip 2000", 1);
    FILE *output = popen(checks ? "yoke run --check-caches -- $WORK" : "yoke run -- $WORK", "r");
    char figure[64];
    if (!output || !fgets(figure, sizeof figure, output) || pclose(output) != 0)
        bench_fail("the pipeline failed");
    return strtod(figure, NULL);
}

BENCH_SCENARIO(.name = "caches-layer", .title = "A 384 KiB matrix-vector layer on another core", .unit = "ns",
               .order = 400, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "checked", "plain", 20}})
BENCH_SCENARIO(.name = "caches-trip", .title = "64 B round trip in a cached region", .unit = "ns",
               .order = 401, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "checked", "plain", 20}})

#define ROWS(name)                                                                                       \
    BENCH_ROW(.scenario = (name), .contender = "plain", .description = "yoke run", .run = idle)          \
    BENCH_ROW(.scenario = (name), .contender = "checked", .description = "--instrument, --check-caches", \
              .run = idle)
ROWS("caches-layer")
ROWS("caches-trip")
