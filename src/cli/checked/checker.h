/* The supervisor's half of the cache checker. */
#ifndef YOKE_CLI_CHECKED_CHECKER_H
#define YOKE_CLI_CHECKED_CHECKER_H

#include "host/system.h"
#include "model/shadow.h"

/* Makes the shadow, puts it in the environment, and starts printing reports as they come. A `seed` of 0 means
 * no eviction. On failure it prints why. */
bool checker_open(const struct system *system, uint32_t seed);

/* Prints the last reports. False if there were any, or if nothing could be checked. */
bool checker_close(void);

/* reports.c: writes one report to standard error. False if it would repeat an earlier one. */
bool report_print(const struct shadow *shadow, const struct shadow_report *report);

#endif
