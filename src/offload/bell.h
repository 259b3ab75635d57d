/* Waiting and waking between a host and its native cores, which have no system and so no doorbells. */
#ifndef YOKE_OFFLOAD_BELL_H
#define YOKE_OFFLOAD_BELL_H

#include "offload/wire.h"

/* Repeats `attempt` while it gives YOKE_ERROR_TIMEOUT and the deadline has not passed. */
int yoke_bell_wait(struct offload_bell *bell, int (*attempt)(void *argument), void *argument,
                   yoke_time deadline);

/* Follows a change of state, and offload_fence(). */
void yoke_bell_ring(struct offload_bell *bell);

/* Orders a change of state before the look at who sleeps; a sleeper counts itself before its last look. */
#define offload_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)

/* Fences, and wakes all of the host's waiters on a context but the one that serves its calls. */
void yoke_bell_tell_host(struct offload_wire *wire, struct offload_bell *any_context, int descriptor);

#endif
