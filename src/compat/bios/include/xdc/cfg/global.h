/* For a core without a `bios:` key. Otherwise `yoke cc --core` puts its own in front of this one. */
#ifndef xdc_cfg_global__include
#define xdc_cfg_global__include

#include <xdc/std.h>

#endif
