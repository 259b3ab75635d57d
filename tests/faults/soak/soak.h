/* What HOST and the four workers share. The workers form a ring, and each sends to the next in every way. */
#ifndef FAULTS_SOAK_H
#define FAULTS_SOAK_H

#include "../check.h"

#define WORKERS 4 /* the cores 1 to 4 */
#define MESSAGE_HEAP_REGION 2

enum way {
    BY_QUEUE,
    BY_MESSAGEQ,
    BY_STREAM,
    BY_FRAMES,
    WAYS
};

/* Everything that is sent holds one of these. */
struct record {
    uint32_t number;
    uint32_t previous; /* the last that the same destination accepted, or 0 */
    uint32_t seal;
};

/* One way into one worker. It outlasts the boots of both ends. */
struct flow {
    volatile uint32_t offered;
    volatile uint32_t accepted;
    volatile uint32_t destination; /* that accepted it */
    volatile uint32_t seen;
};

/* The start of BOARD. */
struct soak {
    yoke_pool pools[2];
    yoke_heap heap;
    yoke_gate gates[2];
    yoke_list list;
    yoke_frame_pool frames;
    volatile uint32_t inside[2]; /* the core that is, or died, in each gate */
    struct worker {
        yoke_stream stream;
        yoke_frame_queue frame_queue;
        volatile yoke_queue queue;
        volatile uint32_t message_queue;
        volatile int32_t process;
        volatile uint32_t rounds;
        yoke_list_element element;
        struct flow flows[WAYS];
    } workers[WORKERS];
};

#endif
