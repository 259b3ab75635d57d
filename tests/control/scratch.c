#include "scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char path[] = "/tmp/yoke-control-XXXXXX";

static void remove_system(void)
{
    unlink(path);
}

const char *scratch_system(const char *format, ...)
{
    int file = mkstemp(path);
    assert_true(file >= 0);
    assert_int_equal(atexit(remove_system), 0);
    va_list arguments;
    va_start(arguments, format);
    assert_true(vdprintf(file, format, arguments) > 0);
    va_end(arguments);
    close(file);
    setenv("YOKE_SYSTEM", path, 1);
    unsetenv("YOKE_CORE");
    return path;
}
