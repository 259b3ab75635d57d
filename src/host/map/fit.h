/* Whether an image suits today's layout of the memories. */
#ifndef YOKE_HOST_MAP_FIT_H
#define YOKE_HOST_MAP_FIT_H

#include "host/image.h"

/* Holds the text of map_describe() in an image that was linked for a core with memories. */
#define MAP_LAYOUT_SECTION ".yoke.layout"

/* All that a core's image depends on, and the settings behind it, as lines of "KIND NAME=VALUE". The caller
 * frees it. */
char *map_describe(const struct system *system, int core);

/* The core that an image was linked for, or -1 if it does not say or the system has no such core. */
int map_core_of_image(const struct system *system, const struct image *image);

/* Returns 0, or YOKE_ERROR_IMAGE if the image must not start on this core. The system need not have memories.
 */
int map_check_image(const struct system *system, int core, const struct image *image,
                    struct problem *problem);

#endif
