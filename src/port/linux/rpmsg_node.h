/* Endpoints of the kernel's RPMsg drivers: /dev/rpmsgN. One read or write is one message. */
#ifndef YOKE_PORT_LINUX_RPMSG_NODE_H
#define YOKE_PORT_LINUX_RPMSG_NODE_H

#include "port/linux/protocol.h"

/* `folder` is a core's, such as /sys/class/remoteproc/remoteproc0. Neither function waits: after
 * YOKE_ERROR_NOT_FOUND a later try may succeed, once the core, the kernel or udev has got further. */

/* Finds the address that the core has announced for a service. */
int yoke_rpmsg_node_find(const char *folder, const char *service, uint32_t *address,
                         struct yoke_cause *cause);

/* Returns a non-blocking descriptor that talks to `address`. Closing it leaves the node for the next caller.
 * Also fails with YOKE_ERROR_SYSTEM. */
int yoke_rpmsg_node_open(const char *folder, uint32_t address, struct yoke_cause *cause);

/* Says that a service is missing. Follow it with yoke_rpmsg_mention() for each name that the core has. */
int yoke_rpmsg_fail_unannounced(struct yoke_cause *cause, const char *service);
void yoke_rpmsg_mention(struct yoke_cause *cause, const char *name);

#endif
