/* How long a whole profile takes: `yoke prof` against Cachegrind, with the same caches. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"
#include "port/port.h"

#define PROF "yoke prof -- $WORK >/dev/null"
#define CACHEGRIND                                                                                 \
    "valgrind --tool=cachegrind --cache-sim=yes --D1=32768,4,64 --I1=32768,4,64 --LL=524288,8,64 " \
    "--log-file=/dev/null --cachegrind-out-file=/dev/null \"$KERNELS\" $WORK >/dev/null"

static double measure(struct bench_side *side)
{
    const char *kernel = side->scenario->name + strlen("profile-");
    char work[64];
    snprintf(work, sizeof work, "%s %d", kernel, strcmp(kernel, "transpose") == 0 ? 300 : 30);
    bench_write_file("profile.yaml", "cores: [{name: HOST, program: '" BENCH_KERNELS "-instrumented'}]\n");
    setenv("YOKE_SYSTEM", bench_path("profile.yaml"), 1);
    setenv("KERNELS", BENCH_KERNELS, 1);
    setenv("WORK", work, 1);
    yoke_time start = yoke_port_now();
    if (system(strcmp(side->row->contender, "yoke") == 0 ? PROF : CACHEGRIND) != 0)
        bench_fail("the profile failed");
    return (double)(yoke_port_now() - start);
}

#define PROFILE(scenario_name, scenario_title, place)                                                  \
    BENCH_SCENARIO(.name = (scenario_name), .title = (scenario_title), .unit = "ns", .order = (place), \
                   .sides = 1, .measure = measure, .targets = {{BENCH_AT_MOST, "yoke", "cachegrind", 0.5}})
#define ROW(scenario_name, name, text) \
    BENCH_ROW(.scenario = (scenario_name), .contender = (name), .description = (text))

PROFILE("profile-filter", "Profiling a FIR filter, where 0.1% of accesses miss", 410)
ROW("profile-filter", "yoke", "yoke prof")
ROW("profile-filter", "cachegrind", "Cachegrind")
PROFILE("profile-matrix", "Profiling a matrix product, where 4% miss", 411)
ROW("profile-matrix", "yoke", "yoke prof")
ROW("profile-matrix", "cachegrind", "Cachegrind")
PROFILE("profile-transpose", "Profiling a transposition, where 53% miss", 412)
ROW("profile-transpose", "yoke", "yoke prof")
ROW("profile-transpose", "cachegrind", "Cachegrind")
