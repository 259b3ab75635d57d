/* A Linux member's link to its supervisor: what attaching obtains before any shared memory is touched. */
#ifndef YOKE_PORT_LINUX_LINK_H
#define YOKE_PORT_LINUX_LINK_H

#include "base/wire.h"

/* A process maps the regions that it sees downwards from the top, each with a gap of one step that catches
 * overruns. Vendor interfaces keep addresses in 32 bits, and AddressSanitizer owns those from 0x7FFF8000 up.
 */
#define YOKE_LOW_TOP 0x7FFF0000u
#define YOKE_LOW_BOTTOM 0x01000000u
#define YOKE_LOW_STEP 0x10000u

static inline uintptr_t yoke_low_span(uintptr_t size)
{
    return (size + YOKE_LOW_STEP - 1) / YOKE_LOW_STEP * YOKE_LOW_STEP;
}

struct yoke_link {
    int socket; /* idle while attached; end of file tells either side that the other is gone */
    int memory; /* the area, then the regions */
    /* On a board the area and the regions are a UIO device's. That takes neither futexes nor atomics, so
     * `memory` keeps the members' bells, and a copy of the header. */
    bool has_device;
    int device;
    uint32_t member; /* this member's number */
    uint32_t members;
    /* By member: an eventfd, or for firmware a stream socket to its doorbell. All are non-blocking. */
    int doorbells[YOKE_WIRE_MEMBERS_MAX];
};

/* Finds or starts the supervisor and joins a core. Descriptors are close-on-exec. Returns 0, or a yoke_error
 * after printing the cause. */
int yoke_link_open(struct yoke_link *link);

/* Closes the descriptors. With `leave` it first has the supervisor release what this member holds, and waits
 * for that; without, as in the child of a fork, it is async-signal-safe and the membership goes on. */
void yoke_link_close(struct yoke_link *link, bool leave);

/* Where this process has the whole of the link's device, or NULL. */
char *yoke_port_device(void);

/* A member's bell. */
struct yoke_wire_bell *yoke_port_bell(uint32_t member);

/* Makes the next yoke_attach() use this link, which stays the caller's, instead of opening one. It is how the
 * supervisor becomes a member of its own system; its `socket` is -1. */
void yoke_link_adopt(const struct yoke_link *link);

#endif
