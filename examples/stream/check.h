#ifndef STREAM_EXAMPLE_CHECK_H
#define STREAM_EXAMPLE_CHECK_H

#include <stdio.h>
#include <stdlib.h>

#include <yoke/yoke.h>

static inline int check(int result, const char *action)
{
    if (result < 0) {
        fprintf(stderr, "cannot %s: %s\n", action, yoke_error_text(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

#endif
