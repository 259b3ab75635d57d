/* `yoke bench topology`: what a round costs when a master signals its workers, and when each core signals the
 * next. In both, every core but core 0 does the work of one item, and the round ends back at core 0. */
#ifndef YOKE_BENCH_EXPERIMENT_H
#define YOKE_BENCH_EXPERIMENT_H

#include <stdio.h>
#include <yoke/core.h>

#include "bench/bench.h"

enum experiment_path {
    EXPERIMENT_INTERRUPTS,
    EXPERIMENT_QUEUES,
    EXPERIMENT_PATHS
};

enum experiment_topology {
    EXPERIMENT_MASTER,
    EXPERIMENT_CHAIN,
    EXPERIMENT_TOPOLOGIES
};

/* Microseconds per round. The first four are processor time. */
struct experiment_cost {
    double first;   /* core 0 */
    double other;   /* the mean of the other cores */
    double slowest; /* and the most */
    double sum;
    double measured; /* elapsed */
    double derived;  /* elapsed, if every core had a CPU */
};

struct experiment_size {
    unsigned cores;
    struct experiment_cost costs[EXPERIMENT_PATHS][EXPERIMENT_TOPOLOGIES];
};

struct experiment {
    double work;       /* microseconds per item */
    uint64_t duration; /* of one measurement, in nanoseconds */
    int cpus;
    size_t count;
    struct experiment_size sizes[YOKE_CORES_MAX]; /* fewest cores first */
};

extern const char *const experiment_paths[EXPERIMENT_PATHS];
extern const char *const experiment_topologies[EXPERIMENT_TOPOLOGIES];

int experiment_main(int argc, char **argv);

/* Fills in the costs. False after printing why, or if it was interrupted. */
bool experiment_measure(struct experiment *experiment);

void experiment_print(const struct experiment *experiment);
void experiment_draw(const struct experiment *experiment, FILE *file);

#endif
