/* DMA: copies that run while the core computes.
 *
 * A *channel* runs *tasks*, one after another in the order in which they were started. A task is a list of
 * copies, each of one row or many. Keep a task in memory of your own and start it, or let yoke_dma_push() put
 * one in the channel's *ring*. Either way it gets the channel's next *number*, by which you wait for it.
 *
 *     yoke_dma_slot ring[2];
 *     yoke_dma *dma;
 *     yoke_dma_open(&(yoke_dma_config){.ring = ring, .ring_slots = 2}, &dma);
 *     yoke_dma_copy copy = {.to = near, .from = far, .size = size};
 *     int number = yoke_dma_push(dma, &copy, NULL, deadline);
 *     compute();
 *     yoke_dma_wait(dma, number, deadline);
 *
 * Until a task has ended, do not write its sources, touch its destinations, or change or free the task and
 * its list. A wait that times out ends nothing; yoke_dma_abort() does.
 *
 * If a copy fails, its task ends with that error and those behind it with YOKE_ERROR_STATE. The channel's
 * calls then give the error until yoke_dma_abort().
 *
 * Everything here works without yoke_attach(). All but opening, closing and streaming is interrupt-safe.
 * Threads may share a channel. A child of fork() may use one that was idle. */
#ifndef YOKE_DMA_H
#define YOKE_DMA_H

#include <yoke/error.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_DMA_TAGS 32u
#define YOKE_DMA_PENDING 1

typedef struct yoke_dma yoke_dma;

/* `rows` rows of `size` bytes, where 0 rows mean 1. A pitch is the distance between the starts of two rows.
 * No byte may be written twice, or be both read and written. A size of 0 copies nothing. */
typedef struct yoke_dma_copy {
    void *to;
    const void *from;
    size_t size;
    size_t rows;
    size_t to_pitch, from_pitch;
} yoke_dma_copy;

/* Runs once when a task ends, also by failure or abort, and before any wait reports that. Like an interrupt
 * handler it may start tasks, this one too, and must not wait. A channel's callbacks run one at a time and in
 * order, whether or not the program waits: inside a call on the channel, even the one that starts the task,
 * or else on the engine's thread or interrupt. Beside SYS/BIOS or FreeRTOS tasks they run on the tasks' own
 * thread, and may post semaphores. */
typedef void yoke_dma_callback(int result, void *argument);

typedef struct yoke_dma_options {
    uint32_t tag;                /* below YOKE_DMA_TAGS; see yoke_dma_wait_tags() */
    yoke_dma_callback *callback; /* or NULL */
    void *argument;
} yoke_dma_options;

/* Start with all zeros, and set the first three. */
typedef struct yoke_dma_task {
    const yoke_dma_copy *copies;
    uint32_t count;
    yoke_dma_options options;

    /* Yoke's. After a wait for the task, or in its callback, these two say how it went. */
    int result;      /* YOKE_DMA_PENDING, YOKE_OK or an error */
    uint32_t copied; /* copies that were completed, and so the index of one that failed */
    uint32_t booking;
    struct yoke_dma_task *next;
} yoke_dma_task;

/* A place in a ring; all of it is Yoke's. */
typedef struct yoke_dma_slot {
    yoke_dma_task task;
    yoke_dma_copy copy;
} yoke_dma_slot;

/* An engine that makes one copy at a time. Yoke calls these with the channel locked, on firmware with
 * interrupts masked, so they must not call Yoke. */
typedef struct yoke_dma_driver {
    /* Begins a copy of at least one row and one byte; `*copy` lasts for this call only. Returns 0 or an
     * error. When the copy has ended, the engine's interrupt calls yoke_dma_interrupt(dma). */
    int (*start)(void *engine, yoke_dma *dma, const yoke_dma_copy *copy);
    /* YOKE_DMA_PENDING, or how the copy has ended: 0 or an error. */
    int (*poll)(void *engine);
    /* Gives the copy up, and returns when the engine touches memory no more. */
    void (*stop)(void *engine);
    /* The processor makes copies of fewer bytes than this itself. */
    size_t least_bytes;
} yoke_dma_driver;

/* For a driver. A call too many does no harm. */
void yoke_dma_interrupt(yoke_dma *dma);

typedef struct yoke_dma_config {
    yoke_dma_slot *ring; /* for yoke_dma_push(); the channel has it until it is closed */
    uint32_t ring_slots;
    /* By default Yoke does the cache upkeep for both ends, and a destination in cached memory only has to
     * share no line with bytes that are written meanwhile. With this the program does it, as on bare
     * hardware. */
    bool program_keeps_caches;
    /* NULL for the target's own: a thread on Linux, and the processor itself on firmware. */
    const yoke_dma_driver *driver;
    void *engine;
} yoke_dma_config;

/* `config` may be NULL. Fails with YOKE_ERROR_ARGUMENT, or _LIMIT beyond 256 channels in a process and 4 in
 * firmware (YOKE_PORT_DMA_CHANNELS). */
int yoke_dma_open(const yoke_dma_config *config, yoke_dma **dma);

/* Aborts what has not ended. Not for a callback, which gets YOKE_ERROR_STATE. Calls on a closed channel fail
 * with YOKE_ERROR_BAD_HANDLE until another opens in its place. */
int yoke_dma_close(yoke_dma *dma);

/* Queues a task and returns its number. Numbers count from 1, and wrap to 0 after INT32_MAX. Fails with
 * YOKE_ERROR_STATE if the task is pending, or _ARGUMENT: a tag, a NULL address, bytes that overlap, or rows
 * that start in a memory and end outside all. */
int yoke_dma_start(yoke_dma *dma, yoke_dma_task *task);

/* The same for one copy, which goes into the ring with `options`, or with zeros for NULL. It waits for a free
 * slot. Also fails with YOKE_ERROR_TIMEOUT, or _UNSUPPORTED if the channel has no ring. */
int yoke_dma_push(yoke_dma *dma, const yoke_dma_copy *copy, const yoke_dma_options *options,
                  yoke_time deadline);

/* Waits until the task with this number has ended, and so all before it; YOKE_NO_WAIT only asks. Fails with
 * YOKE_ERROR_TIMEOUT, the channel's error if this task or an earlier one failed, or _STATE for a number that
 * was not given out since the last abort. In a callback no wait waits. */
int yoke_dma_wait(yoke_dma *dma, int number, yoke_time deadline);

/* Waits until no task is left, or fails with YOKE_ERROR_TIMEOUT or the channel's error. */
int yoke_dma_wait_all(yoke_dma *dma, yoke_time deadline);

/* Waits until all, or any, of `tags`, a bit each, have no task left. Fails like yoke_dma_wait_all(). Unless
 * NULL, `*idle` gets those of `tags` that have none, also after a timeout. */
typedef enum yoke_dma_quorum {
    YOKE_DMA_ALL,
    YOKE_DMA_ANY
} yoke_dma_quorum;
int yoke_dma_wait_tags(yoke_dma *dma, uint32_t tags, yoke_dma_quorum quorum, uint32_t *idle,
                       yoke_time deadline);

/* How many tasks have not ended, or the channel's error. */
int yoke_dma_outstanding(yoke_dma *dma);

/* While a channel is paused, it begins no further copy. */
int yoke_dma_pause(yoke_dma *dma, bool paused);

/* Stops the engine, ends every task with YOKE_ERROR_STATE unless it was complete, and clears an error and a
 * pause. Destinations may be partly written. If a callback is running, the tasks end once it has returned,
 * and any caller but that callback or an interrupt waits for that. */
int yoke_dma_abort(yoke_dma *dma);

/* Double buffering: an array passes block by block through two small buffers, so that the engine fills and
 * empties one while `process` works in the other. */
typedef struct yoke_dma_stream {
    const void *from; /* NULL if `process` makes the blocks */
    void *to;         /* where processed blocks go: NULL, `from`, or an array apart from that */
    size_t size;
    void *buffers[2];
    size_t block; /* the size of each buffer; the last block may be shorter */
    /* `offset` is the block's place in the array. Any result but 0 drops this block and ends the stream. */
    int (*process)(void *block, size_t size, size_t offset, void *argument);
    void *argument;
} yoke_dma_stream;

/* Returns 0 or the result of `process`, or fails like yoke_dma_start() and yoke_dma_wait(). After a failed
 * wait it aborts the channel, so the buffers are always the caller's again. It uses tag 0 and no ring. */
int yoke_dma_run_stream(yoke_dma *dma, const yoke_dma_stream *stream, yoke_time deadline);

YOKE_END_DECLARATIONS

#endif
