/* Gives an emulator the cache model's plugin, under `yoke prof` or if the image counts modelled events. */
#ifndef YOKE_HOST_DRIVER_QEMU_PLUGIN_H
#define YOKE_HOST_DRIVER_QEMU_PLUGIN_H

#include "host/driver.h"
#include "host/driver_qemu_machine.h"

/* Fills in `wiring->plugin` from the rest, if the boot needs it. The caller closes the plugin's `file`. */
int plugin_wire(const struct boot *boot, struct wiring *wiring, struct problem *problem);

#endif
