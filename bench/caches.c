/* What `yoke run --check-caches` costs: caches/pipeline.c, built plain and with --instrument. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "command.h"

#define SYSTEM                                                                                       \
    "cores: [{name: HOST, program: '%s', cpu: %d}, {name: DSP, program: '%s', cpu: %d}]\n"           \
    "regions: [{name: SR0, size: 1M, cached: true}, {name: MATRIX, size: 384K, cached: true, heap: " \
    "false}]\n"

static double measure(struct bench_side *side)
{
    const int *cpus = lend_cpus(side);
    if (!cpus)
        return 0;
    bool checks = strcmp(side->row->contender, "checked") == 0;
    bool computes = strcmp(side->scenario->name, "caches-layer") == 0;
    const char *program = checks ? BENCH_PIPELINE "-checked" : BENCH_PIPELINE;
    char *system;
    bench_system(asprintf(&system, SYSTEM, program, cpus[0], program, cpus[1]), "write the system file");
    setenv("WORK", computes ? "layer 20" : "trip 2000", 1);
    double figure = figure_of(checks ? "yoke run --check-caches -- $WORK" : "yoke run -- $WORK", system);
    free(system);
    return figure;
}

BENCH_SCENARIO(.name = "caches-layer", .title = "A 384 KiB matrix-vector layer on another core", .unit = "ns",
               .order = 400, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "checked", "plain", 20}})
BENCH_SCENARIO(.name = "caches-trip", .title = "64 B round trip in a cached region", .unit = "ns",
               .order = 401, .sides = 2, .measure = measure,
               .targets = {{BENCH_AT_MOST, "checked", "plain", 20}})

#define ROWS(name)                                                                 \
    BENCH_ROW(.scenario = (name), .contender = "plain", .description = "yoke run") \
    BENCH_ROW(.scenario = (name), .contender = "checked", .description = "--instrument, --check-caches")
ROWS("caches-layer")
ROWS("caches-trip")
