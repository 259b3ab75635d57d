#ifndef FILTER_H
#define FILTER_H

#include <stdbool.h>

#include "band.h"

enum {
    MOST_SPES = 8
};

/* Filters an image, aligned to 16 bytes, on that many new contexts. Returns false after printing why. */
bool filter_image(const unsigned char *source, unsigned char *result, unsigned height, unsigned spes);

#endif
