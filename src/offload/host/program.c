/* Programs: from files, and the copy that a context keeps. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/image_embedded.h"
#include "offload/host/internal.h"

_Static_assert(IMAGE_LINK_BYTES_MAX <= OFFLOAD_BUFFER_BYTES, "the links travel in the buffer");

struct opened {
    yoke_program program;
    struct image *image;
    struct opened *next;
    unsigned char links[IMAGE_LINK_BYTES_MAX];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct opened *open_programs;

static int check(const struct image *image)
{
    struct problem *problem = &yoke_offload_last_problem;
    if (!image || image_check_embeddable(image, problem) < 0)
        return YOKE_ERROR_IMAGE;
    const struct image_section *section = image_section(image, OFFLOAD_VERSION_SECTION);
    uint32_t version;
    if (!section || !section->bytes || section->size < sizeof version)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: it is not a context's program; build it with `yoke cc --api offload-core`",
                           image->path);
    memcpy(&version, section->bytes, sizeof version);
    if (version != OFFLOAD_VERSION)
        return problem_set(problem, YOKE_ERROR_VERSION,
                           "%s: it was built with another version of Yoke than its host; build both again",
                           image->path);
    return 0;
}

static int link_to_itself(void *context, const char *name, uint64_t offset)
{
    struct opened *opened = context;
    if (*name)
        return problem_set(&yoke_offload_last_problem, YOKE_ERROR_IMAGE,
                           "%s: it refers to the host's variable %s; link it in with `yoke embed`",
                           opened->image->path, name);
    uint64_t address = (uintptr_t)opened->image->bytes;
    memcpy(opened->links + offset, &address, sizeof address);
    return 0;
}

int yoke_program_open(const char *path, yoke_program **program)
{
    struct problem *problem = &yoke_offload_last_problem;
    if (!path || !program)
        return problem_set(problem, YOKE_ERROR_ARGUMENT, "no path, or nowhere to put the program");
    struct opened *opened =
        faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) == 0 ? calloc(1, sizeof *opened) : NULL;
    if (!opened) {
        int error = errno;
        problem_set(problem, 0, "%s: %s", path, strerror(error));
        errno = error;
        return YOKE_ERROR_SYSTEM;
    }
    opened->image = image_open(path, problem);
    int result = check(opened->image);
    if (result == 0)
        result = image_copy_file(opened->image, problem);
    if (result == 0)
        result = image_find_links(opened->image, link_to_itself, opened, problem);
    if (result < 0) {
        image_close(opened->image);
        free(opened);
        return result;
    }
    opened->program = (yoke_program){sizeof opened->program, (void *)opened->image->bytes, opened->links};
    pthread_mutex_lock(&lock);
    opened->next = open_programs;
    open_programs = opened;
    pthread_mutex_unlock(&lock);
    *program = &opened->program;
    return 0;
}

int yoke_program_close(yoke_program *program)
{
    pthread_mutex_lock(&lock);
    struct opened **link = &open_programs;
    while (*link && &(*link)->program != program)
        link = &(*link)->next;
    struct opened *opened = *link;
    if (opened)
        *link = opened->next;
    pthread_mutex_unlock(&lock);
    if (!opened)
        return YOKE_ERROR_BAD_HANDLE;
    image_close(opened->image);
    free(opened);
    return 0;
}

static int describe(const struct image *image, const yoke_program *program, struct loaded_program *copy)
{
    int result = check(image);
    if (result < 0)
        return result;
    copy->target = image->target;
    const struct image_section *links = image_section(image, IMAGE_LINK_SECTION);
    if (!links || !links->size)
        return 0;
    if (!program->toe_shadow)
        return problem_set(&yoke_offload_last_problem, YOKE_ERROR_IMAGE,
                           "the program refers to the host's variables; link it in with `yoke embed`");
    copy->toe_address = links->address;
    copy->toe_size = (uint32_t)links->size;
    copy->toe = malloc(copy->toe_size);
    if (!copy->toe)
        return yoke_offload_cannot("copy a program");
    memcpy(copy->toe, program->toe_shadow, copy->toe_size);
    return 0;
}

/* The file of the last image that was loaded, under `lock`. Contexts mostly load the same program, and making
 * its file is a large part of starting one. */
static struct {
    const void *origin, *bytes;
    size_t size;
    int file;
} last;

static int make_last(const void *origin, size_t size)
{
    int file = yoke_offload_own_descriptor(memfd_create("yoke-core", MFD_CLOEXEC));
    ssize_t written = file < 0 ? -1 : write(file, origin, size);
    void *bytes = written == (ssize_t)size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        int result = written != (ssize_t)size && (written >= 0 || errno == EFAULT || errno == EINVAL)
                         ? problem_set(&yoke_offload_last_problem, YOKE_ERROR_IMAGE,
                                       "the program's image is truncated or damaged")
                         : yoke_offload_cannot("copy a program");
        if (file >= 0)
            close(file);
        return result;
    }
    if (last.bytes) {
        munmap((void *)last.bytes, last.size);
        close(last.file);
    }
    last.origin = origin;
    last.bytes = bytes;
    last.size = size;
    last.file = file;
    return 0;
}

/* Returns a new descriptor of a file that holds these bytes, or an error. */
static int file_with(const void *origin, size_t size)
{
    pthread_mutex_lock(&lock);
    bool same = last.origin == origin && last.size == size && memcmp(last.bytes, origin, size) == 0;
    int result = same ? 0 : make_last(origin, size);
    if (result == 0 && (result = fcntl(last.file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) < 0)
        result = yoke_offload_cannot("copy a program");
    pthread_mutex_unlock(&lock);
    return result;
}

int yoke_program_copy(const yoke_program *program, struct loaded_program *copy)
{
    struct problem *problem = &yoke_offload_last_problem;
    if (!program)
        return problem_set(problem, YOKE_ERROR_ARGUMENT, "there is no program to load");
    bool is_handle = program->handle_size == sizeof *program && program->elf_image;
    size_t size = is_handle ? image_embedded_size(program->elf_image) : 0;
    if (!size)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "the handle holds no ELF image; make one with `yoke embed`");

    int result = file_with(program->elf_image, size);
    if (result < 0)
        return result;
    *copy = (struct loaded_program){.file = result};
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, copy->file, 0);
    if (bytes == MAP_FAILED) {
        result = yoke_offload_cannot("copy a program");
    } else {
        struct image *image = image_parse("the program", bytes, size, problem);
        result = describe(image, program, copy);
        image_close(image);
        munmap(bytes, size);
    }
    if (result < 0)
        yoke_program_drop(copy);
    return result;
}

void yoke_program_drop(struct loaded_program *copy)
{
    if (copy->file >= 0)
        close(copy->file);
    free(copy->toe);
    *copy = (struct loaded_program){.file = -1};
}
