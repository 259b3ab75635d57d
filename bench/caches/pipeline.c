/* Usage: pipeline WORK ROUNDS, as HOST; without arguments, as DSP. Prints the nanoseconds that a round takes.
 * A round of `layer` sends a vector to DSP, which multiplies a matrix in a cached region by it and answers. A
 * round of `trip` only sends the message there and back. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

#define MUST(call) ((call) < 0 ? (void)(fputs("failed: " #call "\n", stderr), exit(1)) : (void)0)

enum {
    ROWS = 384,
    COLUMNS = 256,
    WARM_UP = 3
};

struct job {
    uint32_t rows, columns;
    float vector[COLUMNS];
    float result[ROWS];
};

static void serve(yoke_queue own, const float *matrix)
{
    for (bool first = true;; first = false) {
        struct job *job;
        if (yoke_queue_get(own, YOKE_FOREVER, (void **)&job) < 0)
            return;
        if (first)
            MUST(yoke_cache_invalidate(matrix, sizeof *matrix * ROWS * COLUMNS));
        for (uint32_t row = 0, rows = job->rows, columns = job->columns; row < rows; row++) {
            float sum = 0;
            for (uint32_t column = 0; column < columns; column++)
                sum += matrix[row * columns + column] * job->vector[column];
            job->result[row] = sum;
        }
        MUST(yoke_queue_put(yoke_message_reply(job), job));
    }
}

static void ask(yoke_queue own, yoke_queue other, yoke_pool pool, bool computes, float value)
{
    struct job *job;
    MUST(yoke_pool_alloc(pool, computes ? sizeof *job : 64, YOKE_FOREVER, (void **)&job));
    job->rows = computes ? ROWS : 0;
    job->columns = COLUMNS;
    for (size_t column = 0; computes && column < COLUMNS; column++)
        job->vector[column] = value;
    MUST(yoke_message_set_reply(job, own));
    MUST(yoke_queue_put(other, job));
    MUST(yoke_queue_get(own, YOKE_FOREVER, (void **)&job));
    MUST(!computes || job->result[ROWS - 1] == value * COLUMNS ? 0 : -1);
    MUST(yoke_message_free(job));
}

int main(int argc, char **argv)
{
    yoke_region_info region;
    yoke_queue own, other;
    yoke_pool pool;
    MUST(yoke_attach());
    MUST(yoke_region_describe(yoke_region_id("MATRIX"), &region));
    float *matrix = region.base;
    MUST(yoke_queue_create(argc == 3 ? NULL : "dsp", &own));
    if (argc != 3) {
        serve(own, matrix);
        return 0;
    }
    for (size_t index = 0; index < ROWS * COLUMNS; index++)
        matrix[index] = 1;
    MUST(yoke_cache_write_back(matrix, sizeof *matrix * ROWS * COLUMNS));
    MUST(yoke_queue_open("dsp", YOKE_FOREVER, &other));
    MUST(yoke_pool_create_with(NULL, &(yoke_pool_config){.blocks = {{sizeof(struct job), 64}}}, &pool));
    long rounds = strtol(argv[2], NULL, 10);
    yoke_time start = 0;
    for (long round = -WARM_UP; round < rounds; round++) {
        if (round == 0)
            start = yoke_now();
        ask(own, other, pool, strcmp(argv[1], "layer") == 0, (float)(round % 100));
    }
    printf("%f\n", (double)(yoke_now() - start) / (double)rounds);
    return 0;
}
