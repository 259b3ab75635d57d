/* The DPU over the model. Each case needs a process of its own. */
#include "dpu_fixtures.h"

static volatile uint32_t debug_a, debug_b, word;

#define TIMES_4(code) code code code code
#define ADDRESS_OF(thing) ((uint32_t)(uintptr_t)(thing))

NEVER_INLINED static void video_decode_task(void)
{
    for (int frame = 0; frame < 100; frame++) {
        TIMES_4(TIMES_4(TIMES_4(word = word * 3 + 1;)))
    }
}

NEVER_INLINED static void opening(void)
{
    word = 1;
}

static void watch(unsigned channel, uint32_t address, uint32_t control)
{
    PUT(EDCA_REF(channel), address);
    PUT(EDCA_CTRL(channel), control);
}

static void worked_example(void)
{
    uint32_t events[3];
    yoke_counter unfiltered;
    yoke_counter_config config = {
        .events = {YOKE_COUNT_FETCH_ACCESSES}, .start_on = YOKE_ON_MARK, .stop_on = YOKE_ON_MARK};
    CHECK_OK(yoke_counter_open(&config, &unfiltered));
    profile_instruction_cache(video_decode_task, events);
    yoke_counter_reading reading = {0};
    CHECK_OK(yoke_counter_read(unfiltered, &reading));
    CHECK_EQUAL(3 * (events[0] + events[1] + events[2]), reading.totals[0]);
    CHECK(events[1] > 500 && events[0] + events[2] < events[1] / 50);
}

static void triads_and_single_counters(void)
{
    PUT(DP_TBC, DP_TCEN | BETWEEN_MARKS | DPU_SET(DP_CEG, DP_BUS2));
    PUT(DP_CB0C, DATA_MISSES); /* the triad's register overrules it */
    PUT(DP_CA0C, BETWEEN_MARKS | DPU_SET(DP_CE, DP_L2_DATA));
    PUT(DP_CA1C, BETWEEN_MARKS | DPU_SET(DP_CE, DP_L2_DATA));
    for (unsigned counter = 0; counter < DPU_COUNTERS; counter++)
        PUT(DP_VALUE(counter), FULL);
    const volatile char *lines = fresh_lines(1024); /* twice the first level */
    MARK();
    read_lines(lines, 1024);
    read_lines(lines, 1024);
    DEBUGEV();
    CHECK_WITHIN(EVENTS(DP_CA0V), 1024, 1034);
    CHECK_WITHIN(EVENTS(DP_CA1V), 1024, 1050);
    CHECK_EQUAL(EVENTS(DP_CA2V), 0);
    CHECK_EQUAL(EVENTS(DP_CB2V), 8 * EVENTS(DP_CA0V));
    CHECK(EVENTS(DP_CB0V) > EVENTS(DP_CB1V) + EVENTS(DP_CB2V));
}

static void reload(void *unused)
{
    (void)unused;
    CHECK(GET(DP_MR) == DP_DRCB0 && GET(DP_CB0V) == 0 && !(GET(DP_SR) & DP_ENCB0));
    PUT(DP_MR, DP_DRCB0);
    PUT(DP_CB0V, 1000);
    debug_b++;
}

static void a_handler_reloads(void)
{
    CHECK_OK(dpu_epic_attach(DP_DEBUG_B, reload, NULL));
    CHECK_OK(dpu_epic_enable(DP_DEBUG_B, true));
    attach_counting(DP_DEBUG_A, &debug_a);
    PUT(DP_CR, DPU_SET(DP_DECB0, DP_DEBUG_B));
    PUT(DP_CB0V, 1000);
    PUT(DP_CB0C, DPU_SET(DP_CENM, DP_AT_ONCE) | DPU_SET(DP_CE, DP_DCACHE));
    for (uint32_t turn = 1; turn <= 3; turn++) {
        miss(1100);
        AWAIT(debug_b == turn);
    }
    CHECK(!debug_a && !GET(DP_MR) && GET(DP_SR) & DP_ENCB0);
}

static void both_ids_filter(void)
{
    PUT(DP_CA0C, DPU_SET(DP_CENM, DP_AT_ONCE) | DPU_SET(DP_CE, DP_DCACHE));
    PUT(DP_RPID, 1);
    PUT(DP_RDID, 2);
    static const unsigned expected[] = {1500, 300, 500, 100};
    for (uint32_t mode = DP_ANY_TASK; mode <= DP_BOTH_IDS; mode++) {
        PUT(DP_CR, DPU_SET(DP_TIDCM, mode));
        PUT(DP_CA0V, FULL);
        for (unsigned task = 0; task < 4; task++) {
            dpu_set_task_id(task & 2 ? 9 : 1, task & 1 ? 9 : 2);
            miss(100u << task);
        }
        CHECK_WITHIN(EVENTS(DP_CA0V), expected[mode], expected[mode] + 40);
    }
}

static void channels_start_stop_and_interrupt(void)
{
    static volatile uint32_t done;
    attach_counting(DP_DEBUG_A, &debug_a);
    attach_counting(DP_DEBUG_B, &debug_b);
    PUT(DP_CR, DP_ISEDCA(5));
    watch(0, ADDRESS_OF(opening), EDCA_EXECUTE);
    watch(5, ADDRESS_OF(&done), EDCA_WRITE | DPU_SET(EDCA_ACTION, EDCA_INTERRUPT));
    PUT(DP_CA0C,
        DPU_SET(DP_CENM, DP_ON_EDCA0) | DPU_SET(DP_CDM, DP_ON_EDCA0 + 5) | DPU_SET(DP_CE, DP_DCACHE));
    PUT(DP_CA0V, FULL);
    miss(300);
    opening();
    miss(100);
    done = 1;
    miss(300);
    AWAIT(debug_b == 1);
    CHECK_WITHIN(EVENTS(DP_CA0V), 100, 108);
    CHECK(GET(EDCA_HITS(0)) == 1 && GET(DP_MR) == (DP_DREDCA(0) | DP_DREDCA(5)) && !debug_a);

    PUT(DP_MR, DP_DREDCA(5));
    CHECK_EQUAL(GET(DP_MR), DP_DREDCA(0));
    PUT(EDCA_CTRL(5), EDCA_WRITE | DPU_SET(EDCA_ACTION, EDCA_EMULATOR_INTERRUPT));
    done = 2;
    AWAIT(debug_a == 1);
}

static void the_trace_buffer_fills(void)
{
    static yoke_flow_record records[64];
    attach_counting(DP_DEBUG_A, &debug_a);
    PUT(DP_CA0C, DATA_MISSES | DPU_SET(DP_CMODE, DP_TRACE));
    PUT(DP_CB0C, DATA_MISSES);
    watch(1, ADDRESS_OF(opening), EDCA_EXECUTE | EDCA_SNAPSHOT);
    PUT(DP_TSA, ADDRESS_OF(records));
    PUT(DP_TEA, ADDRESS_OF(records + 64));
    PUT(DP_TER, ADDRESS_OF(records + 4));
    PUT(DP_TC, DP_TEN | DP_TMARK | DPU_SET(DP_DETB, DP_DEBUG_A));
    MARK();
    miss(100);
    opening();
    miss(100);
    DEBUGEV();
    CHECK(GET(DP_TW) == ADDRESS_OF(records + 3) && !debug_a);
    for (unsigned index = 0; index < 3; index++) {
        CHECK(records[index].kind == YOKE_FLOW_SNAPSHOT && strcmp(records[index].name, "A0") == 0);
        CHECK_WITHIN(records[index].values[0], 100 * index, 100 * index + 12);
    }
    PUT(DP_TD, 77);
    AWAIT(debug_a == 1);
    CHECK(GET(DP_MR) & DP_DRTB && records[3].kind == YOKE_FLOW_NOTE && records[3].values[0] == 77);

    PUT(DP_TC, 0);
    PUT(DP_TC, DP_TEN | DP_TCHOF);
    video_decode_task();
    PUT(DP_TC, 0);
    CHECK(GET(DP_TW) == GET(DP_TEA) && records[63].kind == YOKE_FLOW_JUMP);
}

/* The compiler keeps all of this in registers, and on a PC below the stack pointer, across the instructions.
 */
NEVER_INLINED static double mix(uint32_t seed, bool marks)
{
    uint32_t a = seed, b = seed * 3, c = seed * 5, d = seed * 7, e = seed * 11, f = seed * 13;
    double sum = seed;
    for (uint32_t turn = 0; turn < 50; turn++) {
        if (marks)
            MARK();
        a += b ^ turn, b += c, c ^= d + a, d += e, e ^= f, f += a >> 3;
        sum = sum / 2 + a + word;
        if (marks)
            DEBUGEV();
    }
    return sum + (a ^ b ^ c ^ d ^ e ^ f);
}

static void the_instructions_keep_the_registers(void)
{
    PUT(DP_CA0C, BETWEEN_MARKS | DPU_SET(DP_CE, DP_CLOCK));
    PUT(DP_CA0V, FULL);
    CHECK(mix(word + 7, true) == mix(word + 7, false));
    CHECK(EVENTS(DP_CA0V) > 0);
}

/* These end the program. */

static void debug_request(void)
{
    PUT(DP_CR, DPU_SET(DP_DECA0, DP_DEBUG_REQUEST));
    PUT(DP_CA0C, DATA_MISSES);
    PUT(DP_CA0V, 10);
    marked_misses(20);
    AWAIT(debug_a);
}

static void read_without_source(void)
{
    PUT(DP_CA1C, BETWEEN_MARKS | DPU_SET(DP_CE, DP_TASK));
    CHECK(GET(DP_SR) & DP_FAULTY(1));
    word = GET(DP_CA1V);
}

int main(int count, char **arguments)
{
    static const struct test_case cases[] = {
        CASE(worked_example),
        CASE(triads_and_single_counters),
        CASE(a_handler_reloads),
        CASE(both_ids_filter),
        CASE(channels_start_stop_and_interrupt),
        CASE(the_trace_buffer_fills),
        CASE(the_instructions_keep_the_registers),
        CASE(debug_request),
        CASE(read_without_source),
    };
    return RUN_CASES(cases, count, arguments);
}
