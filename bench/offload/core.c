/* The baselines run here too, so that they have the same buffer and CPU as the DMA. */
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>
#include <yoke/offload_core.h>

#include "jobs.h"

static _Alignas(4096) char near[JOB_BYTES], far[JOB_BYTES];

static bool copy(uint64_t job, uint64_t address, pid_t host)
{
    if (job == JOB_DMA)
        return yoke_host_get(near, address, sizeof near, 0) == 0 && yoke_host_finish(1, YOKE_FOREVER) == 0;
    if (job == JOB_PROCESS_VM_READV)
        return process_vm_readv(host, &(struct iovec){near, sizeof near}, 1,
                                &(struct iovec){(void *)(uintptr_t)address, sizeof near}, 1,
                                0) == sizeof near;
    void *(*volatile library_copy)(void *, const void *, size_t) = memcpy;
    return library_copy(near, far, sizeof near) != NULL;
}

int main(void)
{
    uint64_t job = yoke_host_argument(0), address = yoke_host_argument(1);
    pid_t host = getppid();
    for (uint32_t word; job != JOB_NOTHING && yoke_host_receive(&word, YOKE_FOREVER) == 0;) {
        for (uint32_t done = 0; job != JOB_ECHO && done < word; done++)
            if (!copy(job, address, host))
                return 1;
        yoke_host_send(YOKE_MAILBOX_OUT, word, YOKE_FOREVER);
    }
    return 0;
}
