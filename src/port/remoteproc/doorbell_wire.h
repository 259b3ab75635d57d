/* What the supervisor and a remoteproc core say over RPMsg. The layout never changes, so that each side can
 * tell the other's version.
 *
 * The supervisor begins with DISMISS, which the core answers with FREE once it has let go of the shared
 * memory. Only then is that memory set up, and the core sent WELCOME. */
#ifndef YOKE_PORT_REMOTEPROC_DOORBELL_WIRE_H
#define YOKE_PORT_REMOTEPROC_DOORBELL_WIRE_H

#include "base/wire.h"

#define YOKE_DOORBELL_SERVICE "yoke"

enum yoke_doorbell_kind {
    YOKE_DOORBELL_RING = 1, /* from the core with `members`, to it with nothing */
    YOKE_DOORBELL_DISMISS,
    YOKE_DOORBELL_FREE,    /* with `built_for` */
    YOKE_DOORBELL_WELCOME, /* with `member` */
};

struct yoke_wire_doorbell {
    uint32_t kind;
    union {
        uint32_t members[4]; /* a bit for each that is to be rung */
        uint32_t member;     /* the core's own number */
        struct {
            uint32_t version; /* YOKE_WIRE_VERSION */
            uint32_t address; /* of the shared memory, as the core sees it */
            uint32_t size;
        } built_for;
    };
};
YOKE_WIRE_SIZE(struct yoke_wire_doorbell, 4 + YOKE_WIRE_MEMBERS_MAX / 8);

#endif
