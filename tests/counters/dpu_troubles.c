/* Each case makes one mistake with counter A0, and checks what the registers show of it. The program then
 * adds a name and stays, so that troubles.sh can ask `yoke status` for the cause. */
#include "dpu_fixtures.h"

static volatile uint32_t interrupts, word;

static void set_up(uint32_t control, uint32_t value)
{
    PUT(DP_CA0C, control);
    PUT(DP_CA0V, value);
}

static void route_and_attach(void)
{
    PUT(DP_CR, DPU_SET(DP_DECA0, DP_DEBUG_A));
    attach_counting(DP_DEBUG_A, &interrupts);
}

static void check_no_count(void)
{
    MARK();
    miss(100);
    CHECK(!(GET(DP_SR) & DP_ENCA0));
    DEBUGEV();
    CHECK_EQUAL(GET(DP_CA0V), FULL);
}

static void nothing_wrong(void)
{
    set_up(DATA_MISSES, FULL);
    marked_misses(100);
    CHECK_WITHIN(EVENTS(DP_CA0V), 100, 110);
}

/* It does not count. */

static void not_enabled(void)
{
    set_up(DATA_MISSES & ~DP_CENM, FULL);
    check_no_count();
}

static void task_mismatch(void)
{
    PUT(DP_RPID, 0x5A);
    PUT(DP_CR, DPU_SET(DP_TIDCM, DP_BOTH_IDS));
    dpu_set_task_id(0x5A, 0x5A); /* but DP_RDID is still 0 */
    set_up(DATA_MISSES, FULL);
    check_no_count();
}

static void no_start(void)
{
    set_up(DATA_MISSES, FULL);
    miss(100);
    DEBUGEV();
    CHECK_EQUAL(GET(DP_CA0V), FULL);
}

static void wrong_event(void)
{
    set_up(BETWEEN_MARKS | DPU_SET(DP_CE, 31), FULL);
    marked_misses(100);
    CHECK_EQUAL(GET(DP_SR), DP_FAULTY(0));
}

/* The value is frozen. */

static void expired(void)
{
    route_and_attach();
    set_up(DATA_MISSES, 50);
    MARK();
    miss(100);
    AWAIT(interrupts == 1);
    CHECK(!(GET(DP_SR) & DP_ENCA0) && GET(DP_MR) == DP_DRCA0 && GET(DP_CA0V) == 0);
}

static void event_absent(void)
{
    marked_misses(0); /* leaves nothing in the region for the L2 to miss */
    set_up(BETWEEN_MARKS | DPU_SET(DP_CE, DP_L2_DATA), FULL);
    PUT(DP_CB0C, BETWEEN_MARKS | DPU_SET(DP_CE, DP_CLOCK));
    for (int turn = 0; turn < 2; turn++) {
        PUT(DP_CA0V, FULL);
        PUT(DP_CB0V, FULL);
        marked_misses(0);
    }
    CHECK(EVENTS(DP_CA0V) == 0 && EVENTS(DP_CB0V) > 0);
}

static void stopped_by_another(void)
{
    PUT(EDCA_REF(3), (uint32_t)(uintptr_t)&word);
    PUT(EDCA_CTRL(3), EDCA_WRITE);
    set_up((DATA_MISSES & ~DP_CDM) | DPU_SET(DP_CDM, DP_ON_EDCA0 + 3), FULL);
    MARK();
    miss(100);
    word = 1;
    miss(100);
    DEBUGEV();
    CHECK_WITHIN(EVENTS(DP_CA0V), 100, 110);
}

/* No interrupt comes. */

static void not_routed(void)
{
    attach_counting(DP_DEBUG_A, &interrupts);
    set_up(DATA_MISSES, 50);
    marked_misses(100);
    CHECK(GET(DP_MR) == DP_DRCA0 && !interrupts);
}

static void no_handler(void)
{
    route_and_attach();
    CHECK_OK(dpu_epic_enable(DP_DEBUG_A, false));
    set_up(DATA_MISSES, 50);
    marked_misses(100);
    CHECK(GET(DP_MR) == DP_DRCA0 && !interrupts);
    CHECK_OK(dpu_epic_enable(DP_DEBUG_A, true));
    AWAIT(interrupts == 1); /* it was pending */
    CHECK_OK(dpu_epic_attach(DP_DEBUG_A, NULL, NULL));
}

static void zero_not_reached(void)
{
    route_and_attach();
    set_up(DATA_MISSES, 1000);
    marked_misses(100);
    CHECK(!GET(DP_MR) && !interrupts);
}

static void flag_not_cleared(void)
{
    route_and_attach();
    for (int turn = 0; turn < 2; turn++) {
        set_up(DATA_MISSES, 50);
        marked_misses(100);
        AWAIT(interrupts);
    }
    CHECK(GET(DP_CA0V) == 0 && interrupts == 1);
}

/* The numbers are wrong. */

static void wrapped(void)
{
    route_and_attach();
    set_up(DATA_MISSES | DPU_SET(DP_CMODE, DP_TRACE), 50);
    marked_misses(100);
    CHECK(GET(DP_CA0V) > 50 && GET(DP_MR) == DP_DRCA0);
    CHECK_WITHIN(50 - GET(DP_CA0V), 100, 130);
}

static void accumulated(void)
{
    set_up(DATA_MISSES, FULL);
    marked_misses(100);
    marked_misses(100);
    CHECK_WITHIN(EVENTS(DP_CA0V), 200, 220);
}

static void read_while_running(void)
{
    set_up(DATA_MISSES, FULL);
    MARK();
    miss(100);
    CHECK_WITHIN(EVENTS(DP_CA0V), 100, 115);
    miss(100);
    DEBUGEV();
}

int main(int count, char **arguments)
{
    static const struct test_case cases[] = {
        CASE(nothing_wrong), CASE(not_enabled), CASE(task_mismatch),      CASE(no_start),
        CASE(wrong_event),   CASE(expired),     CASE(event_absent),       CASE(stopped_by_another),
        CASE(not_routed),    CASE(no_handler),  CASE(zero_not_reached),   CASE(flag_not_cleared),
        CASE(wrapped),       CASE(accumulated), CASE(read_while_running),
    };
    CHECK(count == 2 && RUN_CASES(cases, count, arguments) == EXIT_SUCCESS);
    CHECK_OK(yoke_name_add(arguments[1], NULL, 0));
    yoke_sleep_until(yoke_after_ms(100000));
    return 0;
}
