/* Holds a foreign image: it has the memory that its segments describe, and no processor. The memory is a
 * sparse file, so only the image's bytes and what is written later take room. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/driver.h"

struct inert {
    int memory;
    uint64_t start; /* the address of the file's first byte */
    size_t range_count;
    yoke_memory_range ranges[]; /* ascending, and no two touch */
};

static int by_address(const void *left, const void *right)
{
    const yoke_memory_range *one = left, *other = right;
    return (one->address > other->address) - (one->address < other->address);
}

static void find_ranges(struct inert *inert, const struct image *image)
{
    size_t count = 0;
    for (size_t index = 0; index < image->segment_count; index++) {
        const struct image_segment *segment = &image->segments[index];
        inert->ranges[count++] = private_range(segment->address, segment->memory_size);
        if (segment->file_size)
            inert->ranges[count++] = private_range(segment->load_address, segment->file_size);
    }
    qsort(inert->ranges, count, sizeof *inert->ranges, by_address);
    yoke_memory_range *last = inert->ranges;
    for (const yoke_memory_range *next = last + 1; next < inert->ranges + count; next++) {
        if (next->address > last->address + last->size)
            *++last = *next;
        else if (next->address + next->size > last->address + last->size)
            last->size = next->address + next->size - last->address;
    }
    inert->range_count = (size_t)(last + 1 - inert->ranges);
    inert->start = inert->ranges->address;
}

static bool put(const struct inert *inert, uint64_t address, const void *bytes, size_t size)
{
    return size == 0 || pwrite(inert->memory, bytes, size, (off_t)(address - inert->start)) == (ssize_t)size;
}

/* No start-up code will copy data to where the program uses it, so it goes there too, and its symbols lead to
 * it.
 */
static bool fill(const struct inert *inert, const struct image *image)
{
    const yoke_memory_range *last = &inert->ranges[inert->range_count - 1];
    bool good = ftruncate(inert->memory, (off_t)(last->address + last->size - inert->start)) == 0;
    const struct image_segment *segment, *end = image->segments + image->segment_count;
    for (segment = image->segments; good && segment < end; segment++)
        if (segment->address != segment->load_address)
            good = put(inert, segment->address, segment->bytes, (size_t)segment->file_size);
    for (segment = image->segments; good && segment < end; segment++)
        good = put(inert, segment->load_address, segment->bytes, (size_t)segment->file_size);
    return good;
}

static int refused(struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot hold the image's memory: %s", strerror(errno));
}

static void unload(struct boot *boot)
{
    struct inert *inert = boot->state;
    if (inert->memory >= 0)
        close(inert->memory);
    free(inert);
}

static int load(struct boot *boot, struct problem *problem)
{
    struct inert *inert = malloc(sizeof *inert + 2 * boot->image->segment_count * sizeof *inert->ranges);
    if (!inert)
        return refused(problem);
    boot->state = inert;
    find_ranges(inert, boot->image);
    inert->memory = memfd_create("yoke-image", MFD_CLOEXEC);
    if (inert->memory >= 0 && fill(inert, boot->image))
        return 0;
    int result = refused(problem);
    unload(boot);
    return result;
}

static size_t private_memory(const struct boot *boot, yoke_memory_range *ranges)
{
    const struct inert *inert = boot->state;
    memcpy(ranges, inert->ranges, inert->range_count * sizeof *ranges);
    return inert->range_count;
}

static bool has_memory(const struct inert *inert, uint64_t address, size_t size)
{
    for (size_t index = 0; index < inert->range_count; index++)
        if (yoke_memory_range_holds(&inert->ranges[index], address, size))
            return true;
    return false;
}

static int read_memory(struct boot *boot, uint64_t address, void *buffer, size_t size,
                       struct problem *problem)
{
    const struct inert *inert = boot->state;
    if (!has_memory(inert, address, size))
        return driver_no_memory(address, size, problem);
    ssize_t done = pread(inert->memory, buffer, size, (off_t)(address - inert->start));
    return done == (ssize_t)size ? 0 : refused(problem);
}

static int write_memory(struct boot *boot, uint64_t address, const void *buffer, size_t size,
                        struct problem *problem)
{
    if (!has_memory(boot->state, address, size))
        return driver_no_memory(address, size, problem);
    return put(boot->state, address, buffer, size) ? 0 : refused(problem);
}

const struct driver driver_inert = {
    .load = load,
    .read = read_memory,
    .write = write_memory,
    .private_memory = private_memory,
    .unload = unload,
};
