/* The supervisor: loads, watches and restarts the cores of one system, and answers the processes that attach
 * to it or control it. It is one loop around epoll. There is one per process, and one thread makes all these
 * calls; the cores end with that thread. */
#ifndef YOKE_HOST_SUPERVISOR_H
#define YOKE_HOST_SUPERVISOR_H

#include "host/system.h"

enum supervisor_mode {
    SUPERVISOR_FOREGROUND, /* prints the cores' output; ends with the lead core, or without one with the last
                            */
    SUPERVISOR_BACKGROUND, /* ends when told to */
    SUPERVISOR_ON_DEMAND,  /* ends when no member is attached and no core is loaded */
};

struct supervisor_options {
    enum supervisor_mode mode;
    int lead;                    /* in the foreground, the core that has our streams and directory; else -1 */
    char *const *lead_arguments; /* instead of the system's, unless NULL */
    int founder;                 /* a connected client's socket, ours after a successful open; or -1 */
    const char *debugged;        /* the name of the core that waits for a debugger, or NULL */
    bool owns_process;           /* it takes over the signals that end a process, and the cores' orphans */
};

struct supervisor;

/* Makes the system's memory and starts listening. Fails with YOKE_ERROR_EXISTS if the system is running. The
 * system and the options' arguments must outlive the supervisor. */
int supervisor_open(struct supervisor **opened, const struct system *system,
                    const struct supervisor_options *options, struct problem *problem);

/* Starts every core that has a program, after checking all of them. A request that the founder has sent
 * already is answered before. */
int supervisor_start_cores(struct supervisor *supervisor, struct problem *problem);

/* Serves until the mode says to end. */
void supervisor_run(struct supervisor *supervisor);

/* Stops what still runs, writes the remaining output and frees everything. Returns the system's exit status,
 * or minus the number of the signal that interrupted it. */
int supervisor_close(struct supervisor *supervisor);

#endif
