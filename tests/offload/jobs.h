/* What the test's core can be asked to do, in main()'s first argument. */
#ifndef OFFLOAD_TEST_JOBS_H
#define OFFLOAD_TEST_JOBS_H

enum job {
    JOB_COUNT,   /* exits with its count of runs plus the second argument */
    JOB_STOP,    /* stops with its variable's address, then exits with the reply plus that variable */
    JOB_ECHO,    /* answers each word with the next, until 0 */
    JOB_SIGNALS, /* sends both signal words back */
    JOB_INVERT,  /* DMA_BYTES at the second argument; exits with minus the error */
    JOB_DMA_AFTER_ERRORS,
    JOB_ADD,  /* adds ADDITIONS to the host's `counter`, one at a time */
    JOB_FILE, /* appends to the path at the second argument; exits with errno */
    JOB_CRASH,
    JOB_OVERFLOW,
    JOB_ABORT,
    JOB_BAD_DMA,
    JOB_SPIN, /* after sending a word */
};

enum {
    DMA_BYTES = 40001,
    ADDITIONS = 50,
    PATH_BYTES = 64,
    WILD_ADDRESS = 0x70000010
};

#endif
