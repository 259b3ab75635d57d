/* Images from a vendor's toolchain carry no record of their layout, so their addresses have to tell. */
#ifndef YOKE_HOST_MAP_FIT_FOREIGN_H
#define YOKE_HOST_MAP_FIT_FOREIGN_H

#include "host/image.h"

/* Checks that everything which the image loads lies in memory that is the core's. Returns 0, also for a core
 * that sees no memories, or YOKE_ERROR_IMAGE. */
int map_check_foreign(const struct system *system, int core, const struct image *image,
                      struct problem *problem);

#endif
