/* Yoke's gates, heaps, lists and requests among the tasks and interrupts of one core. */
#include <yoke/yoke.h>

#include "check.h"

#include <ti/sysbios/knl/Clock.h>

enum {
    OWN = 8,
    HEAP_BYTES = 4096,
    TICKS = 100
};

static yoke_gate gate;
static yoke_heap heap;
static yoke_list list;
static Clock_Struct clock_object;
static volatile int turns;
static volatile int outcome;

static void start_clock(Clock_FuncPtr function, UInt32 period)
{
    Clock_Params params;
    Clock_Params_init(&params);
    params.period = period;
    params.startFlag = TRUE;
    turns = 0;
    Clock_construct(&clock_object, function, 1, &params);
}

static TASK(rival)
{
    CHECK(yoke_gate_enter(gate, YOKE_NO_WAIT) == YOKE_ERROR_TIMEOUT);
    CHECK(yoke_gate_leave(gate) == YOKE_ERROR_NOT_OWNER);
    CHECK(yoke_gate_enter(gate, YOKE_FOREVER) == YOKE_OK);
    turns++;
    CHECK(yoke_gate_leave(gate) == YOKE_OK);
}

static void tasks_keep_each_other_out(void)
{
    turns = 0;
    CHECK(yoke_gate_enter(gate, YOKE_FOREVER) == YOKE_OK);
    spawn(rival, OWN + 1, 0, 0);
    spawn(rival, OWN + 2, 0, 0);
    Task_sleep(2);
    CHECK(turns == 0);
    CHECK(yoke_gate_leave(gate) == YOKE_OK);
    while (turns < 2)
        Task_sleep(1);
}

static Void try_gate(UArg unused)
{
    (void)unused;
    outcome = yoke_gate_enter(gate, YOKE_FOREVER);
    CHECK(yoke_gate_leave(gate) == (outcome == YOKE_OK ? YOKE_OK : YOKE_ERROR_NOT_OWNER));
    turns++;
}

static int enter_from_an_interrupt(void)
{
    start_clock(try_gate, 0);
    while (!turns)
        continue;
    Clock_destruct(&clock_object);
    return outcome;
}

static void an_interrupt_is_a_holder_of_its_own(void)
{
    CHECK(yoke_gate_enter(gate, YOKE_FOREVER) == YOKE_OK);
    CHECK(enter_from_an_interrupt() == YOKE_ERROR_TIMEOUT);
    CHECK(yoke_gate_leave(gate) == YOKE_OK);
    CHECK(enter_from_an_interrupt() == YOKE_OK);
}

static void churn(size_t size)
{
    void *block;
    yoke_list_element *element;
    CHECK(yoke_heap_alloc(heap, size, 0, &block) == YOKE_OK);
    CHECK(yoke_list_put_tail(list, block) == YOKE_OK);
    CHECK(yoke_list_take_head(list, &element) == YOKE_OK);
    CHECK(yoke_heap_free(heap, element) == YOKE_OK);
}

static Void churn_in_an_interrupt(UArg unused)
{
    (void)unused;
    churn(200);
    turns++;
}

static TASK(churner)
{
    for (; turns < TICKS; Task_sleep(1))
        churn(100);
    outcome = 1;
}

static void calls_are_not_cut_into(void)
{
    yoke_heap_stats stats;
    CHECK(yoke_heap_create(NULL, HEAP_BYTES, &heap) == YOKE_OK);
    CHECK(yoke_list_create(NULL, YOKE_NO_HANDLE, &list) == YOKE_OK);
    outcome = 0;
    start_clock(churn_in_an_interrupt, 1);
    spawn(churner, OWN + 1, 0, 0);
    while (!outcome)
        churn(8);
    Clock_destruct(&clock_object);
    CHECK(yoke_list_check(list) == YOKE_OK && yoke_list_count(list) == 0);
    CHECK(yoke_heap_check(heap) == YOKE_OK && yoke_heap_describe(heap, &stats) == YOKE_OK);
    CHECK(stats.largest_free == HEAP_BYTES);
}

static void ask(const char *name)
{
    uint32_t value = 0;
    CHECK(yoke_name_find(name, &value, sizeof value, YOKE_NO_WAIT) == sizeof value &&
          value == (uint32_t)*name);
}

static TASK(asker)
{
    for (;;)
        ask("a");
}

static Void ask_in_an_interrupt(UArg unused)
{
    (void)unused;
    ask("b");
    turns++;
}

/* The asker is nearly always in the middle of a request, and cannot run to end it. */
static void requests_overtake_each_other(void)
{
    CHECK(yoke_name_add("a", &(uint32_t){'a'}, sizeof(uint32_t)) == YOKE_OK);
    CHECK(yoke_name_add("b", &(uint32_t){'b'}, sizeof(uint32_t)) == YOKE_OK);
    for (int round = 0; round < 10; round++) {
        Task_Handle task = spawn(asker, OWN - 1, 0, 0);
        Task_sleep(1);
        UInt key = Task_disable();
        ask("b");
        Task_restore(key);
        start_clock(ask_in_an_interrupt, 0);
        while (!turns)
            Task_sleep(1);
        Clock_destruct(&clock_object);
        Task_sleep(1);
        Task_delete(&task);
        ask("b");
    }
}

static TASK(cases)
{
    CHECK(yoke_attach() == YOKE_OK);
    requests_overtake_each_other();
    calls_are_not_cut_into();
    for (yoke_gate_method method = YOKE_GATE_ATOMIC; method <= YOKE_GATE_SOFTWARE; method++) {
        CHECK(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = method}, &gate) == YOKE_OK);
        tasks_keep_each_other_out();
        an_interrupt_is_a_holder_of_its_own();
    }
    System_printf("done\n");
}

int main(void)
{
    spawn(cases, OWN, 0, 0);
    BIOS_start();
}
