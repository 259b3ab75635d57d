/* The files that `yoke cc --core` makes from a core's `bios:` key and its memories. */
#ifndef YOKE_CLI_CORE_FILES_H
#define YOKE_CLI_CORE_FILES_H

#include "host/system.h"

#define CORE_DEFINITIONS "core.c" /* includes all other C */

/* For gcc's @FILE. They come before the target's options. */
#define CORE_LINK_OPTIONS "link.options"

/* Returns 0 or a yoke_error. */
int core_files_write(const struct system *system, int core, const char *folder, struct problem *problem);

#endif
