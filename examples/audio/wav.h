/* The input and the output file, as fixed-point samples. Any failure prints its cause and ends the program.
 */
#ifndef AUDIO_WAV_H
#define AUDIO_WAV_H

#include <sndfile.h>

#include "block.h"

/* Opens the input, and starts an output of the same format under a temporary name. */
SF_INFO wav_open(const char *input, const char *output);

/* Fills the block's samples and sets its frames, to 0 at the end. */
void wav_read(struct block *block);

void wav_write(const struct block *block);

/* Gives the complete output its name. Until then, a file of that name is untouched. */
void wav_finish(void);

#endif
