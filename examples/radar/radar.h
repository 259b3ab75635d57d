/* Pulse compression: correlating an echo with the chirp that was sent turns each target into a sharp peak. It
 * takes three steps, and each is a yoke_stage. */
#ifndef RADAR_H
#define RADAR_H

#include <yoke/yoke.h>

#define SAMPLES 1024 /* of an echo; a power of two */
#define CHIRP_SAMPLES 128
#define STEPS 3

struct sample {
    float real, imaginary;
};

struct echo {
    struct sample samples[SAMPLES];
};

/* The result: the strength of the echo from each range. */
struct profile {
    float power[SAMPLES];
};

struct sample chirp(unsigned index);

/* Call it once, before any step. */
void radar_prepare(void);

/* From an echo to its spectrum, to the filtered spectrum, to a profile. */
extern yoke_stage *const radar_steps[STEPS];

/* All three on one core. */
yoke_stage radar_compress;

#endif
