/* Event handlers, and the records of a context's stops. */
#include <pthread.h>
#include <stdlib.h>

#include "compat/spe/spe.h"

/* One event of one context. */
struct watch {
    struct watch *next;
    spe_event_unit_t unit;
};

struct handler {
    struct handler *next;
    struct watch *watches;
};

struct wait {
    spe_event_handler_ptr_t handler;
    spe_event_unit_t *units;
    int most;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct handler *handlers;

/* Ends a call that holds the lock. `error` is an errno, or 0. */
static int leave(int error)
{
    pthread_mutex_unlock(&lock);
    return error ? spe_fail(error) : 0;
}

/* Each finds the link to an entry, or else the NULL that ends the list. */
static struct handler **find_handler(spe_event_handler_ptr_t handler)
{
    struct handler **link = &handlers;
    while (*link && *link != handler)
        link = &(*link)->next;
    return link;
}

static struct watch **find_watch(struct handler *handler, spe_context_ptr_t spe, unsigned events)
{
    struct watch **link = &handler->watches;
    while (*link && !((*link)->unit.spe == spe && (*link)->unit.events & events))
        link = &(*link)->next;
    return link;
}

static void remove_watch(struct watch **link)
{
    struct watch *watch = *link;
    *link = watch->next;
    if (watch->unit.events == SPE_EVENT_SPE_STOPPED)
        watch->unit.spe->stop_watchers--;
    free(watch);
}

static void remove_watches(struct handler *handler, spe_context_ptr_t spe, unsigned events)
{
    for (struct watch **link; *(link = find_watch(handler, spe, events));)
        remove_watch(link);
}

static void drop_stop(spe_context_ptr_t spe)
{
    struct stop_record *record = spe->first_stop;
    spe->first_stop = record->next;
    free(record);
}

void yoke_spe_record_stop(spe_context_ptr_t spe, const spe_stop_info_t *info)
{
    if (!(spe->flags & SPE_EVENTS_ENABLE))
        return;
    pthread_mutex_lock(&lock);
    while (spe->first_stop && !spe->stop_watchers)
        drop_stop(spe);
    struct stop_record *record = spe->native ? malloc(sizeof *record) : NULL;
    if (record) {
        *record = (struct stop_record){.info = *info};
        *(spe->first_stop ? &spe->last_stop->next : &spe->first_stop) = record;
        spe->last_stop = record;
    }
    leave(0);
    yoke_offload_wake();
}

int spe_stop_info_read(spe_context_ptr_t spe, spe_stop_info_t *info)
{
    pthread_mutex_lock(&lock);
    if (!yoke_spe_native(spe))
        return leave(ESRCH);
    if (!info)
        return leave(EINVAL);
    if (!(spe->flags & SPE_EVENTS_ENABLE))
        return leave(ENOTSUP);
    if (!spe->first_stop)
        return leave(EAGAIN);
    *info = spe->first_stop->info;
    drop_stop(spe);
    return leave(0);
}

void yoke_spe_forget(spe_context_ptr_t spe)
{
    pthread_mutex_lock(&lock);
    for (struct handler *handler = handlers; handler; handler = handler->next)
        remove_watches(handler, spe, SPE_EVENT_ALL_EVENTS);
    while (spe->first_stop)
        drop_stop(spe);
    leave(0);
}

spe_event_handler_ptr_t spe_event_handler_create(void)
{
    struct handler *handler = calloc(1, sizeof *handler);
    pthread_mutex_lock(&lock);
    *find_handler(NULL) = handler;
    leave(handler ? 0 : ENOMEM);
    return handler;
}

int spe_event_handler_destroy(spe_event_handler_ptr_t handle)
{
    pthread_mutex_lock(&lock);
    struct handler **link = find_handler(handle);
    struct handler *handler = *link;
    if (!handler)
        return leave(ESRCH);
    *link = handler->next;
    while (handler->watches)
        remove_watch(&handler->watches);
    free(handler);
    leave(0);
    yoke_offload_wake();
    return 0;
}

/* Returns an errno, or 0. */
static int check_unit(spe_event_handler_ptr_t handler, const spe_event_unit_t *unit)
{
    if (!*find_handler(handler))
        return ESRCH;
    if (!unit || !unit->spe)
        return EINVAL;
    if (!yoke_spe_native(unit->spe))
        return ESRCH;
    bool possible = unit->spe->flags & SPE_EVENTS_ENABLE && unit->events &&
                    unit->events <= SPE_EVENT_ALL_EVENTS &&
                    !(unit->events & SPE_EVENT_TAG_GROUP && unit->spe->flags & SPE_MAP_PS);
    return possible ? 0 : ENOTSUP;
}

int spe_event_handler_register(spe_event_handler_ptr_t handler, spe_event_unit_t *unit)
{
    pthread_mutex_lock(&lock);
    int error = check_unit(handler, unit);
    if (error)
        return leave(error);
    struct watch **end = find_watch(handler, unit->spe, unit->events);
    if (*end)
        return leave(EEXIST);
    for (unsigned event = 1; event <= unit->events; event <<= 1) {
        if (!(unit->events & event))
            continue;
        struct watch *watch = malloc(sizeof *watch);
        if (!watch) {
            remove_watches(handler, unit->spe, unit->events);
            return leave(ENOMEM);
        }
        *watch = (struct watch){.unit = {event, unit->spe, unit->data}};
        *end = watch;
        end = &watch->next;
        unit->spe->stop_watchers += event == SPE_EVENT_SPE_STOPPED;
    }
    leave(0);
    yoke_offload_wake();
    return 0;
}

int spe_event_handler_deregister(spe_event_handler_ptr_t handler, spe_event_unit_t *unit)
{
    pthread_mutex_lock(&lock);
    int error = check_unit(handler, unit);
    if (error)
        return leave(error);
    for (unsigned event = 1; event <= unit->events; event <<= 1) {
        if (unit->events & event && !*find_watch(handler, unit->spe, event))
            return leave(ENOENT);
    }
    remove_watches(handler, unit->spe, unit->events);
    return leave(0);
}

static bool holds(const spe_event_unit_t *unit)
{
    if (unit->events == SPE_EVENT_SPE_STOPPED)
        return unit->spe->first_stop;
    if (unit->events == SPE_EVENT_TAG_GROUP)
        return unit->spe->finished_tags;
    int ready = yoke_context_ready(unit->spe->native);
    return ready > 0 && ready & (unit->events == SPE_EVENT_IN_MBOX ? YOKE_READY_IN : YOKE_READY_INTERRUPT);
}

/* What is reported goes to the end of the list, so that an event which stays cannot hide the others. */
static int collect(void *argument)
{
    const struct wait *wait = argument;
    pthread_mutex_lock(&lock);
    struct handler *handler = *find_handler(wait->handler);
    int count = handler ? 0 : YOKE_ERROR_BAD_HANDLE;
    if (handler) {
        struct watch *reported = NULL, **end = &reported, **link = &handler->watches;
        while (*link) {
            struct watch *watch = *link;
            if (count == wait->most || !holds(&watch->unit)) {
                link = &watch->next;
                continue;
            }
            wait->units[count++] = watch->unit;
            *link = watch->next;
            *end = watch;
            end = &watch->next;
        }
        *end = NULL;
        *link = reported;
    }
    leave(0);
    return count;
}

int spe_event_wait(spe_event_handler_ptr_t handler, spe_event_unit_t *units, int most, int milliseconds)
{
    if (!handler)
        return spe_fail(ESRCH);
    if (!units || most <= 0)
        return spe_fail(EINVAL);
    yoke_time deadline = milliseconds < 0 ? YOKE_FOREVER : yoke_after_ms((uint32_t)milliseconds);
    int count = yoke_offload_wait(collect, &(struct wait){handler, units, most}, deadline);
    return count == YOKE_ERROR_TIMEOUT ? 0 : yoke_spe_result(count);
}
