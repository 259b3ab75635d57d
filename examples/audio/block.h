/* The audio example. Blocks of samples go round without being copied:
 *
 *     HOST (host.c) -> FILTER (filter.c) -> METER (meter.c) -> HOST
 *
 * This is what the three share. The arithmetic uses integers alone, so it needs no FPU and gives the same
 * bits on every target. */
#ifndef AUDIO_BLOCK_H
#define AUDIO_BLOCK_H

#include <stdint.h>

#define FILTER_QUEUE "filter"
#define METER_QUEUE "meter"
#define RESULT_QUEUE "results"

#define BLOCKS 8 /* in the pool, and so the most that are under way */
#define BLOCK_SAMPLES 2048
#define CHANNELS_MAX 1024 /* as in libsndfile */

/* Samples are fixed-point, with room above full scale, which a floating-point file may exceed. */
#define FRACTION_BITS 32
#define FULL_SCALE (INT64_C(1) << FRACTION_BITS)
#define SAMPLE_LIMIT (FULL_SCALE << 24)
#define COEFFICIENT_BITS 24

/* One channel of one block. The sum of its squared samples is energy * 4^shift. */
struct level {
    uint64_t peak;
    uint64_t energy;
    uint64_t shift;
};

/* Fixed-width fields without padding, so that 32-bit and 64-bit cores agree on the layout. */
struct block {
    uint32_t frames; /* 0 marks the end of the recording */
    uint32_t channels;
    uint32_t high_pass; /* the filter's coefficients, which depend on the sample rate */
    uint32_t low_pass;
    int64_t samples[BLOCK_SAMPLES]; /* interleaved */
    struct level levels[];          /* by channel */
};

/* Band-passes the samples in place. It remembers the previous block, so blocks must come in order. */
void filter_block(struct block *block);

/* Fills in the levels. */
void meter_block(struct block *block);

#endif
