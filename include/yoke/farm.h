/* Farms: a master scatters items over whichever workers are free, and gathers one result for each.
 *
 * Workers come and go at any time. The master keeps every item until its result is in, and gives those of a
 * dead worker to another. So the function may run twice for an item, but its result is delivered once.
 *
 * The master has no thread: items move on only during its calls. One thread at a time may use a farm, and
 * nothing here is interrupt-safe. docs/topologies.md is the guide. */
#ifndef YOKE_FARM_H
#define YOKE_FARM_H

#include <yoke/stage.h>

YOKE_BEGIN_DECLARATIONS

typedef struct yoke_farm yoke_farm;

#define YOKE_FARM_WORKERS_MAX 64
#define YOKE_FARM_IN_FLIGHT_MAX (1u << 20)

/* The private memory that a master needs. `size` is the larger of item_size and result_size. */
#define YOKE_FARM_BYTES(size, in_flight) (3072 + (size_t)(in_flight) * (32 + ((size_t)(size) + 7) / 8 * 8))

/* Fields that you leave zero take their default. */
typedef struct yoke_farm_config {
    uint32_t item_size;   /* the most bytes of an item */
    uint32_t result_size; /* and of a result */
    uint32_t in_flight;   /* items that are put and whose results are not yet got; required */
    bool ordered;         /* results come in the order of their items, instead of as they are ready */
    /* The most items that travel together; by default as many as a worker does in half a millisecond, up to
     * 32 KiB. With 1, a worker gets an item only when it has none. */
    uint32_t batch;
    uint32_t workers;     /* at once; by default the number of cores */
    uint32_t retries;     /* workers that may die of an item that was under way at a death; default 2 */
    uint32_t patience_ms; /* how long to wait while there is no worker at all; default 10,000 */
    int region;           /* that all workers see, for a pool of two batches each */
} yoke_farm_config;

/* What became of an item. */
typedef struct yoke_farm_outcome {
    uint64_t index; /* how many items were put before it */
    int core;       /* of the worker that had it last */
    int error;      /* with YOKE_ERROR_STAGE, what the function returned; else 0 */
} yoke_farm_outcome;

typedef struct yoke_farm_stats {
    uint32_t workers;   /* now */
    uint32_t in_flight; /* now */
    uint32_t lost;      /* workers that died or left */
    uint64_t resent;    /* items that were taken back from them */
} yoke_farm_stats;

/* Makes this member the master of a new farm. `memory` is YOKE_FARM_BYTES() at any address, which you keep
 * until the close. Fails with YOKE_ERROR_EXISTS, _NO_MEMORY (`bytes` or the region), _TOO_BIG, _LIMIT or
 * _ARGUMENT. Asks the supervisor. */
int yoke_farm_create(const char *name, const yoke_farm_config *config, void *memory, size_t bytes,
                     yoke_farm **farm);

/* Dismisses the workers, and drops the items in flight. Fails with YOKE_ERROR_ARGUMENT. Asks the supervisor.
 */
int yoke_farm_close(yoke_farm *farm);

/* Serves the farm with `function`, first waiting until the deadline for it to be created. Returns YOKE_OK
 * once it is closed. Fails with YOKE_ERROR_NOT_FOUND, _LIMIT (it has all its workers), _PEER_GONE (the master
 * died, or closed while this worker was joining), _UNREACHABLE, _CORRUPT or _ARGUMENT. */
int yoke_farm_work(const char *name, yoke_stage *function, void *context, yoke_time deadline);

/* Waits until the farm has at least `count` workers, and returns how many. Items need not wait for this.
 * Fails with YOKE_ERROR_TIMEOUT, or _ARGUMENT if it cannot have so many. */
int yoke_farm_await_workers(yoke_farm *farm, unsigned count, yoke_time deadline);

/* Copies an item in. Fails with YOKE_ERROR_TOO_BIG, _ARGUMENT, or _TIMEOUT while `in_flight` items are: get a
 * result first. Never waits. */
int yoke_farm_put(yoke_farm *farm, const void *item, size_t size);

/* Copies the next result out and returns its size, waiting until the deadline. `outcome` may be NULL.
 *
 * Two errors stand for an item's result, and fill in *outcome; the farm carries on:
 *  - YOKE_ERROR_STAGE: the function failed, or returned more than its capacity (YOKE_ERROR_TOO_BIG).
 *  - YOKE_ERROR_DEADLY: `retries` workers died inside the function, each with this item alone.
 * The others take nothing: YOKE_ERROR_END (nothing is in flight), _TIMEOUT, _TOO_BIG (for `capacity`),
 * _PEER_GONE (no worker for `patience_ms`), _CORRUPT or _ARGUMENT. */
int yoke_farm_get(yoke_farm *farm, yoke_time deadline, void *result, size_t capacity,
                  yoke_farm_outcome *outcome);

/* Puts all that `source` gives, and hands each result to `sink`, with no copy in or out. Returns YOKE_OK when
 * the source has ended and nothing is in flight. It stops at the first error of theirs or of a get, and
 * another call carries on from there. The deadline limits its waiting. `outcome` may be NULL, and is that of
 * the last item. */
int yoke_farm_run(yoke_farm *farm, yoke_source *source, yoke_sink *sink, void *context, yoke_time deadline,
                  yoke_farm_outcome *outcome);

/* As of the master's last look. Fails with YOKE_ERROR_ARGUMENT. Never waits. */
int yoke_farm_describe(const yoke_farm *farm, yoke_farm_stats *stats);

YOKE_END_DECLARATIONS

#endif
