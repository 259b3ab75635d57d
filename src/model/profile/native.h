/* Feeds the model of the caches' geometry from an instrumented program's hooks. */
#ifndef YOKE_MODEL_PROFILE_NATIVE_H
#define YOKE_MODEL_PROFILE_NATIVE_H

#include "model/model.h"
#include "model/profile/hierarchy.h"
#include "port/linux/threads.h"

#pragma GCC visibility push(hidden)

/* Under `yoke prof`, and once the program has a counter of modelled events. */
extern bool yoke_profile_is_on;

/* Added to yoke_port_mutexes while a thread is in the model. That keeps tasks from switching there, and tells
 * a signal handler to leave its own accesses out. */
#define INSIDE (1 << 20)

struct yoke_step;
extern void (*yoke_profile_observer)(const struct yoke_step *step);
extern _Thread_local struct hierarchy *yoke_profile_own; /* NULL before the thread's first step */

/* Also passes the access on to the checker. That is only ever on beside the counters, so the quick path need
 * not look for it. */
void yoke_profile_access_slowly(const volatile void *address, size_t size, enum access access,
                                uintptr_t after);

/* Apart, so that the quick path saves no registers. */
void yoke_profile_access_and_leave(struct hierarchy *hierarchy, struct recorded_site *site, uintptr_t address,
                                   size_t size, bool writes);

/* An address within the call that returns to `after`, and so on that call's source line. */
static inline uintptr_t site_address(uintptr_t after)
{
    return after - 1;
}

/* Enters without a call in the usual case, and else gives NULL. */
LEVEL_INLINE struct recorded_site *enter_quickly(struct hierarchy *hierarchy, uintptr_t address)
{
    if (__builtin_expect(
            !hierarchy || yoke_port_mutexes || __atomic_load_n(&yoke_profile_observer, __ATOMIC_RELAXED), 0))
        return NULL;
    yoke_port_mutexes = INSIDE;
    yoke_port_light_fence();
    struct recorded_site *site = *recorder_bucket(&hierarchy->recorder, address);
    if (__builtin_expect(site->address == address, 1))
        return site;
    yoke_port_mutexes = 0;
    return NULL;
}

LEVEL_INLINE void leave_quickly(void)
{
    yoke_port_light_fence();
    yoke_port_mutexes = 0;
}

LEVEL_INLINE void profile_access(const volatile void *address, size_t size, enum access access,
                                 uintptr_t after)
{
    struct hierarchy *hierarchy = yoke_profile_own;
    struct recorded_site *site = enter_quickly(hierarchy, site_address(after));
    if (!site)
        yoke_profile_access_slowly(address, size, access, after);
    else if (hierarchy_hit(hierarchy, site, (uintptr_t)address, size, access & ACCESS_WRITE))
        leave_quickly();
    else
        yoke_profile_access_and_leave(hierarchy, site, (uintptr_t)address, size, access & ACCESS_WRITE);
}

#pragma GCC visibility pop

#endif
