/* What the two sides of the port self-test share. They use port.h alone, since Yoke itself needs a good port.
 */
#ifndef SELFTEST_EXCHANGE_H
#define SELFTEST_EXCHANGE_H

#include "base/wire.h"

#define EXCHANGE_REGION 1
#define EXCHANGE_MARK 0x5E1F7E57u /* in the region's first and last word before the core starts */
#define HOST_MEMBER 0u
#define ALL_CHANNELS UINT32_MAX
#define MILLISECOND UINT64_C(1000000)

/* The pattern starts and ends inside cache lines, and spans several. */
#define PATTERN_WORDS 128u
#define PATTERN_FIRST 7u
#define PATTERN_END 98u

#define RACE_ROUNDS 4096u

enum step {
    STEP_ECHO,
    STEP_PATTERN,
    STEP_CLOCK_ORDER,
    STEP_CLOCK_READ,
    STEP_DEADLINE,
    STEP_TICKET,
    STEP_EARLY_RING,
    STEP_SLEEP,
    STEP_RING_HOST,
    STEP_HANDLER,
    STEP_RING_SELF,
    STEP_LOCK,
    STEP_SLEEP_IN_LOCK,
    STEP_SLEEP_IN_HANDLER,
    STEP_DETACH,
    STEP_RACE,
    STEPS
};

/* What the core finds by itself. Those up to FLAW_MAP_OUTSIDE it can only report as its exit status. */
enum flaw {
    FLAW_NONE,
    FLAW_ATTACH,
    FLAW_MAP,
    FLAW_MAP_OUTSIDE,
    FLAW_INVALIDATE_RANGE,
    FLAW_CLOCK_ZERO,
    FLAW_CLOCK_BACK,
    FLAW_SERVE,
    FLAW_LOCK_OPEN,
    FLAW_LOCK_NESTING,
    FLAW_SLEEP_RUNS_HANDLER,
    FLAW_HANDLER_NESTED,
    FLAW_DETACH,
    FLAWS
};

/* The host writes a command: a serial number times STEPS, plus the step. The core copies it to `done` when it
 * has finished. In steps with a second half it first copies it to `ready`, and the host then rings or says
 * `go`. */
struct exchange {
    YOKE_LINE yoke_word mark;
    yoke_word command;
    yoke_word go;
    YOKE_LINE yoke_word alive;
    yoke_word ready;
    yoke_word done;
    yoke_word flaw;
    yoke_word time_low;
    yoke_word time_high;
    YOKE_LINE yoke_word pattern[PATTERN_WORDS];
    YOKE_LINE yoke_word host_round;
    YOKE_LINE yoke_word core_round;
    YOKE_LINE yoke_word core_saw[RACE_ROUNDS]; /* host_round, after each store to core_round */
};

#endif
