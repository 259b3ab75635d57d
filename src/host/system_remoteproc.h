/* The keys of a system on a board. */
#ifndef YOKE_HOST_SYSTEM_REMOTEPROC_H
#define YOKE_HOST_SYSTEM_REMOTEPROC_H

#include "host/system_values.h"

/* What lies at a core's `rings`: two rings, then the buffers that Linux takes for them. */
#define REMOTEPROC_RING_SLOTS 256u
#define REMOTEPROC_RING_ALIGNMENT 4096u
#define REMOTEPROC_RING_BYTES 0x8000u
#define REMOTEPROC_BUFFER_BYTES (2 * REMOTEPROC_RING_SLOTS * 512)
#define REMOTEPROC_RPMSG_BYTES (2 * REMOTEPROC_RING_BYTES + REMOTEPROC_BUFFER_BYTES)

bool system_remoteproc_read(const struct value *value);    /* into a struct system_core */
bool system_shared_memory_read(const struct value *value); /* into a struct system_shared_memory */

/* Once the whole file has been read. It also fills in the cores' addresses that default to the host's. */
bool system_remoteproc_check(struct system *system, struct document *document);

#endif
