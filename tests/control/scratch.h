#ifndef YOKE_TESTS_CONTROL_SCRATCH_H
#define YOKE_TESTS_CONTROL_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Writes a system file that is removed at exit, and names it in $YOKE_SYSTEM. Returns its path. */
const char *scratch_system(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
