/* The supervisor's end of port/remoteproc/doorbell_wire.h. A `node` is an open /dev/rpmsgN. */
#ifndef YOKE_HOST_REMOTEPROC_DOORBELL_H
#define YOKE_HOST_REMOTEPROC_DOORBELL_H

#include "host/problem.h"
#include "port/remoteproc/doorbell_wire.h"

#define DOORBELL_PATIENCE_MILLISECONDS 10000u /* for the core's answer, and for udev */
#define DOORBELL_LOOK_MILLISECONDS 5u

/* Returns a node or a yoke_error; after YOKE_ERROR_NOT_FOUND a later try may succeed. `announced` tells
 * whether the core has a doorbell. */
int doorbell_open(const char *folder, bool *announced, struct problem *problem);

/* Neither waits. They fail with YOKE_ERROR_TIMEOUT if there is no buffer or no message, and with _PEER_GONE
 * once the kernel has taken the endpoint away. */
int doorbell_send(int node, enum yoke_doorbell_kind kind, uint32_t member);
int doorbell_receive(int node, struct yoke_wire_doorbell *message);

/* Tells the core to let go of the shared memory, and waits for its answer. Fails as above. */
int doorbell_dismiss(int node, yoke_time deadline, struct yoke_wire_doorbell *answer);

#endif
