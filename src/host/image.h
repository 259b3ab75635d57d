/* A core's program as a file: one interface over all image formats. */
#ifndef YOKE_HOST_IMAGE_H
#define YOKE_HOST_IMAGE_H

#include "host/system.h"

#define IMAGE_SEGMENTS_MAX 1024

/* A run of memory that loading fills: `file_size` bytes from the file, then zeros. */
struct image_segment {
    uint64_t address;      /* where the program uses it */
    uint64_t load_address; /* where a loader puts it; differs for data that start-up code copies */
    uint64_t memory_size;
    uint64_t file_size;
    const void *bytes;
};

/* A part that the linker has named. */
struct image_section {
    const char *name;
    uint64_t address;
    uint64_t physical_address;
    uint64_t size;
    const void *bytes;  /* NULL if the file has none, as for .bss */
    bool in_memory;     /* false for debugging information and the like */
    char short_name[9]; /* room for a name that the file does not terminate */
};

/* Every range in here has been checked against the file and the processor's address space. */
struct image {
    char *path;
    bool foreign;       /* for a processor that is no target: it can be loaded and read, but not started */
    bool for_cell;      /* foreign, and for the SPU of a Cell processor */
    enum target target; /* unless foreign */
    uint16_t machine;   /* the processor as ELF numbers it, or 0 */
    char processor[64]; /* in words */
    uint64_t entry;
    uint64_t start, end;  /* of the addresses that its segments use */
    size_t segment_count; /* 0 for a script */
    struct image_segment *segments;
    size_t section_count;
    struct image_section *sections; /* the file's section 1 is the first */

    const unsigned char *bytes; /* the whole file */
    size_t size;
    enum {
        IMAGE_BORROWED,
        IMAGE_MAPPED,
        IMAGE_COPIED
    } storage;
    const struct image_format *format; /* NULL for a script */
    void *reader;                      /* the format's own */
};

/* Opens an image for any processor. A script that starts with #! is a native one. NULL if the file is
 * missing, damaged or not a program; the problem starts with the path. */
struct image *image_open(const char *path, struct problem *problem);

/* The same, but also NULL if the image is for another target. A foreign one passes. */
struct image *image_open_for(const char *path, enum target target, struct problem *problem);

/* The same as image_open(), from writable bytes that outlive the image. */
struct image *image_parse(const char *path, void *bytes, size_t size, struct problem *problem);

/* An image reads from its file, which must not change meanwhile. After this call it has a copy instead, at
 * the same address. Fails for a file above 1 GiB. */
int image_copy_file(struct image *image, struct problem *problem);

/* Fails with YOKE_ERROR_UNSUPPORTED for a foreign image. */
int image_check_runnable(const struct image *image, struct problem *problem);

/* Accepts NULL. */
void image_close(struct image *image);

/* Finds a symbol's address as linked. That of a function is where its code starts, without Arm's Thumb bit.
 */
bool image_symbol(const struct image *image, const char *name, uint64_t *address);

/* The first section with this name, or NULL. */
const struct image_section *image_section(const struct image *image, const char *name);

#endif
