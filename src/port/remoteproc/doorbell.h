/* The half of a port that is the same for every core that Linux's remoteproc runs: an RPMsg endpoint as the
 * doorbell, and meeting the supervisor. Compile all of Yoke with YOKE_PORT_REMOTEPROC. docs/boards.md shows
 * the other half. */
#ifndef YOKE_PORT_REMOTEPROC_DOORBELL_H
#define YOKE_PORT_REMOTEPROC_DOORBELL_H

#include <yoke/rpmsg.h>

#include "port/port.h"

/* Opens the endpoint, once, before any other call. The device may have endpoints of yours too; its port's
 * lock must be yoke_port_lock(). `shared` is this core's address of the system file's `shared_memory`. Fails
 * as yoke_rpmsg_open() does. */
int yoke_doorbell_open(yoke_rpmsg_device *device, void *shared, uint32_t size);

/* Call it on each kick from the host, in place of yoke_rpmsg_poll(), and then count a ring. The callbacks of
 * your own endpoints run in it, inside the lock. */
void yoke_doorbell_poll(void);

/* For yoke_port_attach(). It waits until a supervisor has welcomed this core, however long that takes; it
 * need not while yoke_port_session() is above 0. Calls nest. */
int yoke_doorbell_attach(struct yoke_port_boot *boot);

/* For yoke_port_detach(). Returns true if that was the last attachment, which ends yoke_port_serve(). */
bool yoke_doorbell_detach(void);

/* For yoke_port_map(). */
void *yoke_doorbell_map(uint32_t offset, uint32_t size);

/* For yoke_port_ring(). Returns false, having done nothing, if the member is this core: the port then raises
 * its own interrupt. */
bool yoke_doorbell_ring(uint32_t member);

#endif
