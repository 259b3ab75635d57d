#include "host/install.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>

const char *install_prefix(void)
{
    static char program[PATH_MAX];
    static const char *prefix;
    if (!prefix && realpath("/proc/self/exe", program))
        prefix = dirname(dirname(program));
    return prefix;
}

void install_path(char path[PATH_MAX], const char *file)
{
    const char *prefix = install_prefix();
    snprintf(path, PATH_MAX, "%s/%s", prefix ? prefix : "", file);
}
