/* The signal processing. The cores run it, and the host runs it again to check them. */
#include "block.h"

/* Samples of this many bits can be squared and summed over a block within 64 bits. */
#define METER_BITS 26
_Static_assert(BLOCK_SAMPLES <= 1 << (64 - 2 * METER_BITS), "a block's energy must fit");

/* One step of a one-pole low-pass. The product is taken in two parts because it can exceed 64 bits. */
static int64_t follow(int64_t *state, int64_t input, uint32_t coefficient)
{
    int64_t difference = input - *state;
    int64_t upper = difference >> COEFFICIENT_BITS;
    int64_t lower = difference & ((1 << COEFFICIENT_BITS) - 1);
    *state += upper * coefficient + (lower * coefficient >> COEFFICIENT_BITS);
    return *state;
}

void filter_block(struct block *block)
{
    static struct {
        int64_t rumble, smooth, smoother;
    } states[CHANNELS_MAX];

    int64_t *sample = block->samples;
    for (uint32_t frame = 0; frame < block->frames; frame++) {
        for (uint32_t channel = 0; channel < block->channels; channel++, sample++) {
            int64_t value = *sample - follow(&states[channel].rumble, *sample, block->high_pass);
            value = follow(&states[channel].smooth, value, block->low_pass);
            *sample = follow(&states[channel].smoother, value, block->low_pass);
        }
    }
}

static uint64_t magnitude(int64_t sample)
{
    return (uint64_t)(sample < 0 ? -sample : sample);
}

void meter_block(struct block *block)
{
    uint32_t channels = block->channels;
    uint32_t count = block->frames * channels;
    for (uint32_t channel = 0; channel < channels; channel++) {
        struct level level = {0};
        for (uint32_t at = channel; at < count; at += channels)
            if (magnitude(block->samples[at]) > level.peak)
                level.peak = magnitude(block->samples[at]);
        while (level.peak >> level.shift >> METER_BITS)
            level.shift++;
        for (uint32_t at = channel; at < count; at += channels) {
            uint32_t scaled = (uint32_t)(magnitude(block->samples[at]) >> level.shift);
            level.energy += (uint64_t)scaled * scaled;
        }
        block->levels[channel] = level;
    }
}
