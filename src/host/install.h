#ifndef YOKE_HOST_INSTALL_H
#define YOKE_HOST_INSTALL_H

#include <limits.h>

/* The folder above the running program's own. NULL, with errno set, if Linux does not tell. */
const char *install_prefix(void);

/* Where a file such as "share/yoke/boards" lies in that install. */
void install_path(char path[PATH_MAX], const char *file);

#endif
