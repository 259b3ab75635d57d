/* Compresses noisy echoes of a moving target on this core alone, then in a farm and in a pipeline, which must
 * give the same profiles. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "radar.h"

#define PULSES 64
#define IN_FLIGHT 16
#define TOLERANCE 1e-4f /* another processor may round otherwise */

static struct echo echoes[PULSES];
static struct profile expected[PULSES];

static void check(int result, const char *action)
{
    if (result >= 0)
        return;
    fprintf(stderr, "cannot %s: %s\n", action, yoke_error_text(result));
    exit(1);
}

static unsigned target_range(unsigned pulse)
{
    return 100 + 11 * pulse;
}

static float noise(void)
{
    static uint32_t state;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) / (1 << 23) - 1;
}

static void listen_to_pulse(unsigned pulse)
{
    for (unsigned index = 0; index < SAMPLES; index++) {
        unsigned into = index - target_range(pulse);
        struct sample signal = into < CHIRP_SAMPLES ? chirp(into) : (struct sample){0, 0};
        echoes[pulse].samples[index] = (struct sample){signal.real + noise(), signal.imaginary + noise()};
    }
}

static unsigned strongest(const struct profile *profile)
{
    unsigned best = 0;
    for (unsigned index = 1; index < SAMPLES; index++)
        best = profile->power[index] > profile->power[best] ? index : best;
    return best;
}

struct tally {
    unsigned sent, right;
    yoke_time start;
};

static int next_echo(void *item, size_t capacity, void *context)
{
    struct tally *tally = context;
    if (tally->sent == PULSES)
        return YOKE_ERROR_END;
    memcpy(item, &echoes[tally->sent++], capacity);
    return (int)capacity;
}

static int compare(const void *result, size_t size, uint64_t pulse, void *context)
{
    struct tally *tally = context;
    const struct profile *profile = result;
    bool right = size == sizeof *profile;
    for (unsigned index = 0; right && index < SAMPLES; index++)
        right = fabsf(profile->power[index] - expected[pulse].power[index]) <= TOLERANCE;
    tally->right += right;
    return YOKE_OK;
}

static bool report(const char *how, const struct tally *tally, const char *claim)
{
    printf("%-9s %u of %d pulses %s, in %.1f ms\n", how, tally->right, PULSES, claim,
           (double)(yoke_now() - tally->start) / 1e6);
    return tally->right == PULSES;
}

static bool on_one_core(void)
{
    struct tally tally = {.start = yoke_now()};
    for (unsigned pulse = 0; pulse < PULSES; pulse++) {
        check(radar_compress(&echoes[pulse], sizeof *echoes, &expected[pulse], sizeof *expected, NULL),
              "compress");
        tally.right += strongest(&expected[pulse]) == target_range(pulse);
    }
    return report("one core:", &tally, "show the target at its range");
}

static bool in_a_farm(void)
{
    static char memory[YOKE_FARM_BYTES(sizeof(struct echo), IN_FLIGHT)];
    yoke_farm_config config = {
        .item_size = sizeof(struct echo), .result_size = sizeof(struct profile), .in_flight = IN_FLIGHT};
    yoke_farm *farm;
    check(yoke_farm_create("radar", &config, memory, sizeof memory, &farm), "create the farm");
    check(yoke_farm_await_workers(farm, STEPS, yoke_after_ms(30000)), "find the workers");
    struct tally tally = {.start = yoke_now()};
    check(yoke_farm_run(farm, next_echo, compare, &tally, YOKE_FOREVER, NULL), "run the farm");
    bool right = report("farm:", &tally, "agree with one core");
    check(yoke_farm_close(farm), "close the farm");
    return right;
}

static bool in_a_pipeline(void)
{
    yoke_pipeline_config config = {.stages = STEPS, .item_size = sizeof(struct echo), .depth = 16};
    yoke_pipeline pipeline;
    check(yoke_pipeline_create("radar", &config, yoke_after_ms(30000), &pipeline), "create the pipeline");
    struct tally tally = {.start = yoke_now()};
    check(yoke_pipeline_run(&pipeline, next_echo, compare, &tally, YOKE_FOREVER), "run the pipeline");
    bool right = report("pipeline:", &tally, "agree with one core");
    check(yoke_pipeline_close(&pipeline), "close the pipeline");
    return right;
}

int main(void)
{
    check(yoke_attach(), "attach");
    radar_prepare();
    for (unsigned pulse = 0; pulse < PULSES; pulse++)
        listen_to_pulse(pulse);
    return on_one_core() && in_a_farm() && in_a_pipeline() ? 0 : 1;
}
