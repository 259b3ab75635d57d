/* What a member shows of its waits: signs of life for the watchdog, and for `yoke status` what it sleeps for.
 * All of it happens on the way to sleep, so a wait that spinning ends pays nothing. */
#ifndef YOKE_BASE_WAITING_FOR_H
#define YOKE_BASE_WAITING_FOR_H

#include "base/shared.h"

#if YOKE_PORT_THREADS
/* Each of the member's threads takes as many of the wire's `waits` as it needs and finds free. */
void yoke_waits_add(uint32_t what);
void yoke_waits_clear(void);

#define yoke_show_life() __atomic_store_n(&yoke_port_progressed, true, __ATOMIC_RELAXED)
#define yoke_doze yoke_port_sleep
#else
static inline void yoke_waits_add(uint32_t what)
{
    yoke_poke(&yoke_local.self->waits[0], what);
}

/* A context's core waits without being a member. */
static inline void yoke_waits_clear(void)
{
    if (yoke_local.self)
        yoke_waits_add(0);
}

static inline void yoke_show_life(void)
{
    if (yoke_local.self)
        yoke_poke(&yoke_local.self->alive, 1);
}

/* The watchdog rings firmware, which answers by going back to sleep. */
static inline void yoke_doze(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    yoke_show_life();
    yoke_port_sleep(ticket, channels, deadline);
}
#endif

/* For a yoke_attempt: says that it waits for a handle or a YOKE_WAIT value. */
YOKE_HOT void yoke_waiting_for(const uint32_t *channels, uint32_t what)
{
    if (YOKE_UNLIKELY(channels))
        yoke_waits_add(what);
}

/* The same for one that knows only a part of the area, from which the supervisor tells the rest. */
YOKE_HOT void yoke_waiting_at(const uint32_t *channels, const volatile void *place)
{
    yoke_waiting_for(channels, YOKE_WAIT_PLACE + (uint32_t)((uintptr_t)place - (uintptr_t)yoke_local.header) /
                                                     YOKE_WIRE_LINE);
}

#endif
