#include "bench/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

void statistics_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
}

double statistics_median(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    statistics_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double statistics_quantile(const double *sorted, size_t count, double fraction)
{
    if ((double)count * (1 - fraction) < 1)
        return NAN;
    return sorted[(size_t)((double)count * fraction)];
}
