/* A worker or stage that crashes on demand, or a master or owner that crashes at once. */
#include "job.h"

#define WAIT_MS 30000

static int step(const void *input, size_t size, void *output, size_t capacity, void *context)
{
    (void)capacity, (void)context;
    struct item item = *(const struct item *)input;
    if (item.kills >> yoke_core_self() & 1)
        __builtin_trap();
    item.number++;
    *(struct item *)output = item;
    return (int)size;
}

static void lead_and_die(enum job job)
{
    static char memory[YOKE_FARM_BYTES(0, 1)];
    static yoke_pipeline pipeline;
    yoke_farm *farm;
    if (job == JOB_OWNER)
        yoke_pipeline_create("chain", &(yoke_pipeline_config){.stages = 1}, YOKE_FOREVER, &pipeline);
    else if (yoke_farm_create("farm", &(yoke_farm_config){.in_flight = 1}, memory, sizeof memory, &farm) == 0)
        yoke_farm_await_workers(farm, 1, YOKE_FOREVER);
    __builtin_trap();
}

int main(void)
{
    uint32_t job;
    if (yoke_attach() < 0 || yoke_name_find("job", &job, sizeof job, YOKE_FOREVER) < 0)
        return 1;
    if (job == JOB_WORKER)
        yoke_farm_work("farm", step, NULL, yoke_after_ms(WAIT_MS));
    else if (job == JOB_STAGE)
        yoke_pipeline_stage("chain", (unsigned)yoke_core_self() - 1, step, NULL, yoke_after_ms(WAIT_MS));
    else
        lead_and_die((enum job)job);
    return 0;
}
