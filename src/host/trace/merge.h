/* Reads a recording's spools back as one sequence in the order of time. */
#ifndef YOKE_HOST_TRACE_MERGE_H
#define YOKE_HOST_TRACE_MERGE_H

#include "host/trace/recorder.h"

/* A writer's next record is at least this much later, so that no two of its slices touch. */
#define TRACE_STEP 2

struct trace_record {
    int64_t time;
    uint64_t stamp; /* as its writer had it */
    uint32_t kind;
    uint32_t subject;
    uint32_t detail;
    uint32_t writer;
    uint32_t task;
    bool follows_gap;
    char name[YOKE_TRACE_NAME_MAX + 1];
};

struct merge;

/* Goes by the clocks as they were last settled. */
struct merge *merge_open(const struct recording *recording);

/* NULL at the end. The record is valid until the next call. */
const struct trace_record *merge_next(struct merge *merge);

/* How many of the recording's slots have been read. */
uint64_t merge_progress(const struct merge *merge);

/* False if a spool could not be read. */
bool merge_close(struct merge *merge);

#endif
