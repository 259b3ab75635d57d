#ifndef YOKE_HOST_ALLOCATED_H
#define YOKE_HOST_ALLOCATED_H

#include <stdio.h>
#include <stdlib.h>

/* For reading a system, which takes a few megabytes at most and happens before anything runs. */
static inline void *allocated(void *memory)
{
    if (!memory) {
        perror("yoke");
        abort();
    }
    return memory;
}

#endif
