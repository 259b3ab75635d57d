/* Between the supervisor's parts in frame pools and in frame queues. */
#ifndef YOKE_HOST_DIRECTORY_FRAME_H
#define YOKE_HOST_DIRECTORY_FRAME_H

#include "host/directory/internal.h"
#include "ipc/frame_wire.h"

/* Frees the frames that were queued for a seat that has been given up since. */
void frame_pools_sweep(void);

/* Whether a reader can still come to a frame whose ledger says this. `departed` is as in a sweep. */
bool frame_can_arrive(uint32_t state, uint32_t ticket, uint32_t position, uint32_t departed);

#endif
