/* Takes the model's place, to give the DPU figures that no short run could. */
#include "counters/source.h"
#include "dpu_fixtures.h"

static void (*feed)(const struct yoke_step *step);

void yoke_profile_observe(void (*observer)(const struct yoke_step *step))
{
    feed = observer;
}

static void video_decode_task(void)
{
    for (unsigned fetch = 0; fetch < 96500; fetch++)
        feed(&(struct yoke_step){YOKE_STEP_FETCH, .accesses = 1, .misses = fetch < 1500,
                                 .prefetch_hits = fetch >= 86500});
}

static void the_published_result(void)
{
    uint32_t events[3];
    profile_instruction_cache(video_decode_task, events);
    CHECK(events[0] == 1500 && events[1] == 85000 && events[2] == 10000);
    char rate[16];
    snprintf(rate, sizeof rate, "%.2f",
             100.0 * (events[1] + events[2]) / (events[0] + events[1] + events[2]));
    CHECK(strcmp(rate, "98.45") == 0);
}

static void only_the_registers_wrap(void)
{
    const uint64_t misses = (UINT64_C(3) << 32) + 5;
    yoke_counter native;
    CHECK_OK(yoke_counter_open(&(yoke_counter_config){.events = {YOKE_COUNT_DATA_MISSES}}, &native));
    CHECK_OK(yoke_counter_start(native));
    PUT(DP_CR, 0);
    PUT(DP_TAC, 0);
    PUT(DP_CA0C, DATA_MISSES);
    PUT(DP_CB0C, DATA_MISSES | DPU_SET(DP_CMODE, DP_TRACE));
    PUT(DP_CA0V, FULL);
    PUT(DP_CB0V, FULL);
    MARK();
    feed(&(struct yoke_step){YOKE_STEP_READ, .accesses = misses, .misses = misses});
    DEBUGEV();
    CHECK(GET(DP_CA0V) == 0 && EVENTS(DP_CB0V) == 5 && GET(DP_MR) == (DP_DRCA0 | DP_DRCB0));
    yoke_counter_reading reading = {0};
    CHECK_OK(yoke_counter_read(native, &reading));
    CHECK_EQUAL(reading.totals[0], misses);
}

int main(int count, char **arguments)
{
    static const struct test_case cases[] = {CASE(the_published_result), CASE(only_the_registers_wrap)};
    return RUN_CASES(cases, count, arguments);
}
