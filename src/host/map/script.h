/* What linking a program for one core takes: its linker script, gcc's options and its table of memories. */
#ifndef YOKE_HOST_MAP_SCRIPT_H
#define YOKE_HOST_MAP_SCRIPT_H

#include <stdio.h>

#include "host/system.h"

/* Whether the core sees any memory. The rest needs that, unless it says otherwise. */
static inline bool map_has_core(const struct system *system, int core)
{
    return memory_map_cores(system->map) >> core & 1;
}

/* The script adds to the target's own, so its -T comes first. Returns false if the core sees no memory or
 * writing fails. */
bool map_write_linker_script(FILE *out, const struct system *system, int core);

/* Options for gcc, one to a line. They do not name the script. Nothing for a core that sees no memory. */
void map_write_link_options(FILE *out, const struct system *system, int core);

/* C that defines the table of <yoke/memory.h> and the section that map_check_image() reads. */
void map_write_table(FILE *out, const struct system *system, int core);

/* Whether the script takes an object file of this name for the placed file's. */
bool map_is_object_of(const struct placed_file *file, const char *object);

#endif
