/* Transforms frames of 4,096 samples, and has a counter interrupt when one runs late.
 *
 * Each butterfly reads two samples half a block apart, from the real and from the imaginary array. With this
 * block size those four places share one set of a cache that has two ways, so every read pushes out a line
 * that the next butterfly needs. The argument "apart" moves the imaginary parts by a few lines. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

#define STAGES 12
#define BLOCK (1 << STAGES)
#define HALF (BLOCK / 2)
#define FRAMES 3
#define ONE (1 << 14) /* in fixed point */
#define SHIFT 64      /* samples: four cache lines */

/* What the deadline leaves for waiting on memory, after the arithmetic. */
#define SLACK_CYCLES (20u * HALF * STAGES)

#define ALIGNED __attribute__((aligned(8192))) /* the size of a way */
static ALIGNED int32_t real_a[BLOCK], imaginary_a[BLOCK + SHIFT], real_b[BLOCK], imaginary_b[BLOCK + SHIFT];

/* These are read in step with the samples, so they keep clear of both arrays' sets. */
static ALIGNED int16_t twiddle_space[2 * SHIFT + HALF][2];
static int16_t (*const twiddles)[2] = &twiddle_space[SHIFT + SHIFT];

struct signal {
    int32_t *real, *imaginary;
};

__attribute__((noinline)) static void butterflies(struct signal from, struct signal to, int stage)
{
    for (size_t k = 0; k < HALF; k++) {
        int32_t a = from.real[k], b = from.imaginary[k], c = from.real[k + HALF],
                d = from.imaginary[k + HALF];
        const int16_t *twiddle = twiddles[k >> stage << stage];
        to.real[2 * k] = (a + c) / 2;
        to.imaginary[2 * k] = (b + d) / 2;
        to.real[2 * k + 1] = ((a - c) * twiddle[0] - (b - d) * twiddle[1]) / (2 * ONE);
        to.imaginary[2 * k + 1] = ((a - c) * twiddle[1] + (b - d) * twiddle[0]) / (2 * ONE);
    }
}

/* The spectrum replaces `signal`, in bit-reversed order. */
static void transform(struct signal signal, struct signal spare)
{
    for (int stage = 0; stage < STAGES; stage += 2) {
        butterflies(signal, spare, stage);
        butterflies(spare, signal, stage + 1);
    }
}

static void make_tone(struct signal signal, int bin)
{
    for (int sample = 0; sample < BLOCK; sample++) {
        int phase = sample * bin % BLOCK, sign = phase < HALF ? 1 : -1;
        signal.real[sample] = sign * twiddles[phase % HALF][0];
        signal.imaginary[sample] = -sign * twiddles[phase % HALF][1];
    }
}

static int strongest_bin(struct signal spectrum)
{
    int best = 0, bin = 0;
    for (int place = 1; place < BLOCK; place++) {
        if (abs(spectrum.real[place]) > abs(spectrum.real[best]))
            best = place;
    }
    for (int bit = 0; bit < STAGES; bit++)
        bin = bin << 1 | (best >> bit & 1);
    return bin;
}

static volatile uintptr_t late_at;

static void on_late(const yoke_counter_alert *alert, void *context)
{
    (void)context;
    late_at = alert->pc;
}

static void must(int result, const char *what)
{
    if (result >= 0)
        return;
    fprintf(stderr, "fft: cannot %s: %s\n", what, yoke_error_text(result));
    exit(EXIT_FAILURE);
}

int main(int count, char **arguments)
{
    int shift = count > 1 && strcmp(arguments[1], "apart") == 0 ? SHIFT : 0;
    struct signal signal = {real_a, imaginary_a + shift}, spare = {real_b, imaginary_b + shift};
    for (int k = 0; k < HALF; k++) {
        twiddles[k][0] = (int16_t)(ONE * cos(2 * M_PI * k / BLOCK));
        twiddles[k][1] = (int16_t)(-ONE * sin(2 * M_PI * k / BLOCK));
    }

    yoke_counter counter;
    yoke_counter_config config = {
        .events = {YOKE_COUNT_STALL_CYCLES, YOKE_COUNT_DATA_MISSES, YOKE_COUNT_DATA_CONFLICT_MISSES},
        .source = YOKE_MODELLED_ONLY,
        .start_on = YOKE_ON_MARK,
        .stop_on = YOKE_ON_MARK};
    must(yoke_counter_open(&config, &counter), "count cache misses without --instrument");
    must(
        yoke_counter_set_threshold(counter, 0, &(yoke_threshold){.after = SLACK_CYCLES, .callback = on_late}),
        "set the deadline");

    for (int frame = 1; frame <= FRAMES; frame++) {
        make_tone(signal, 100 * frame);
        late_at = 0;
        must(yoke_counter_reset(counter), "reset the counter");
        yoke_mark_begin();
        transform(signal, spare);
        yoke_mark_end();

        yoke_counter_reading reading;
        must(yoke_counter_read(counter, &reading), "read the counter");
        printf("frame %d: bin %d, %lu misses, %lu of them conflicts (%s), ", frame, strongest_bin(signal),
               (unsigned long)reading.totals[1], (unsigned long)reading.totals[2],
               yoke_counter_source_text(reading.sources[1]));
        if (late_at)
            printf("late at %#lx\n", (unsigned long)late_at);
        else
            puts("in time");
    }
    return 0;
}
