/* The linker sends the program's allocations here on their way to the C library. As on an SPU, blocks are
 * aligned for DMA, and there is no more room than the static data leaves of a local store. */
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <yoke/offload_types.h>

enum {
    STACK_BYTES = 12 * 1024,
    QUADWORD = 16
};

extern char yoke_store_start[], yoke_store_data_end[];
void *__real_memalign(size_t alignment, size_t size);
void __real_free(void *block);

static size_t used;

void *__wrap_memalign(size_t alignment, size_t size)
{
    size_t room = YOKE_STORE_BYTES - STACK_BYTES - (size_t)(yoke_store_data_end - yoke_store_start);
    if (size > room || used + size > room) {
        errno = ENOMEM;
        return NULL;
    }
    void *block = __real_memalign(alignment < QUADWORD ? QUADWORD : alignment, size);
    used += block ? malloc_usable_size(block) : 0;
    return block;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return __wrap_memalign(alignment, size);
}

int __wrap_posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *block = __wrap_memalign(alignment, size);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}

void *__wrap_malloc(size_t size)
{
    return __wrap_memalign(QUADWORD, size);
}

void *__wrap_calloc(size_t count, size_t each)
{
    size_t size;
    void *block = __wrap_malloc(__builtin_mul_overflow(count, each, &size) ? SIZE_MAX : size);
    return block ? memset(block, 0, size) : NULL;
}

void __wrap_free(void *block)
{
    /* Blocks that the C library made itself, as in strdup(), may never have been counted. */
    size_t size = block ? malloc_usable_size(block) : 0;
    used -= size < used ? size : used;
    __real_free(block);
}

void *__wrap_realloc(void *old, size_t size)
{
    if (!old)
        return __wrap_malloc(size);
    size_t old_size = malloc_usable_size(old);
    if (size <= old_size && size > old_size / 2)
        return old;
    void *block = __wrap_malloc(size);
    if (!block)
        return size <= old_size ? old : NULL;
    memcpy(block, old, size < old_size ? size : old_size);
    __wrap_free(old);
    return block;
}
