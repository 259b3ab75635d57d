/* How a member shows its counters to `yoke status`, in the `counters` of its part of the area. */
#ifndef YOKE_COUNTERS_STATUS_WIRE_H
#define YOKE_COUNTERS_STATUS_WIRE_H

#include <yoke/counter.h>

#include "base/wire.h"

/* Why a counter may not show what its user expects. */
enum counter_cause {
    CAUSE_NOT_ENABLED,
    CAUSE_TASK_MISMATCH,
    CAUSE_NO_START,
    CAUSE_WRONG_EVENT,
    CAUSE_NO_SOURCE,
    CAUSE_EXPIRED,
    CAUSE_EVENT_ABSENT,
    CAUSE_STOPPED_BY_ANOTHER,
    CAUSE_NOT_ROUTED,
    CAUSE_NO_HANDLER,
    CAUSE_THRESHOLD_NOT_REACHED,
    CAUSE_FLAG_NOT_CLEARED,
    CAUSE_WRAPPED,
    CAUSE_ACCUMULATED,
    CAUSE_READ_WHILE_RUNNING,
    COUNTER_CAUSES
};

#define CAUSE_BIT(name) (1u << CAUSE_##name)

enum counter_state {
    COUNTER_UNUSED,
    COUNTER_IDLE,
    COUNTER_COUNTING,
    COUNTER_FROZEN,
    COUNTER_STOPPED /* plus the trigger that did it: a watch channel, the mark, or a call */
};

/* The first YOKE_COUNTERS rows are the counters'. The rest are for a vendor interface. */
#define COUNTER_ROWS 16u

/* Copied to and from the area word by word. */
struct counter_row {
    char name[YOKE_COUNTER_NAME_MAX];
    uint8_t figures[YOKE_COUNTER_EVENTS]; /* the event times FIGURE_SOURCES, plus the source */
    uint8_t state;
    uint32_t causes; /* a bit each */
};

#define FIGURE_SOURCES 8u
_Static_assert(YOKE_SOURCES <= FIGURE_SOURCES && YOKE_COUNT_KINDS * FIGURE_SOURCES <= 256,
               "a figure is a byte");

union counter_rows {
    struct counter_row rows[COUNTER_ROWS];
    uint32_t words[YOKE_WIRE_COUNTER_WORDS];
};
YOKE_WIRE_SIZE(union counter_rows, YOKE_WIRE_COUNTER_WORDS * sizeof(yoke_word));

#endif
