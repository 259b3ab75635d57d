/* Shared among the counters' files, and with vendor interfaces that translate to them. */
#ifndef YOKE_COUNTERS_UNIT_H
#define YOKE_COUNTERS_UNIT_H

#include "counters/platform.h"
#include "counters/status_wire.h"

extern struct yoke_probe yoke_counter_probe;

struct callback {
    yoke_counter_callback *function;
    void *context;
    uint64_t served; /* of its alarm's times */
};

/* What the probe need not know of a counter. */
struct counter {
    yoke_counter handle;
    yoke_counter_task thread; /* that the meters are on, or all */
    bool is_in_scope;         /* the task that runs there is one that it counts */
    bool is_metering;         /* each meter's growth since its `last` is to be added */
    bool has_gap;
    bool was_read; /* while it ran */
    uint64_t first_dues[YOKE_COUNTER_EVENTS];
    struct meter meters[YOKE_COUNTER_EVENTS];
    struct callback callbacks[YOKE_COUNTER_EVENTS];
};

struct watch {
    yoke_counter_source source;
    uintptr_t pc; /* of its hits, if a meter can know */
    struct meter meter;
    struct callback callback;
};

struct yoke_counters {
    struct counter counters[YOKE_COUNTERS];
    struct watch watches[YOKE_WATCHES];
    struct callback flow_callback;
    struct callback raised_callback;
    struct probe_alarm raised;
    bool is_serving;
    yoke_counter_task last_task; /* of the scheduler's */
    /* A vendor interface's chance to change what the status shows. It must make no call. */
    void (*amend_status)(struct counter_row rows[COUNTER_ROWS]);
};

extern struct yoke_counters yoke_counters;

static inline bool is_metered(const struct probe_tally *tally)
{
    return tally->source > YOKE_SOURCE_MODEL && tally->source != YOKE_SOURCE_SCHEDULER;
}

#define COUNTER_HANDLE_INDEXES 16u /* above them, a handle has a generation */

static inline unsigned counter_index(yoke_counter counter)
{
    return counter % COUNTER_HANDLE_INDEXES;
}

/* Every call is between these two, which nest. The outermost pair holds the probe, brings the measured totals
 * up to date before, and afterwards the meters and the status. */
enum leaving {
    LEAVE_AND_SERVE,
    LEAVE_AND_SERVE_LATER, /* no callback may run here */
    LEAVE_QUIETLY          /* the same, and the status stays */
};
void yoke_counters_enter(void);
void yoke_counters_leave(enum leaving how);

static inline int yoke_counters_leave_with(int result)
{
    yoke_counters_leave(LEAVE_AND_SERVE);
    return result;
}

/* Has a callback, which is always the same, run as if a threshold had been reached. Needs the enter. */
void yoke_counters_raise(yoke_counter_callback *callback);

/* These need the lock. */
void yoke_counters_note_task(void);
void yoke_counters_show(void);
void yoke_counters_forget(void);

/* The program's own yoke_probe_reach. */
void *yoke_counters_reach(uint64_t address, uint64_t size);

#endif
