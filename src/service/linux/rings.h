/* RPMsg's driver side, as Linux's kernel does it, for a core that is a process or runs under QEMU. Every
 * value of the core's is read once and checked. Callers keep their threads apart. */
#ifndef YOKE_SERVICE_LINUX_RINGS_H
#define YOKE_SERVICE_LINUX_RINGS_H

#include <yoke/rpmsg_host.h>

#include "base/shared.h"
#include "rpmsg/wire.h"

#define RINGS_BUFFERS_MAX 256u /* in each direction */

struct driver_ring {
    volatile struct rpmsg_descriptor *descriptors;
    volatile struct rpmsg_available *available;
    const volatile struct rpmsg_used *used;
    char *buffers; /* descriptor N always has buffer N */
    uint32_t slots;
    uint16_t offered;
    uint16_t published; /* how much of that the core has been told */
    uint16_t taken;
    uint16_t returned; /* the core's index as last seen */
};

struct rings {
    uint32_t core;
    uint32_t boot; /* the core's `changes` */
    uint32_t buffers;
    int broken;          /* 0 or YOKE_ERROR_CORRUPT */
    uint32_t kicks_left; /* messages until kicks are turned off again; 0 while they are off */
    uint32_t unused;     /* buffers for sending that have never been offered */
    struct driver_ring ends[2];
};

struct rings_message {
    const void *data;
    uint32_t size;
    uint32_t source;
    uint32_t destination;
    uint16_t descriptor;
};

/* Resets the device in the running core's resource table and lays out new rings. Asks the supervisor; the
 * cause of a failure is in yoke_control_message(). */
int yoke_rings_set_up(struct rings *rings, uint32_t core, uint32_t boot);

/* Hands all buffers for receiving to the core. */
void yoke_rings_fill(struct rings *rings);

/* 0, or why the rings no longer work. */
static inline int yoke_rings_state(const struct rings *rings)
{
    return yoke_peek(&yoke_core_at(rings->core)->changes) == rings->boot ? rings->broken
                                                                         : YOKE_ERROR_PEER_GONE;
}

/* These fail with YOKE_ERROR_TIMEOUT if there is no buffer or no message, or with _CORRUPT. A message stays
 * until it is consumed. */
int yoke_rings_send(struct rings *rings, uint32_t source, uint32_t destination, const void *data,
                    uint32_t size);
int yoke_rings_peek(struct rings *rings, struct rings_message *message);
void yoke_rings_consume(struct rings *rings, const struct rings_message *message);

/* Before a sleep: has the core kick for each message and each buffer that it returns. */
void yoke_rings_want_kicks(struct rings *rings);

#endif
