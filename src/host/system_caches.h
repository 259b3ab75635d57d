/* The `caches:` key of a core. docs/profiling.md describes it. */
#ifndef YOKE_HOST_SYSTEM_CACHES_H
#define YOKE_HOST_SYSTEM_CACHES_H

#include "host/system_values.h"

/* Into a struct geometry that has the defaults. */
bool system_caches_read(const struct value *value);

#endif
