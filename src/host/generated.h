/* Files that are made from the system file for a build. */
#ifndef YOKE_HOST_GENERATED_H
#define YOKE_HOST_GENERATED_H

#include <stdio.h>

#include "host/problem.h"

/* Writes a file into a folder, which it creates. A file that is up to date is left alone, and any other is
 * replaced in one step, so parallel builds may share the folder. Returns 0 or a yoke_error. */
int generated_write(const char *folder, const char *name, void (*write)(FILE *, const void *context),
                    const void *context, struct problem *problem);

#endif
