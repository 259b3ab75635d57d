/* A core's program as a file: one interface over all image formats. */
#ifndef YOKE_HOST_IMAGE_H
#define YOKE_HOST_IMAGE_H

#include "host/system.h"

/* A run of memory that loading fills: `file_size` bytes from the file, then zeros. */
struct image_segment {
    uint64_t address;      /* where the program uses it */
    uint64_t load_address; /* where a loader puts it; differs for data that start-up code copies */
    uint64_t memory_size;
    uint64_t file_size;
    const void *bytes;
};

struct image {
    char *path;
    enum target target;
    uint64_t entry;
    size_t segment_count; /* 0 for a script */
    struct image_segment *segments;
    const struct image_format *format; /* NULL for a script */
    void *reader;                      /* the format's own */
};

/* Opens an image of any target. A script that starts with #! is a native one. NULL if the file is missing,
 * damaged, not a program, or for a processor that is no target; the problem starts with the path. */
struct image *image_open(const char *path, struct problem *problem);

/* The same, but also NULL if the image is for another target. */
struct image *image_open_for(const char *path, enum target target, struct problem *problem);

/* Accepts NULL. */
void image_close(struct image *image);

/* Finds a symbol's address as linked. That of a function is where its code starts, without Arm's Thumb bit.
 */
bool image_symbol(const struct image *image, const char *name, uint64_t *address);

/* A format is one file that defines this, and a line in image.c. */
struct image_format {
    bool (*recognises)(const unsigned char *start, size_t size);
    /* Fills in target, entry, segments (from malloc) and reader. The descriptor is closed afterwards. */
    int (*open)(struct image *image, int descriptor, struct problem *problem);
    bool (*symbol)(const struct image *image, const char *name, uint64_t *address);
    void (*close)(struct image *image); /* also after a failed open */
};

extern const struct image_format image_elf;

#endif
