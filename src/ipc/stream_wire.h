/* A stream's state in the area. The last section of docs/streams.md explains the protocol.
 *
 * A position counts the bytes of data since the stream began, modulo 2^32. An index is a place in the
 * attribute area, modulo twice its size, so that full differs from empty. */
#ifndef YOKE_IPC_STREAM_WIRE_H
#define YOKE_IPC_STREAM_WIRE_H

#include <yoke/stream.h>

#include "base/wait.h"

/* A create request, with YOKE_NULL_POINTER for memory from the heap; and the answer to YOKE_STREAM_OCCUPY. */
struct yoke_wire_stream_shape {
    uint32_t capacity;
    uint32_t foot;
    uint32_t attribute_area;
    uint32_t region;
    uint32_t ring;
    uint32_t attributes;
};
YOKE_WIRE_SIZE(struct yoke_wire_stream_shape, 24);

enum {
    YOKE_STREAM_OCCUPY,
    YOKE_STREAM_VACATE
};

struct yoke_wire_stream_command {
    uint32_t action;
    uint32_t role;
};
YOKE_WIRE_SIZE(struct yoke_wire_stream_command, 8);

/* The payload follows directly. Records have no alignment, and wrap round the area's end. */
struct yoke_wire_stream_record {
    uint32_t position;
    yoke_stream_attribute attribute;
};
YOKE_WIRE_SIZE(struct yoke_wire_stream_record, YOKE_STREAM_ATTRIBUTE_BYTES);

/* Written by whoever has the end open, and otherwise by the supervisor. */
struct yoke_wire_stream_end {
    /* What the peer polls. */
    YOKE_LINE yoke_word released; /* a position */
    yoke_word released_index;
    yoke_word lap;          /* writer: the position that lies at offset 0 */
    yoke_word previous_lap; /* writer: the same for the positions before `lap` */
    /* What the peer seldom reads. */
    YOKE_LINE yoke_word acquired;
    yoke_word acquired_index;
    yoke_word resume;  /* reader: where its successor starts; `released` may lag behind */
    yoke_word planned; /* the next two are about to become `released`, or `resume`, and `released_index` */
    yoke_word plan;
    yoke_word plan_index;
    /* What seldom changes. */
    YOKE_LINE yoke_word flushes;    /* writer: odd during a flush */
    yoke_word finished;             /* writer */
    YOKE_LINE yoke_word wake_level; /* a sleeper needs this much data, or room */
    yoke_word notes[YOKE_STREAM_NOTES];
    struct yoke_wire_signal signal;
};

/* Values of `owners`. */
enum {
    YOKE_STREAM_UNOPENED,
    YOKE_STREAM_GONE,
    YOKE_STREAM_OWNED /* plus the member */
};

struct yoke_wire_stream {
    /* Written by the supervisor. */
    YOKE_LINE yoke_word owners[2];
    yoke_word firmware_writes; /* the writer has no heavy fence, so the reader needs a real one */
    struct yoke_wire_stream_end ends[2];
};
YOKE_WIRE_SIZE(struct yoke_wire_stream, 1664);

static inline int yoke_stream_check_sizes(const struct yoke_wire_stream_shape *shape)
{
    if (shape->capacity > YOKE_STREAM_BYTES_MAX || shape->foot > YOKE_STREAM_BYTES_MAX ||
        shape->attribute_area > YOKE_STREAM_BYTES_MAX)
        return YOKE_ERROR_TOO_BIG;
    return shape->capacity ? YOKE_OK : YOKE_ERROR_ARGUMENT;
}

YOKE_HOT bool yoke_stream_before(uint32_t position, uint32_t other)
{
    return (int32_t)(position - other) < 0;
}

/* Whether the writer began its lap for bytes that it has now given up. The new start of an empty ring stays.
 */
YOKE_HOT bool yoke_stream_lap_is_void(uint32_t lap, uint32_t written, uint32_t read)
{
    return yoke_stream_before(written, lap) || (written == lap && read != written);
}

YOKE_HOT void yoke_stream_make_plan(struct yoke_wire_stream_end *end, uint32_t position, uint32_t index)
{
    yoke_poke(&end->plan, position);
    yoke_poke(&end->plan_index, index);
    yoke_store(&end->planned, 1);
}

/* The index goes first, so that a reader who sees data also sees the attributes before it. */
YOKE_HOT void yoke_stream_follow_plan(struct yoke_wire_stream_end *writer, uint32_t position, uint32_t index)
{
    yoke_store(&writer->released_index, index);
    yoke_store(&writer->released, position);
    yoke_store(&writer->planned, 0);
}

#endif
