/* Feeds the model of the caches' geometry from an instrumented program's hooks. */
#ifndef YOKE_MODEL_PROFILE_NATIVE_H
#define YOKE_MODEL_PROFILE_NATIVE_H

#include "model/model.h"

#pragma GCC visibility push(hidden)

/* Under `yoke prof`, and once the program has a counter of modelled events. */
extern bool yoke_profile_is_on;

/* Also passes the access on to the checker. */
void yoke_profile_access(const volatile void *address, size_t size, enum access access, uintptr_t after);

#pragma GCC visibility pop

#endif
