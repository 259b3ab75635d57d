#include "topology/pipeline_link.h"

#define SPANS_PER_RING 4u /* so that one end has room to work while the other holds a span */

int yoke_pipe_open(struct yoke_pipeline_link *link, yoke_stream stream, yoke_stream_role role,
                   const struct yoke_wire_stage *shape)
{
    uint32_t stride = yoke_pipe_stride(shape->item_size);
    *link = (struct yoke_pipeline_link){
        .item_size = shape->item_size,
        .span = stride * yoke_item_clamp(shape->depth / SPANS_PER_RING, 1, YOKE_STREAM_BYTES_MAX / stride)};
    return yoke_stream_open_handle(stream, role, &link->end);
}

int yoke_pipe_acquire(struct yoke_pipeline_link *link, yoke_time deadline)
{
    uint32_t stride = yoke_pipe_stride(link->item_size);
    yoke_stream_span span;
    int result = yoke_stream_acquire(link->end, stride, link->span, deadline, &span);
    if (result == YOKE_ERROR_TOO_BIG || span.size % stride || (uintptr_t)span.bytes % YOKE_ITEM_ALIGNMENT)
        return YOKE_ERROR_CORRUPT;
    link->next = span.bytes;
    link->left = span.size;
    return result;
}

int yoke_pipe_signal(struct yoke_pipeline_link *link, uint32_t size, int error)
{
    int result = yoke_pipe_await(link, YOKE_FOREVER);
    if (result < 0)
        return result;
    yoke_pipe_record(link)->error = (uint32_t)error;
    return yoke_pipe_send(link, size);
}

int yoke_pipe_finish(struct yoke_pipeline_link *link)
{
    link->left = 0;
    int result = yoke_stream_cancel(link->end);
    return result < 0 ? result : yoke_stream_finish(link->end);
}

static bool names_a_stage(uint32_t size, uint32_t base)
{
    return size - base + 1 <= YOKE_PIPELINE_STAGES_MAX;
}

int yoke_pipe_explain(const struct yoke_pipeline_link *link, int result, uint32_t size, int writer,
                      yoke_pipeline_failure *failure)
{
    if (result == YOKE_ERROR_PEER_GONE)
        *failure = (yoke_pipeline_failure){writer, result};
    if (result < 0)
        return result;
    bool died = names_a_stage(size, YOKE_PIPE_DIED);
    if (!died && !names_a_stage(size, YOKE_PIPE_FAILED))
        return YOKE_ERROR_CORRUPT;
    *failure = (yoke_pipeline_failure){(int)(size - (died ? YOKE_PIPE_DIED : YOKE_PIPE_FAILED)),
                                       (int)yoke_pipe_record(link)->error};
    return died ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_STAGE;
}
