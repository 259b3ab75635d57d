#include "bench/payload.h"

typedef uint64_t quad __attribute__((vector_size(32), aligned(1), may_alias));

/* Both loops keep four independent values, so that memory sets their pace and not the additions. */

BENCH_WIDEST static void fill(void *bytes, size_t size, uint64_t sequence)
{
    quad first = (quad){0, 1, 2, 3} + sequence, second = first + 4, third = first + 8, fourth = first + 12;
    for (quad *at = bytes, *end = at + size / sizeof *at; at < end; at += 4) {
        at[0] = first;
        at[1] = second;
        at[2] = third;
        at[3] = fourth;
        first += 16;
        second += 16;
        third += 16;
        fourth += 16;
    }
}

BENCH_WIDEST static uint64_t sum_words(const void *bytes, size_t size)
{
    quad first = {0}, second = {0}, third = {0}, fourth = {0};
    for (const quad *at = bytes, *end = at + size / sizeof *at; at < end; at += 4) {
        first += at[0];
        second += at[1];
        third += at[2];
        fourth += at[3];
    }
    quad sum = first + second + third + fourth;
    return sum[0] + sum[1] + sum[2] + sum[3];
}

/* Clang builds versions for several processors only of a function that was not declared earlier. */

void bench_fill_long(void *bytes, size_t size, uint64_t sequence)
{
    fill(bytes, size, sequence);
}

uint64_t bench_sum_long(const void *bytes, size_t size)
{
    return sum_words(bytes, size);
}
