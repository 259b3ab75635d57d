/* All that has to follow the program step by step: totals, thresholds, watches and the trace buffer. On
 * firmware the emulator's plugin changes it between two instructions, so its layout is the same everywhere.
 */
#ifndef YOKE_COUNTERS_PROBE_H
#define YOKE_COUNTERS_PROBE_H

#include <yoke/counter.h>

#include "counters/source.h"

#define YOKE_PROBE_VERSION 0x70726F01u

/* The triggers are the watch channels and these. */
enum {
    TRIGGER_MARK = YOKE_WATCHES,
    TRIGGER_CALL
};

/* Something that has a callback. */
struct probe_alarm {
    uint64_t times;
    uint64_t pc;
};

struct probe_tally {
    uint64_t total;
    uint64_t due; /* the total that reaches the threshold, or 0 */
    uint64_t every;
    struct probe_alarm alarm;
    uint8_t event, source;
    uint8_t freezes, interrupts;
    uint32_t reserved;
};

/* Flags here are bytes, since the plugin cannot rely on a bool's being 0 or 1. */
struct probe_counter {
    struct probe_tally tallies[YOKE_COUNTER_EVENTS];
    uint64_t task;
    uint32_t label, label_mask;
    char name[YOKE_COUNTER_NAME_MAX];
    uint32_t regions;
    uint8_t start_on, stop_on;
    uint8_t anyone_starts, anyone_stops;
    uint8_t in_snapshots;
    uint8_t is_frozen;
    uint8_t stopped_by;
    uint8_t saw_own_task, saw_other_task; /* while it ran, or at a trigger */
    uint8_t reserved[3];
};

struct probe_watch {
    uint64_t address, size;
    struct probe_alarm alarm;
    uint8_t kinds; /* 0 unless the model serves it */
    uint8_t takes_snapshot, interrupts;
    uint8_t reserved[5];
};

struct probe_flow {
    uint64_t records; /* the program's address for them, or 0 */
    uint64_t written, lost;
    uint64_t task;
    uint64_t block_end; /* of the last block */
    struct probe_alarm alarm;
    uint32_t capacity, alert_at;
    uint8_t wraps, jumps, snapshots_at_jumps, interrupts;
    uint32_t reserved;
};

struct yoke_probe {
    uint32_t version;
    uint32_t is_fed;        /* a step has come */
    uint32_t is_held;       /* the library is at work, and its steps are not the program's */
    uint32_t needs_serving; /* a callback is due */
    uint32_t has_rung;
    uint32_t ticks; /* ring now and then, for a threshold that only the core can see */
    uint32_t steps;
    uint32_t has_meters_read;         /* the measured totals are up to date */
    uint32_t open, running, watching; /* a bit for each counter or channel */
    uint32_t label;
    uint64_t task;
    struct probe_counter counters[YOKE_COUNTERS];
    struct probe_watch watches[YOKE_WATCHES];
    struct probe_flow flow;
};
_Static_assert(sizeof(struct yoke_probe) == 2208 && sizeof(yoke_flow_record) == 48,
               "firmware and the plugin share the probe");
_Static_assert(sizeof(struct yoke_probe) <= YOKE_PROBE_BYTES_MAX, "the plugin maps no more");

/* NOLINTBEGIN(bugprone-macro-parentheses): `number` is declared */
#define FOR_EACH_BIT(number, bits, limit)                                     \
    for (unsigned number = 0; number < (limit) && (bits) >> number; number++) \
        if ((bits) >> number & 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool probe_is_for_this_task(const struct yoke_probe *probe, const struct probe_counter *counter)
{
    return (!counter->task || counter->task == probe->task) &&
           !((probe->label ^ counter->label) & counter->label_mask);
}

static inline bool probe_is_counting(const struct yoke_probe *probe, unsigned index)
{
    return probe->running >> index & 1 && !probe->counters[index].is_frozen;
}

bool yoke_probe_models(unsigned event);

void yoke_probe_add(struct yoke_probe *probe, struct probe_counter *counter, struct probe_tally *tally,
                    uint64_t amount, uint64_t pc);
void yoke_probe_start(struct yoke_probe *probe, unsigned index);
void yoke_probe_stop(struct yoke_probe *probe, unsigned index, unsigned trigger);

/* Starts and stops the counters that listen to it. One that may do both changes over. */
void yoke_probe_trigger(struct yoke_probe *probe, unsigned trigger, bool may_start, bool may_stop);

/* The channels that a step hits, and what a hit does. */
uint32_t yoke_probe_match(const struct yoke_probe *probe, const struct yoke_step *step);
void yoke_probe_hit(struct yoke_probe *probe, unsigned channel, uint64_t pc, yoke_probe_reach *reach);

void yoke_probe_record(struct yoke_probe *probe, const yoke_flow_record *record, yoke_probe_reach *reach);
void yoke_probe_snapshot(struct yoke_probe *probe, unsigned channel, uint64_t pc, yoke_probe_reach *reach);

/* yoke_probe_step() for a caller that holds the probe. */
void yoke_probe_follow(struct yoke_probe *probe, const struct yoke_step *step, yoke_probe_reach *reach);

#endif
