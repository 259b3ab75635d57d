/* Everything that Yoke needs from a platform. A firmware port is one file that defines the functions declared
 * here; docs/porting.md explains how to write and test one. */
#ifndef YOKE_PORT_H
#define YOKE_PORT_H

#include <yoke/types.h>

#include "port/check.h"

/* How a member finds its system. */
struct yoke_port_boot {
    void *area;      /* Yoke's own shared state: offset 0 of the system's memory */
    uint32_t member; /* this member's number, which the supervisor chose; on firmware, the core's id */
};

/* Makes the area accessible, doorbells work, and fills in `boot`. Returns 0 or a yoke_error. */
int yoke_port_attach(struct yoke_port_boot *boot);

/* Undoes yoke_port_attach(), yoke_port_map() and yoke_port_serve(). */
void yoke_port_detach(void);

/* This core's address for a region, given its offset in the system's memory, or NULL. */
void *yoke_port_map(uint32_t offset, uint32_t size);

/* Monotonic nanoseconds, above zero. Works before attach and with the lock held. */
yoke_time yoke_port_now(void);

/* Rings a member's doorbell, which may be this member's own. Stores made before the call must be visible to
 * it when it wakes. `channels` says which of its sleepers are meant; a port may ignore that. Never waits for
 * the other side; called from interrupts too. */
void yoke_port_ring(uint32_t member, uint32_t channels);

/* A value that changes each time this member's doorbell rings. */
uint32_t yoke_port_ticket(void);

/* Sleeps until the ticket differs from `ticket` or the deadline passes. It may return early, but must not
 * sleep through a ring that came after the ticket was read. Also called with the lock held, and from the
 * handler below: there it must return, without running the handler, and may do so at once. */
void yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline);

/* From now on, has `handler` run after each ring of this member's doorbell: never inside the lock, and never
 * inside itself. Firmware calls handler(YOKE_NO_WAIT) from the doorbell interrupt. A port with threads may
 * instead call handler(YOKE_FOREVER) on one. Repeated calls pass the same handler. Returns 0 or a yoke_error.
 */
int yoke_port_serve(void (*handler)(yoke_time deadline));

/* What yoke_port_lock() hands to yoke_port_unlock(). */
typedef uintptr_t yoke_port_key;

/* Locks among a member's own threads. A thread holds at most one of each level, taken in this order. */
enum yoke_lock_level {
    YOKE_LOCK_OBJECT, /* a queue's reader, the events, an end of a stream */
    YOKE_LOCK_ROUTE,  /* sending to one queue */
    YOKE_LOCK_MEMORY, /* a pool's shelf, a heap */
    YOKE_LOCK_MEMBER, /* short updates of member-wide state */
    YOKE_LOCK_MODEL,  /* the cache checker's, which any access may take */
    YOKE_LOCK_LEVELS
};

/* What giving the processor away came to. */
enum yoke_yield {
    YOKE_YIELD_STOP,    /* not done: it is time to sleep */
    YOKE_YIELD_ALONE,   /* nobody else wanted the processor */
    YOKE_YIELD_CROWDED, /* somebody else ran */
};

#ifdef __linux__
#include "port/linux/inline.h"
#else
#include "port/firmware.h"
#endif

#endif
