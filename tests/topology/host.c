/* Kills the cores of farms and pipelines, from outside and with items that crash them. */
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "job.h"

enum {
    IN_FLIGHT = 256,
    KILLS = 12,
    EVERY_CORE = 0xFF,
    ITEMS = 3000,
};

static char memory[YOKE_FARM_BYTES(sizeof(struct item), IN_FLIGHT)];
static yoke_farm *farm;
static yoke_pipeline pipeline;

static yoke_time patiently(void)
{
    return yoke_after_ms(60000);
}

static int succeeds(int result)
{
    if (result < 0)
        fail_msg("%s", yoke_error_text(result));
    return result;
}

static void start_cores(uint32_t job, int count)
{
    succeeds(yoke_name_add("job", &job, sizeof job));
    for (int core = 1; core <= count; core++)
        succeeds(yoke_core_start(core));
}

static int stop_cores(void **state)
{
    (void)state;
    yoke_farm_close(farm);
    yoke_pipeline_close(&pipeline);
    for (int core = 1; core <= CORES; core++)
        succeeds(yoke_core_stop(core));
    yoke_name_remove("job");
    return 0;
}

static void open_farm(yoke_farm_config config, int workers)
{
    config.item_size = config.result_size = sizeof(struct item);
    config.in_flight = IN_FLIGHT;
    succeeds(yoke_farm_create("farm", &config, memory, sizeof memory, &farm));
    start_cores(JOB_WORKER, workers);
    succeeds(yoke_farm_await_workers(farm, (unsigned)workers, patiently()));
}

static yoke_farm_stats farm_stats(void)
{
    yoke_farm_stats stats;
    succeeds(yoke_farm_describe(farm, &stats));
    return stats;
}

struct flow {
    _Atomic uint32_t end;
    uint32_t next, deadly, kills, hops;
    bool ordered;
    uint64_t results, mixed; /* the count of results, and a sum that tells which they were */
    _Atomic int killed;
};

static uint64_t mix(uint64_t index)
{
    index = (index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return index ^ index >> 29;
}

static int make_item(void *item, size_t capacity, void *context)
{
    struct flow *flow = context;
    if (flow->next >= flow->end)
        return YOKE_ERROR_END;
    *(struct item *)item = (struct item){flow->next, flow->next == flow->deadly ? flow->kills : 0};
    flow->next++;
    return (int)capacity;
}

static int check_result(const void *result, size_t size, uint64_t index, void *context)
{
    struct flow *flow = context;
    assert_int_equal(size, sizeof(struct item));
    assert_int_equal(((const struct item *)result)->number, index + flow->hops);
    if (flow->ordered)
        assert_int_equal(index, flow->results);
    flow->results++;
    flow->mixed += mix(index);
    return YOKE_OK;
}

static void expect_each_once(const struct flow *flow)
{
    uint64_t mixed = 0;
    for (uint64_t index = 0; index < flow->next; index++)
        mixed += mix(index);
    assert_int_equal(flow->results, flow->next);
    assert_int_equal(flow->mixed, mixed);
}

/* Stops each core in turn wherever it is, and starts it again. */
static void *kill_in_turn(void *context)
{
    struct flow *flow = context;
    for (uint32_t kill = 0; kill < KILLS; kill++) {
        int core = 1 + (int)(kill % CORES);
        yoke_sleep_until(yoke_after_us(20000 + (uint32_t)(mix(kill) % 20000)));
        flow->killed += yoke_core_stop(core) == YOKE_OK && yoke_core_start(core) == YOKE_OK;
    }
    flow->end = 0;
    return NULL;
}

static void run_under_fire(bool ordered)
{
    /* Such kills may hit one item again and again. */
    open_farm((yoke_farm_config){.ordered = ordered, .retries = KILLS + 1}, CORES);
    struct flow flow = {.end = UINT32_MAX, .hops = 1, .ordered = ordered};
    pthread_t killer;
    assert_int_equal(pthread_create(&killer, NULL, kill_in_turn, &flow), 0);
    int result = yoke_farm_run(farm, make_item, check_result, &flow, patiently(), NULL);
    pthread_join(killer, NULL);
    succeeds(result);
    assert_int_equal(flow.killed, KILLS);
    expect_each_once(&flow);
    assert_int_equal(yoke_farm_await_workers(farm, CORES, patiently()), CORES);
    assert_true(farm_stats().lost >= CORES);
}

static void kills_lose_and_repeat_nothing(void **state)
{
    (void)state;
    run_under_fire(false);
}

static void kills_keep_the_order(void **state)
{
    (void)state;
    run_under_fire(true);
}

/* With one worker, every retry needs the core to have come back. */
static void only_the_deadly_item_is_blamed(void **state)
{
    open_farm((yoke_farm_config){.ordered = true}, *(const int *)*state);
    struct flow flow = {.end = ITEMS, .deadly = ITEMS / 2, .kills = EVERY_CORE, .hops = 1, .ordered = true};
    yoke_farm_outcome outcome;
    assert_int_equal(yoke_farm_run(farm, make_item, check_result, &flow, patiently(), &outcome),
                     YOKE_ERROR_DEADLY);
    assert_int_equal(outcome.index, flow.deadly);
    flow.results++;
    flow.mixed += mix(flow.deadly);
    succeeds(yoke_farm_run(farm, make_item, check_result, &flow, patiently(), &outcome));
    expect_each_once(&flow);
    assert_int_equal(farm_stats().lost, 3);
}

static void a_worker_that_died_idle_blames_nothing(void **state)
{
    (void)state;
    open_farm((yoke_farm_config){.retries = 1}, 1);
    struct item item = {7, 0};
    succeeds(yoke_core_stop(1));
    succeeds(yoke_farm_put(farm, &item, sizeof item));
    assert_int_equal(yoke_farm_get(farm, yoke_after_ms(5), &item, sizeof item, NULL), YOKE_ERROR_TIMEOUT);
    succeeds(yoke_core_start(2));
    yoke_farm_outcome outcome;
    succeeds(yoke_farm_get(farm, patiently(), &item, sizeof item, &outcome));
    assert_int_equal(item.number, 8);
    assert_int_equal(outcome.core, 2);
    assert_int_equal(farm_stats().resent, 1);
}

static void a_master_that_only_polls_notices_a_death(void **state)
{
    (void)state;
    open_farm((yoke_farm_config){.retries = 1}, 2);
    struct item item = {0, EVERY_CORE};
    succeeds(yoke_farm_put(farm, &item, sizeof item));
    int result;
    for (yoke_time end = patiently();
         (result = yoke_farm_get(farm, YOKE_NO_WAIT, NULL, 0, NULL)) == YOKE_ERROR_TIMEOUT &&
         yoke_now() < end;)
        yoke_sleep_until(yoke_after_us(200));
    assert_int_equal(result, YOKE_ERROR_DEADLY);
}

static void open_pipeline(void)
{
    start_cores(JOB_STAGE, CORES);
    yoke_pipeline_config config = {.stages = CORES, .item_size = sizeof(struct item), .depth = 16};
    succeeds(yoke_pipeline_create("chain", &config, patiently(), &pipeline));
}

static void expect_death_of(int stage, struct flow *flow)
{
    assert_int_equal(yoke_pipeline_run(&pipeline, make_item, check_result, flow, patiently()),
                     YOKE_ERROR_PEER_GONE);
    assert_int_equal(pipeline.failure.stage, stage);
    assert_int_equal(pipeline.failure.error, YOKE_ERROR_PEER_GONE);
    assert_int_equal(yoke_pipeline_get(&pipeline, patiently(), NULL, 0), YOKE_ERROR_PEER_GONE);
}

/* The core restarts, and must not carry on with items that it has already passed on. */
static void a_crashed_stage_is_named(void **state)
{
    for (int stage = 0; stage < CORES; stage++) {
        open_pipeline();
        struct flow flow = {
            .end = ITEMS, .deadly = 102, .kills = 2u << stage, .hops = CORES, .ordered = true};
        expect_death_of(stage, &flow);
        assert_int_equal(flow.results, flow.deadly);
        stop_cores(state);
    }
}

static void a_stage_that_was_replaced_while_idle_is_named(void **state)
{
    (void)state;
    open_pipeline();
    succeeds(yoke_core_stop(CORES));
    succeeds(yoke_core_start(CORES));
    yoke_sleep_until(yoke_after_ms(200)); /* either outcome of the race must pass */
    struct flow flow = {.end = ITEMS, .hops = CORES};
    expect_death_of(CORES - 1, &flow);
    assert_int_equal(flow.results, 0);
}

static int never_called(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)item, (void)size, (void)result, (void)capacity, (void)context;
    abort();
}

static void the_leaders_death_frees_the_others(void **state)
{
    start_cores(JOB_MASTER, 1);
    assert_int_equal(yoke_farm_work("farm", never_called, NULL, patiently()), YOKE_ERROR_PEER_GONE);
    stop_cores(state);
    start_cores(JOB_OWNER, 1);
    assert_int_equal(yoke_pipeline_stage("chain", 0, never_called, NULL, patiently()), YOKE_ERROR_PEER_GONE);
}

#define TEST(name) cmocka_unit_test_teardown(name, stop_cores)

int main(void)
{
    static int one = 1, all = CORES;
    const struct CMUnitTest tests[] = {
        TEST(kills_lose_and_repeat_nothing),
        TEST(kills_keep_the_order),
        cmocka_unit_test_prestate_setup_teardown(only_the_deadly_item_is_blamed, NULL, stop_cores, &one),
        cmocka_unit_test_prestate_setup_teardown(only_the_deadly_item_is_blamed, NULL, stop_cores, &all),
        TEST(a_worker_that_died_idle_blames_nothing),
        TEST(a_master_that_only_polls_notices_a_death),
        TEST(a_crashed_stage_is_named),
        TEST(a_stage_that_was_replaced_while_idle_is_named),
        TEST(the_leaders_death_frees_the_others),
    };
    return yoke_attach() < 0 || cmocka_run_group_tests(tests, stop_cores, NULL) != 0;
}
