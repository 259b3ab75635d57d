/* The thread that is to a remoteproc core what an emulator's process is to an emulated one. It has the kernel
 * start the core, passes rings in both directions, watches it, and stops it. All of that may block. */
#ifndef YOKE_HOST_REMOTEPROC_KEEPER_H
#define YOKE_HOST_REMOTEPROC_KEEPER_H

#include <pthread.h>

#include "host/image.h"
#include "host/remoteproc/sysfs.h"

enum keeper_order {
    KEEPER_WAIT,
    KEEPER_RUN,
    KEEPER_STOP,
    KEEPER_LEAVE, /* the core runs on, without the system */
};

struct keeper {
    /* Set before keeper_open(). */
    const struct system *system;
    int core;
    const struct image *image;
    struct sysfs_text folder;
    bool expects_doorbell; /* else the core may have none */

    int ended; /* an eventfd, readable once the thread has done */

    /* Valid after keeper_join(). A failure follows the core's name, and is empty if an order ended it. */
    struct problem failure;
    struct problem stop_failure;

    pthread_t thread;
    int ordered; /* an eventfd */
    enum keeper_order order;
    int node;
};

/* Starts the thread, which waits for an order. Returns 0 or a yoke_error. */
int keeper_open(struct keeper *keeper, struct problem *problem);

/* The first order to stop or leave is the last that counts. */
void keeper_order(struct keeper *keeper, enum keeper_order order);

void keeper_join(struct keeper *keeper);

#endif
