/* records COUNT [PAUSE]: writes that many records with a number in each, in bursts with PAUSE microseconds
 * between them, and prints the median nanoseconds for one. It is built once for Yoke and once for LTTng-UST.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef WITH_LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "provider.h"
#define is_recorded() lttng_ust_tracepoint_enabled(bench, step)
#define record(number) lttng_ust_tracepoint(bench, step, number)
#else
#include <yoke/yoke.h>
#define is_recorded() (yoke_attach() == YOKE_OK && yoke_trace_is_on())
#define record(number) yoke_trace_mark("step", number)
#endif

enum {
    BURST = 10000,
    BURSTS_MAX = 100000
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static int compare(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

int main(int argc, char **argv)
{
    static double costs[BURSTS_MAX];
    size_t bursts = argc > 1 ? strtoul(argv[1], NULL, 10) / BURST : 0;
    if (bursts == 0 || bursts > BURSTS_MAX || !is_recorded()) {
        fputs("records: give a count from 10,000 to a billion, and have a trace running\n", stderr);
        return 1;
    }
    for (size_t burst = 0; burst < bursts; burst++) {
        double start = now();
        for (uint32_t number = 0; number < BURST; number++)
            record(number);
        costs[burst] = (now() - start) / BURST;
        usleep(argc > 2 ? (useconds_t)strtoul(argv[2], NULL, 10) : 0);
    }
    qsort(costs, bursts, sizeof *costs, compare);
    printf("%.1f\n", costs[bursts / 2]);
    return 0;
}
