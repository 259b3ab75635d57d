/* How long DMA tasks take under `yoke run --timing`. */
#ifndef YOKE_MEMORY_TIMING_H
#define YOKE_MEMORY_TIMING_H

#include <yoke/dma.h>

/* Whether this run is timed. Only then may the others be called. On firmware the first call takes a few
 * milliseconds. */
bool yoke_timing_start(void);

/* Enters a task that starts now, or when the booking `after` ends. Returns its booking, or 0 for none. */
uint32_t yoke_timing_book(const yoke_dma_task *task, uint32_t after);

/* 0 if the booking has ended, else the earliest time on this core's clock at which it can. */
yoke_time yoke_timing_due(uint32_t booking);

void yoke_timing_cancel(uint32_t booking);

#endif
