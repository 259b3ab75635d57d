/* Sorts rounds into states, and prints the tables and the verdicts. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/driver.h"
#include "bench/floor.h"
#include "bench/statistics.h"

enum state {
    NEAR,
    FAR,
    UNPROBED,
    DROPPED
};
static const char *const state_names[] = {"near", "far", "all rounds"};

static const double probes_agree_within = 1.25;
static const double least_sleeps = 0.9; /* per side and operation, to count as asleep */

struct summary {
    unsigned rounds;
    double typical;
    double sleeps;
};

/* The floor above which a round is far. */
static double far_above;

static bool probes_agree(const struct bench_result *result)
{
    return result->probes[0] <= result->probes[1] * probes_agree_within &&
           result->probes[1] <= result->probes[0] * probes_agree_within;
}

static enum state state_of(const struct bench_series *series, const struct bench_result *result)
{
    if (!series->scenario->by_state)
        return UNPROBED;
    if (!probes_agree(result))
        return DROPPED;
    return result->probes[0] > far_above ? FAR : NEAR;
}

static double *allocate_values(size_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        bench_fail("out of memory");
    return values;
}

/* Gathers the first probe of every round in this state. */
static size_t gather_floors(const struct bench_series *series, size_t count, enum state state, double *floors)
{
    size_t found = 0;
    for (const struct bench_series *one = series; one < series + count; one++)
        for (const struct bench_result *result = one->results; result < one->results + one->count; result++)
            if (state_of(one, result) == state)
                floors[found++] = result->probes[0];
    return found;
}

/* CPUs that share a cache pass a line faster than memory delivers one. That holds even if the whole run stays
 * in one state. Where memory cannot be timed, the run's fastest round is the measure. */
static void find_states(const struct bench_series *series, size_t count)
{
    double *floors = allocate_values(count * BENCH_ROUNDS_MAX);
    far_above = INFINITY;
    size_t kept = gather_floors(series, count, NEAR, floors);
    size_t dropped = gather_floors(series, count, DROPPED, floors + kept);
    if (kept + dropped > 0) {
        statistics_sort(floors, kept);
        double memory = floor_memory_latency();
        far_above = 2 * (memory > 0 ? memory : floors[0]);
        printf("A round is far if its floor exceeds %.0f ns, twice %s.\n", far_above,
               memory > 0 ? "a load from memory" : "the lowest");
        for (enum state state = NEAR; state <= FAR; state++) {
            size_t found = gather_floors(series, count, state, floors);
            if (found > 0)
                printf("  %-8s %zu rounds, floor %.0f ns\n", state_names[state], found,
                       statistics_median(floors, found));
            else
                printf("  %-8s this state did not occur\n", state_names[state]);
        }
        printf("  dropped  %zu rounds, whose probes disagreed\n", dropped);
    }
    free(floors);
}

static struct summary summarize(const struct bench_series *series, enum state state)
{
    double figures[BENCH_ROUNDS_MAX], sleeps[BENCH_ROUNDS_MAX];
    unsigned rounds = 0;
    for (const struct bench_result *result = series->results; result < series->results + series->count;
         result++) {
        if (!series->failed && state_of(series, result) == state) {
            figures[rounds] = result->figure;
            sleeps[rounds++] = result->sleeps;
        }
    }
    return (struct summary){rounds, statistics_median(figures, rounds), statistics_median(sleeps, rounds)};
}

static void print_figure(double value)
{
    if (isnan(value))
        printf(" %9s", "-");
    else
        printf(" %9.*f", value < 100 ? 1 : 0, value);
}

static void print_percentiles(const struct bench_series *series, enum state state)
{
    size_t count = 0;
    for (unsigned round = 0; round < series->count; round++)
        count += series->results[round].trip_count;
    double *trips = allocate_values(count);
    count = 0;
    for (const struct bench_result *result = series->results; result < series->results + series->count;
         result++) {
        if (!series->failed && state_of(series, result) == state) {
            memcpy(trips + count, result->trips, result->trip_count * sizeof *trips);
            count += result->trip_count;
        }
    }
    statistics_sort(trips, count);
    print_figure(statistics_quantile(trips, count, 0.5));
    print_figure(statistics_quantile(trips, count, 0.99));
    print_figure(statistics_quantile(trips, count, 0.999));
    print_figure(count ? trips[count - 1] : NAN);
    free(trips);
}

static void print_table(const struct bench_series *series, size_t count, enum state state)
{
    const struct bench_scenario *scenario = series->scenario;
    unsigned rounds = 0;
    for (size_t index = 0; index < count; index++)
        rounds += summarize(&series[index], state).rounds;
    if (rounds == 0 && state == FAR)
        return;
    printf("\n%s: %s (%s; %s)\n", scenario->name, scenario->title, scenario->unit, state_names[state]);
    printf("  %-12s %6s %9s%s%s\n", "", "rounds", "typical",
           scenario->trips ? "       p50       p99     p99.9   longest" : "",
           scenario->asleep ? "  sleeps" : "");
    for (const struct bench_series *one = series; one < series + count; one++) {
        struct summary summary = summarize(one, state);
        printf("  %-12s %6u", one->row->contender, summary.rounds);
        print_figure(summary.typical);
        if (scenario->trips)
            print_percentiles(one, state);
        if (scenario->asleep)
            printf(" %7.2f", summary.sleeps);
        printf("  %s\n", one->failed ? "FAILED" : one->row->description);
    }
}

static void print_tables(const struct bench_series *series, size_t count)
{
    if (series->scenario->by_state) {
        print_table(series, count, NEAR);
        print_table(series, count, FAR);
    } else {
        print_table(series, count, UNPROBED);
    }
}

static const struct bench_series *find(const struct bench_series *series, size_t count, const char *contender)
{
    for (size_t index = 0; index < count; index++)
        if (strcmp(series[index].row->contender, contender) == 0)
            return &series[index];
    return NULL;
}

/* What the target bounds; NAN without rounds to compare. */
static double measured(const struct bench_target *target, const struct bench_series *own,
                       const struct bench_series *other, enum state state)
{
    double figure = summarize(own, state).typical, other_figure = summarize(other, state).typical;
    if (target->kind == BENCH_ABSOLUTE)
        return figure;
    if (target->kind == BENCH_BEHIND)
        return figure - other_figure;
    return target->kind == BENCH_AT_MOST ? figure / other_figure : other_figure / figure;
}

static void print_verdict(const struct bench_target *target, const struct bench_series *own,
                          const struct bench_series *other)
{
    const struct bench_scenario *scenario = own->scenario;
    enum state state = scenario->by_state ? NEAR : UNPROBED;
    double value = measured(target, own, other, state);
    bool met = target->kind == BENCH_FASTER ? value >= target->bound : value <= target->bound;
    if (target->kind == BENCH_AT_MOST && scenario->slack > 0)
        met |= summarize(own, state).typical - summarize(other, state).typical <= scenario->slack;
    const char *suffix = target->kind == BENCH_ABSOLUTE || target->kind == BENCH_BEHIND ? "" : "x";
    if (own->failed || other->failed)
        printf("not judged: a row failed");
    else if (isnan(value))
        printf("not judged: no near round");
    else if (scenario->asleep &&
             (summarize(own, state).sleeps < least_sleeps || summarize(other, state).sleeps < least_sleeps))
        printf("%.2f%s, not judged: a side did not always sleep", value, suffix);
    else
        printf("%.2f%s, %s", value, suffix, met ? "met" : "missed");

    double far = measured(target, own, other, FAR);
    if (!isnan(far))
        printf(" (far: %.2f%s)", far, suffix);
}

static size_t count_targets(const struct bench_scenario *scenario)
{
    size_t count = 0;
    while (count < sizeof scenario->targets / sizeof *scenario->targets && scenario->targets[count].kind)
        count++;
    return count;
}

/* Valid until the next call. */
static const char *target_text(const struct bench_scenario *scenario, const struct bench_target *target)
{
    static char text[128];
    const char *own = target->contender;
    if (target->kind == BENCH_ABSOLUTE)
        snprintf(text, sizeof text, "%s at most %g %s", own, target->bound, scenario->unit);
    else if (target->kind == BENCH_BEHIND)
        snprintf(text, sizeof text, "%s at most %g %s more than %s", own, target->bound, scenario->unit,
                 target->other);
    else if (target->kind == BENCH_AT_MOST && scenario->slack > 0)
        snprintf(text, sizeof text, "%s at most %gx the time of %s, or %g ns more", own, target->bound,
                 target->other, scenario->slack);
    else if (target->kind == BENCH_AT_MOST)
        snprintf(text, sizeof text, "%s at most %gx the time of %s", own, target->bound, target->other);
    else
        snprintf(text, sizeof text, "%s at least %gx as fast as %s", own, target->bound, target->other);
    return text;
}

/* Of the first two columns of the targets. */
static int name_width, text_width;

static void widen(int *width, const char *text)
{
    if ((int)strlen(text) > *width)
        *width = (int)strlen(text);
}

static void measure_targets(const struct bench_series *series, size_t count)
{
    (void)count;
    const struct bench_scenario *scenario = series->scenario;
    for (size_t index = 0; index < count_targets(scenario); index++) {
        widen(&name_width, scenario->name);
        widen(&text_width, target_text(scenario, &scenario->targets[index]));
    }
}

static void print_targets(const struct bench_series *series, size_t count)
{
    const struct bench_scenario *scenario = series->scenario;
    for (size_t index = 0; index < count_targets(scenario); index++) {
        const struct bench_target *target = &scenario->targets[index];
        printf("  %-*s  %-*s  ", name_width, scenario->name, text_width, target_text(scenario, target));

        const struct bench_series *own = find(series, count, target->contender);
        const struct bench_series *other = target->other ? find(series, count, target->other) : own;
        if (own && other)
            print_verdict(target, own, other);
        else
            printf("not judged: %s did not run", own ? target->other : target->contender);
        putchar('\n');
    }
}

static void each_scenario(const struct bench_series *series, size_t count,
                          void (*print)(const struct bench_series *, size_t))
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && series[end].scenario == series[first].scenario)
            end++;
        print(series + first, end - first);
    }
}

void bench_report(const struct bench_series *series, size_t count, const struct bench_settings *settings)
{
    printf("CPUs %d and %d; %u interleaved rounds of %g ms.\n", settings->cpus[0], settings->cpus[1],
           settings->rounds, (double)settings->duration / 1e6);
    find_states(series, count);
    each_scenario(series, count, print_tables);
    puts("\nTargets (judged in the near state, where states apply)");
    each_scenario(series, count, measure_targets);
    each_scenario(series, count, print_targets);
}
