/* What `yoke trace` prints. */
#ifndef YOKE_CLI_TRACE_REPORT_H
#define YOKE_CLI_TRACE_REPORT_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* Progress goes to standard error, for a trace that is large enough to wait for. */
void trace_report_begin(uint64_t records);
void trace_report_progress(int percent);

/* Prints the latencies of export_trace()'s summary to `tables`, and its counts to standard error. */
void trace_report(const json_t *summary, const char *path, FILE *tables);

#endif
