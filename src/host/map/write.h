/* What `yoke layout` makes from a system that has memories. Errors are left in the stream. */
#ifndef YOKE_HOST_MAP_WRITE_H
#define YOKE_HOST_MAP_WRITE_H

#include <stdio.h>

#include "host/system.h"
#include "host/system_memory.h"

/* write_sources.c */
void map_write_header(FILE *out, const struct system *system, int core);
void map_write_mpu_table(FILE *out, const struct system *system, int core);
void map_write_xtensa_memory(FILE *out, const struct system *system, int core);
void map_write_device_tree(FILE *out, const struct system *system);

/* A name as a C identifier in capitals. */
struct identifier {
    char text[MEMORY_NAME_BYTES + 1];
};
struct identifier map_identifier_for(const char *name);

/* write_picture.c. `used` is by memory and core, and negative where it is not known. */
typedef int64_t map_usage[YOKE_MEMORIES_MAX][YOKE_CORES_MAX];
void map_measure_programs(const struct system *system, map_usage used);
void map_write_listing(FILE *out, const struct system *system, map_usage used);
void map_write_svg(FILE *out, const struct system *system, map_usage used);

/* How each generated source starts, and how each part of a device tree goes on. */
#define MAP_GENERATED "/* Written by `yoke layout`. Change the system file, not this. */\n"
#define MAP_RESERVED_MEMORY \
    "/ {\n\treserved-memory {\n\t\t#address-cells = <2>;\n\t\t#size-cells = <2>;\n\t\tranges;\n"

#endif
