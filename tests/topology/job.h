/* What host.c asks of core.c. */
#ifndef TOPOLOGY_JOB_H
#define TOPOLOGY_JOB_H

#include <yoke/yoke.h>

#define CORES 3

/* The name "job" holds one of these. A core reads it as it boots, and exits with 0 once it has done it. */
enum job {
    JOB_WORKER,
    JOB_STAGE,
    JOB_MASTER,
    JOB_OWNER
};

/* Each worker or stage adds 1 to the number. */
struct item {
    uint32_t number;
    uint32_t kills; /* bit N: core N crashes on it */
};

#endif
