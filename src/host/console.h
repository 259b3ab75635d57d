/* The supervisor's end of a firmware core's console. It trusts no word that the firmware writes. */
#ifndef YOKE_HOST_CONSOLE_H
#define YOKE_HOST_CONSOLE_H

#include "host/problem.h"
#include "port/bare/console_wire.h"

struct console {
    struct yoke_wire_console *wire;
    int core;
    bool splits_errors; /* the firmware's standard error is kept apart, instead of joining its output */

    /* Checked copies of the firmware's words, from the last console_look(). */
    uint32_t written;
    uint32_t stalls;
    struct yoke_wire_ending ending;
    bool corrupt;

    uint32_t taken;
    uint32_t stalls_answered;
    bool escaped;
    bool in_errors;
};

/* Clears the core's console and puts the arguments there. Fails with YOKE_ERROR_TOO_BIG. */
int console_open(struct console *console, int core, const char *program, char *const *arguments,
                 struct problem *problem);

/* Tells the firmware the time of day, just before it starts. */
void console_set_time(struct console *console);

/* Notes what the firmware has published. Returns true once its program has ended. */
bool console_look(struct console *console);

/* Takes up to `size` bytes of the output that was noted, and wakes firmware that waits for room. `errors`
 * tells whether they are of its standard error. */
size_t console_take(struct console *console, char *buffer, size_t size, bool *errors);

/* Puts a noted ending into words, and returns the exit status: 128 plus the signal that a process would get.
 */
int console_explain(const struct console *console, struct problem *cause);

#endif
