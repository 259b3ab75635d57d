/* How long `yoke run` takes from its start to its end, when the cores have nothing to do. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.h"
#include "bench/machine.h"
#include "bench/statistics.h"

enum {
    RUNS = 5
};

static double median_microseconds(struct bench_side *side)
{
    (void)side;
    bench_unpin();
    bench_write_file("launch.yaml", "cores: [{name: C0, program: '" BENCH_BRIEF_CORE "'},"
                                    " {name: C1, program: '" BENCH_BRIEF_CORE "'}]\n");
    setenv("YOKE_SYSTEM", bench_path("launch.yaml"), 1);
    double figures[RUNS];
    for (int run = 0; run < RUNS; run++) {
        pid_t command;
        int status = 0;
        uint64_t start = bench_now();
        errno = posix_spawnp(&command, "yoke", NULL, NULL, (char *[]){"yoke", "run", NULL}, environ);
        bench_system(errno ? -1 : waitpid(command, &status, 0), "run yoke");
        figures[run] = (double)(bench_now() - start) / 1000;
        if (status != 0)
            bench_fail("the cores failed");
    }
    return statistics_median(figures, RUNS);
}

BENCH_SCENARIO(.name = "launch", .title = "yoke run of two native cores that attach and exit", .unit = "us",
               .order = 82, .sides = 1, .measure = median_microseconds,
               .targets = {{BENCH_ABSOLUTE, "yoke", NULL, 10000}})
BENCH_ROW(.scenario = "launch", .contender = "yoke", .description = "from its start to its exit status")
