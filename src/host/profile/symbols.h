/* What the addresses in one program or library stand for. */
#ifndef YOKE_HOST_PROFILE_SYMBOLS_H
#define YOKE_HOST_PROFILE_SYMBOLS_H

#include "host/place.h"

struct symbols;

/* Opens each file once, and keeps it in `*all`. One that cannot be read has no names. */
struct symbols *symbols_of(struct symbols **all, const char *path);
const struct symbols *symbols_next(const struct symbols *symbols); /* in `all` */
void symbols_free(struct symbols *all);

/* The function or variable at an address as linked, or NULL. */
const char *symbols_name(const struct symbols *symbols, uint64_t address);

/* Code that is not the user's, or has no debugging information, gets a function at most. */
void symbols_place(const struct symbols *symbols, uint64_t address, struct place *place);

/* Calls `visit` for each `const` variable of the user's that takes up memory. Needs debugging information. */
void symbols_visit_constants(const struct symbols *symbols,
                             void (*visit)(const char *name, uint64_t size, void *context), void *context);

#endif
