/* A farm and a pipeline on all 64 cores, with default settings. */
#include <stdio.h>
#include <yoke/yoke.h>

enum {
    ITEMS = 5000,
    IN_FLIGHT = 2048
};

struct flow {
    uint64_t next, results, hops;
};

static int add_one(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)capacity, (void)context;
    *(uint64_t *)result = *(const uint64_t *)item + 1;
    return (int)size;
}

static int count_up(void *item, size_t capacity, void *context)
{
    struct flow *flow = context;
    if (flow->next == ITEMS)
        return YOKE_ERROR_END;
    *(uint64_t *)item = flow->next++;
    return (int)capacity;
}

static int check(const void *result, size_t size, uint64_t index, void *context)
{
    struct flow *flow = context;
    bool right =
        size == sizeof index && index == flow->results++ && *(const uint64_t *)result == index + flow->hops;
    return right ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

static int lead(uint32_t others)
{
    static char memory[YOKE_FARM_BYTES(sizeof(uint64_t), IN_FLIGHT)];
    struct flow farmed = {.hops = 1}, chained = {.hops = others};
    yoke_farm_config config = {sizeof(uint64_t), sizeof(uint64_t), IN_FLIGHT, .ordered = true};
    yoke_farm *farm;
    yoke_pipeline pipeline;
    int result = yoke_farm_create("crowd", &config, memory, sizeof memory, &farm);
    if (result >= 0)
        result = yoke_farm_await_workers(farm, others, YOKE_FOREVER);
    if (result >= 0)
        result = yoke_farm_run(farm, count_up, check, &farmed, YOKE_FOREVER, NULL);
    if (result >= 0)
        result = yoke_farm_close(farm);
    if (result >= 0)
        result = yoke_pipeline_create(
            "crowd", &(yoke_pipeline_config){.stages = others, .item_size = sizeof(uint64_t)}, YOKE_FOREVER,
            &pipeline);
    if (result >= 0)
        result = yoke_pipeline_run(&pipeline, count_up, check, &chained, YOKE_FOREVER);
    return result >= 0 && farmed.results + chained.results != 2 * (uint64_t)ITEMS ? YOKE_ERROR_END : result;
}

static int follow(unsigned stage)
{
    int result = yoke_farm_work("crowd", add_one, NULL, YOKE_FOREVER);
    return result < 0 ? result : yoke_pipeline_stage("crowd", stage, add_one, NULL, YOKE_FOREVER);
}

int main(void)
{
    int result = yoke_attach();
    if (result == YOKE_OK)
        result =
            yoke_core_self() ? follow((unsigned)yoke_core_self() - 1) : lead((uint32_t)yoke_core_count() - 1);
    if (result < 0)
        printf("%s\n", yoke_error_text(result));
    return result < 0;
}
