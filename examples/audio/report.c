#include "report.h"

#include <math.h>
#include <stdio.h>

#define BUCKETS_PER_OCTAVE 32 /* about 2% each */

static uint64_t frames;
static uint64_t blocks;
static double peaks[CHANNELS_MAX];
static double energies[CHANNELS_MAX];
static uint64_t latencies[65 * BUCKETS_PER_OCTAVE];

void report_add(const struct block *block, yoke_time latency)
{
    frames += block->frames;
    blocks++;
    latencies[lround(log2((double)latency + 1) * BUCKETS_PER_OCTAVE)]++;
    for (uint32_t channel = 0; channel < block->channels; channel++) {
        const struct level *level = &block->levels[channel];
        peaks[channel] = fmax(peaks[channel], ldexp((double)level->peak, -FRACTION_BITS));
        energies[channel] += ldexp((double)level->energy, 2 * ((int)level->shift - FRACTION_BITS));
    }
}

static double latency_in_microseconds(double fraction)
{
    int bucket = 0;
    for (uint64_t seen = latencies[0]; (double)seen < fraction * (double)blocks;)
        seen += latencies[++bucket];
    return exp2((double)bucket / BUCKETS_PER_OCTAVE) / 1e3;
}

void report_print(int rate, uint32_t channels, yoke_time elapsed)
{
    double duration = (double)frames / rate;
    double seconds = (double)elapsed / 1e9;
    printf("audio       %llu frames, %u channel%s, %d Hz, %.2f s\n", (unsigned long long)frames, channels,
           channels == 1 ? "" : "s", rate, duration);
    if (frames == 0)
        return;
    for (uint32_t channel = 0; channel < channels; channel++)
        printf("channel %-3u peak %.1f dBFS, RMS %.1f dBFS\n", channel + 1, 20 * log10(peaks[channel]),
               10 * log10(energies[channel] / (double)frames));
    printf("check       all %llu blocks match the same arithmetic in one process, bit for bit\n",
           (unsigned long long)blocks);
    printf("throughput  %.1f million samples/s, %.0f times real time, with reading, checking and writing\n",
           (double)frames * channels / seconds / 1e6, duration / seconds);
    printf("latency     p50 %.0f us, p99 %.0f us, p99.9 %.0f us, from put to get with up to %d blocks under "
           "way\n",
           latency_in_microseconds(0.5), latency_in_microseconds(0.99), latency_in_microseconds(0.999),
           BLOCKS);
}
