/* Chunks one way through a ring: Yoke's stream, a bare ring and a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "bench/contenders/member.h"
#include "bench/floor.h"
#include "bench/payload.h"

enum {
    CHUNK = 16 << 10,
    CHUNKS_MAX = 64 /* 1 MiB, the largest pipe that needs no privilege */
};

#define STREAM_SCENARIO(...)                                                                             \
    BENCH_SCENARIO(.unit = "ns per chunk", .sides = 2, .size = CHUNK, .by_state = true,                  \
                   .targets = {{BENCH_FASTER, "yoke", "floor", 0.9}, {BENCH_FASTER, "yoke", "pipe", 5}}, \
                   __VA_ARGS__)
STREAM_SCENARIO(.name = "stream", .title = "16 KiB chunks through 1 MiB", .order = 45, .depth = CHUNKS_MAX)
STREAM_SCENARIO(.name = "stream-256k", .title = "16 KiB chunks through 256 KiB", .order = 46, .depth = 16)

#define STREAM_ROWS(...) \
    BENCH_ROW(.scenario = "stream", __VA_ARGS__) BENCH_ROW(.scenario = "stream-256k", __VA_ARGS__)

BENCH_INLINE void use_chunk(const struct bench_side *side, void *bytes, uint64_t sequence)
{
    if (side->index == 0)
        bench_fill(bytes, CHUNK, sequence);
    else
        bench_read(bytes, CHUNK, sequence);
}

static yoke_stream_end end;

static void open_stream(struct bench_side *side)
{
    yoke_stream stream;
    member_attach(side);
    yoke_stream *shared = side->shared;
    if (side->index == 0) {
        member_check(yoke_stream_create(
                         NULL, &(yoke_stream_config){.capacity = side->scenario->depth * CHUNK}, &stream),
                     "create a stream");
        *shared = stream;
    }
    bench_barrier(side);
    member_check(
        yoke_stream_open_handle(*shared, side->index == 0 ? YOKE_STREAM_WRITER : YOKE_STREAM_READER, &end),
        "open a stream");
}

static void run_stream(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    for (uint64_t next = side->done; next < side->done + count; next++) {
        yoke_stream_span span;
        member_check(yoke_stream_acquire(end, CHUNK, CHUNK, YOKE_FOREVER, &span), "acquire");
        use_chunk(side, span.bytes, next);
        member_check(yoke_stream_release(end, CHUNK), "release");
    }
}

STREAM_ROWS(.contender = "yoke", .description = "a stream, acquired and released in place",
            .service = &member_service, .open = open_stream, .run = run_stream, .close = member_detach)

/* Each side looks at the other's count only when its own copy has run out. */
static void run_ring(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    struct {
        struct floor_word counts[2];
        _Alignas(4096) char chunks[CHUNKS_MAX][CHUNK];
    } *ring = side->shared;
    uint64_t lead = side->index == 0 ? side->scenario->depth : 0;
    for (uint64_t next = side->done, limit = 0; next < side->done + count; next++) {
        while (next >= limit) {
            limit = lead + atomic_load_explicit(&ring->counts[!side->index].value, memory_order_acquire);
            if (next >= limit)
                bench_relax();
        }
        use_chunk(side, ring->chunks[next & (side->scenario->depth - 1)], next);
        atomic_store_explicit(&ring->counts[side->index].value, next + 1, memory_order_release);
    }
}

STREAM_ROWS(.contender = "floor", .description = "a bare ring, filled and read in place", .run = run_ring)

static int pipe_ends[2];

static void create_pipe(void)
{
    bench_system(pipe2(pipe_ends, O_CLOEXEC | O_NONBLOCK), "create a pipe");
}

static void size_pipe(struct bench_side *side)
{
    bench_system(fcntl(pipe_ends[0], F_SETPIPE_SZ, side->scenario->depth * CHUNK), "enlarge a pipe");
}

static void close_pipe(void)
{
    close(pipe_ends[0]);
    close(pipe_ends[1]);
}

static void transfer(bool writes, char *chunk)
{
    for (size_t done = 0; done < CHUNK;) {
        ssize_t size = writes ? write(pipe_ends[1], chunk + done, CHUNK - done)
                              : read(pipe_ends[0], chunk + done, CHUNK - done);
        if (size < 0 && (errno == EAGAIN || errno == EINTR))
            bench_relax();
        else
            done += (size_t)bench_system(size, "use a pipe");
    }
}

static void run_pipe(struct bench_side *side, uint64_t count, uint64_t *stamps)
{
    (void)stamps;
    static _Alignas(4096) char chunk[CHUNK];
    for (uint64_t next = side->done; next < side->done + count; next++) {
        if (side->index != 0)
            transfer(false, chunk);
        use_chunk(side, chunk, next);
        if (side->index == 0)
            transfer(true, chunk);
    }
}

STREAM_ROWS(.contender = "pipe", .description = "a pipe of the same size, polled", .prepare = create_pipe,
            .release = close_pipe, .open = size_pipe, .run = run_pipe)
