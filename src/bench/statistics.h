#ifndef YOKE_BENCH_STATISTICS_H
#define YOKE_BENCH_STATISTICS_H

#include <stddef.h>

void statistics_sort(double *values, size_t count);

/* Sorts the values. NAN if there are none. */
double statistics_median(double *values, size_t count);

/* NAN unless at least one value lies beyond the fraction. */
double statistics_quantile(const double *sorted, size_t count, double fraction);

#endif
