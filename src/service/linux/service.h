/* What opening a service and using one share. One lock covers all of it. */
#ifndef YOKE_SERVICE_LINUX_SERVICE_H
#define YOKE_SERVICE_LINUX_SERVICE_H

#include "service/linux/rings.h"

#define SERVICE_NAMES_MAX 1024u /* that one core has announced */

/* A message that was taken from the core before its reader asked. */
struct held {
    struct held *next;
    uint32_t size;
    char bytes[];
};

/* This process as the driver of a core. */
struct link {
    struct rings rings;
    uint32_t name_count;
    struct rpmsg_announcement names[SERVICE_NAMES_MAX];
};

struct service {
    yoke_handle handle; /* 0 while the entry is free */
    uint32_t opens;
    struct link *link; /* NULL for a node of the kernel's */
    int node;
    uint32_t address; /* ours, on a link */
    uint32_t peer;
    int ended; /* 0, or the error that follows the last held message */
    struct held *first;
    struct held *last;
};

struct services {
    yoke_lock lock;
    uint32_t held; /* messages in all */
    struct link *links[YOKE_CORES_MAX];
    struct service entries[YOKE_SERVICES_MAX];
};

extern struct services yoke_services __attribute__((visibility("hidden")));

#define services_lock() yoke_lock_enter(&yoke_services.lock, YOKE_LOCK_OBJECT)
#define services_unlock(key) yoke_lock_leave(&yoke_services.lock, YOKE_LOCK_OBJECT, key)

/* Registers the module, so that waits find it and a detach ends it. */
void yoke_services_begin(void);

/* Enters a service on `link`, or else on the descriptor `node`. Fails with YOKE_ERROR_LIMIT. */
int yoke_services_add(struct link *link, int node, uint32_t peer, yoke_handle *handle);

/* Takes every message from a link, for the names among them. Has the next one wake `channels`. */
int yoke_services_drain(struct link *link, uint32_t *channels);

#endif
