#include "host/driver_qemu_plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>

#include "counters/source.h"
#include "host/directory/directory.h"
#include "host/install.h"
#include "model/profile/recording.h"

int plugin_wire(const struct boot *boot, struct wiring *wiring, struct problem *problem)
{
    uint64_t probe = 0;
    if (!image_symbol(boot->image, YOKE_PROBE_SYMBOL, &probe) && !getenv(RECORDING_VARIABLE))
        return 0;
    char path[PATH_MAX];
    install_path(path, "lib/yoke/qemu-plugin.so");
    struct plugin *plugin = &wiring->plugin;
    plugin->file = open(path, O_RDONLY | O_CLOEXEC);
    if (plugin->file < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM,
                           "%s: %s; keep bin/yoke with the rest of its install, or install again", path,
                           strerror(errno));
    plugin->doorbell = directory_link()->doorbells[boot->core];
    const struct machine *machine = machine_for(boot->image->target);
    uint32_t first = machine->ram_split ? machine->ram_split : machine->ram.size;
    snprintf(plugin->arguments, sizeof plugin->arguments,
             "core=%d,image=/proc/self/fd/%d,caches=%s,probe=%" PRIu64
             ",doorbell=%d,bank=%u+%u,bank=%u+%u,bank=%u+%u,bank=%u+%u",
             boot->core, wiring->image, geometry_write(&boot->system->cores[boot->core].caches).text, probe,
             plugin->doorbell, machine->ram.start, first, wiring->window.start, wiring->window.size,
             machine->ram.start + first, machine->ram.size - first, machine->code.start, machine->code.size);
    return 0;
}
