/* A pipeline's stage. News of a failure goes downstream as a record, behind the last good item. Upstream it
 * needs none: each stage leaves when it finds its ring full and the reader gone. */
#include <yoke/wait.h>

#include "base/wait.h"
#include "topology/pipeline_link.h"

/* A stream says nothing of a writer that never came, so until then a stage checks that there is an owner. */
#define OWNER_CHECK_MS 200u

struct stage {
    const char *name;
    int index;
    struct yoke_wire_stage shape;
    struct yoke_pipeline_link input, output;
};

static void report(struct stage *stage, int verdict, yoke_pipeline_failure failure)
{
    uint32_t base = verdict == YOKE_ERROR_STAGE ? YOKE_PIPE_FAILED : YOKE_PIPE_DIED;
    yoke_pipe_signal(&stage->output, base + (uint32_t)failure.stage, failure.error);
}

/* Passes on what came in place of an item. The arguments are those of yoke_pipe_explain(). */
static int pass_on_ending(struct stage *stage, int result, uint32_t size)
{
    if (result == YOKE_ERROR_END)
        return yoke_pipe_finish(&stage->output);
    yoke_pipeline_failure failure = {stage->index, result < 0 ? result : YOKE_ERROR_CORRUPT};
    result = yoke_pipe_explain(&stage->input, result, size, stage->index - 1, &failure);
    report(stage, result, failure);
    return result == YOKE_ERROR_STAGE ? YOKE_ERROR_PEER_GONE : result;
}

static bool owner_is_there(const struct stage *stage)
{
    struct yoke_wire_stage shape;
    return yoke_topology_find(stage->name, (uint32_t)stage->index, &shape, sizeof shape, YOKE_NO_WAIT) ==
               YOKE_OK &&
           shape.input == stage->shape.input;
}

static int pass_on_opening(struct stage *stage, yoke_time deadline)
{
    int result;
    do {
        yoke_time soon = yoke_after_ms(OWNER_CHECK_MS);
        result = yoke_pipe_await(&stage->input, deadline < soon ? deadline : soon);
        if (result == YOKE_ERROR_TIMEOUT && !owner_is_there(stage))
            return YOKE_ERROR_PEER_GONE;
    } while (result == YOKE_ERROR_TIMEOUT && !yoke_expired(deadline));
    uint32_t size = result < 0 ? 0 : yoke_pipe_record(&stage->input)->size;
    if (result == YOKE_ERROR_END || (result == YOKE_OK && size <= stage->shape.item_size)) {
        /* An earlier member may have passed on items that are still in the input. */
        report(stage, YOKE_ERROR_PEER_GONE, (yoke_pipeline_failure){stage->index, YOKE_ERROR_PEER_GONE});
        return YOKE_ERROR_STATE;
    }
    if (result == YOKE_ERROR_TIMEOUT) {
        report(stage, YOKE_ERROR_PEER_GONE, (yoke_pipeline_failure){stage->index - 1, YOKE_ERROR_NOT_FOUND});
        return result;
    }
    if (size != YOKE_PIPE_OPENING)
        return pass_on_ending(stage, result, size);
    yoke_pipe_advance(&stage->input);
    result = yoke_pipe_release(&stage->input);
    return result < 0 ? result : yoke_pipe_signal(&stage->output, YOKE_PIPE_OPENING, 0);
}

static int serve(struct stage *stage, yoke_stage *function, void *context)
{
    const uint32_t capacity = stage->shape.item_size;
    for (;;) {
        int result = yoke_pipe_await(&stage->input, YOKE_FOREVER);
        uint32_t size = result < 0 ? UINT32_MAX : yoke_pipe_record(&stage->input)->size;
        if (YOKE_UNLIKELY(size > capacity))
            return pass_on_ending(stage, result, size);
        result = yoke_pipe_await(&stage->output, YOKE_FOREVER);
        if (YOKE_UNLIKELY(result < 0))
            return result;

        int made =
            function(yoke_pipe_item(&stage->input), size, yoke_pipe_item(&stage->output), capacity, context);
        if (YOKE_LIKELY((uint32_t)made <= capacity)) {
            result = yoke_pipe_send(&stage->output, (uint32_t)made);
        } else if (made == YOKE_PIPELINE_SKIP) {
            yoke_show_life();
        } else {
            report(stage, YOKE_ERROR_STAGE,
                   (yoke_pipeline_failure){stage->index, made < 0 ? made : YOKE_ERROR_TOO_BIG});
            return YOKE_ERROR_STAGE;
        }
        if (YOKE_LIKELY(result == YOKE_OK))
            result = yoke_pipe_consume(&stage->input);
        if (YOKE_UNLIKELY(result < 0))
            return result;
    }
}

int yoke_pipeline_stage(const char *name, unsigned index, yoke_stage *function, void *context,
                        yoke_time deadline)
{
    if (!function || index >= YOKE_PIPELINE_STAGES_MAX)
        return YOKE_ERROR_ARGUMENT;
    struct stage stage = {.name = name, .index = (int)index};
    int result = yoke_topology_find(name, index, &stage.shape, sizeof stage.shape, deadline);
    if (result < 0)
        return result;
    if (stage.shape.item_size > YOKE_ITEM_MAX)
        return YOKE_ERROR_CORRUPT;
    /* The output comes first, so that from here on a death shows downstream. */
    result = yoke_pipe_open(&stage.output, stage.shape.output, YOKE_STREAM_WRITER, &stage.shape);
    if (result == YOKE_OK)
        result = yoke_pipe_open(&stage.input, stage.shape.input, YOKE_STREAM_READER, &stage.shape);
    if (result == YOKE_OK)
        result = pass_on_opening(&stage, deadline);
    if (result == YOKE_OK)
        result = serve(&stage, function, context);
    yoke_stream_close(stage.input.end);
    yoke_stream_close(stage.output.end);
    return result == YOKE_ERROR_BAD_HANDLE ? YOKE_ERROR_PEER_GONE : result;
}
