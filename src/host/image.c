#include "host/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct image_format *const formats[] = {&image_elf, NULL};

static int read_image(struct image *image, int descriptor, struct problem *problem)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode))
        return problem_set(problem, YOKE_ERROR_IMAGE, "not a program: it is no regular file");
    unsigned char start[64];
    ssize_t size = pread(descriptor, start, sizeof start, 0);
    if (size <= 0)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s", size ? strerror(errno) : "the file is empty");
    if (size >= 2 && memcmp(start, "#!", 2) == 0) {
        image->target = TARGET_NATIVE;
        return 0;
    }
    for (const struct image_format *const *format = formats; *format; format++) {
        if ((*format)->recognises(start, (size_t)size)) {
            image->format = *format;
            return image->format->open(image, descriptor, problem);
        }
    }
    return problem_set(problem, YOKE_ERROR_IMAGE,
                       "not a program: neither an ELF file nor a script that starts with #!");
}

struct image *image_open(const char *path, struct problem *problem)
{
    struct problem cause;
    struct image *image = calloc(1, sizeof *image);
    /* Without O_NONBLOCK a named pipe would keep us waiting. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (image && descriptor >= 0)
        image->path = strdup(path);
    int result = image && image->path ? read_image(image, descriptor, &cause)
                                      : problem_set(&cause, YOKE_ERROR_IMAGE, "%s", strerror(errno));
    if (descriptor >= 0)
        close(descriptor);
    if (result == 0)
        return image;
    problem_set(problem, result, "%s: %s%s", path, cause.text,
                access(path, F_OK) == 0 ? "" : "; build it, or correct the path");
    image_close(image);
    return NULL;
}

struct image *image_open_for(const char *path, enum target target, struct problem *problem)
{
    struct image *image = image_open(path, problem);
    if (!image || image->target == target)
        return image;
    problem_set(problem, YOKE_ERROR_IMAGE,
                "%s: the image is for %s, but the core's target is %s; build it with `yoke cc --target %s`",
                path, target_name(image->target), target_name(target), target_name(target));
    image_close(image);
    return NULL;
}

void image_close(struct image *image)
{
    if (!image)
        return;
    if (image->format)
        image->format->close(image);
    free(image->segments);
    free(image->path);
    free(image);
}

bool image_symbol(const struct image *image, const char *name, uint64_t *address)
{
    return image->format && image->format->symbol(image, name, address);
}
