/* A board's shared memory, through UIO. */
#ifndef YOKE_HOST_REMOTEPROC_MEMORY_H
#define YOKE_HOST_REMOTEPROC_MEMORY_H

#include "host/system.h"

/* Opens the device that has the system's `shared_memory`, and keeps other systems off it for as long as any
 * process has it open or mapped. Returns 0 once no core of an earlier run uses it, or a yoke_error. */
int remoteproc_take_memory(const struct system *system, int *device, struct problem *problem);

#endif
