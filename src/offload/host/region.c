/* The one region that the host and all its native cores map. Only pages in use take memory. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "offload/host/internal.h"

/* In private memory, where no core's stray write reaches, and in the order of their offsets. */
struct block {
    size_t offset, size;
    struct block *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct offload_region region;
static bool made;
static struct block *blocks;

/* A forked process must not hand out its parent's pages. */
static void start_anew(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    made = false;
    blocks = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, start_anew);
}

static bool make_region(void)
{
    int file = yoke_offload_own_descriptor(memfd_create("yoke-offload", MFD_CLOEXEC));
    if (file < 0)
        return false;
    char *memory = ftruncate(file, OFFLOAD_REGION_FILE_BYTES) != 0
                       ? MAP_FAILED
                       : mmap(NULL, OFFLOAD_REGION_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED) {
        close(file);
        return false;
    }
    region =
        (struct offload_region){file, memory, (struct offload_bell *)(memory + YOKE_OFFLOAD_REGION_BYTES)};
    return true;
}

const struct offload_region *yoke_offload_region(void)
{
    if (!offload_load(&made)) {
        pthread_mutex_lock(&lock);
        offload_publish(&made, made || make_region());
        pthread_mutex_unlock(&lock);
    }
    return offload_load(&made) ? &region : NULL;
}

void *yoke_offload_allocate(size_t size)
{
    struct block *block =
        size <= YOKE_OFFLOAD_REGION_BYTES && yoke_offload_region() ? malloc(sizeof *block) : NULL;
    if (!block)
        return NULL;
    size_t page = (size_t)getpagesize(), offset = 0;
    size = size ? size + -size % page : page;
    pthread_mutex_lock(&lock);
    struct block **link = &blocks;
    for (; *link && (*link)->offset - offset < size; link = &(*link)->next)
        offset = (*link)->offset + (*link)->size;
    bool fits = size <= YOKE_OFFLOAD_REGION_BYTES - offset;
    if (fits) {
        *block = (struct block){offset, size, *link};
        *link = block;
    }
    pthread_mutex_unlock(&lock);
    if (fits)
        return region.memory + offset;
    free(block);
    return NULL;
}

int yoke_offload_free(void *memory)
{
    if (!memory)
        return 0;
    pthread_mutex_lock(&lock);
    struct block **link = &blocks;
    while (*link && region.memory + (*link)->offset != memory)
        link = &(*link)->next;
    struct block *block = *link;
    if (block) {
        *link = block->next;
        fallocate(region.file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)block->offset,
                  (off_t)block->size);
    }
    pthread_mutex_unlock(&lock);
    int result = block ? 0 : YOKE_ERROR_FOREIGN;
    free(block);
    return result;
}
