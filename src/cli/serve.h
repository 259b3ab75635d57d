/* For the commands whose process becomes the supervisor. */
#ifndef YOKE_CLI_SERVE_H
#define YOKE_CLI_SERVE_H

#include <sys/types.h>

#include "host/supervisor/supervisor.h"

/* HOST, if it has a program; else -1. */
int serve_lead(const struct system *system);

/* Opens the supervisor and, unless it is on demand, starts the cores. */
int serve_open(struct supervisor **supervisor, const struct system *system, struct supervisor_options options,
               struct problem *problem);

/* Serves until the system ends and returns the exit status. If a signal ended it, the process dies of that.
 */
int serve_to_end(struct supervisor *supervisor);

/* Both of the above, in the foreground. Frees the system. */
int serve_in_foreground(struct system *system, int lead, char *const *lead_arguments);

/* As fork(), but the child has no terminal, /dev/null for its three streams, and no other descriptor than
 * `*keep`, which may get a new number. */
pid_t serve_fork(int *keep);

#endif
