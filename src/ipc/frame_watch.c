/* Events for freed frames. It is a file apart so that firmware which only frees does not link events. */
#include <yoke/event.h>
#include <yoke/wait.h>

#include "ipc/event.h"
#include "ipc/frame_pool.h"

#define PATIENCE_MILLISECONDS 100

static yoke_listener sweeps;
static bool ids_in_use[YOKE_EVENTS];

/* Passes the supervisor's event on as one of this core's, which is what programs can listen to. */
static void on_sweep(int sender, unsigned swept, uint32_t payload, void *context)
{
    (void)sender, (void)swept, (void)payload, (void)context;
    for (unsigned id = 0; id < YOKE_EVENTS; id++) {
        if (__atomic_load_n(&ids_in_use[id], __ATOMIC_RELAXED))
            yoke_event_post((int)yoke_local.core, id, YOKE_NO_HANDLE);
    }
}

int yoke_frame_watch(yoke_frame_pool pool, unsigned id, bool watch)
{
    struct frame_visit visit;
    int result = id < YOKE_EVENTS ? frame_enter_pool(&visit, pool) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    struct yoke_wire_frame_user *own = visit.pool->own;
    if (yoke_peek(&own->watch_event) != YOKE_EVENTS + id) {
        frame_leave(&visit); /* the events' lock comes first */
        __atomic_store_n(&ids_in_use[id], true, __ATOMIC_RELAXED);
        result = yoke_events_hear_supervisor(&sweeps, YOKE_WIRE_EVENT_SWEPT, on_sweep);
        if ((result < 0 && result != YOKE_ERROR_EXISTS) || (result = frame_enter_pool(&visit, pool)) < 0)
            return result;
        yoke_poke(&own->watch_event, YOKE_EVENTS + id);
        yoke_poke(&visit.pool->wire->watched, true);
        frame_thorough_fence(visit.pool); /* those who free fence for themselves once they see the hint */
    }
    yoke_store(&own->watches, yoke_peek(&own->watches) + (watch ? 1 : UINT32_MAX));
    yoke_port_fence(); /* `watches` before the caller's look at the pool */
    frame_leave(&visit);
    return YOKE_OK;
}

/* This core's own callback may be unable to run until the caller returns. */
static void tell_core(int core, unsigned id, yoke_frame_pool pool)
{
    int result = yoke_event_offer(core, id, pool, YOKE_NO_WAIT);
    if (result == YOKE_ERROR_TIMEOUT && core != (int)yoke_local.core)
        result = yoke_event_offer(core, id, pool, yoke_after_ms(PATIENCE_MILLISECONDS));
    if (result == YOKE_ERROR_TIMEOUT)
        yoke_event_post(core, id, YOKE_NO_HANDLE);
}

/* Leaves the pool first, because sending takes a lock that comes before a pool's. */
YOKE_COLD void leave_and_tell(const struct frame_visit *visit)
{
    struct yoke_wire_frame_pool *wire = visit->pool->wire;
    uint32_t user_bytes = visit->pool->shape.user_bytes;
    yoke_frame_pool pool = visit->pool->handle;
    frame_leave(visit);
    yoke_port_fence(); /* the free before `watches` */
    for (uint32_t member = yoke_members_used(); member--;) {
        const struct yoke_wire_frame_user *user = yoke_frame_user(wire, user_bytes, member);
        if (yoke_load(&user->watches))
            tell_core((int)yoke_peek(&yoke_member(member)->core), yoke_peek(&user->watch_event) % YOKE_EVENTS,
                      pool);
    }
}

int yoke_frame_free_and_tell(yoke_frame *frame)
{
    struct frame_visit visit;
    int result = frame_enter(&visit, frame);
    if (YOKE_UNLIKELY(result < 0))
        return result;
    frame_free_entered(&visit); /* its fence also comes before `watched` */
    if (YOKE_UNLIKELY(yoke_peek(&visit.pool->wire->watched)))
        leave_and_tell(&visit);
    else
        frame_leave(&visit);
    return YOKE_OK;
}
