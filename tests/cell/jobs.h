/* What host.c asks of spu.c: envp is the job, and argp the address of a `struct shared`. */
#ifndef TESTS_CELL_JOBS_H
#define TESTS_CELL_JOBS_H

#include <stdint.h>

enum job {
    JOB_INTRINSICS,
    JOB_HEAP,
    JOB_LEND_HEAP, /* sends the address of a string in the heap, and exits with what the host made of it */
    JOB_USE_STACK, /* argp bytes of it */
    JOB_BAD_FREE,
    JOB_COUNT_RUNS,
    JOB_PREINSTALLED, /* stops for the callback argp */
    JOB_DMA,
    JOB_LISTS,
    JOB_COUNT,
    JOB_TALK,
    JOB_INTERRUPT,
    JOB_STOPS,
    JOB_CALLBACK,
    JOB_SHOW_STORE,
    JOB_GET, /* from argp, with the local offset, size and tag from the mailbox */
    JOB_BAD_COMMAND,
    JOB_BAD_CHANNEL,
    JOB_HALT,
    JOB_CRASH,
};

enum {
    INCREMENTS = 100,
    CALLBACK = 0x20
};

struct shared {
    _Alignas(32768) uint8_t source[16384]; /* byte n holds n % 251; no 4 GiB boundary crosses the two */
    uint8_t result[16384];
    uint32_t line[32];
    uint64_t speid[2];
};

#endif
