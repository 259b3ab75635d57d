/* Living with cores that end, crash or hang. docs/recovery.md has the guarantees.
 *
 * A core goes up when the supervisor starts its program, or when a process attaches to it while it is down.
 * It goes down when that program has ended, or else its last process has left, and what it held is released.
 */
#ifndef YOKE_RECOVERY_H
#define YOKE_RECOVERY_H

#include <yoke/core.h>
#include <yoke/event.h>

YOKE_BEGIN_DECLARATIONS

typedef struct yoke_life {
    bool up;
    uint32_t boot;         /* how often it has gone up */
    yoke_core_state state; /* of the program that the supervisor started */
    uint32_t undelivered;  /* messages that were freed because a queue of this core had gone */
} yoke_life;

/* Fails with YOKE_ERROR_ARGUMENT or _CORRUPT. Never waits; interrupt-safe. */
int yoke_core_life(int core, yoke_life *life);

typedef void yoke_life_callback(int core, bool up, uint32_t boot, void *context);

/* Calls `callback`, as an event's would be, each time that a core goes down or up from now on. A core's calls
 * come in order and none is skipped, so it may already be in a later boot. A member has one such callback.
 * Fails with YOKE_ERROR_EXISTS, _ARGUMENT, _NOT_ATTACHED or _SYSTEM. Never waits. */
int yoke_cores_watch(yoke_life_callback *callback, void *context);

/* As yoke_event_unlisten(). Detaching also ends the calls. */
int yoke_cores_unwatch(void);

/* Tells the watchdog that this core is making progress. Only work that neither sleeps in Yoke nor moves data
 * through it for as long as the core's `watchdog` needs this. It is one store, and harmless without a
 * watchdog. Interrupt-safe. */
void yoke_alive(void);

YOKE_END_DECLARATIONS

#endif
