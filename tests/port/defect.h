/* Which defect a deliberately broken port has: the program's first argument. */
#ifndef TESTS_PORT_DEFECT_H
#define TESTS_PORT_DEFECT_H

#include <stdbool.h>

bool has_defect(const char *name);

/* Declares both sides of a function that the linker's --wrap diverts, and begins the wrapper. */
#define WRAP(result, name, parameters) \
    result __real_##name parameters;   \
    result __wrap_##name parameters

#endif
