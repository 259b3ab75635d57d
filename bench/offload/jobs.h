/* What the offload benchmarks ask of their core, in its first argument. For the copies, the second is an
 * address, and each word in the mailbox is a number of copies to make. */
#ifndef BENCH_OFFLOAD_JOBS_H
#define BENCH_OFFLOAD_JOBS_H

enum offload_job {
    JOB_NOTHING,
    JOB_ECHO,
    JOB_DMA,
    JOB_MEMCPY,
    JOB_PROCESS_VM_READV
};

enum {
    JOB_BYTES = 16384
};

#endif
