/* Cores going down and up. The supervisor counts each core's changes, and posts an event as a hint. */
#include <yoke/recovery.h>

#include "base/wait.h"
#include "ipc/event.h"

#define CHANGES_MAX (1u << 20) /* a count that is further ahead has been overwritten */

static struct {
    yoke_listener listener;
    yoke_life_callback *callback;
    uint32_t seen[YOKE_CORES_MAX];
} watch;

static uint32_t boot_of(uint32_t changes)
{
    return (changes + 1) / 2;
}

int yoke_core_life(int core, yoke_life *life)
{
    if ((uint32_t)core >= yoke_local.layout.cores || !life)
        return YOKE_ERROR_ARGUMENT;
    const struct yoke_wire_core *wire = yoke_core_at((uint32_t)core);
    uint32_t changes = yoke_load(&wire->changes);
    uint32_t state = yoke_peek(&wire->state);
    if (state > YOKE_CORE_HALTED)
        return YOKE_ERROR_CORRUPT;
    *life = (yoke_life){changes % 2, boot_of(changes), (yoke_core_state)state, yoke_peek(&wire->undelivered)};
    return YOKE_OK;
}

static bool is_watching(void)
{
    return yoke_peek(&yoke_local.self->listens[yoke_local.layout.cores]) >> YOKE_WIRE_EVENT_LIFE & 1;
}

static void catch_up(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)payload;
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++) {
        uint32_t *seen = &watch.seen[core];
        for (uint32_t left = yoke_load(&yoke_core_at(core)->changes) - *seen;
             left - 1 < CHANGES_MAX && is_watching(); left--) {
            uint32_t changes = ++*seen;
            watch.callback((int)core, changes % 2, boot_of(changes), context);
        }
    }
}

int yoke_cores_watch(yoke_life_callback *callback, void *context)
{
    if (!yoke_local.header)
        return YOKE_ERROR_NOT_ATTACHED;
    if (!callback)
        return YOKE_ERROR_ARGUMENT;
    if (is_watching())
        return YOKE_ERROR_EXISTS;
    watch.callback = callback;
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++)
        watch.seen[core] = yoke_load(&yoke_core_at(core)->changes);
    return yoke_events_listen_to_supervisor(&watch.listener, YOKE_WIRE_EVENT_LIFE, catch_up, context);
}

int yoke_cores_unwatch(void)
{
    return yoke_event_unlisten(&watch.listener);
}

void yoke_alive(void)
{
    yoke_show_life();
}
