/* Counters, thresholds, address watches and a trace buffer for one member. docs/counters.md says which source
 * has which event.
 *
 * None of this needs yoke_attach(), but `yoke status` shows only the counters of attached members. No call
 * waits, and all are interrupt-safe. A child of fork() starts with no counters and no watches.
 *
 * Callbacks are interrupts: they run on top of the program, one at a time, and must not wait. With a task
 * scheduler they are among its interrupts. Otherwise, on Linux, they run on the thread that caused them,
 * perhaps in a handler of SIGPROF. One that has begun on another thread may outlast the call that removes it.
 */
#ifndef YOKE_COUNTER_H
#define YOKE_COUNTER_H

#include <yoke/error.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_COUNTERS 10 /* open at a time */
#define YOKE_COUNTER_EVENTS 3
#define YOKE_COUNTER_NAME_MAX 8
#define YOKE_WATCHES 6

/* For each cache, accesses = misses + hits + prefetch hits. */
typedef enum yoke_counter_event {
    YOKE_COUNT_NOTHING,
    YOKE_COUNT_CYCLES,
    YOKE_COUNT_INSTRUCTIONS,
    YOKE_COUNT_BRANCH_MISSES,
    YOKE_COUNT_PROCESSOR_TIME, /* nanoseconds */
    YOKE_COUNT_PAGE_FAULTS,
    YOKE_COUNT_TASK_SWITCHES, /* of the task scheduler; for one task, those to it */
    YOKE_COUNT_STALL_CYCLES,  /* waiting for either bus */
    YOKE_COUNT_DATA_ACCESSES,
    YOKE_COUNT_DATA_MISSES,
    YOKE_COUNT_DATA_HITS,
    YOKE_COUNT_DATA_PREFETCH_HITS,
    YOKE_COUNT_DATA_CONFLICT_MISSES, /* a fully associative cache would have had the line */
    YOKE_COUNT_DATA_THRASHES,        /* misses that pushed another line out */
    YOKE_COUNT_DATA_L2_ACCESSES,
    YOKE_COUNT_DATA_L2_MISSES,
    YOKE_COUNT_DATA_L2_HITS,
    YOKE_COUNT_DATA_BUS1_CYCLES, /* transfers between the first level and the L2 */
    YOKE_COUNT_DATA_BUS2_CYCLES, /* transfers to and from memory */
    YOKE_COUNT_FETCH_ACCESSES,   /* the same for the instruction cache */
    YOKE_COUNT_FETCH_MISSES,
    YOKE_COUNT_FETCH_HITS,
    YOKE_COUNT_FETCH_PREFETCH_HITS,
    YOKE_COUNT_FETCH_CONFLICT_MISSES,
    YOKE_COUNT_FETCH_THRASHES,
    YOKE_COUNT_FETCH_L2_ACCESSES,
    YOKE_COUNT_FETCH_L2_MISSES,
    YOKE_COUNT_FETCH_L2_HITS,
    YOKE_COUNT_FETCH_BUS1_CYCLES,
    YOKE_COUNT_FETCH_BUS2_CYCLES,
    YOKE_COUNT_KINDS
} yoke_counter_event;

typedef enum yoke_counter_source {
    YOKE_SOURCE_NONE,
    YOKE_SOURCE_MODEL,    /* the cache model; all the others measure */
    YOKE_SOURCE_HARDWARE, /* the processor's counters or breakpoints, through perf_event_open() */
    YOKE_SOURCE_KERNEL,   /* Linux's own counts, through the same */
    YOKE_SOURCE_CLOCK,    /* firmware's cycle counter, which under QEMU is the emulator's */
    YOKE_SOURCE_SCHEDULER,
    YOKE_SOURCES
} yoke_counter_source;

typedef enum yoke_counter_source_choice {
    YOKE_ANY_SOURCE,
    YOKE_MEASURED_ONLY,
    YOKE_MODELLED_ONLY
} yoke_counter_source_choice;

/* "data misses", and "modelled" or "measured (kernel)". Never NULL. */
const char *yoke_counter_event_text(yoke_counter_event event);
const char *yoke_counter_source_text(yoke_counter_source source);

/* Tasks */

/* Names a task of the scheduler, or else a thread. */
typedef uintptr_t yoke_counter_task;
#define YOKE_ALL_TASKS 0u
yoke_counter_task yoke_counter_this_task(void);

/* Gives the calling task a number of the program's choice, by which counters can pick it. It starts as 0. */
void yoke_counter_label_task(uint32_t label);

/* Counters */

/* What starts or stops a counter, besides the calls; combine them with |. */
#define YOKE_ON_WATCH(channel) (1u << (channel))
#define YOKE_ON_MARK (1u << YOKE_WATCHES) /* yoke_mark_begin() starts, and yoke_mark_end() stops */

typedef struct yoke_counter_config {
    yoke_counter_event events[YOKE_COUNTER_EVENTS]; /* one, or a group that starts and stops together */
    yoke_counter_source_choice source;
    const char *name; /* for `yoke status` and snapshots; by default the counter's place in the table */
    yoke_counter_task task;
    /* Counts only for tasks whose label equals `label` in the bits of `label_mask`. For a measured event they
     * must also be on the thread that opens the counter, unless `task` names another. */
    uint32_t label, label_mask;
    unsigned start_on, stop_on;
    bool anyone_starts, anyone_stops; /* also the marks and hits of tasks that are not counted */
    bool not_in_snapshots;
} yoke_counter_config;

typedef uint32_t yoke_counter; /* never 0 */

/* Gives a stopped counter with totals of zero. Fails with YOKE_ERROR_UNSUPPORTED if no source here has one of
 * the events, _LIMIT, _TOO_BIG (the name), _NOT_FOUND (the thread has ended), _SYSTEM or _ARGUMENT. */
int yoke_counter_open(const yoke_counter_config *config, yoke_counter *counter);

/* These and all other calls that take a counter fail with YOKE_ERROR_BAD_HANDLE once it is closed. Regions
 * add up until the reset, which also begins each threshold anew. */
int yoke_counter_close(yoke_counter counter);
int yoke_counter_start(yoke_counter counter);
int yoke_counter_stop(yoke_counter counter);
int yoke_counter_reset(yoke_counter counter);

/* The two ends of a marked region, for all counters with YOKE_ON_MARK. Regions do not nest. */
void yoke_mark_begin(void);
void yoke_mark_end(void);

typedef struct yoke_counter_reading {
    uint64_t totals[YOKE_COUNTER_EVENTS];
    yoke_counter_source sources[YOKE_COUNTER_EVENTS]; /* YOKE_SOURCE_NONE where there is no event */
    uint64_t thresholds_reached[YOKE_COUNTER_EVENTS];
    uint32_t regions; /* how often it has been started since the reset */
    bool is_counting;
} yoke_counter_reading;

/* Works while the counter runs. Fails with YOKE_ERROR_SYSTEM if the kernel took a hardware counter away for
 * part of the time since the reset. */
int yoke_counter_read(yoke_counter counter, yoke_counter_reading *reading);

/* Thresholds */

typedef struct yoke_counter_alert {
    unsigned index; /* of the event in its group, or the watch's channel */
    uint64_t times; /* above 1 if it happened again before the callback could run */
    uint64_t total; /* of the event or of the hits, now */
    uintptr_t pc;   /* where it last happened, or 0 if the source does not say */
} yoke_counter_alert;

typedef void yoke_counter_callback(const yoke_counter_alert *alert, void *context);

typedef struct yoke_threshold {
    uint64_t after; /* this many more events */
    uint64_t every; /* and then again after each this many; 0 for one shot */
    bool freezes;   /* a one-shot that holds the whole group still, until a reset or a new threshold */
    yoke_counter_callback *callback; /* or NULL */
    void *context;
} yoke_threshold;

/* Replaces the threshold of one event of the group; NULL removes it. Fails with YOKE_ERROR_ARGUMENT, or
 * _UNSUPPORTED if the event's source cannot interrupt. */
int yoke_counter_set_threshold(yoke_counter counter, unsigned index, const yoke_threshold *threshold);

/* Watches */

enum {
    YOKE_WATCH_READ = 1,
    YOKE_WATCH_WRITE = 2,
    YOKE_WATCH_EXECUTE = 4 /* goes alone */
};

typedef struct yoke_watch_config {
    uintptr_t address; /* of data, or of a function */
    size_t size;       /* 0 means 1 */
    unsigned kinds;
    yoke_counter_source_choice source;
    bool takes_snapshot;
    yoke_counter_callback *callback; /* or NULL */
    void *context;
} yoke_watch_config;

/* Sets a channel, whose hits start at zero, and returns its yoke_counter_source; NULL clears it. After a
 * failure the channel is clear. Fails with YOKE_ERROR_ARGUMENT, _LIMIT (the processor's breakpoints are
 * taken), _SYSTEM, or _UNSUPPORTED: without the model, data must be 1, 2, 4 or 8 aligned bytes and include
 * writes, and code one address. */
int yoke_watch_set(unsigned channel, const yoke_watch_config *config);

/* Returns the channel's yoke_counter_source. Fails with YOKE_ERROR_ARGUMENT, or _STATE if it is clear. */
int yoke_watch_hits(unsigned channel, uint64_t *hits);

/* The trace buffer */

typedef enum yoke_flow_kind {
    YOKE_FLOW_JUMP = 1, /* from the block that ends before `pc`; values: where to, and the task */
    YOKE_FLOW_SNAPSHOT, /* of the counter `name`; values: its totals */
    YOKE_FLOW_NOTE      /* values[0] is the program's */
} yoke_flow_kind;

/* In a snapshot that the emulator takes, for an event that only the core itself can read. */
#define YOKE_NO_FIGURE UINT64_MAX

typedef struct yoke_flow_record {
    uint32_t kind;
    uint8_t sources[YOKE_COUNTER_EVENTS]; /* of the values */
    uint8_t channel;                      /* that took the snapshot, or YOKE_WATCHES */
    char name[YOKE_COUNTER_NAME_MAX];     /* not terminated if it fills the field */
    uint64_t pc;
    uint64_t values[YOKE_COUNTER_EVENTS];
} yoke_flow_record;

typedef struct yoke_flow_config {
    yoke_flow_record *records; /* the caller's again after yoke_flow_stop() */
    uint32_t capacity;
    bool wraps; /* overwrites the oldest; otherwise a full buffer loses the newest */
    bool jumps; /* records each change of flow, which needs the model */
    bool snapshots_at_jumps;
    yoke_counter_task task; /* whose jumps */
    uint32_t alert_at;      /* the callback runs when this many places are filled, on each lap; 0 for never */
    yoke_counter_callback *callback;
    void *context;
} yoke_flow_config;

/* Starts an empty buffer in place of the last. Fails with YOKE_ERROR_ARGUMENT or _UNSUPPORTED. */
int yoke_flow_start(const yoke_flow_config *config);
void yoke_flow_stop(void);

/* Add a record for each open counter, or a note. They fail with YOKE_ERROR_STATE without a buffer. */
int yoke_flow_snapshot(void);
int yoke_flow_note(uint64_t value);

typedef struct yoke_flow_progress {
    uint64_t written; /* the next record goes to records[written % capacity] */
    uint64_t lost;
    uint64_t alerts;
} yoke_flow_progress;

/* Of the last buffer that was started. */
yoke_flow_progress yoke_flow_get_progress(void);

YOKE_END_DECLARATIONS

#endif
