#ifndef CACHES_ENGINE_H
#define CACHES_ENGINE_H

#include <stddef.h>

/* One transfer at a time, which happens only in the wait. */
void engine_start(volatile void *to, const volatile void *from, size_t size, size_t rows, size_t pitch);
void engine_wait(void);

#endif
