/* What the host asks of one SPE. The layout is the same for every target. */
#ifndef BAND_H
#define BAND_H

#include <stdint.h>

enum {
    WIDTH = 4096
}; /* pixels of one byte */

struct band {
    _Alignas(16) uint64_t source; /* both are whole images */
    uint64_t result;
    uint32_t height;
    uint32_t first, end; /* the rows to filter */
};

#endif
