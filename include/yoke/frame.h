/* Frames: large buffers of up to eight planes, such as pictures, that pass between cores with no copy.
 *
 * A frame pool holds frames of one shape. A frame queue takes frames of any pool from one writer to every
 * reader, on one or more channels. A member holds a frame from its alloc, duplicate or get until its free or
 * put; when the member leaves, its frames are freed.
 *
 * Calls that take a frame fail with YOKE_ERROR_FOREIGN for a pointer that is not one, and with _NOT_OWNER for
 * one that this member does not hold. Calls that take a handle fail with _BAD_HANDLE. Any may fail with
 * _ARGUMENT or _CORRUPT. Those that do not ask the supervisor are interrupt-safe, and those without a
 * deadline wait for nothing but, rarely, a pool's gate. */
#ifndef YOKE_FRAME_H
#define YOKE_FRAME_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_FRAME_PLANES_MAX 8
#define YOKE_FRAME_COUNT_MAX 1024
#define YOKE_FRAME_DUPLICATES_MAX 8192
#define YOKE_FRAME_EXTENSION_MAX 65536
#define YOKE_FRAME_READERS_MAX 8
#define YOKE_FRAME_CHANNELS_MAX 16
#define YOKE_FRAME_DEPTH_MAX 65536
#define YOKE_FRAME_VECTOR_MAX 64 /* frames in one call */

typedef yoke_handle yoke_frame_pool;
typedef yoke_handle yoke_frame_queue;
typedef yoke_handle
    yoke_frame_end; /* a queue's writer or one of its readers; only for the member that opened it */

/* A frame's header, in shared memory. The holder may change every field, and Yoke gives a meaning only to
 * `offset` and `length`. An alloc resets nothing: the fields are as the pool's configuration or the last
 * holder left them. */
typedef struct yoke_frame {
    uint64_t timestamp;
    uint32_t format;
    uint32_t width;
    uint32_t height;
    uint32_t flags;
    struct {
        uint32_t offset; /* of the valid bytes in the plane's buffer */
        uint32_t length;
        uint32_t stride;
    } planes[YOKE_FRAME_PLANES_MAX];
} yoke_frame;

/* The extended header: the pool's `extension` bytes, aligned to 8. They travel, and are duplicated, with the
 * header. */
static inline void *yoke_frame_extension(yoke_frame *frame)
{
    return frame + 1;
}

/* Pools */

#define YOKE_FRAME_NO_DUPLICATES UINT32_MAX

/* Fields that you leave zero take their default. */
typedef struct yoke_frame_pool_config {
    uint32_t count;
    uint32_t duplicates; /* that can exist at once; by default `count`, which is enough for two readers */
    struct {
        uint32_t size;
        uint32_t stride;
    } planes[YOKE_FRAME_PLANES_MAX]; /* up to a size of 0; frames may have no plane at all */
    uint32_t format;                 /* these three and the strides are the headers' first values */
    uint32_t width;
    uint32_t height;
    uint32_t extension; /* bytes of extended header, zero at first */
    uint32_t alignment; /* of each plane: a power of two up to 4096; at least the region's cache line */
    int region;
    void *memory; /* your own yoke_frame_pool_bytes() in `region`, instead of space from its heap */
} yoke_frame_pool_config;

typedef struct yoke_frame_pool_stats {
    uint32_t count;
    uint32_t free; /* exact while nobody allocates or frees, as is `free_duplicates` */
    uint32_t duplicates;
    uint32_t free_duplicates;
    uint32_t planes;
    uint32_t extension;
} yoke_frame_pool_stats;

/* These four work, and fail, as their namesakes in yoke/pool.h do. A count past its limit above is
 * YOKE_ERROR_TOO_BIG. All but _bytes ask the supervisor. */
int yoke_frame_pool_create(const char *name, const yoke_frame_pool_config *config, yoke_frame_pool *pool);
int yoke_frame_pool_bytes(const yoke_frame_pool_config *config);
int yoke_frame_pool_open(const char *name, yoke_time deadline, yoke_frame_pool *pool);
int yoke_frame_pool_close(yoke_frame_pool pool);

/* Opens a pool whose handle you have. Asks the supervisor. */
int yoke_frame_pool_open_handle(yoke_frame_pool pool);

int yoke_frame_pool_describe(yoke_frame_pool pool, yoke_frame_pool_stats *stats);

/* Takes a free frame from a pool that this member has open, waiting until the deadline for one. Fails with
 * YOKE_ERROR_TIMEOUT, or with _PEER_GONE if the frames that this member does not hold itself all wait in
 * queues whose readers have closed or left. *frame is then NULL. */
int yoke_frame_alloc(yoke_frame_pool pool, yoke_time deadline, yoke_frame **frame);

/* Takes one frame from each of `pools`, which may repeat, or else none. Also fails with YOKE_ERROR_TOO_BIG if
 * a pool has fewer frames in all. */
int yoke_frame_alloc_many(const yoke_frame_pool *pools, yoke_time deadline, yoke_frame **frames,
                          size_t count);

/* Makes a second header for the same planes, which nobody should write from then on. The frame is free again
 * once the original and every duplicate have been freed, in any order and by any member. Fails with
 * YOKE_ERROR_NO_MEMORY if the pool's `duplicates` all exist. */
int yoke_frame_duplicate(yoke_frame *frame, yoke_frame **duplicate);

/* Duplicates each of `frames`, which may repeat, or else none. */
int yoke_frame_duplicate_many(yoke_frame *const *frames, yoke_frame **duplicates, size_t count);

/* Frees a frame, or all of several, or else none. This member need not have opened the pool. */
int yoke_frame_free(yoke_frame *frame);
int yoke_frame_free_many(yoke_frame *const *frames, size_t count);

typedef struct yoke_frame_view {
    void *buffer; /* at this core's address */
    uint32_t size;
    void *data; /* the valid bytes, by a checked copy of the header's `offset` and `length` */
    uint32_t length;
} yoke_frame_view;

/* Finds a plane. Fails with YOKE_ERROR_NOT_FOUND past the last, or with _TOO_BIG if the header's `offset` and
 * `length` exceed the buffer; `buffer` and `size` are set even then. */
int yoke_frame_plane(const yoke_frame *frame, unsigned plane, yoke_frame_view *view);

/* The pool that a frame is from, or YOKE_NO_HANDLE on failure. */
yoke_frame_pool yoke_frame_origin(const yoke_frame *frame);

/* Queues */

/* Fields that you leave zero take their default. */
typedef struct yoke_frame_queue_config {
    uint32_t readers;  /* that can be open at once; default 2 */
    uint32_t channels; /* each is first in, first out, for each reader; default 1 */
    uint32_t depth;    /* frames that a channel holds for a reader; default 256 */
} yoke_frame_queue_config;

/* These three work, and fail, as those of pools do. `config` may be NULL. A queue stays, with its name, while
 * it or one of its ends is open; then the frames in it are freed. They ask the supervisor. */
int yoke_frame_queue_create(const char *name, const yoke_frame_queue_config *config, yoke_frame_queue *queue);
int yoke_frame_queue_open(const char *name, yoke_time deadline, yoke_frame_queue *queue);
int yoke_frame_queue_close(yoke_frame_queue queue);

/* Opens a queue whose handle you have. Asks the supervisor. */
int yoke_frame_queue_open_handle(yoke_frame_queue queue);

/* Gives the configuration, with the defaults filled in, of a queue that this member has open. */
int yoke_frame_queue_describe(yoke_frame_queue queue, yoke_frame_queue_config *config);

/* Open an end. A second writer fails with YOKE_ERROR_EXISTS, a reader too many with _LIMIT. They ask the
 * supervisor. */
int yoke_frame_open_writer(yoke_frame_queue queue, yoke_frame_end *writer);
int yoke_frame_open_reader(yoke_frame_queue queue, yoke_frame_end *reader);

/* Closes an end, which anybody may then open again. What a writer has put still arrives. What is queued for a
 * reader is freed; what it has got stays this member's. Threads that wait on the end get
 * YOKE_ERROR_BAD_HANDLE. Asks the supervisor. */
int yoke_frame_close_end(yoke_frame_end end);

/* Hands a frame of any pool to every open reader: the first gets the original, the others duplicates. With no
 * reader open it waits in the queue for the next one. On failure nobody gets it and it stays yours:
 * YOKE_ERROR_NO_MEMORY (too few `duplicates`), _LIMIT (a reader's channel is at its `depth`), _UNREACHABLE (a
 * reader does not see the pool), _TOO_BIG (a plane's `offset` and `length` exceed its buffer), _SUPERVISOR.
 */
int yoke_frame_put(yoke_frame_end writer, unsigned channel, yoke_frame *frame);

/* Puts each frame on its channel, or else none. If `channels` is NULL, all are 0. */
int yoke_frame_put_many(yoke_frame_end writer, const uint32_t *channels, yoke_frame *const *frames,
                        size_t count);

/* Takes the channel's next frame, waiting until the deadline. Fails with YOKE_ERROR_TIMEOUT; or, if the
 * channel is empty and until another writer opens, with _END after the writer has closed its end and
 * _PEER_GONE after it has left without. It passes over a frame that gives _UNREACHABLE or _CORRUPT. *frame is
 * NULL on failure. */
int yoke_frame_get(yoke_frame_end reader, unsigned channel, yoke_time deadline, yoke_frame **frame);

/* Takes one frame from each of `channels`, which may repeat, or else none. If it is NULL, all are 0. Also
 * fails with YOKE_ERROR_TOO_BIG if that is more than a channel's `depth` and what was put back. */
int yoke_frame_get_many(yoke_frame_end reader, const uint32_t *channels, yoke_time deadline,
                        yoke_frame **frames, size_t count);

/* Puts a frame at the front of this reader's channel, whatever its depth. No other reader sees it. */
int yoke_frame_put_back(yoke_frame_end reader, unsigned channel, yoke_frame *frame);

/* The frames in a reader's channel. For the writer: in that of the first reader, or waiting for one. */
int yoke_frame_count(yoke_frame_end end, unsigned channel);

/* Settings of this member for an end, or for a pool that it has open */

/* In yoke_wait_any(), a reader is ready once one of its channels has this many frames, and a pool once this
 * many are free. Both are also ready once waiting is in vain: see _END and _PEER_GONE above. The default
 * is 1. Fails with YOKE_ERROR_TOO_BIG above the queue's `depth` or the pool's `count`. */
int yoke_frame_set_watermark(yoke_handle reader_or_pool, uint32_t frames);

/* Says which planes this core's processor reads or writes, a bit each; by default all. In a `cached` region
 * only those get cache upkeep. An end's setting is for its puts or gets, a pool's for every call on its
 * frames. */
int yoke_frame_set_touched(yoke_handle end_or_pool, uint32_t planes);

/* For notification schemes of your own, on top of events for instance */

#define YOKE_FRAME_NOTES 4
#define YOKE_FRAME_WRITER (-1)

typedef struct yoke_frame_peer {
    int core;
    bool self;                        /* it is the end that asked */
    uint32_t queued;                  /* for a reader, the frames in the channel that was asked about */
    uint32_t notes[YOKE_FRAME_NOTES]; /* zero when the end opens */
} yoke_frame_peer;

/* Publishes a word to the queue's other ends. If you then look at the queue, and a peer puts or gets and then
 * looks at your notes, at least one of you sees what the other did. On Linux a change costs a system call if
 * all of this end's notes were zero. */
int yoke_frame_set_note(yoke_frame_end end, unsigned index, uint32_t value);

/* The readers that have a note other than zero, a bit each. It is far cheaper than describing them. */
int yoke_frame_noted_readers(yoke_frame_end end);

/* Describes an end of the same queue: YOKE_FRAME_WRITER, or a reader from 0 up to the queue's `readers`.
 * Fails with YOKE_ERROR_NOT_FOUND if that one is not open. */
int yoke_frame_describe_peer(yoke_frame_end end, int which, unsigned channel, yoke_frame_peer *peer);

/* Starts or stops watching a pool that this member has open; calls are counted. Its core then gets event `id`
 * from the call below, and when the frames of a reader or a member that has gone are freed. The payload is
 * the pool, or 0 for any pool. If you start watching and then look at the pool, you see a frame that is freed
 * meanwhile or get the event. */
int yoke_frame_watch(yoke_frame_pool pool, unsigned id, bool watch);

/* Frees a frame and sends that event to its pool's watchers. It waits up to 0.1 s for another core to take
 * the previous one, and then merges the two. */
int yoke_frame_free_and_tell(yoke_frame *frame);

YOKE_END_DECLARATIONS

#endif
