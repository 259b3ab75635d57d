#include "radar.h"

#include <math.h>

#define PI 3.14159265358979323846

static struct sample twiddles[SAMPLES / 2];
static struct echo chirp_spectrum;

static struct sample turn(double angle)
{
    return (struct sample){(float)cos(angle), (float)sin(angle)};
}

static struct sample multiply(struct sample a, struct sample b)
{
    return (struct sample){a.real * b.real - a.imaginary * b.imaginary,
                           a.real * b.imaginary + a.imaginary * b.real};
}

struct sample chirp(unsigned index)
{
    return turn(PI * index * index / CHIRP_SAMPLES);
}

/* Radix 2, decimation in time. */
static void fft(const struct sample *input, struct sample *output)
{
    for (unsigned index = 0; index < SAMPLES; index++) {
        unsigned reversed = 0;
        for (unsigned bit = 1; bit < SAMPLES; bit *= 2)
            reversed = 2 * reversed + !!(index & bit);
        output[reversed] = input[index];
    }
    for (size_t half = 1; half < SAMPLES; half *= 2) {
        for (size_t start = 0; start < SAMPLES; start += 2 * half) {
            for (size_t index = 0; index < half; index++) {
                struct sample *low = &output[start + index], *high = low + half;
                struct sample turned = multiply(*high, twiddles[index * (SAMPLES / 2 / half)]);
                *high = (struct sample){low->real - turned.real, low->imaginary - turned.imaginary};
                *low = (struct sample){low->real + turned.real, low->imaginary + turned.imaginary};
            }
        }
    }
}

void radar_prepare(void)
{
    static struct echo padded;
    for (unsigned index = 0; index < SAMPLES / 2; index++)
        twiddles[index] = turn(-2 * PI * index / SAMPLES);
    for (unsigned index = 0; index < CHIRP_SAMPLES; index++)
        padded.samples[index] = chirp(index);
    fft(padded.samples, chirp_spectrum.samples);
}

static int transform(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)context;
    if (size != sizeof(struct echo) || capacity < size)
        return YOKE_ERROR_ARGUMENT;
    fft(item, result);
    return (int)size;
}

/* The matched filter. Its result is conjugated, so that a second forward FFT does for the inverse one. */
static int filter(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    (void)context;
    if (size != sizeof(struct echo) || capacity < size)
        return YOKE_ERROR_ARGUMENT;
    const struct sample *input = item;
    struct sample *output = result;
    for (unsigned index = 0; index < SAMPLES; index++)
        output[index] = multiply((struct sample){input[index].real, -input[index].imaginary},
                                 chirp_spectrum.samples[index]);
    return (int)size;
}

/* A target whose echo has the amplitude 1 gets the power 1. */
static int detect(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    static struct sample ranges[SAMPLES];
    const float gain = (float)SAMPLES * CHIRP_SAMPLES;
    (void)context;
    if (size != sizeof(struct echo) || capacity < sizeof(struct profile))
        return YOKE_ERROR_ARGUMENT;
    fft(item, ranges);
    struct profile *profile = result;
    for (unsigned index = 0; index < SAMPLES; index++) {
        struct sample range = ranges[index];
        profile->power[index] = (range.real * range.real + range.imaginary * range.imaginary) / (gain * gain);
    }
    return sizeof *profile;
}

yoke_stage *const radar_steps[STEPS] = {transform, filter, detect};

int radar_compress(const void *item, size_t size, void *result, size_t capacity, void *context)
{
    static struct echo spectrum, filtered;
    int made = transform(item, size, &spectrum, sizeof spectrum, context);
    if (made >= 0)
        made = filter(&spectrum, (size_t)made, &filtered, sizeof filtered, context);
    return made < 0 ? made : detect(&filtered, (size_t)made, result, capacity, context);
}
