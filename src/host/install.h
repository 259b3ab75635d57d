#ifndef YOKE_HOST_INSTALL_H
#define YOKE_HOST_INSTALL_H

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

/* Where a file such as "share/yoke/boards" lies in the install of the running program. */
static inline void install_path(char path[PATH_MAX], const char *file)
{
    char *program = realpath("/proc/self/exe", NULL);
    snprintf(path, PATH_MAX, "%s/%s", program ? dirname(dirname(program)) : "", file);
    free(program);
}

#endif
