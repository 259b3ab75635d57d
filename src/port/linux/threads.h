/* Shared among the files of the Linux port. */
#ifndef YOKE_PORT_LINUX_THREADS_H
#define YOKE_PORT_LINUX_THREADS_H

#include <pthread.h>

#include "port/linux/link.h"
#include "port/port.h"

/* False if the kernel refuses membarrier(2). */
bool yoke_port_register_fences(void);

/* Prints what could not be done, with errno's text. Returns YOKE_ERROR_SYSTEM. */
int yoke_port_refused(const char *what);

/* Starts a thread that none of the program's signals go to. Returns 0 or YOKE_ERROR_SYSTEM. */
int yoke_port_start_thread_with(pthread_t *thread, const char *name, void *(*body)(void *), void *argument);
#define yoke_port_start_thread(thread, name, body) yoke_port_start_thread_with(thread, name, body, NULL)

/* Points the doorbells at a system, or with NULL at none. `bells` is the table of members in the link's
 * `memory`. */
void yoke_port_set_doorbells(const struct yoke_link *link, struct yoke_wire_member *members,
                             struct yoke_wire_member *bells);

/* Set for a handler that does not always sleep on the doorbell. Each yoke_port_serve() calls it, and so does
 * a failure. */
extern void (*yoke_port_nudge_handler)(void);

/* The context of the stack that the program started on. */
struct yoke_port_context *yoke_port_first_context(void);

/* Rings this member once, when the descriptor has one of poll()'s `events`. Returns 0 or -1. */
int yoke_port_ring_when(int descriptor, uint32_t events);

/* crash.c */
void yoke_port_catch_crashes(void);

/* pulse.c */
void yoke_port_note_sleep(bool asleep);
void yoke_port_forget_sleepers(void);
bool yoke_port_take_pulse(bool has_callbacks); /* whether the process has lived since the last call */

#endif
