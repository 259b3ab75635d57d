/* Writing and reading a payload, the same way for every contender. Word i holds its sequence number plus i,
 * and the reader checks the sum, so a lost, repeated, reordered or partly written payload fails the row.
 * Sizes are 64 or a multiple of 128. */
#ifndef YOKE_BENCH_PAYLOAD_H
#define YOKE_BENCH_PAYLOAD_H

#include "bench/bench.h"
#include "bench/machine.h"

enum {
    BENCH_SMALL = 64,
    BENCH_LARGE = 4096
};

typedef uint64_t bench_pair __attribute__((vector_size(16), aligned(1), may_alias));

void bench_fill_long(void *bytes, size_t size, uint64_t sequence);
uint64_t bench_sum_long(const void *bytes, size_t size);

BENCH_INLINE void bench_fill(void *bytes, size_t size, uint64_t sequence)
{
    if (size != BENCH_SMALL) {
        bench_fill_long(bytes, size, sequence);
        return;
    }
    bench_pair *pairs = bytes;
    bench_pair first = (bench_pair){0, 1} + sequence;
    pairs[0] = first;
    pairs[1] = first + 2;
    pairs[2] = first + 4;
    pairs[3] = first + 6;
}

BENCH_INLINE uint64_t bench_sum(const void *bytes, size_t size)
{
    if (size != BENCH_SMALL)
        return bench_sum_long(bytes, size);
    const bench_pair *pairs = bytes;
    bench_pair sum = pairs[0] + pairs[1] + pairs[2] + pairs[3];
    return sum[0] + sum[1];
}

BENCH_INLINE void bench_read(const void *bytes, size_t size, uint64_t sequence)
{
    uint64_t words = size / sizeof(uint64_t);
    if (bench_sum(bytes, size) != words * sequence + words * (words - 1) / 2)
        bench_fail("payload %llu has the wrong checksum", (unsigned long long)sequence);
}

#endif
