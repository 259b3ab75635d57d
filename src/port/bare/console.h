/* The firmware's end of the console. */
#ifndef YOKE_PORT_BARE_CONSOLE_H
#define YOKE_PORT_BARE_CONSOLE_H

#include "port/bare/console_wire.h"

/* Makes stdout and stderr work. NULL if this core has no console. */
const struct yoke_wire_console *yoke_console_open(void);

/* The time of day at which this core was started, in microseconds since 1970. */
uint64_t yoke_console_boot_time(void);

/* Prints a byte to YOKE_CONSOLE_STDOUT or _STDERR, waiting while the supervisor is behind. A remoteproc core
 * need not open the console first, and drops what it prints while it has no supervisor. */
void yoke_console_put(uint8_t byte, uint8_t wanted);

/* Tells the supervisor of a line that has no end yet. */
void yoke_console_flush(void);

#endif
