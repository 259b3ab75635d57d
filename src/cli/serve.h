/* For the commands whose process becomes the supervisor. */
#ifndef YOKE_CLI_SERVE_H
#define YOKE_CLI_SERVE_H

#include <argp.h>
#include <sys/types.h>

#include "host/supervisor/supervisor.h"

/* HOST, if it has a program; else -1. */
int serve_lead(const struct system *system);

/* For ARGP_KEY_ARGS: the words after --. Ends the process if others come before it. */
char **serve_lead_arguments(const struct argp_state *state);

/* Whether there is something to run in the foreground. If not, it says why. */
bool serve_can_run(const struct system *system, char *const *lead_arguments);

/* A checked or profiled core may run a system of its own, which is neither. */
void serve_forget_outer_run(void);

/* Were a standard stream closed, one of our descriptors would take its number and get the cores' output. */
void serve_fill_standard_streams(void);

/* Opens the supervisor and, unless it is on demand, starts the cores. */
int serve_open(struct supervisor **supervisor, const struct system *system, struct supervisor_options options,
               struct problem *problem);

/* Serves until the system ends and returns the exit status. If a signal ended it, the process dies of that.
 */
int serve_to_end(struct supervisor *supervisor);

/* The same ending, from what supervisor_close() returned. */
int serve_exit_status(int status);

/* serve_open() and serve_to_end(), in the foreground. Frees the system. */
int serve_with(struct system *system, struct supervisor_options options);
int serve_in_foreground(struct system *system, int lead, char *const *lead_arguments);

/* As fork(), but the child has no terminal, /dev/null for its three streams, and no other descriptor than
 * `*keep`, which may get a new number. */
pid_t serve_fork(int *keep);

#endif
