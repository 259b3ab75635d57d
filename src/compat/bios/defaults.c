/* The configuration of a program that was linked without --core. The linker takes this file from the library
 * only if nothing else has defined its names, so it must hold nothing more. */
#include <ti/sysbios/knl/Clock.h>
#include <xdc/cfg/yoke_configuration.h>

const UInt32 Clock_tickPeriod = 1000;
const struct yoke_bios_configuration yoke_bios_configuration = {.proc_sync = YOKE_BIOS_SYNC_PAIR};
