/* The figures of `yoke top`. A rate is a counter's rise between two samples. */
#ifndef YOKE_CLI_TOP_SAMPLE_H
#define YOKE_CLI_TOP_SAMPLE_H

#include <jansson.h>
#include <sys/types.h>

#include <yoke/types.h>

/* All zero at first. */
struct meter {
    json_t *before, *now; /* counters by name */
    yoke_time time;
    double seconds; /* since the sample before; 0 in the first */
};

void meter_begin_sample(struct meter *meter);
void meter_free(struct meter *meter);

/* The rise of a counter that wraps at `mask` + 1; 0 if it is new, or was read in this sample already. */
uint32_t meter_rise(struct meter *meter, uint32_t counter, uint32_t mask, const char *name, ...)
    __attribute__((format(printf, 4, 5)));

/* The processor time that a process has used since the sample before, in microseconds. */
uint32_t meter_process(struct meter *meter, pid_t process);

/* New values for a table; null in the first sample. */
json_t *meter_rate(const struct meter *meter, json_int_t rise);
json_t *meter_load(const struct meter *meter, json_int_t microseconds);

/* These add arrays of rows to `tables`, under their titles. */
void top_describe_system(struct meter *meter, const json_t *status, json_t *tables);
void top_describe_contexts(struct meter *meter, json_t *tables);

#endif
