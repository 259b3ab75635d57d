/* For the tests of the DPU. They use the registers' addresses where that works, and else the accessors. */
#ifndef TESTS_COUNTERS_DPU_FIXTURES_H
#define TESTS_COUNTERS_DPU_FIXTURES_H

#include <dpu.h>

#include "check.h"

#ifdef DPU_REGISTER
#define GET(offset) DPU_REGISTER(offset)
#define PUT(offset, value) (DPU_REGISTER(offset) = (value))
#else
#define GET DPU_READ
#define PUT DPU_WRITE
#endif

#define MARK() __asm__ volatile("MARK")
#define DEBUGEV() __asm__ volatile("DEBUGEV")

#define FULL 0xFFFFFFFFu
#define EVENTS(value_register) (FULL - GET(value_register))
#define BETWEEN_MARKS                                                                                     \
    (DPU_SET(DP_TENM, DP_ON_MARK) | DPU_SET(DP_TENMP, DP_BY_USER_TASK) | DPU_SET(DP_TDM, DP_ON_DEBUGEV) | \
     DPU_SET(DP_TDMP, DP_BY_USER_TASK))
#define DATA_MISSES (BETWEEN_MARKS | DPU_SET(DP_CE, DP_DCACHE))

static inline void marked_misses(unsigned count)
{
    const volatile char *lines = fresh_lines(count);
    MARK();
    read_lines(lines, count);
    DEBUGEV();
}

static inline void count_interrupt(void *count)
{
    ++*(volatile uint32_t *)count;
}

static inline void attach_counting(int line, volatile uint32_t *count)
{
    CHECK_OK(dpu_epic_attach(line, count_interrupt, (void *)count));
    CHECK_OK(dpu_epic_enable(line, true));
}

/* The steps by which the chip's users profile a task's instruction cache. Its IDs are 0x5A and 0. */
static inline void profile_instruction_cache(void (*task)(void), uint32_t events[3])
{
    static volatile uint32_t interrupts;
    PUT(DP_TAC, 0);
    PUT(DP_RPID, 0x5A);
    PUT(DP_CR, DPU_SET(DP_TIDCM, 3) | DPU_SET(DP_DECA0, 2) | DPU_SET(DP_DECA1, 2) | DPU_SET(DP_DECA2, 2));
    attach_counting(DP_DEBUG_A, &interrupts);
    PUT(DP_TAC, DP_TCEN | DPU_SET(DP_CEG, 0) | DPU_SET(DP_CMODE, 0) | DPU_SET(DP_TENM, 1) |
                    DPU_SET(DP_TENMP, 1) | DPU_SET(DP_TDM, 1) | DPU_SET(DP_TDMP, 1));
    for (unsigned counter = 0; counter < 3; counter++)
        PUT(DP_VALUE(counter), FULL);

    for (uint16_t id = 0x59; id <= 0x5B; id++) {
        dpu_set_task_id(id, 0);
        MARK();
        task();
        DEBUGEV();
    }
    CHECK_EQUAL(GET(DP_SR), DP_MODELLED(0) | DP_MODELLED(1) | DP_MODELLED(2));
    for (unsigned counter = 0; counter < 3; counter++)
        events[counter] = EVENTS(DP_VALUE(counter));
    CHECK(!GET(DP_MR) && !interrupts);
}

#endif
