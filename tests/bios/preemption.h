/* The host sends an event or a message in each round, and waits for the answer of the task that it wakes.
 * Every stage has a less urgent task busy in another way, and never blocking. */
#ifndef TESTS_BIOS_PREEMPTION_H
#define TESTS_BIOS_PREEMPTION_H

enum stage {
    STAGE_IDLE, /* no busy task */
    STAGE_SPINNING,
    STAGE_MALLOC,
    STAGE_PRINTF,
    STAGE_MEMSET,
    STAGE_YOKE,
    STAGE_BURSTS, /* the urgent task itself spins, just after the core was idle */
    STAGES
};

enum {
    ROUNDS_PER_STAGE = 100,
    ROUNDS = STAGES * ROUNDS_PER_STAGE,
    EVENT_ID = 5
};

#endif
