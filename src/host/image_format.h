/* An image format is one file that defines a `struct image_format`, and a line in image.c. */
#ifndef YOKE_HOST_IMAGE_FORMAT_H
#define YOKE_HOST_IMAGE_FORMAT_H

#include "host/image.h"

struct image_format {
    bool (*recognises)(const unsigned char *bytes, size_t size);
    /* From `bytes` and `size`, fills in the processor, entry, segments, sections and reader. */
    int (*open)(struct image *image, struct problem *problem);
    bool (*symbol)(const struct image *image, const char *name, uint64_t *address);
    void (*close)(struct image *image); /* also after a failed open */
};

extern const struct image_format image_elf, image_coff, image_ameba;

/* Returns YOKE_ERROR_IMAGE. */
int image_damaged(struct problem *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Makes room for the sections, once the file is known to hold that many, and for the segments. */
int image_allocate(struct image *image, size_t section_count, struct problem *problem);

/* `space` is the size of the processor's address space. Leaves out a segment that is empty. */
int image_add_segment(struct image *image, struct image_segment segment, uint64_t file_offset, uint64_t space,
                      struct problem *problem);

static inline bool image_fits(uint64_t offset, uint64_t size, uint64_t total)
{
    return size == 0 || (offset <= total && size <= total - offset);
}

#endif
