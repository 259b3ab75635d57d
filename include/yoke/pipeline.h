/* Pipelines: items go from their owner through a chain of stages and back, in order.
 *
 * A stream leads from each stage to the next. A stage's function reads in one ring and writes in the other,
 * and a slow stage holds up those before it. If a stage dies or its function fails, the pipeline is over: the
 * owner gets the results that had passed that stage, and then an error that names it.
 *
 * One thread may put and finish while another gets. Nothing here is interrupt-safe. docs/topologies.md is the
 * guide. */
#ifndef YOKE_PIPELINE_H
#define YOKE_PIPELINE_H

#include <yoke/stage.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_PIPELINE_STAGES_MAX 64

/* A stage's function returns this to pass nothing on for an item. */
#define YOKE_PIPELINE_SKIP INT32_MAX

/* Fields that you leave zero take their default. */
typedef struct yoke_pipeline_config {
    uint32_t stages;    /* required */
    uint32_t item_size; /* the most bytes of an item, anywhere in the chain */
    uint32_t depth;     /* items between two stages; by default what fits in 32 KiB, and at least 4 */
    int region;         /* that all stages see */
} yoke_pipeline_config;

typedef struct yoke_pipeline_failure {
    int stage; /* from 0 */
    /* What its function returned; YOKE_ERROR_TOO_BIG if that exceeded the capacity, _PEER_GONE if the stage
     * died, _NOT_FOUND if it never came. */
    int error;
} yoke_pipeline_failure;

/* One end of a stream between stages. The fields are Yoke's. */
struct yoke_pipeline_link {
    yoke_handle end;
    uint32_t item_size;
    uint32_t span; /* the most bytes to acquire at once */
    uint32_t left; /* acquired, from `next` on */
    uint32_t used; /* read, and not yet released */
    uint8_t *next;
};

/* You supply the memory. Read `failure` after an error that says so; the other fields are Yoke's. */
typedef struct yoke_pipeline {
    struct yoke_pipeline_link in;
    yoke_pipeline_failure failure;
    uint32_t stages;
    uint32_t published;
    yoke_handle streams[YOKE_PIPELINE_STAGES_MAX + 1];
    char name[YOKE_TOPOLOGY_NAME_MAX + 1];
    struct yoke_pipeline_link out;
    uint64_t results;
    int ending;
} yoke_pipeline;

/* Makes this member the owner of a new pipeline, and waits until the deadline for all stages to join. Fails
 * with YOKE_ERROR_TIMEOUT or _PEER_GONE (see `failure`), _EXISTS, _NO_MEMORY, _TOO_BIG, _LIMIT or _ARGUMENT;
 * there is then nothing to close. Asks the supervisor. */
int yoke_pipeline_create(const char *name, const yoke_pipeline_config *config, yoke_time deadline,
                         yoke_pipeline *pipeline);

/* Drops what is under way. Stages that have not seen the end of the stream get YOKE_ERROR_PEER_GONE. Fails
 * with YOKE_ERROR_ARGUMENT. Asks the supervisor. */
int yoke_pipeline_close(yoke_pipeline *pipeline);

/* Serves as stage `index`, first waiting until the deadline for the pipeline and the stages before this one.
 * Returns YOKE_OK at the end of the stream. Fails with YOKE_ERROR_NOT_FOUND, _TIMEOUT, _EXISTS (another
 * member is this stage), _STATE (one has been), _STAGE (`function` failed), _PEER_GONE (the owner or another
 * stage failed or left), _UNREACHABLE, _CORRUPT or _ARGUMENT. */
int yoke_pipeline_stage(const char *name, unsigned index, yoke_stage *function, void *context,
                        yoke_time deadline);

/* Copies an item in, waiting until the deadline for room. Room needs results to be got, so a thread that does
 * both must not wait here for ever. Fails with YOKE_ERROR_TIMEOUT, _TOO_BIG, _END (after a finish),
 * _ARGUMENT, or _PEER_GONE if the pipeline is over: get until that fails too, to learn why. */
int yoke_pipeline_put(yoke_pipeline *pipeline, const void *item, size_t size, yoke_time deadline);

/* Ends the stream. Fails with YOKE_ERROR_ARGUMENT or _BAD_HANDLE. Never waits. */
int yoke_pipeline_finish(yoke_pipeline *pipeline);

/* Copies the next result out and returns its size, waiting until the deadline. Fails with YOKE_ERROR_TIMEOUT,
 * _TOO_BIG (for `capacity`; the result stays), _CORRUPT or _ARGUMENT. After the last result it fails for good
 * with YOKE_ERROR_END, or with _PEER_GONE or _STAGE (see `failure`). */
int yoke_pipeline_get(yoke_pipeline *pipeline, yoke_time deadline, void *result, size_t capacity);

/* Puts all that `source` gives, finishes, and hands each result to `sink`, with no copy in or out. Returns
 * YOKE_OK at the end of the stream. It stops at the first error of theirs or of a get, and another call
 * carries on from there. The deadline limits its waiting. */
int yoke_pipeline_run(yoke_pipeline *pipeline, yoke_source *source, yoke_sink *sink, void *context,
                      yoke_time deadline);

YOKE_END_DECLARATIONS

#endif
