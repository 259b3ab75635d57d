/* Turns a core's `bios:` key into C. */
#ifndef YOKE_HOST_BIOS_SOURCES_H
#define YOKE_HOST_BIOS_SOURCES_H

#include "host/system.h"

#define BIOS_HEADER "xdc/cfg/global.h"
#define BIOS_DEFINITIONS "global.c"

/* Writes both files as generated_write() does. Returns 0 or a yoke_error. */
int bios_sources_write(const struct system_bios *bios, const char *folder, struct problem *problem);

#endif
