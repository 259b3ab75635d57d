#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/image_format.h"

#define COPY_BYTES_MAX (1u << 30)

static const struct image_format *const formats[] = {&image_elf, &image_coff, &image_ameba, NULL};

int image_damaged(struct problem *problem, const char *format, ...)
{
    char how[256];
    va_list values;
    va_start(values, format);
    vsnprintf(how, sizeof how, format, values);
    va_end(values);
    return problem_set(problem, YOKE_ERROR_IMAGE, "the image is truncated or damaged: %s; build it again",
                       how);
}

int image_allocate(struct image *image, size_t section_count, struct problem *problem)
{
    image->segments = malloc(IMAGE_SEGMENTS_MAX * sizeof *image->segments);
    image->sections = calloc(section_count + 1, sizeof *image->sections);
    image->section_count = section_count;
    return image->segments && image->sections ? 0 : problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
}

int image_add_segment(struct image *image, struct image_segment segment, uint64_t file_offset, uint64_t space,
                      struct problem *problem)
{
    if (segment.memory_size == 0 && segment.file_size == 0)
        return 0;
    if (!image_fits(file_offset, segment.file_size, image->size))
        return image_damaged(problem, "a segment ends after the file does");
    if (segment.file_size > segment.memory_size || !image_fits(segment.address, segment.memory_size, space) ||
        !image_fits(segment.load_address, segment.memory_size, space))
        return image_damaged(problem, "the segment at 0x%08" PRIx64 " has an impossible size",
                             segment.address);
    if (image->segment_count == IMAGE_SEGMENTS_MAX)
        return problem_set(problem, YOKE_ERROR_IMAGE, "the image has more than %d parts to load",
                           IMAGE_SEGMENTS_MAX);
    segment.bytes = image->bytes + (segment.file_size ? file_offset : 0);
    if (image->segment_count == 0 || segment.address < image->start)
        image->start = segment.address;
    if (segment.address + segment.memory_size > image->end)
        image->end = segment.address + segment.memory_size;
    image->segments[image->segment_count++] = segment;
    return 0;
}

/* Only the file's bytes count: linkers let overlays and uninitialised data share addresses on purpose. */
static bool overlap(const struct image_segment *one, const struct image_segment *other)
{
    return one->file_size && other->file_size && one->load_address < other->load_address + other->file_size &&
           other->load_address < one->load_address + one->file_size;
}

static int check_segments(const struct image *image, struct problem *problem)
{
    if (image->segment_count == 0)
        return image_damaged(problem, "it has nothing to load");
    if (!image->foreign && image->target == TARGET_NATIVE)
        return 0; /* Linux is its loader, and ignores load addresses. */
    uint64_t total = 0;
    for (size_t index = 0; index < image->segment_count; index++) {
        const struct image_segment *segment = &image->segments[index];
        total += segment->file_size;
        for (const struct image_segment *earlier = image->segments; earlier < segment; earlier++)
            if (overlap(earlier, segment))
                return image_damaged(problem, "its parts at 0x%08" PRIx64 " and 0x%08" PRIx64 " overlap",
                                     earlier->load_address, segment->load_address);
    }
    return total <= image->size ? 0 : image_damaged(problem, "it loads more bytes than the file has");
}

static int parse(struct image *image, struct problem *problem)
{
    if (image->size == 0)
        return problem_set(problem, YOKE_ERROR_IMAGE, "the file is empty");
    if (image->size >= 2 && memcmp(image->bytes, "#!", 2) == 0) {
        image->target = TARGET_NATIVE;
        return 0;
    }
    for (const struct image_format *const *format = formats; *format; format++) {
        if ((*format)->recognises(image->bytes, image->size)) {
            image->format = *format;
            int result = image->format->open(image, problem);
            return result == 0 ? check_segments(image, problem) : result;
        }
    }
    return problem_set(
        problem, YOKE_ERROR_IMAGE,
        "not a program: neither ELF, TI COFF2, Ameba's dsp.bin nor a script that starts with #!");
}

struct image *image_parse(const char *path, void *bytes, size_t size, struct problem *problem)
{
    struct problem cause = {"out of memory"};
    struct image *image = malloc(sizeof *image);
    if (image)
        *image = (struct image){.path = strdup(path), .bytes = bytes, .size = size};
    if (image && image->path && parse(image, &cause) == 0) {
        if (!image->foreign)
            snprintf(image->processor, sizeof image->processor, "%s", target_name(image->target));
        return image;
    }
    problem_set(problem, YOKE_ERROR_IMAGE, "%s: %s", path, cause.text);
    image_close(image);
    return NULL;
}

/* Returns NULL, or why it failed. */
static const char *map_file(int descriptor, void **bytes, size_t *size)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return "not a program: it is no regular file";
    *size = (size_t)file.st_size;
    *bytes =
        *size ? mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0) : NULL;
    return *bytes == MAP_FAILED ? strerror(errno) : NULL;
}

struct image *image_open(const char *path, struct problem *problem)
{
    void *bytes = NULL;
    size_t size = 0;
    /* Without O_NONBLOCK a named pipe would keep us waiting. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    const char *failure = descriptor < 0 ? strerror(errno) : map_file(descriptor, &bytes, &size);
    if (descriptor >= 0)
        close(descriptor);
    if (failure) {
        problem_set(problem, YOKE_ERROR_IMAGE, "%s: %s%s", path, failure,
                    access(path, F_OK) == 0 ? "" : "; build it, or correct the path");
        return NULL;
    }
    struct image *image = image_parse(path, bytes, size, problem);
    if (image)
        image->storage = IMAGE_MAPPED;
    else if (bytes)
        munmap(bytes, size);
    return image;
}

struct image *image_open_for(const char *path, enum target target, struct problem *problem)
{
    struct image *image = image_open(path, problem);
    /* The kernel loads an ELF file for whatever processor the board has. */
    if (image && image->machine && target == TARGET_REMOTEPROC) {
        image->target = target;
        image->foreign = false;
    }
    if (!image || image->foreign || image->target == target)
        return image;
    problem_set(problem, YOKE_ERROR_IMAGE,
                "%s: the image is for %s, but the core's target is %s; build it with `yoke cc --target %s`",
                path, image->processor, target_name(target), target_name(target));
    image_close(image);
    return NULL;
}

int image_copy_file(struct image *image, struct problem *problem)
{
    if (image->storage != IMAGE_MAPPED)
        return 0;
    size_t size = image->size;
    if (size > COPY_BYTES_MAX)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s: the file exceeds 1 GiB; strip it", image->path);
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy != MAP_FAILED && mremap(memcpy(copy, image->bytes, size), size, size,
                                     MREMAP_MAYMOVE | MREMAP_FIXED, image->bytes) != MAP_FAILED) {
        image->storage = IMAGE_COPIED;
        return 0;
    }
    problem_set(problem, 0, "cannot copy %s: %s", image->path, strerror(errno));
    if (copy != MAP_FAILED)
        munmap(copy, size);
    return YOKE_ERROR_SYSTEM;
}

int image_check_runnable(const struct image *image, struct problem *problem)
{
    if (!image->foreign)
        return 0;
    if (image->for_cell)
        return problem_set(problem, YOKE_ERROR_UNSUPPORTED,
                           "%s: this is a binary for the SPU. We compile Cell source; we do not run SPU "
                           "binaries. Build its source with `yoke cc --api spu`",
                           image->path);
    return problem_set(
        problem, YOKE_ERROR_UNSUPPORTED,
        "%s: the image is for a processor that Yoke cannot run (%s); it can be loaded and read, "
        "but not started. Build its source with `yoke cc`",
        image->path, image->processor);
}

void image_close(struct image *image)
{
    if (!image)
        return;
    if (image->format)
        image->format->close(image);
    if (image->storage != IMAGE_BORROWED)
        munmap((void *)image->bytes, image->size);
    free(image->segments);
    free(image->sections);
    free(image->path);
    free(image);
}

bool image_symbol(const struct image *image, const char *name, uint64_t *address)
{
    return *name && image->format && image->format->symbol(image, name, address);
}

const struct image_section *image_section(const struct image *image, const char *name)
{
    for (size_t index = 0; *name && index < image->section_count; index++)
        if (strcmp(image->sections[index].name, name) == 0)
            return &image->sections[index];
    return NULL;
}
