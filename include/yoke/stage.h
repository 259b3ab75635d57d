/* The functions that you write for a farm or a pipeline. The bytes that they are given are aligned to 8, and
 * valid until they return. docs/topologies.md is the guide. */
#ifndef YOKE_STAGE_H
#define YOKE_STAGE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_ITEM_MAX (1u << 26) /* bytes of an item or a result */
#define YOKE_TOPOLOGY_NAME_MAX 100

/* Turns the `size` bytes of `item` into at most `capacity` bytes at `result`. Returns how many, or a negative
 * number of your choice if it fails. */
typedef int yoke_stage(const void *item, size_t size, void *result, size_t capacity, void *context);

/* Writes the next item, of at most `capacity` bytes. Returns its size, YOKE_ERROR_END if there are no more,
 * or another negative number to end the run with. */
typedef int yoke_source(void *item, size_t capacity, void *context);

/* Takes a result. `index` counts from 0: a farm's items as they went in, a pipeline's results as they come
 * out. Returns 0, or a negative number to end the run with. */
typedef int yoke_sink(const void *result, size_t size, uint64_t index, void *context);

YOKE_END_DECLARATIONS

#endif
