#include "check.h"

#include <stdio.h>
#include <unistd.h>

char situation[200];

void fail_at(const char *file, int line, const char *text, long value)
{
    printf("%s:%d: FAILED (%s): %s%s%s\n", file, line, situation, text, value ? ": " : "",
           value ? yoke_error_text((int)value) : "");
    fflush(stdout);
    _exit(1);
}

int not_negative(const char *file, int line, const char *text, int result)
{
    if (result < 0)
        fail_at(file, line, text, result);
    return result;
}

uint32_t draw(uint32_t *seed, uint32_t bound)
{
    *seed = *seed * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)*seed * bound >> 32);
}

void *board(void)
{
    yoke_region_info region;
    MUST(yoke_region_describe(MUST(yoke_region_id("BOARD")), &region));
    return region.base;
}
