/* Levels, throughput and latency, gathered in constant memory. */
#ifndef AUDIO_REPORT_H
#define AUDIO_REPORT_H

#include <yoke/types.h>

#include "block.h"

void report_add(const struct block *block, yoke_time latency);
void report_print(int rate, uint32_t channels, yoke_time elapsed);

#endif
