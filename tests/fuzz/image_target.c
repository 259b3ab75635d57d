/* Any bytes are either refused with a reason, or give an image that keeps the promises of host/image.h. */
#include <string.h>

#include "fuzz.h"
#include "host/image.h"

#define PATH "input"

static bool in_file(const struct image *image, const void *bytes, uint64_t size)
{
    uintptr_t offset = (uintptr_t)bytes - (uintptr_t)image->bytes;
    return offset <= image->size && size <= image->size - offset;
}

static void check_segment(const struct image *image, const struct image_segment *segment)
{
    REQUIRE(segment->file_size <= segment->memory_size);
    REQUIRE(!segment->file_size || in_file(image, segment->bytes, segment->file_size));
    REQUIRE(image->start <= segment->address && segment->address <= image->end);
    REQUIRE(segment->memory_size <= image->end - segment->address);
    REQUIRE(segment->memory_size <= UINT64_MAX - segment->load_address);
}

static void check_section(const struct image *image, const struct image_section *section)
{
    REQUIRE(!section->bytes || in_file(image, section->bytes, section->size));
    const struct image_section *first = image_section(image, section->name);
    REQUIRE(*section->name ? first && first <= section && strcmp(first->name, section->name) == 0 : !first);
}

static void check_image(const struct image *image)
{
    REQUIRE(image->segment_count <= IMAGE_SEGMENTS_MAX);
    for (size_t index = 0; index < image->segment_count; index++)
        check_segment(image, &image->segments[index]);
    for (size_t index = 0; index < image->section_count; index++)
        check_section(image, &image->sections[index]);

    /* The samples have the first three, so a search ends both early and at the table's end. */
    static const char *const symbols[] = {"main", "counter", "a_long_named_table", "absent", ""};
    for (size_t index = 0; index < sizeof symbols / sizeof *symbols; index++)
        image_symbol(image, symbols[index], &(uint64_t){0});
    struct problem problem;
    REQUIRE(!image->foreign || image_check_runnable(image, &problem) == YOKE_ERROR_UNSUPPORTED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *bytes = malloc(size ? size : 1);
    REQUIRE(bytes != NULL);
    memcpy(bytes, data, size);
    struct problem problem = {""};
    struct image *image = image_parse(PATH, bytes, size, &problem);
    if (image)
        check_image(image);
    else
        REQUIRE(strncmp(problem.text, PATH, strlen(PATH)) == 0);
    image_close(image);
    free(bytes);
    return 0;
}
