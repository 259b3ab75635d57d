/* Farms and pipelines, with each core as the master and in each place. tests/topology/ has the deaths. */
#include <string.h>

#include "harness/harness.h"

enum {
    ITEMS = 600,
    ITEM_MAX = 37,
    RESULT_MAX = ITEM_MAX + 2,
    IN_FLIGHT = 24,
    REFUSED = -777,
    NONE = -1,
};

static char memory[YOKE_FARM_BYTES(RESULT_MAX, IN_FLIGHT) + 1];
static yoke_pipeline pipeline;

/* Item N has N % 38 bytes, and each stage appends the number in its context. */
struct flow {
    uint32_t next, end, results, appended;
    uint8_t seen[ITEMS];
};

static int make_item(void *item, size_t capacity, void *context)
{
    struct flow *flow = context;
    if (flow->next == flow->end)
        return YOKE_ERROR_END;
    uint32_t size = flow->next % (ITEM_MAX + 1);
    CHECK(size <= capacity);
    fill_pattern(item, size, flow->next++);
    return (int)size;
}

static int check_result(const void *result, size_t size, uint64_t index, void *context)
{
    struct flow *flow = context;
    size_t original = (size_t)(index % (ITEM_MAX + 1));
    CHECK_EQUAL(size, original + flow->appended);
    CHECK(has_pattern(result, original, (uint32_t)index));
    for (uint32_t mark = 0; mark < flow->appended; mark++)
        CHECK_EQUAL(((const uint8_t *)result)[original + mark], mark);
    CHECK_EQUAL(flow->seen[index]++, 0);
    flow->results++;
    return YOKE_OK;
}

static int check_in_order(const void *result, size_t size, uint64_t index, void *context)
{
    CHECK_EQUAL(index, ((struct flow *)context)->results);
    return check_result(result, size, index, context);
}

struct task {
    uint8_t mark;
    int odd_size; /* items of this size give: */
    int odd_result;
};

static int append(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    const struct task *task = context;
    CHECK((uintptr_t)item % 8 == 0 && (uintptr_t)result % 8 == 0 && size < capacity);
    if ((int)size == task->odd_size)
        return task->odd_result;
    memcpy(result, item, size);
    ((uint8_t *)result)[size] = task->mark;
    return (int)size + 1;
}

/* Gives A a farm. B and C return NULL once it is closed. */
static yoke_farm *farm_of(yoke_farm_config config, struct task task)
{
    yoke_farm *farm = NULL;
    if (role != A) {
        CHECK_OK(yoke_farm_work("farm", append, &task, patiently()));
        return NULL;
    }
    config.item_size = ITEM_MAX;
    config.result_size = RESULT_MAX;
    config.in_flight = IN_FLIGHT;
    CHECK_OK(yoke_farm_create("farm", &config, memory + 1, sizeof memory - 1, &farm));
    CHECK_EQUAL(yoke_farm_await_workers(farm, 2, patiently()), 2);
    return farm;
}

static void run_farm(yoke_farm_config config)
{
    yoke_farm *farm = farm_of(config, (struct task){.odd_size = NONE});
    if (!farm)
        return;
    struct flow flow = {.end = ITEMS, .appended = 1};
    CHECK_OK(yoke_farm_run(farm, make_item, config.ordered ? check_in_order : check_result, &flow,
                           patiently(), NULL));
    CHECK_EQUAL(flow.results, ITEMS);
    CHECK_OK(yoke_farm_close(farm));
    CHECK_FAILS(yoke_farm_close(farm), ARGUMENT);
}

static void a_farm_keeps_order_if_asked(void)
{
    run_farm((yoke_farm_config){.ordered = true});
}

static void a_farm_gives_each_result_once(void)
{
    run_farm((yoke_farm_config){0});
}

static void a_farm_bounds_what_is_in_flight(void)
{
    yoke_farm *farm = farm_of((yoke_farm_config){.ordered = true}, (struct task){.odd_size = NONE});
    if (!farm)
        return;
    uint8_t bytes[RESULT_MAX] = {0};
    CHECK_FAILS(yoke_farm_get(farm, YOKE_FOREVER, bytes, sizeof bytes, NULL), END);
    CHECK_FAILS(yoke_farm_put(farm, bytes, ITEM_MAX + 1), TOO_BIG);
    for (size_t size = 0; size < IN_FLIGHT; size++)
        CHECK_OK(yoke_farm_put(farm, bytes, size));
    CHECK_FAILS(yoke_farm_put(farm, bytes, 1), TIMEOUT);
    CHECK_FAILS(yoke_farm_get(farm, patiently(), NULL, 0, NULL), TOO_BIG);
    CHECK_EQUAL(yoke_farm_get(farm, patiently(), bytes, sizeof bytes, NULL), 1);
    CHECK_OK(yoke_farm_put(farm, bytes, 1));
    CHECK_OK(yoke_farm_close(farm)); /* with items under way */
}

static void expect_failed_item(int returned, int reported)
{
    yoke_farm *farm = farm_of((yoke_farm_config){.ordered = true}, (struct task){0, 1, returned});
    if (!farm)
        return;
    struct flow flow = {.end = ITEM_MAX, .appended = 1};
    yoke_farm_outcome outcome;
    CHECK_FAILS(yoke_farm_run(farm, make_item, check_result, &flow, patiently(), &outcome), STAGE);
    CHECK_EQUAL(outcome.index, 1);
    CHECK_EQUAL(outcome.error, reported);
    CHECK(role_of(outcome.core) != A);
    CHECK_OK(yoke_farm_run(farm, make_item, check_result, &flow, patiently(), &outcome));
    CHECK_EQUAL(flow.results, ITEM_MAX - 1);
    CHECK_OK(yoke_farm_close(farm));
}

static void a_farm_carries_on_after_a_failed_item(void)
{
    expect_failed_item(REFUSED, REFUSED);
    meet();
    expect_failed_item(RESULT_MAX + 1, YOKE_ERROR_TOO_BIG);
}

/* An item of one byte lasts until A says so. */
static int dawdle(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)item, (void)result, (void)capacity, (void)context;
    AWAIT(size == 0 || announced(A));
    return 0;
}

static void work_goes_to_whoever_is_free(void)
{
    if (role != A) {
        CHECK_OK(yoke_farm_work("farm", dawdle, NULL, patiently()));
        return;
    }
    yoke_farm *farm;
    yoke_farm_outcome outcome;
    yoke_farm_config config = {.item_size = 1, .in_flight = IN_FLIGHT, .batch = 1};
    CHECK_OK(yoke_farm_create("farm", &config, memory, sizeof memory, &farm));
    for (size_t index = 0; index < IN_FLIGHT; index++)
        CHECK_OK(yoke_farm_put(farm, "", index == 0));
    for (size_t index = 1; index <= IN_FLIGHT; index++) {
        announce(index == IN_FLIGHT);
        CHECK_OK(yoke_farm_get(farm, patiently(), NULL, 0, &outcome));
        CHECK_EQUAL(outcome.index, index % IN_FLIGHT);
    }
    CHECK_OK(yoke_farm_close(farm));
}

static void a_farm_without_workers_keeps_its_items(void)
{
    yoke_farm *farm = NULL;
    uint8_t result[2];
    if (role == A) {
        yoke_farm_config config = {
            .item_size = 1, .result_size = 2, .in_flight = 1, .workers = 1, .patience_ms = 1};
        CHECK_OK(yoke_farm_create("farm", &config, memory, sizeof memory, &farm));
        CHECK_OK(yoke_farm_put(farm, "x", 1));
        CHECK_FAILS(yoke_farm_get(farm, YOKE_FOREVER, result, sizeof result, NULL), PEER_GONE);
    }
    meet();
    struct task task = {.odd_size = NONE};
    if (role == B)
        CHECK_OK(yoke_farm_work("farm", append, &task, patiently()));
    if (role == C) {
        AWAIT(announced(A));
        CHECK_FAILS(yoke_farm_work("farm", append, &task, patiently()), LIMIT);
        announce(true);
    }
    if (role == A) {
        CHECK_EQUAL(yoke_farm_await_workers(farm, 1, patiently()), 1);
        CHECK_EQUAL(yoke_farm_get(farm, patiently(), result, sizeof result, NULL), 2);
        announce(true);
        AWAIT(yoke_farm_await_workers(farm, 1, YOKE_NO_WAIT) == 1 && announced(C));
        CHECK_OK(yoke_farm_close(farm));
    }
}

static void bad_set_ups_are_refused(void)
{
    if (role != A)
        return;
    yoke_farm *farm, *second;
    yoke_farm_config config = {.item_size = 8, .in_flight = 2};
    char name[YOKE_TOPOLOGY_NAME_MAX + 2] = {0};
    memset(name, 'n', sizeof name - 1);
    size_t bytes = YOKE_FARM_BYTES(8, 2);
    CHECK_FAILS(yoke_farm_create(name, &config, memory, bytes, &farm), TOO_BIG);
    CHECK_FAILS(yoke_farm_create("farm", &config, memory, bytes - 1, &farm), NO_MEMORY);
    CHECK_FAILS(yoke_farm_create("farm", &(yoke_farm_config){0}, memory, bytes, &farm), ARGUMENT);
    CHECK_FAILS(yoke_farm_work("farm", append, NULL, briefly()), NOT_FOUND);
    CHECK_OK(yoke_farm_create(name + 1, &config, memory, bytes, &farm));
    char other[YOKE_FARM_BYTES(8, 2)];
    CHECK_FAILS(yoke_farm_create(name + 1, &config, other, bytes, &second), EXISTS);
    CHECK_OK(yoke_farm_close(farm));

    CHECK_FAILS(yoke_pipeline_create("chain", &(yoke_pipeline_config){0}, briefly(), &pipeline), ARGUMENT);
    CHECK_FAILS(
        yoke_pipeline_create("chain", &(yoke_pipeline_config){1, 1 << 20, 1 << 20, 0}, briefly(), &pipeline),
        TOO_BIG);
    CHECK_FAILS(
        yoke_pipeline_create("chain", &(yoke_pipeline_config){1, 1 << 20, 8, 0}, briefly(), &pipeline),
        NO_MEMORY);
    CHECK_FAILS(yoke_pipeline_put(&pipeline, "", 1, YOKE_FOREVER), ARGUMENT);
}

/* Gives A a pipeline, and returns true there. B and C are its stages, and expect these results. */
static bool pipeline_of(uint32_t depth, struct task first, int first_result, int second_result)
{
    struct task second = {.mark = 1, .odd_size = NONE};
    if (role == B)
        CHECK_EQUAL(yoke_pipeline_stage("chain", 0, append, &first, patiently()), first_result);
    if (role == C)
        CHECK_EQUAL(yoke_pipeline_stage("chain", 1, append, &second, patiently()), second_result);
    if (role == A)
        CHECK_OK(yoke_pipeline_create("chain", &(yoke_pipeline_config){2, RESULT_MAX, depth, 0}, patiently(),
                                      &pipeline));
    return role == A;
}

static void a_pipeline_passes_all_in_order(void)
{
    for (uint32_t depth = 0; depth < 12; depth = 10 * depth + 1) {
        struct flow flow = {.end = depth == 1 ? ITEMS / 10 : ITEMS, .appended = 2};
        if (pipeline_of(depth, (struct task){.odd_size = NONE}, YOKE_OK, YOKE_OK)) {
            CHECK_OK(yoke_pipeline_run(&pipeline, make_item, check_in_order, &flow, patiently()));
            CHECK_EQUAL(flow.results, flow.end);
            CHECK_FAILS(yoke_pipeline_put(&pipeline, "", 1, YOKE_FOREVER), END);
            CHECK_OK(yoke_pipeline_close(&pipeline));
        }
        meet();
    }
}

static void a_full_pipeline_holds_its_owner_back(void)
{
    const uint32_t depth = 2, room = 3 * depth;
    if (!pipeline_of(depth, (struct task){0, 0, YOKE_PIPELINE_SKIP}, YOKE_OK, YOKE_OK))
        return;
    uint8_t bytes[RESULT_MAX + 1] = {0};
    CHECK_FAILS(yoke_pipeline_put(&pipeline, bytes, sizeof bytes, patiently()), TOO_BIG);
    for (size_t size = 0; size <= room; size++) /* the first is skipped */
        CHECK_OK(yoke_pipeline_put(&pipeline, bytes + 1, size, patiently()));
    CHECK_FAILS(yoke_pipeline_put(&pipeline, bytes, 1, briefly()), TIMEOUT);
    CHECK_OK(yoke_pipeline_finish(&pipeline));
    CHECK_FAILS(yoke_pipeline_get(&pipeline, patiently(), bytes, 2), TOO_BIG);
    for (size_t size = 1; size <= room; size++)
        CHECK_EQUAL(yoke_pipeline_get(&pipeline, patiently(), bytes, sizeof bytes), size + 2);
    CHECK_FAILS(yoke_pipeline_get(&pipeline, patiently(), bytes, sizeof bytes), END);
    CHECK_OK(yoke_pipeline_close(&pipeline));
}

static void a_failed_stage_is_named(void)
{
    if (!pipeline_of(4, (struct task){0, 20, REFUSED}, YOKE_ERROR_STAGE, YOKE_ERROR_PEER_GONE))
        return;
    struct flow flow = {.end = ITEMS, .appended = 2};
    CHECK_FAILS(yoke_pipeline_run(&pipeline, make_item, check_in_order, &flow, patiently()), STAGE);
    CHECK_EQUAL(flow.results, 20);
    CHECK_EQUAL(pipeline.failure.stage, 0);
    CHECK_EQUAL(pipeline.failure.error, REFUSED);
    CHECK_OK(yoke_pipeline_close(&pipeline));
}

static void an_early_close_frees_the_stages(void)
{
    if (!pipeline_of(1, (struct task){.odd_size = NONE}, YOKE_ERROR_PEER_GONE, YOKE_ERROR_PEER_GONE))
        return;
    for (int item = 0; item < 3; item++)
        CHECK_OK(yoke_pipeline_put(&pipeline, "", 1, patiently()));
    CHECK_OK(yoke_pipeline_close(&pipeline));
}

static void a_missing_stage_is_named(void)
{
    if (role == C) {
        int result = yoke_pipeline_stage("chain", 1, append, NULL, yoke_after_ms(300));
        CHECK(result == YOKE_ERROR_PEER_GONE || result == YOKE_ERROR_NOT_FOUND ||
              result == YOKE_ERROR_TIMEOUT);
    }
    if (role == A) {
        yoke_pipeline_config config = {.stages = 2};
        int result = yoke_pipeline_create("chain", &config, yoke_after_ms(30), &pipeline);
        CHECK(result == YOKE_ERROR_TIMEOUT || result == YOKE_ERROR_PEER_GONE); /* C may give up first */
        CHECK_EQUAL(pipeline.failure.stage, 0);
        CHECK_EQUAL(pipeline.failure.error, YOKE_ERROR_NOT_FOUND);
    }
}

CASES(CASE(a_farm_keeps_order_if_asked), CASE(a_farm_gives_each_result_once),
      CASE(a_farm_bounds_what_is_in_flight), CASE(a_farm_carries_on_after_a_failed_item),
      CASE(work_goes_to_whoever_is_free), CASE(a_farm_without_workers_keeps_its_items),
      CASE(bad_set_ups_are_refused), CASE(a_pipeline_passes_all_in_order),
      CASE(a_full_pipeline_holds_its_owner_back), CASE(a_failed_stage_is_named),
      CASE(an_early_close_frees_the_stages), CASE(a_missing_stage_is_named))
