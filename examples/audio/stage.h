/* What the two cores do alike. */
#ifndef AUDIO_STAGE_H
#define AUDIO_STAGE_H

#include "block.h"

/* Takes blocks from the queue `input`, processes them in place and passes them to the queue `output`, up to
 * the end of the recording. Returns the program's exit status. */
int run_stage(const char *input, void (*process)(struct block *), const char *output);

#endif
