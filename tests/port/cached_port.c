/* Puts a software write-back cache in front of a good port, since QEMU models none. It holds one region, and
 * never evicts a line by itself. */
#include "defect.h"
#include "port/port.h"

#define LINE_WORDS 8u
#define CACHE_WORDS (16u << 10)

static _Alignas(128) volatile uint32_t cache[CACHE_WORDS];
static volatile uint32_t *memory;

static void copy_lines(volatile uint32_t *to, const volatile uint32_t *from, const volatile void *address,
                       size_t size)
{
    size_t offset = (uintptr_t)address - (uintptr_t)cache;
    if (offset >= sizeof cache)
        return;
    size_t end = ((offset + size - 1) / 4 / LINE_WORDS + 1) * LINE_WORDS;
    for (size_t i = offset / 4 / LINE_WORDS * LINE_WORDS; i < end; i++)
        to[i] = from[i];
}

/* The mistake of counting lines from the size alone, which misses the last of an unaligned run. */
static size_t without_last_line(size_t size)
{
    return size > 4 * LINE_WORDS ? size - 4 * LINE_WORDS : size;
}

void yoke_port_write_back(const volatile void *address, size_t size)
{
    if (!has_defect("write-back-does-nothing"))
        copy_lines(memory, cache, address, has_defect("write-back-short") ? without_last_line(size) : size);
}

void yoke_port_invalidate(const volatile void *address, size_t size)
{
    if (!has_defect("invalidate-does-nothing"))
        copy_lines(cache, memory, address, has_defect("invalidate-short") ? without_last_line(size) : size);
}

WRAP(void *, yoke_port_map, (uint32_t offset, uint32_t size))
{
    void *address = __real_yoke_port_map(offset, size);
    if (!address || size != sizeof cache)
        return NULL;
    memory = address;
    copy_lines(cache, memory, cache, size);
    return (void *)cache;
}
