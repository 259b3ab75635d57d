/* Images that a host program carries in its memory. */
#ifndef YOKE_HOST_IMAGE_EMBEDDED_H
#define YOKE_HOST_IMAGE_EMBEDDED_H

#include "host/image.h"

#define IMAGE_CONTEXT_SECTION ".yoke.offload" /* only a context's program has it */
#define IMAGE_LINK_SECTION ".toe"
#define IMAGE_LINK_PREFIX "_EAR_"
#define IMAGE_LINK_BYTES_MAX 16384u

/* A program's handle has no size, so it is taken to end with its table of sections. 0 if it is no ELF file.
 */
size_t image_embedded_size(const void *bytes);

/* Fails with YOKE_ERROR_IMAGE unless the image is for one of our targets and can be carried. */
int image_check_embeddable(const struct image *image, struct problem *problem);

/* Calls `found` for each symbol _EAR_name, with the name, which is empty for the image itself, and the offset
 * of its 64 bits in IMAGE_LINK_SECTION. Ends at the first result other than 0, and returns it. */
typedef int image_link_found(void *context, const char *name, uint64_t offset);
int image_find_links(const struct image *image, image_link_found *found, void *context,
                     struct problem *problem);

#endif
