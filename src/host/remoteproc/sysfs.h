/* A processor as the kernel's remoteproc shows it. Functions that return int give 0 or a yoke_error. */
#ifndef YOKE_HOST_REMOTEPROC_SYSFS_H
#define YOKE_HOST_REMOTEPROC_SYSFS_H

#include <glob.h>

#include "host/system.h"
#include "port/linux/protocol.h"

struct sysfs_text {
    char text[YOKE_FOLDER_BYTES];
};

/* A path with $YOKE_BOARD_ROOT in front, which stands in for / in tests. */
struct sysfs_text sysfs_path(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The first line of an attribute; empty if it cannot be read. */
struct sysfs_text sysfs_read(const char *folder, const char *name);

/* Returns 0 or errno's value. It waits for as long as the kernel takes to obey. */
int sysfs_write(const char *folder, const char *name, const char *text);

int processor_find(const struct system_core *core, struct sysfs_text *folder, struct problem *problem);

/* Returns a descriptor that keeps other systems off the processor until it is closed, or a yoke_error. */
int processor_lock(const char *folder, struct problem *problem);

bool processor_runs(const char *folder);

/* The name under which the kernel finds a core's program. */
struct sysfs_text processor_firmware_name(const struct system_core *core, const char *program);

/* Whether it is that program which the kernel has loaded last. */
bool processor_has_program(const char *folder, const struct system_core *core, const char *program);

/* Checks that this user may do what processor_boot() and processor_stop() do. */
int processor_check_access(const char *folder, const char *program, struct problem *problem);

struct image;
int processor_boot(const char *folder, const struct system_core *core, const struct image *image,
                   struct problem *problem);

/* Has the kernel take up a processor that runs without it, and returns 1. Does nothing for any other. */
int processor_attach(const char *folder, struct problem *problem);

/* Returns once it is offline, from whatever state. */
int processor_stop(const char *folder, struct problem *problem);

#endif
