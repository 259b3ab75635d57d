#include "host/driver.h"

const struct driver *driver_for_target(enum target target)
{
    static const struct driver *const drivers[] = {
        [TARGET_NATIVE] = &driver_native,
        [TARGET_RV32] = &driver_qemu,
        [TARGET_M33] = &driver_qemu,
    };
    return drivers[target];
}
