/* The regions' heaps, from which storage.c takes objects' space. */
#ifndef YOKE_HOST_DIRECTORY_HEAP_H
#define YOKE_HOST_DIRECTORY_HEAP_H

#include "host/directory/internal.h"
#include "memory/arena.h"

/* Makes and publishes a region's heap. Returns 0 or a yoke_error. */
int heap_make_for_region(uint32_t region, struct object **heap);

/* Fails with YOKE_ERROR_TIMEOUT while a member keeps the heap's gate, _NO_MEMORY or _CORRUPT. */
int heap_take_storage(struct object *heap, uint32_t size, uint32_t alignment, yoke_pointer *pointer);

/* Frees it now, or as soon as the gate can be had. */
void heap_give_storage(struct object *heap, yoke_pointer pointer);

/* Reads without the gate, so the figures are exact only while nobody allocates or frees. */
struct yoke_arena_stats heap_stats(const struct object *heap);

#endif
