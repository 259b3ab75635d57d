/* Creating, opening and closing pools. */
#include "base/ask.h"
#include "memory/pool_wire.h"

#define ALIGNMENT_MAX 4096u

int yoke_pool_request(const yoke_pool_config *config, struct yoke_wire_pool_request *request)
{
    _Static_assert(sizeof request->blocks == sizeof config->blocks, "the lists are copied as they are");
    if (!config)
        return YOKE_ERROR_ARGUMENT;
    yoke_copy(request->blocks, config->blocks, sizeof request->blocks);
    request->region = (uint32_t)config->region;
    request->alignment = config->alignment;
    request->memory = yoke_pointer_to(config->memory);
    return config->memory && request->memory == YOKE_NULL_POINTER ? YOKE_ERROR_FOREIGN : YOKE_OK;
}

int yoke_pool_plan(const struct yoke_wire_pool_request *request, uint32_t line, struct yoke_pool_plan *plan)
{
    uint32_t alignment = request->alignment;
    if (alignment > ALIGNMENT_MAX || (alignment & (alignment - 1)) || !request->blocks[0].size)
        return YOKE_ERROR_ARGUMENT;
    plan->alignment = alignment = alignment > line ? alignment : line;
    plan->gap = (YOKE_MESSAGE_HEADER + alignment - 1) & -alignment;
    plan->sizes = 0;

    uint64_t bytes = 0;
    for (uint32_t i = 0; i < YOKE_POOL_SIZES_MAX && request->blocks[i].size; i++) {
        uint32_t count = request->blocks[i].count;
        if (!count)
            return YOKE_ERROR_ARGUMENT;
        if (request->blocks[i].size > INT32_MAX)
            return YOKE_ERROR_TOO_BIG;
        uint32_t size = (request->blocks[i].size + alignment - 1) & -alignment;
        bytes += (uint64_t)(plan->gap + size) * count;
        if (bytes > INT32_MAX - ALIGNMENT_MAX)
            return YOKE_ERROR_TOO_BIG;

        uint32_t at = 0;
        while (at < plan->sizes && plan->blocks[at].size < size)
            at++;
        if (at < plan->sizes && plan->blocks[at].size == size) {
            plan->blocks[at].count += count;
            continue;
        }
        for (uint32_t later = plan->sizes++; later > at; later--)
            plan->blocks[later] = plan->blocks[later - 1];
        plan->blocks[at].size = size;
        plan->blocks[at].count = count;
    }
    plan->bytes = (uint32_t)bytes;
    return YOKE_OK;
}

int yoke_pool_bytes(const yoke_pool_config *config)
{
    struct yoke_wire_pool_request request;
    struct yoke_pool_plan plan;
    yoke_region_info region;
    int result = yoke_pool_request(config, &request);
    if (result == YOKE_OK)
        result = yoke_region_describe(config->region, &region);
    if (result == YOKE_OK)
        result = yoke_pool_plan(&request, region.line, &plan);
    return result != YOKE_OK ? result : (int)(plan.bytes + plan.alignment - 1);
}

int yoke_pool_create_with(const char *name, const yoke_pool_config *config, yoke_pool *pool)
{
    struct yoke_wire_pool_request request;
    int result = yoke_pool_request(config, &request);
    return result < 0 ? result : yoke_ask_create(YOKE_KIND_POOL, name, &request, sizeof request, pool);
}

int yoke_pool_create(const char *name, uint32_t size, uint32_t count, yoke_pool *pool)
{
    struct yoke_wire_pool_request request = {.blocks = {{size, count}}, .memory = YOKE_NULL_POINTER};
    return yoke_ask_create(YOKE_KIND_POOL, name, &request, sizeof request, pool);
}

int yoke_pool_open(const char *name, yoke_time deadline, yoke_pool *pool)
{
    return yoke_ask_open(YOKE_KIND_POOL, name, deadline, pool);
}

int yoke_pool_open_handle(yoke_pool pool)
{
    return yoke_ask_open_handle(YOKE_KIND_POOL, pool);
}

int yoke_pool_close(yoke_pool pool)
{
    int result = yoke_ask_close(YOKE_KIND_POOL, pool);
    if (YOKE_PORT_FAST_PATHS && result == YOKE_OK)
        yoke_shelf_doubt_open(pool);
    return result;
}
