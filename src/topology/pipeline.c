/* The calls of a pipeline's owner, who writes to the first stream and reads the last. */
#include <yoke/wait.h>

#include "topology/pipeline_link.h"

#define RING_BYTES (32u * 1024)
#define DEPTH_MIN 4u

static void take_down(yoke_pipeline *pipeline)
{
    while (pipeline->published)
        yoke_topology_withdraw(pipeline->name, --pipeline->published);
    yoke_stream_close(pipeline->in.end);
    yoke_stream_close(pipeline->out.end);
    for (uint32_t index = 0; index <= pipeline->stages; index++)
        yoke_stream_close(pipeline->streams[index]);
    pipeline->stages = 0;
}

static int set_up(yoke_pipeline *pipeline, struct yoke_wire_stage shape, int region)
{
    yoke_stream_config ring = {.capacity = shape.depth * yoke_pipe_stride(shape.item_size), .region = region};
    int result = YOKE_OK;
    for (uint32_t index = 0; result == YOKE_OK && index <= pipeline->stages; index++)
        result = yoke_stream_create(NULL, &ring, &pipeline->streams[index]);
    if (result == YOKE_OK)
        result = yoke_pipe_open(&pipeline->in, pipeline->streams[0], YOKE_STREAM_WRITER, &shape);
    if (result == YOKE_OK)
        result =
            yoke_pipe_open(&pipeline->out, pipeline->streams[pipeline->stages], YOKE_STREAM_READER, &shape);
    if (result == YOKE_OK)
        result = yoke_pipe_signal(&pipeline->in, YOKE_PIPE_OPENING, 0);
    while (result == YOKE_OK && pipeline->published < pipeline->stages) {
        shape.input = pipeline->streams[pipeline->published];
        shape.output = pipeline->streams[pipeline->published + 1];
        result = yoke_topology_publish(pipeline->name, pipeline->published, &shape, sizeof shape);
        pipeline->published += result == YOKE_OK;
    }
    return result;
}

/* The first stage whose output nobody has open. */
static int missing_stage(const yoke_pipeline *pipeline)
{
    uint32_t stage = 0;
    for (; stage + 1 < pipeline->stages; stage++) {
        yoke_stream_end end;
        if (yoke_stream_open_handle(pipeline->streams[stage + 1], YOKE_STREAM_WRITER, &end) == YOKE_OK) {
            yoke_stream_close(end);
            break;
        }
    }
    return (int)stage;
}

static int await_stages(yoke_pipeline *pipeline, yoke_time deadline)
{
    int result = yoke_pipe_await(&pipeline->out, deadline);
    uint32_t size = result < 0 ? 0 : yoke_pipe_record(&pipeline->out)->size;
    if (size == YOKE_PIPE_OPENING)
        return yoke_pipe_consume(&pipeline->out);
    if (result == YOKE_ERROR_TIMEOUT)
        pipeline->failure = (yoke_pipeline_failure){missing_stage(pipeline), YOKE_ERROR_NOT_FOUND};
    return yoke_pipe_explain(&pipeline->out, result, size, (int)pipeline->stages - 1, &pipeline->failure);
}

int yoke_pipeline_create(const char *name, const yoke_pipeline_config *config, yoke_time deadline,
                         yoke_pipeline *pipeline)
{
    if (!pipeline)
        return YOKE_ERROR_ARGUMENT;
    __builtin_memset(pipeline, 0, sizeof *pipeline);
    if (!config || config->stages - 1 >= YOKE_PIPELINE_STAGES_MAX)
        return YOKE_ERROR_ARGUMENT;
    if (config->item_size > YOKE_ITEM_MAX)
        return YOKE_ERROR_TOO_BIG;
    uint32_t stride = yoke_pipe_stride(config->item_size);
    uint32_t depth =
        config->depth ? config->depth : yoke_item_clamp(RING_BYTES / stride, DEPTH_MIN, UINT32_MAX);
    if (depth > YOKE_STREAM_BYTES_MAX / stride)
        return YOKE_ERROR_TOO_BIG;
    int result = yoke_topology_keep_name(pipeline->name, name);
    if (result < 0)
        return result;

    pipeline->stages = config->stages;
    result = set_up(pipeline, (struct yoke_wire_stage){.item_size = config->item_size, .depth = depth},
                    config->region);
    if (result == YOKE_OK)
        result = await_stages(pipeline, deadline);
    if (result < 0)
        take_down(pipeline);
    return result;
}

YOKE_HOT bool is_open(const yoke_pipeline *pipeline)
{
    return pipeline && pipeline->stages;
}

int yoke_pipeline_close(yoke_pipeline *pipeline)
{
    if (!is_open(pipeline))
        return YOKE_ERROR_ARGUMENT;
    take_down(pipeline);
    return YOKE_OK;
}

int yoke_pipeline_put(yoke_pipeline *pipeline, const void *item, size_t size, yoke_time deadline)
{
    if (!is_open(pipeline) || (size && !item))
        return YOKE_ERROR_ARGUMENT;
    if (size > pipeline->in.item_size)
        return YOKE_ERROR_TOO_BIG;
    int result = yoke_pipe_await(&pipeline->in, deadline);
    if (result < 0)
        return result;
    yoke_item_copy(yoke_pipe_item(&pipeline->in), item, size);
    return yoke_pipe_send(&pipeline->in, (uint32_t)size);
}

int yoke_pipeline_finish(yoke_pipeline *pipeline)
{
    return is_open(pipeline) ? yoke_pipe_finish(&pipeline->in) : YOKE_ERROR_ARGUMENT;
}

/* The size of the result that is next in the last stream. */
YOKE_HOT int await_result(yoke_pipeline *pipeline, yoke_time deadline)
{
    if (YOKE_UNLIKELY(pipeline->ending))
        return pipeline->ending; /* a restarted stage may have opened the stream again */
    int result = yoke_pipe_await(&pipeline->out, deadline);
    if (result == YOKE_ERROR_TIMEOUT)
        return result;
    uint32_t size = result < 0 ? UINT32_MAX : yoke_pipe_record(&pipeline->out)->size;
    if (YOKE_LIKELY(size <= pipeline->out.item_size))
        return (int)size;
    return pipeline->ending =
               yoke_pipe_explain(&pipeline->out, result, size, (int)pipeline->stages - 1, &pipeline->failure);
}

YOKE_HOT void retire(yoke_pipeline *pipeline)
{
    pipeline->results++;
    yoke_pipe_consume(&pipeline->out); /* the next acquire meets any error again */
}

int yoke_pipeline_get(yoke_pipeline *pipeline, yoke_time deadline, void *result, size_t capacity)
{
    if (!is_open(pipeline) || (capacity && !result))
        return YOKE_ERROR_ARGUMENT;
    int size = await_result(pipeline, deadline);
    if (size < 0)
        return size;
    if ((size_t)size > capacity)
        return YOKE_ERROR_TOO_BIG;
    yoke_item_copy(result, yoke_pipe_item(&pipeline->out), (size_t)size);
    retire(pipeline);
    return size;
}

struct run {
    yoke_pipeline *pipeline;
    yoke_source *source;
    yoke_sink *sink;
    void *context;
    bool feeding;
};

/* These two do a span each, so that neither starves the other. They return whether there was one, or an
 * error. */

static int feed(struct run *run)
{
    struct yoke_pipeline_link *in = &run->pipeline->in;
    int result = yoke_pipe_await(in, YOKE_NO_WAIT);
    if (result < 0) {
        run->feeding = result == YOKE_ERROR_TIMEOUT;
        return run->feeding || result == YOKE_ERROR_END || result == YOKE_ERROR_PEER_GONE ? false : result;
    }
    while (result == YOKE_OK && in->left) {
        int size = run->source(yoke_pipe_item(in), in->item_size, run->context);
        if (YOKE_LIKELY((uint32_t)size <= in->item_size))
            result = yoke_pipe_send(in, (uint32_t)size);
        else if (size == YOKE_ERROR_END)
            result = yoke_pipe_finish(in);
        else
            result = size < 0 ? size : YOKE_ERROR_TOO_BIG;
    }
    return result < 0 ? result : true;
}

static int drain(const struct run *run, yoke_time deadline)
{
    yoke_pipeline *pipeline = run->pipeline;
    do {
        int size = await_result(pipeline, deadline);
        if (size < 0)
            return size == YOKE_ERROR_TIMEOUT && run->feeding ? false : size;
        int result = run->sink(yoke_pipe_item(&pipeline->out), (size_t)size, pipeline->results, run->context);
        retire(pipeline);
        if (result < 0)
            return result;
    } while (pipeline->out.left);
    return true;
}

int yoke_pipeline_run(yoke_pipeline *pipeline, yoke_source *source, yoke_sink *sink, void *context,
                      yoke_time deadline)
{
    if (!is_open(pipeline) || !source || !sink)
        return YOKE_ERROR_ARGUMENT;
    struct run run = {pipeline, source, sink, context, .feeding = true};
    const yoke_handle ends[] = {pipeline->out.end, pipeline->in.end};
    for (;;) {
        int fed = run.feeding ? feed(&run) : false;
        if (fed < 0)
            return fed;
        int result = drain(&run, run.feeding ? YOKE_NO_WAIT : deadline);
        if (!fed && !result)
            result = yoke_wait_any(ends, 2, deadline);
        if (result < 0)
            return result == YOKE_ERROR_END && pipeline->ending ? YOKE_OK : result;
    }
}
