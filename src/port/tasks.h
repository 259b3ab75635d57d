/* What the scheduler in src/tasks/ needs from a platform, beyond port.h. A port that runs no tasks can leave
 * it out. */
#ifndef YOKE_PORT_TASKS_H
#define YOKE_PORT_TASKS_H

#include "port/port.h"

/* For how many nanoseconds, at first, a core that was idle a moment ago may rely on its next wait to notice
 * events and messages. Between processes an interrupt costs a hundred times as much as a message. */
#define YOKE_PORT_PATIENCE (YOKE_PORT_THREADS ? 250000u : 0u)

/* Called on the stack of the code that was interrupted, with further interrupts allowed, so it may switch to
 * another context and return much later. If that code cannot be suspended, `safe` is false and the routine
 * only takes note. Returns false if it wants to be called again soon. */
typedef bool yoke_port_interrupt(bool safe);

/* A stack, and the registers that are saved while it is not in use. */
struct yoke_port_context;

/* Makes the calling thread the one that is interrupted, and returns its context. */
struct yoke_port_context *yoke_port_start_tasks(yoke_port_interrupt *interrupt);

/* `entry` never returns. `stack_size` is the program's own need; the port adds what interrupts and its C
 * library take. NULL without memory. */
struct yoke_port_context *yoke_port_context_create(void (*entry)(void), size_t stack_size);
void yoke_port_context_delete(struct yoke_port_context *context);

/* Returns when something switches back to `from`, with errno as it was. */
void yoke_port_context_switch(struct yoke_port_context *from, struct yoke_port_context *to);

/* Whether the caller is inside one of the locks of port.h, and so must not be switched out. */
bool yoke_port_is_locked(void);

/* Interrupts once, at the deadline or before. It replaces the last alarm. On firmware, yoke_port_sleep() may
 * cancel it. */
void yoke_port_set_alarm(yoke_time deadline);

/* Interrupts, at least once, when the ticket differs from this one. */
void yoke_port_interrupt_on_ring(uint32_t ticket);

/* The handler for yoke_port_serve() that turns rings into interrupts. */
void yoke_port_ring_handler(yoke_time deadline);

#endif
