/* What the parts of the harness share; scenarios and contenders need only bench.h. */
#ifndef YOKE_BENCH_DRIVER_H
#define YOKE_BENCH_DRIVER_H

#include "bench/bench.h"

enum {
    BENCH_ROWS_MAX = 256,
    BENCH_ROUNDS_MAX = 200
};

struct bench_settings {
    int cpus[2];
    unsigned rounds;
    uint64_t duration; /* of a usual round, in nanoseconds */
};

/* One round of one row. */
struct bench_result {
    double figure;
    double probes[2]; /* the floor before and after, if the scenario is by state */
    double sleeps;    /* per operation, on the side that slept least */
    size_t trip_count;
    double *trips; /* nanoseconds */
};

struct bench_series {
    const struct bench_scenario *scenario;
    const struct bench_row *row;
    bool failed;
    unsigned count;
    struct bench_result results[BENCH_ROUNDS_MAX];
};

/* round.c: measures one round and appends it to the series. False if it failed or was interrupted. */
bool bench_run_round(struct bench_series *series, const struct bench_settings *settings);

/* Waits until all have succeeded, or one has not, or they take far more than `allowed` nanoseconds. Sets
 * those that have ended to 0. */
bool bench_await_sides(const struct bench_row *row, pid_t *sides, int count, uint64_t allowed);

/* Zeros that forked children share. */
void *bench_map_shared(size_t size);

/* report.c: prints the tables and the targets. The series of a scenario are adjacent. */
void bench_report(const struct bench_series *series, size_t count, const struct bench_settings *settings);

/* process.c */

/* Makes the private folder and holds back the signals that end a run, so that the driver can clean up first.
 */
void bench_begin(void);

/* Starts the service unless that has been tried, and tells whether it runs. */
bool bench_require(const struct bench_service *service);

/* Whether such a signal has come. */
bool bench_interrupted(void);

/* Waits until a child changes state, or briefly. */
void bench_await_children(void);

/* Stops the services and removes the folder. If a signal was held back, it then ends the program. */
void bench_finish(void);

/* Names this process in the messages of bench_fail(). */
void bench_set_label(const struct bench_row *row);

#endif
