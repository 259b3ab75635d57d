/* Creating, opening and closing frame pools and frame queues. */
#include "base/ask.h"
#include "ipc/frame_pool.h"

#define ALIGNMENT_MAX 4096u

static uint64_t round_up(uint64_t size, uint32_t unit)
{
    return (size + unit - 1) & -(uint64_t)unit;
}

int yoke_frame_pool_plan(const struct yoke_wire_frame_pool_request *request,
                         struct yoke_wire_frame_pool_shape *shape)
{
    yoke_region_info region;
    uint32_t alignment = request->alignment;
    if (!request->count || alignment > ALIGNMENT_MAX || (alignment & (alignment - 1)) ||
        yoke_region_describe((int)request->region, &region) < 0)
        return YOKE_ERROR_ARGUMENT;
    uint32_t line = region.line < 8 ? 8 : region.line;
    if (line > ALIGNMENT_MAX || (line & (line - 1)))
        return YOKE_ERROR_CORRUPT;
    uint32_t duplicates = request->duplicates == YOKE_FRAME_NO_DUPLICATES ? 0
                          : request->duplicates                           ? request->duplicates
                                                                          : request->count;
    if (request->count > YOKE_FRAME_COUNT_MAX || duplicates > YOKE_FRAME_DUPLICATES_MAX ||
        request->extension > YOKE_FRAME_EXTENSION_MAX)
        return YOKE_ERROR_TOO_BIG;
    *shape = (struct yoke_wire_frame_pool_shape){.count = request->count,
                                                 .headers = request->count + duplicates,
                                                 .extension = request->extension,
                                                 .alignment = alignment > line ? alignment : line};

    uint64_t buffer = 0;
    for (; shape->planes < YOKE_FRAME_PLANES_MAX && request->planes[shape->planes].size; shape->planes++) {
        shape->plane[shape->planes].offset = (uint32_t)buffer;
        shape->plane[shape->planes].size = request->planes[shape->planes].size;
        buffer += round_up(request->planes[shape->planes].size, shape->alignment);
    }
    /* Where caches are coherent, the ledger and the start of the header arrive in one line. */
    uint32_t gap = region.cached ? (uint32_t)round_up(YOKE_FRAME_LEDGER, line) : YOKE_FRAME_LEDGER;
    shape->header_stride = (uint32_t)round_up(gap + sizeof(yoke_frame) + request->extension, line);
    uint64_t bytes = buffer * shape->count + (uint64_t)shape->header_stride * shape->headers;
    if (bytes > INT32_MAX - ALIGNMENT_MAX)
        return YOKE_ERROR_TOO_BIG;
    shape->buffer_stride = (uint32_t)buffer;
    shape->first_header = shape->buffer_stride * shape->count + gap;
    shape->bytes = (uint32_t)bytes;
    return YOKE_OK;
}

static int make_request(const yoke_frame_pool_config *config, struct yoke_wire_frame_pool_request *request)
{
    enum {
        SAME = offsetof(struct yoke_wire_frame_pool_request, memory)
    };
    _Static_assert(offsetof(yoke_frame_pool_config, region) + sizeof(int) == SAME,
                   "the rest is copied as it is");
    if (!config)
        return YOKE_ERROR_ARGUMENT;
    if (!yoke_local.header)
        return YOKE_ERROR_NOT_ATTACHED;
    yoke_copy(request, config, SAME);
    request->memory = yoke_pointer_to(config->memory);
    return config->memory && request->memory == YOKE_NULL_POINTER ? YOKE_ERROR_FOREIGN : YOKE_OK;
}

int yoke_frame_pool_bytes(const yoke_frame_pool_config *config)
{
    struct yoke_wire_frame_pool_request request;
    struct yoke_wire_frame_pool_shape shape;
    int result = make_request(config, &request);
    if (result == YOKE_OK)
        result = yoke_frame_pool_plan(&request, &shape);
    return result < 0 ? result : (int)(shape.bytes + shape.alignment - 1);
}

/* A first look at a pool that has been opened makes its kind known to yoke_wait_any(). */
static int introduce(int result, const yoke_frame_pool *pool)
{
    struct frame_visit visit;
    if (result == YOKE_OK && frame_enter_pool(&visit, *pool) == YOKE_OK)
        frame_leave(&visit);
    return result;
}

int yoke_frame_pool_create(const char *name, const yoke_frame_pool_config *config, yoke_frame_pool *pool)
{
    struct yoke_wire_frame_pool_request request;
    int result = make_request(config, &request);
    if (result < 0)
        return result;
    return introduce(yoke_ask_create(YOKE_KIND_FRAME_POOL, name, &request, sizeof request, pool), pool);
}

int yoke_frame_pool_open(const char *name, yoke_time deadline, yoke_frame_pool *pool)
{
    return introduce(yoke_ask_open(YOKE_KIND_FRAME_POOL, name, deadline, pool), pool);
}

int yoke_frame_pool_open_handle(yoke_frame_pool pool)
{
    return introduce(yoke_ask_open_handle(YOKE_KIND_FRAME_POOL, pool), &pool);
}

int yoke_frame_pool_close(yoke_frame_pool pool)
{
    return yoke_ask_close(YOKE_KIND_FRAME_POOL, pool);
}

int yoke_frame_queue_create(const char *name, const yoke_frame_queue_config *config, yoke_frame_queue *queue)
{
    yoke_frame_queue_config request = {.readers = config && config->readers ? config->readers : 2,
                                       .channels = config && config->channels ? config->channels : 1,
                                       .depth = config && config->depth ? config->depth : 256};
    return yoke_ask_create(YOKE_KIND_FRAME_QUEUE, name, &request, sizeof request, queue);
}

int yoke_frame_queue_open(const char *name, yoke_time deadline, yoke_frame_queue *queue)
{
    return yoke_ask_open(YOKE_KIND_FRAME_QUEUE, name, deadline, queue);
}

int yoke_frame_queue_open_handle(yoke_frame_queue queue)
{
    return yoke_ask_open_handle(YOKE_KIND_FRAME_QUEUE, queue);
}

int yoke_frame_queue_close(yoke_frame_queue queue)
{
    return yoke_ask_close(YOKE_KIND_FRAME_QUEUE, queue);
}
