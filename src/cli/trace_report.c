#include "cli/trace_report.h"

#include <stdbool.h>
#include <unistd.h>

#include "cli/table.h"

enum {
    RECORDS_WORTH_PROGRESS = 100000,
    PERCENT_PER_LINE = 10 /* where a line cannot be written over */
};

static bool shows_progress;
static int shown;

void trace_report_begin(uint64_t records)
{
    shows_progress = records >= RECORDS_WORTH_PROGRESS;
}

void trace_report_progress(int percent)
{
    if (shows_progress && isatty(STDERR_FILENO))
        fprintf(stderr, "\ryoke: exporting, %d%%%s", percent, percent == 100 ? "\n" : "");
    else if (shows_progress && percent / PERCENT_PER_LINE > shown / PERCENT_PER_LINE)
        fprintf(stderr, "yoke: exporting, %d%%\n", percent);
    shown = percent;
}

static json_int_t number(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void copy(json_t *row, const json_t *from, const char *key)
{
    json_object_set(row, key, json_object_get(from, key));
}

static void add_time(json_t *row, const char *heading, json_int_t nanoseconds)
{
    json_object_set_new(row, heading, json_sprintf("%.2f", (double)nanoseconds / 1000));
}

static void print_tables(const json_t *latencies, FILE *file)
{
    json_t *percentiles = json_array(), *splits = json_array();
    for (size_t index = 0; index < json_array_size(latencies); index++) {
        const json_t *latency = json_array_get(latencies, index), *worst = json_object_get(latency, "worst");
        json_t *row = json_object();
        for (const char *const *key = (const char *[]){"name", "kind", "count", NULL}; *key; key++)
            copy(row, latency, *key);
        for (const char *const *key = (const char *[]){"p50", "p90", "p99", "p99.9", "max", NULL}; *key;
             key++)
            add_time(row, *key, number(latency, *key));
        json_array_append_new(percentiles, row);

        row = json_object();
        copy(row, latency, "name");
        copy(row, worst, "from");
        copy(row, worst, "to");
        add_time(row, "at", number(worst, "at"));
        add_time(row, "total", number(latency, "max"));
        add_time(row, "send", number(worst, "send"));
        add_time(row, "wake-up", number(worst, "wake_up"));
        add_time(row, "handling", number(worst, "handling"));
        json_array_append_new(splits, row);
    }
    table_print(file, "latency from put to get, in microseconds", percentiles);
    table_print(file, "worst of each, in microseconds", splits);
    fflush(file);
    json_decref(percentiles);
    json_decref(splits);
}

void trace_report(const json_t *summary, const char *path, FILE *tables)
{
    const json_t *latencies = json_object_get(summary, "latencies");
    if (json_array_size(latencies))
        print_tables(latencies, tables);
    json_int_t lost = number(summary, "lost"), without_ring = number(summary, "lost_without_ring");
    fprintf(stderr, "yoke: %lld records in %s, %lld lost\n", number(summary, "records"), path, lost);
    if (lost > without_ring)
        fputs("yoke: records came faster than they could be saved; raise `limits: {trace: SIZE}`\n", stderr);
    if (without_ring)
        fputs("yoke: some threads found no free ring; raise `limits: {trace_rings: N}`\n", stderr);
}
