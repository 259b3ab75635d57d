/* The registry, the command line, and the order in which rounds run. */
#include <argp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/driver.h"
#include "bench/topology/experiment.h"

static const struct bench_scenario *scenarios[BENCH_ROWS_MAX];
static size_t scenario_count;
static const struct bench_row *rows[BENCH_ROWS_MAX];
static size_t row_count;

struct plan {
    struct bench_settings settings;
    bool list;
    bool any_scenario_named, any_contender_named;
    bool scenario_named[BENCH_ROWS_MAX], contender_named[BENCH_ROWS_MAX]; /* by row */
};

void bench_add_scenario(const struct bench_scenario *scenario)
{
    if (scenario_count == BENCH_ROWS_MAX || scenario->sides > BENCH_SIDES_MAX)
        bench_fail("the scenario %s is beyond the harness's limits", scenario->name);
    scenarios[scenario_count++] = scenario;
}

void bench_add_row(const struct bench_row *row)
{
    if (row_count == BENCH_ROWS_MAX)
        bench_fail("too many rows; raise BENCH_ROWS_MAX");
    rows[row_count++] = row;
}

static const struct bench_scenario *scenario_of(const struct bench_row *row)
{
    for (size_t index = 0; index < scenario_count; index++)
        if (strcmp(scenarios[index]->name, row->scenario) == 0)
            return scenarios[index];
    bench_fail("%s has a row for the unknown scenario %s", row->contender, row->scenario);
}

static int rank(const struct bench_row *row)
{
    if (strcmp(row->contender, "floor") == 0)
        return 0;
    return strncmp(row->contender, "yoke", 4) == 0 ? 1 : 2;
}

static int compare_rows(const void *left, const void *right)
{
    const struct bench_row *first = *(const struct bench_row *const *)left;
    const struct bench_row *second = *(const struct bench_row *const *)right;
    int order = scenario_of(first)->order - scenario_of(second)->order;
    if (order == 0)
        order = strcmp(first->scenario, second->scenario);
    if (order == 0)
        order = rank(first) - rank(second);
    return order != 0 ? order : strcmp(first->contender, second->contender);
}

static void select_name(struct plan *plan, const char *name, struct argp_state *state)
{
    bool known = false;
    for (size_t index = 0; index < row_count; index++) {
        if (strcmp(rows[index]->scenario, name) == 0)
            known = plan->any_scenario_named = plan->scenario_named[index] = true;
        if (strcmp(rows[index]->contender, name) == 0)
            known = plan->any_contender_named = plan->contender_named[index] = true;
    }
    if (!known)
        argp_error(state, "'%s' is neither a scenario nor a contender; --list shows them", name);
}

static bool selected(const struct plan *plan, size_t row)
{
    return (!plan->any_scenario_named || plan->scenario_named[row]) &&
           (!plan->any_contender_named || plan->contender_named[row]);
}

static unsigned parse_count(const char *text, const char *option, long most, struct argp_state *state)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 1 || value > most)
        argp_error(state, "%s takes a number from 1 to %ld, not '%s'", option, most, text);
    return (unsigned)value;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct plan *plan = state->input;
    switch (key) {
    case 'r':
        plan->settings.rounds = parse_count(value, "--rounds", BENCH_ROUNDS_MAX, state);
        return 0;
    case 't':
        plan->settings.duration = parse_count(value, "--time", 10000, state) * UINT64_C(1000000);
        return 0;
    case 'l':
        plan->list = true;
        return 0;
    case ARGP_KEY_ARG:
        select_name(plan, value, state);
        return 0;
    case ARGP_KEY_END:
        for (size_t index = 0; index < row_count; index++)
            if (selected(plan, index))
                return 0;
        argp_error(state, "none of these contenders runs one of these scenarios; --list shows which do");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option options[] = {
    {"rounds", 'r', "N", 0, "Rounds of each row (default: 19)", 0},
    {"time", 't', "MS", 0, "Milliseconds that a round measures (default: 10)", 0},
    {"list", 'l', NULL, 0, "List the scenarios and contenders", 0},
    {0},
};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .args_doc = "[SCENARIO | CONTENDER]...\ntopology [--help]",
    .doc = "Measures Yoke on this machine, beside the hardware's floor and other ways to do the same job.\v"
           "Names narrow the run: `trip one-way yoke floor` times two contenders in two scenarios. It uses "
           "the first "
           "two CPUs that it may run on; choose others with taskset. The exit status is 0 if every payload "
           "arrived "
           "intact, whether or not the targets were met.",
};

static void list_rows(const struct plan *plan)
{
    const struct bench_scenario *last = NULL;
    for (size_t index = 0; index < row_count; index++) {
        if (!selected(plan, index))
            continue;
        if (scenario_of(rows[index]) != last) {
            last = scenario_of(rows[index]);
            printf("%s: %s\n", last->name, last->title);
        }
        printf("  %-12s %s\n", rows[index]->contender, rows[index]->description);
    }
}

static void choose_cpus(int cpus[2])
{
    cpu_set_t allowed;
    bench_system(sched_getaffinity(0, sizeof allowed, &allowed), "list this process's CPUs");
    if (CPU_COUNT(&allowed) < 2)
        bench_fail("the benchmark times messages between two CPUs, and this process may use only one");
    for (int cpu = 0, found = 0; found < 2; cpu++)
        if (CPU_ISSET((size_t)cpu, &allowed))
            cpus[found++] = cpu;
}

/* Every row takes its turn in every round, so that all meet the same changes of the machine. */
static bool run_rounds(struct bench_series *series, size_t count, const struct bench_settings *settings)
{
    bool succeeded = true, progress = isatty(STDERR_FILENO);
    for (unsigned round = 0; round < settings->rounds && !bench_interrupted(); round++) {
        if (progress)
            fprintf(stderr, "round %u of %u\r", round + 1, settings->rounds);
        for (struct bench_series *one = series; one < series + count && !bench_interrupted(); one++) {
            if (one->failed || (one->scenario->once && round > 0))
                continue;
            one->failed = !bench_run_round(one, settings);
            succeeded &= !one->failed;
        }
    }
    if (progress)
        fputs("\033[K", stderr);
    return succeeded;
}

int bench_main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "topology") == 0)
        return experiment_main(argc - 1, argv + 1);
    qsort(rows, row_count, sizeof(const struct bench_row *), compare_rows);
    struct plan plan = {.settings = {.rounds = 19, .duration = 10000000}};
    argp_parse(&parser, argc, argv, 0, NULL, &plan);
    if (plan.list) {
        list_rows(&plan);
        return EXIT_SUCCESS;
    }
    choose_cpus(plan.settings.cpus);

    static struct bench_series series[BENCH_ROWS_MAX];
    size_t count = 0;
    for (size_t index = 0; index < row_count; index++) {
        if (selected(&plan, index)) {
            series[count].scenario = scenario_of(rows[index]);
            series[count++].row = rows[index];
        }
    }
    bench_begin();
    bool succeeded = run_rounds(series, count, &plan.settings);
    bench_finish();
    bench_report(series, count, &plan.settings);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
