/* kernels NAME ROUNDS: access patterns for comparing the model with Cachegrind. Each is a function of that
 * name, whose arrays are aligned alike in every build. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa))
#define SIDE 128
#define POINTS 16384
#define NODES 32768

/* One variable, so that the linker has no say in what collides. Volatile, so that every build makes the
 * same accesses in the same order. */
_Alignas(65536) volatile struct {
    int32_t left[SIDE][SIDE + 4], right[SIDE][SIDE + 4], product[SIDE][SIDE + 4];
    int32_t square[2 * SIDE][2 * SIDE], turned[2 * SIDE][2 * SIDE];
    int32_t real[POINTS], imaginary[POINTS];
    uint32_t next[NODES];
    int32_t taps[64];
} data;

KERNEL int32_t matrix(void)
{
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            int32_t sum = 0;
            for (int at = 0; at < SIDE; at++)
                sum += data.left[row][at] * data.right[at][column];
            data.product[row][column] = sum;
        }
    }
    return data.product[1][1];
}

KERNEL int32_t filter(void)
{
    for (int sample = 0; sample < POINTS - 64; sample++) {
        int32_t sum = 0;
        for (int tap = 0; tap < 64; tap++)
            sum += data.real[sample + tap] * data.taps[tap];
        data.imaginary[sample] = sum;
    }
    return data.imaginary[1];
}

KERNEL int32_t butterflies(void)
{
    for (int half = POINTS / 2; half; half /= 2) {
        for (int block = 0; block < POINTS; block += 2 * half) {
            for (int low = block, high = block + half; low < block + half; low++, high++) {
                int32_t real = data.real[low] - data.real[high];
                int32_t imaginary = data.imaginary[low] - data.imaginary[high];
                data.real[low] += data.real[high];
                data.imaginary[low] += data.imaginary[high];
                data.real[high] = (real * 181 - imaginary * 179) / 256;
                data.imaginary[high] = (real * 179 + imaginary * 181) / 256;
            }
        }
    }
    return data.real[1];
}

KERNEL int32_t transpose(void)
{
    for (int row = 0; row < 2 * SIDE; row++) {
        for (int column = 0; column < 2 * SIDE; column++)
            data.turned[column][row] = data.square[row][column];
    }
    return data.turned[1][1];
}

KERNEL int32_t chase(void)
{
    for (uint32_t node = 0; node < NODES; node++)
        data.next[node] = (node * 20077 + 12345) % NODES;
    uint32_t node = 0;
    for (int step = 0; step < 4 * NODES; step++)
        node = data.next[node];
    return (int32_t)node;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int32_t (*run)(void);
    } kernels[] = {{"matrix", matrix},
                   {"filter", filter},
                   {"butterflies", butterflies},
                   {"transpose", transpose},
                   {"chase", chase}};
    if (argc != 3)
        return 2;
    long rounds = strtol(argv[2], NULL, 10);
    int32_t result = 0;
    for (size_t index = 0; index < sizeof kernels / sizeof *kernels; index++) {
        if (strcmp(argv[1], kernels[index].name) != 0 && strcmp(argv[1], "all") != 0)
            continue;
        for (long round = 0; round < rounds; round++)
            result ^= kernels[index].run();
    }
    printf("result %d\n", (int)result);
    return 0;
}
