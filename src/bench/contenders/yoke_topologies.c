/* Yoke's farms and pipelines, through the public API. A worker's call lasts as long as the farm, so it has a
 * thread of its own, and only side 0 does anything in a run. */
#include <pthread.h>

#include "bench/contenders/member.h"
#include "bench/topologies.h"

enum {
    IN_FLIGHT = 1024,
    WORK_MICROSECONDS = 10,
    PAUSED = -1000, /* from a sink, to end a run but not the stream */
};

static yoke_farm *farm;
static yoke_pipeline pipeline;
static pthread_t server;
static uint64_t steps; /* of work for each item */

/* The sequence numbers of a run. */
struct flow {
    uint64_t next, end;
    uint64_t hops; /* how often an item is advanced on its way */
};

static int work(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)capacity, (void)context;
    if (steps)
        bench_compute(steps);
    if (size)
        bench_advance(result, item);
    return (int)size;
}

static int make_item(void *item, size_t capacity, void *context)
{
    struct flow *flow = context;
    if (flow->next == flow->end)
        return YOKE_ERROR_END;
    bench_fill(item, BENCH_SMALL, flow->next++);
    return (int)capacity;
}

static int check_result(const void *result, size_t size, uint64_t index, void *context)
{
    const struct flow *flow = context;
    (void)size;
    bench_read(result, BENCH_SMALL, index + flow->hops);
    return YOKE_OK;
}

static void *be_worker(void *unused)
{
    member_check(yoke_farm_work("farm", work, NULL, YOKE_FOREVER), "work");
    return unused;
}

static void start_server(void *(*body)(void *), struct bench_side *side)
{
    if (pthread_create(&server, NULL, body, side) != 0)
        bench_fail("cannot start a thread");
}

static void open_farm(struct bench_side *side)
{
    static char memory[YOKE_FARM_BYTES(BENCH_SMALL, IN_FLIGHT)];
    member_attach(side);
    if (side->index != 0) {
        start_server(be_worker, side);
        return;
    }
    uint32_t size = (uint32_t)side->scenario->size;
    yoke_farm_config config = {
        .item_size = size, .result_size = size, .in_flight = IN_FLIGHT, .ordered = true};
    member_check(yoke_farm_create("farm", &config, memory, sizeof memory, &farm), "create a farm");
    member_check(yoke_farm_await_workers(farm, (unsigned)side->scenario->sides - 1, YOKE_FOREVER),
                 "wait for the workers");
}

static void close_farm(struct bench_side *side)
{
    if (side->index == 0)
        member_check(yoke_farm_close(farm), "close the farm");
    else
        pthread_join(server, NULL);
    member_detach(side);
}

static void run_farm(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    struct flow flow = {side->done, side->done + count, 1};
    if (side->index == 0)
        member_check(yoke_farm_run(farm, make_item, check_result, &flow, YOKE_FOREVER, NULL), "run the farm");
}

static void call_farm(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    uint64_t bytes[BENCH_SMALL / sizeof(uint64_t)];
    for (uint64_t put = side->done, got = put, end = put + count; side->index == 0 && got < end; got++) {
        for (; put < end && put - got < IN_FLIGHT; put++) {
            bench_fill(bytes, BENCH_SMALL, put);
            member_check(yoke_farm_put(farm, bytes, sizeof bytes), "put");
        }
        member_check(yoke_farm_get(farm, YOKE_FOREVER, bytes, sizeof bytes, NULL), "get");
        bench_read(bytes, BENCH_SMALL, got + 1);
    }
}

#define FARM .service = &member_service, .close = close_farm
BENCH_ROW(.scenario = "farm", .contender = "yoke", .description = "yoke_farm_run(), results in order", FARM,
          .open = open_farm, .run = run_farm)
BENCH_ROW(.scenario = "farm", .contender = "yoke-calls", .description = "a put and a get for each item", FARM,
          .open = open_farm, .run = call_farm)

static void run_rounds(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    for (uint64_t round = 0; side->index == 0 && round < count; round++) {
        for (int worker = 1; worker < side->scenario->sides; worker++)
            member_check(yoke_farm_put(farm, NULL, 0), "put");
        for (int worker = 1; worker < side->scenario->sides; worker++)
            member_check(yoke_farm_get(farm, YOKE_FOREVER, NULL, 0, NULL), "get");
    }
}

static void open_sleeping_farm(struct bench_side *side)
{
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
    open_farm(side);
}

BENCH_ROW(.scenario = "master", .contender = "yoke", .description = "a farm, default settings", FARM,
          .open = open_farm, .run = run_rounds)
BENCH_ROW(.scenario = "master", .contender = "yoke-sleep", .description = "YOKE_WAIT_SLEEP", FARM,
          .open = open_sleeping_farm, .run = run_rounds)

/* Once, so that both rows and all rounds do the very same work. */
static void calibrate(void)
{
    static uint64_t calibrated;
    if (!calibrated)
        calibrated = (uint64_t)(bench_steps_per_microsecond() * WORK_MICROSECONDS);
    steps = calibrated;
}

static void forget_work(void)
{
    steps = 0;
}

static void run_alone(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    uint64_t item[BENCH_SMALL / sizeof(uint64_t)], result[BENCH_SMALL / sizeof(uint64_t)];
    for (uint64_t sequence = 0; side->index == 0 && sequence < count; sequence++) {
        bench_fill(item, BENCH_SMALL, sequence);
        work(item, sizeof item, result, sizeof result, NULL);
        bench_read(result, BENCH_SMALL, sequence + 1);
    }
}

#define WORKING .scenario = "farm-work", .prepare = calibrate, .release = forget_work
BENCH_ROW(WORKING, .contender = "yoke", .description = "yoke_farm_run(), results in order", FARM,
          .open = open_farm, .run = run_farm)
BENCH_ROW(WORKING, .contender = "one-core", .description = "the same function in a loop", .run = run_alone)

static void *be_stage(void *context)
{
    const struct bench_side *side = context;
    member_check(yoke_pipeline_stage("pipeline", (unsigned)side->index - 1, work, NULL, YOKE_FOREVER),
                 "be a stage");
    return NULL;
}

static void open_pipeline(struct bench_side *side)
{
    member_attach(side);
    yoke_pipeline_config config = {.stages = (uint32_t)side->scenario->sides - 1, .item_size = BENCH_SMALL};
    if (side->index == 0)
        member_check(yoke_pipeline_create("pipeline", &config, YOKE_FOREVER, &pipeline), "create a pipeline");
    else
        start_server(be_stage, side);
}

static void close_pipeline(struct bench_side *side)
{
    if (side->index == 0) {
        struct flow nothing_more = {.hops = (uint64_t)side->scenario->sides - 1};
        member_check(yoke_pipeline_run(&pipeline, make_item, check_result, &nothing_more, YOKE_FOREVER),
                     "finish the pipeline");
        member_check(yoke_pipeline_close(&pipeline), "close the pipeline");
    } else {
        pthread_join(server, NULL);
    }
    member_detach(side);
}

static int check_until_last(const void *result, size_t size, uint64_t index, void *context)
{
    const struct flow *flow = context;
    check_result(result, size, index, context);
    return index + 1 == flow->end ? PAUSED : YOKE_OK;
}

static int make_endlessly(void *item, size_t capacity, void *context)
{
    static uint64_t next;
    (void)context;
    bench_fill(item, BENCH_SMALL, next++);
    return (int)capacity;
}

/* The pipeline is as full after a run as before it, but for what moves up between runs: a thousand items
 * in a million. */
static void run_pipeline(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    struct flow flow = {.end = side->done + count, .hops = (uint64_t)side->scenario->sides - 1};
    if (side->index != 0)
        return;
    int result = yoke_pipeline_run(&pipeline, make_endlessly, check_until_last, &flow, YOKE_FOREVER);
    if (result != PAUSED)
        bench_fail("cannot run the pipeline: %s", yoke_error_text(result));
}

static void call_pipeline(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    uint64_t bytes[BENCH_SMALL / sizeof(uint64_t)], hops = (uint64_t)side->scenario->sides - 1;
    for (uint64_t put = side->done, got = put, end = put + count; side->index == 0 && got < end;) {
        for (; put < end; put++) {
            bench_fill(bytes, BENCH_SMALL, put);
            int result = yoke_pipeline_put(&pipeline, bytes, sizeof bytes, YOKE_NO_WAIT);
            if (result == YOKE_ERROR_TIMEOUT)
                break;
            member_check(result, "put");
        }
        for (yoke_time deadline = YOKE_FOREVER; got < put; got++, deadline = YOKE_NO_WAIT) {
            int result = yoke_pipeline_get(&pipeline, deadline, bytes, sizeof bytes);
            if (result == YOKE_ERROR_TIMEOUT)
                break;
            member_check(result, "get");
            bench_read(bytes, BENCH_SMALL, got + hops);
        }
    }
}

#define PIPELINE \
    .scenario = "pipeline", .service = &member_service, .open = open_pipeline, .close = close_pipeline
BENCH_ROW(PIPELINE, .contender = "yoke", .description = "yoke_pipeline_run()", .run = run_pipeline)
BENCH_ROW(PIPELINE, .contender = "yoke-calls", .description = "a put and a get for each item",
          .run = call_pipeline)
