/* Gates of both methods. */
#include "harness/harness.h"

static void close_gate(yoke_handle gate)
{
    yoke_gate_close(gate); /* a member that has left and come back no longer has it open */
}

static void with_each_method(void (*body)(yoke_gate))
{
    for (yoke_gate_method method = YOKE_GATE_AUTOMATIC; method <= YOKE_GATE_SOFTWARE; method += 2) {
        yoke_gate gate = YOKE_NO_HANDLE;
        if (role == C)
            CHECK_OK(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = method}, &gate));
        gate = share(C, gate);
        if (role != C)
            CHECK_OK(yoke_gate_open_handle(gate));
        after_case(close_gate, gate);
        body(gate);
        meet();
    }
}

static uint32_t waiting_at(yoke_gate gate)
{
    yoke_gate_info info;
    CHECK_OK(yoke_gate_describe(gate, &info));
    return info.waiting;
}

static void count_together(yoke_gate gate)
{
    enum {
        ROUNDS = 500
    };
    volatile uint32_t *counter = scratch();
    if (role == A)
        *counter = 0;
    meet();
    for (int round = 0; round < ROUNDS; round++) {
        if (yoke_gate_enter(gate, YOKE_NO_WAIT) < 0)
            CHECK_EQUAL(yoke_gate_enter(gate, patiently()), 0);
        uint32_t seen = *counter;
        CHECK_EQUAL(yoke_gate_enter(gate, YOKE_NO_WAIT), 0);
        CHECK_OK(yoke_gate_leave(gate));
        if (round % 100 == 0)
            yoke_sleep_until(yoke_after_us(200));
        *counter = seen + 1;
        CHECK_OK(yoke_gate_leave(gate));
    }
    CHECK_FAILS(yoke_gate_leave(gate), NOT_OWNER);
    meet();
    CHECK_EQUAL(*counter, ROLES * ROUNDS);
}

static void line_up(yoke_gate gate)
{
    volatile uint32_t *order = scratch();
    if (role == A) {
        CHECK_OK(yoke_gate_enter(gate, patiently()));
        *order = 0;
    }
    meet();
    if (role != A) {
        CHECK_FAILS(yoke_gate_enter(gate, briefly()), TIMEOUT);
        CHECK_FAILS(yoke_gate_leave(gate), NOT_OWNER);
    }
    meet();
    AWAIT(role == C || waiting_at(gate) == (role == B ? 1U : 2U));
    if (role == A)
        CHECK_OK(yoke_gate_leave(gate));
    CHECK_OK(yoke_gate_enter(gate, patiently()));
    *order |= 1U << role;
    if (role == A)
        CHECK_EQUAL(*order, 7); /* it cannot overtake those who waited */
    CHECK_OK(yoke_gate_leave(gate));
}

static void abandon(yoke_gate gate)
{
    if (role == A)
        CHECK_OK(yoke_gate_enter(gate, patiently()));
    meet();
    if (role == A) {
        AWAIT(waiting_at(gate) == 1);
        leave_system();
        join_system();
    }
    if (role == B) {
        CHECK_EQUAL(yoke_gate_enter(gate, patiently()), YOKE_GATE_ABANDONED);
        CHECK_OK(yoke_gate_leave(gate));
        CHECK_EQUAL(yoke_gate_enter(gate, patiently()), 0);
        CHECK_OK(yoke_gate_leave(gate));
    }
}

static void one_holder_at_a_time(void)
{
    with_each_method(count_together);
}

static void waiters_go_first_and_can_give_up(void)
{
    with_each_method(line_up);
}

static void an_abandoned_gate_passes_on(void)
{
    with_each_method(abandon);
}

CASES(CASE(one_holder_at_a_time), CASE(waiters_go_first_and_can_give_up), CASE(an_abandoned_gate_passes_on))
