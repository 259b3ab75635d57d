#include "host/driver.h"

#include <inttypes.h>

const struct driver *driver_for_target(enum target target)
{
    static const struct driver *const drivers[] = {
        [TARGET_NATIVE] = &driver_native,
        [TARGET_RV32] = &driver_qemu,
        [TARGET_M33] = &driver_qemu,
        [TARGET_REMOTEPROC] = &driver_remoteproc,
    };
    return drivers[target];
}

const struct driver *driver_for_image(const struct image *image)
{
    return image->foreign ? &driver_inert : driver_for_target(image->target);
}

int driver_no_memory(uint64_t address, size_t size, struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_FOREIGN, "the core has no memory for %zu bytes at 0x%08" PRIx64,
                       size, address);
}
