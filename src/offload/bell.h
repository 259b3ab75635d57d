/* Waiting and waking between a host and its native cores, which have no system and so no doorbells. */
#ifndef YOKE_OFFLOAD_BELL_H
#define YOKE_OFFLOAD_BELL_H

#include "offload/wire.h"

/* Who orders a change of state before the look at `sleepers`. Words are many, so their sleeper pays a heavy
 * fence for both sides. Calls and their answers often find a sleeper, so whoever rings for one fences first.
 */
enum bell_fence {
    BELL_SLEEPER_FENCES,
    BELL_RINGER_FENCES
};

/* Repeats `attempt` while it gives YOKE_ERROR_TIMEOUT and the deadline has not passed. */
int yoke_bell_wait(struct offload_bell *bell, enum bell_fence fence, int (*attempt)(void *argument),
                   void *argument, yoke_time deadline);

/* Follows a change of state. */
void yoke_bell_ring(struct offload_bell *bell, enum bell_fence fence);

/* Wakes all of the host's waiters on a context but the one that serves its calls. */
void yoke_bell_tell_host(struct offload_wire *wire, struct offload_bell *any_context, int descriptor);

#endif
