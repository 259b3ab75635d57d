/* The streams between a pipeline's stages. They carry records of one size, so that none straddles the ring's
 * end, and each end acquires many at a time.
 *
 * The first record is OPENING. A stage takes it before it passes anything on, so a member that does not find
 * it knows that it is not the first to be that stage. A failure is the last record. */
#ifndef YOKE_TOPOLOGY_PIPELINE_LINK_H
#define YOKE_TOPOLOGY_PIPELINE_LINK_H

#include <yoke/pipeline.h>
#include <yoke/stream.h>

#include "topology/item.h"

/* A stage's value in the name table. */
struct yoke_wire_stage {
    uint32_t input;
    uint32_t output;
    uint32_t item_size;
    uint32_t depth;
};

/* Values of a record's `size`. A stage's number, from -1 for the owner, is added to the last two. */
#define YOKE_PIPE_OPENING 0x80000000u
#define YOKE_PIPE_DIED 0x80000100u
#define YOKE_PIPE_FAILED 0x80000200u

/* Room for an item follows, padded. */
struct yoke_wire_pipe_record {
    yoke_word size;
    yoke_word error; /* of a failure */
};
_Static_assert(sizeof(struct yoke_wire_pipe_record) == YOKE_ITEM_ALIGNMENT, "items are aligned");

YOKE_HOT uint32_t yoke_pipe_stride(uint32_t item_size)
{
    return (uint32_t)sizeof(struct yoke_wire_pipe_record) + yoke_item_padded(item_size);
}

int yoke_pipe_open(struct yoke_pipeline_link *link, yoke_stream stream, yoke_stream_role role,
                   const struct yoke_wire_stage *shape);
int yoke_pipe_acquire(struct yoke_pipeline_link *link, yoke_time deadline);

/* Makes sure that there is a record at `next`, to read or to write. Fails as yoke_stream_acquire() does. */
YOKE_HOT int yoke_pipe_await(struct yoke_pipeline_link *link, yoke_time deadline)
{
    return YOKE_LIKELY(link->left) ? YOKE_OK : yoke_pipe_acquire(link, deadline);
}

YOKE_HOT struct yoke_wire_pipe_record *yoke_pipe_record(const struct yoke_pipeline_link *link)
{
    return (struct yoke_wire_pipe_record *)link->next;
}

YOKE_HOT void *yoke_pipe_item(const struct yoke_pipeline_link *link)
{
    return yoke_pipe_record(link) + 1;
}

YOKE_HOT void yoke_pipe_advance(struct yoke_pipeline_link *link)
{
    uint32_t stride = yoke_pipe_stride(link->item_size);
    link->next += stride;
    link->left -= stride;
    link->used += stride;
}

/* Hands over all records before `next`. */
YOKE_HOT int yoke_pipe_release(struct yoke_pipeline_link *link)
{
    uint32_t used = link->used;
    link->used = 0;
    return yoke_stream_release(link->end, used);
}

/* The writer's step. The record goes at once, since the next may be long in coming. */
YOKE_HOT int yoke_pipe_send(struct yoke_pipeline_link *link, uint32_t size)
{
    yoke_pipe_record(link)->size = size;
    yoke_pipe_advance(link);
    return yoke_pipe_release(link);
}

/* The reader's step. Room goes back a span at a time. */
YOKE_HOT int yoke_pipe_consume(struct yoke_pipeline_link *link)
{
    yoke_pipe_advance(link);
    return YOKE_LIKELY(link->left) ? YOKE_OK : yoke_pipe_release(link);
}

/* Sends a record that is no item, waiting for room. */
int yoke_pipe_signal(struct yoke_pipeline_link *link, uint32_t size, int error);

int yoke_pipe_finish(struct yoke_pipeline_link *link);

/* What a reader found in place of an item, given the record's size or, if negative, the acquire's `result`:
 * YOKE_ERROR_PEER_GONE or _STAGE, with *failure filled in, or another error. `writer` is the writer's stage.
 */
int yoke_pipe_explain(const struct yoke_pipeline_link *link, int result, uint32_t size, int writer,
                      yoke_pipeline_failure *failure);

#endif
