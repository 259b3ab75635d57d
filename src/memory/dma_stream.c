/* Double buffering. Each buffer has one task, which empties it and fills it again. */
#include <yoke/dma.h>

struct buffer {
    yoke_dma_task task;
    yoke_dma_copy copies[2];
    char *bytes;
    int number;
};

static size_t block_at(const yoke_dma_stream *stream, size_t offset)
{
    size_t left = offset < stream->size ? stream->size - offset : 0;
    return left < stream->block ? left : stream->block;
}

/* Sends `size` bytes out to `offset`, and fetches the block at `next`. */
static int turn(yoke_dma *dma, const yoke_dma_stream *stream, struct buffer *buffer, size_t offset,
                size_t size, size_t next)
{
    uint32_t count = 0;
    if (stream->to && size)
        buffer->copies[count++] =
            (yoke_dma_copy){.to = (char *)stream->to + offset, .from = buffer->bytes, .size = size};
    if (stream->from && block_at(stream, next))
        buffer->copies[count++] = (yoke_dma_copy){
            .to = buffer->bytes, .from = (const char *)stream->from + next, .size = block_at(stream, next)};
    buffer->task = (yoke_dma_task){.copies = buffer->copies, .count = count};
    return buffer->number = yoke_dma_start(dma, &buffer->task);
}

static bool are_apart(const void *one, const void *other, size_t size)
{
    return (uintptr_t)one - (uintptr_t)other >= size && (uintptr_t)other - (uintptr_t)one >= size;
}

static bool is_valid(const yoke_dma_stream *stream)
{
    return stream && stream->process && stream->block && stream->buffers[0] && stream->buffers[1] &&
           stream->size <= PTRDIFF_MAX && stream->block <= PTRDIFF_MAX / 2 &&
           are_apart(stream->buffers[0], stream->buffers[1], stream->block) &&
           (!stream->from || !stream->to || stream->from == stream->to ||
            are_apart(stream->from, stream->to, stream->size));
}

int yoke_dma_run_stream(yoke_dma *dma, const yoke_dma_stream *stream, yoke_time deadline)
{
    if (!is_valid(stream))
        return YOKE_ERROR_ARGUMENT;
    struct buffer buffers[2] = {{.bytes = stream->buffers[0]}, {.bytes = stream->buffers[1]}};
    int last = turn(dma, stream, &buffers[0], 0, 0, 0);
    if (last < 0)
        return last;
    int number = turn(dma, stream, &buffers[1], 0, 0, stream->block);
    int waited = YOKE_OK, verdict = 0;
    for (size_t offset = 0, side = 0; number >= 0; offset += stream->block, side ^= 1) {
        size_t size = block_at(stream, offset);
        last = number;
        if (!size || (waited = yoke_dma_wait(dma, buffers[side].number, deadline)) < 0 ||
            (verdict = stream->process(buffers[side].bytes, size, offset, stream->argument)) != 0)
            break;
        /* Queued before the wait for the other buffer, so that the engine never stands still. */
        number = turn(dma, stream, &buffers[side], offset, size, offset + 2 * stream->block);
    }
    if (waited < 0 || (waited = yoke_dma_wait(dma, last, deadline)) < 0) {
        yoke_dma_abort(dma);
        return waited;
    }
    return number < 0 ? number : verdict;
}
