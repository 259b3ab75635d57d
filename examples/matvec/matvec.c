/* A layer of a neural network: 384 KiB of weights in PSRAM times a vector. It is computed twice, once where
 * the weights lie and once with DMA bringing them through the two banks of DTCM. */
#include <stdio.h>
#include <string.h>

#include <yoke/yoke.h>

enum {
    ROWS = 384,
    COLUMNS = 1024,
    WEIGHT_BYTES = ROWS * COLUMNS,
    BLOCK_BYTES = 64 * COLUMNS
};

static int8_t input[COLUMNS];

static int multiply(void *weights, size_t size, size_t offset, void *output)
{
    const int8_t *weight = weights;
    for (size_t row = offset / COLUMNS; row < (offset + size) / COLUMNS; row++) {
        int32_t sum = 0;
        for (size_t column = 0; column < COLUMNS; column++)
            sum += *weight++ * input[column];
        ((int32_t *)output)[row] = sum;
    }
    return 0;
}

static void fill(int8_t *values, size_t count, uint32_t seed)
{
    for (size_t index = 0; index < count; index++) {
        seed = seed * 1664525U + 1013904223U;
        values[index] = (int8_t)(seed >> 24);
    }
}

static unsigned long microseconds_since(yoke_time start)
{
    return (unsigned long)((yoke_now() - start) / 1000);
}

int main(void)
{
    static int32_t in_place[ROWS], streamed[ROWS];
    int8_t *weights = yoke_tier_alloc(yoke_memory_find("PSRAM"), WEIGHT_BYTES);
    void *ping = yoke_tier_alloc(yoke_memory_find("DTCM0"), BLOCK_BYTES);
    void *pong = yoke_tier_alloc(yoke_memory_find("DTCM1"), BLOCK_BYTES);
    yoke_dma *dma;
    if (!weights || !ping || !pong || yoke_dma_open(NULL, &dma) < 0) {
        puts("no room in PSRAM, DTCM0 or DTCM1; link with `yoke cc --core DSP`");
        return 1;
    }
    fill(weights, WEIGHT_BYTES, 1);
    fill(input, COLUMNS, 2);

    yoke_time start = yoke_now();
    multiply(weights, WEIGHT_BYTES, 0, in_place);
    printf("in place: %lu us (the processor's own loads are not modelled)\n", microseconds_since(start));

    yoke_dma_stream stream = {.from = weights,
                              .size = WEIGHT_BYTES,
                              .buffers = {ping, pong},
                              .block = BLOCK_BYTES,
                              .process = multiply,
                              .argument = streamed};
    start = yoke_now();
    int result = yoke_dma_run_stream(dma, &stream, yoke_after_ms(60000));
    printf("double-buffered: %lu us\n", microseconds_since(start));
    yoke_dma_close(dma);

    bool agree = result == YOKE_OK && memcmp(in_place, streamed, sizeof streamed) == 0;
    puts(agree ? "the results agree" : result < 0 ? yoke_error_text(result) : "the results differ");
    return !agree;
}
