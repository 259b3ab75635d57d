/* Goes in front of remoteproc_virtio.c, whose driver expects to be built in. chip.c registers it instead. */
#include <linux/module.h>
#include <linux/platform_device.h>

#undef builtin_platform_driver
#define builtin_platform_driver(driver)                         \
    struct platform_driver *remoteproc_virtio_driver = &driver; \
    EXPORT_SYMBOL_GPL(remoteproc_virtio_driver)
