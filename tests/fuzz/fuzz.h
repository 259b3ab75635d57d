/* What the libFuzzer targets share. */
#ifndef YOKE_TESTS_FUZZ_FUZZ_H
#define YOKE_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* A promise that the reader makes about every input. */
#define REQUIRE(condition) require(condition, #condition)

static inline void require(int holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", condition);
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
