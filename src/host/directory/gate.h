/* The gates of heaps and lists. */
#ifndef YOKE_HOST_DIRECTORY_GATE_H
#define YOKE_HOST_DIRECTORY_GATE_H

#include "base/gate.h"
#include "host/directory/internal.h"

/* Holds the user's gate, or for YOKE_NO_HANDLE makes a private one, and names it in `guard` and `wire`. */
int guard_open(const struct object *owner, yoke_gate wanted, struct yoke_guard *guard,
               struct yoke_wire_guard *wire);

/* Also takes a zeroed guard. */
void guard_close(const struct yoke_guard *guard);

#endif
