/* Ameba's dsp.bin: a chain of sub-images, each a 32-byte header and its payload. dsp_all.bin has a manifest
 * first. */
#include <elf.h>
#include <stdio.h>
#include <string.h>

#include "host/image_format.h"

static const char magic[8] = "81958711";

enum {
    HEADER_SIZE_FIELD = 8,
    HEADER_ADDRESS_FIELD = 12,
    HEADER_BYTES = 32,
    MANIFEST_BYTES = 4096
};

static uint32_t word_at(const unsigned char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static bool has_manifest(const unsigned char *bytes, size_t size)
{
    return size >= HEADER_BYTES && word_at(bytes + HEADER_SIZE_FIELD) == UINT32_MAX;
}

/* The second test catches a header whose magic is wrong, so that the message can say so. */
static bool recognises(const unsigned char *bytes, size_t size)
{
    static const char filler[] = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    return size >= HEADER_BYTES &&
           (memcmp(bytes, magic, sizeof magic) == 0 ||
            memcmp(bytes + HEADER_BYTES / 2, filler, HEADER_BYTES / 2) == 0 || has_manifest(bytes, size));
}

static int open_chain(struct image *image, struct problem *problem)
{
    image->foreign = true;
    image->machine = EM_XTENSA;
    snprintf(image->processor, sizeof image->processor, "Ameba DSP image");
    int result = image_allocate(image, 0, problem);
    size_t offset = has_manifest(image->bytes, image->size) ? MANIFEST_BYTES : 0;
    do {
        if (result < 0)
            return result;
        if (!image_fits(offset, HEADER_BYTES, image->size))
            return image_damaged(problem, "the sub-image header at offset %zu is cut short", offset);
        const unsigned char *header = image->bytes + offset;
        if (memcmp(header, magic, sizeof magic) != 0)
            return image_damaged(problem, "the sub-image at offset %zu lacks the magic %.8s", offset, magic);
        uint32_t size = word_at(header + HEADER_SIZE_FIELD), address = word_at(header + HEADER_ADDRESS_FIELD);
        offset += HEADER_BYTES;
        struct image_segment segment = {
            .address = address, .load_address = address, .memory_size = size, .file_size = size};
        result = image_add_segment(image, segment, offset, UINT64_C(1) << 32, problem);
        offset += size;
    } while (offset < image->size);
    return result;
}

static bool find_symbol(const struct image *image, const char *name, uint64_t *address)
{
    (void)image, (void)name;
    *address = 0;
    return false; /* the format has none */
}

static void close_chain(struct image *image)
{
    (void)image;
}

const struct image_format image_ameba = {recognises, open_chain, find_symbol, close_chain};
