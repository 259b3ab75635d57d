#include "port/linux/memories.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/wire.h"
#include "port/memory_table.h"

static bool map_zeros(uintptr_t address, size_t size, int access, int placing)
{
    return mmap((void *)address, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placing, -1,
                0) != MAP_FAILED;
}

static _Noreturn void give_up(const yoke_memory *memory, uintptr_t address)
{
    fprintf(stderr, "yoke: cannot have %s at 0x%08lX: %s\n", memory->name, (unsigned long)address,
            strerror(errno));
    _exit(EXIT_FAILURE);
}

/* The loader has mapped the pages that hold sections, and a neighbouring slice may share the first or last.
 */
static void map_slice(const yoke_memory *memory, int access)
{
    uintptr_t page = (uintptr_t)getpagesize();
    uintptr_t start = (uintptr_t)memory->start / page * page;
    uintptr_t end = ((uintptr_t)memory->end + page - 1) / page * page;
    for (uintptr_t at = start; at < end;) {
        bool may_be_taken = at < (uintptr_t)memory->free_start || at + page == end;
        size_t size = may_be_taken ? page : end - page - at;
        if (!map_zeros(at, size, access, MAP_FIXED_NOREPLACE) && !(may_be_taken && errno == EEXIST))
            give_up(memory, at);
        at += size;
    }
    if (mprotect((void *)start, end - start, access) != 0)
        give_up(memory, start);
}

static bool share_page(const yoke_memory *one, const yoke_memory *other)
{
    uintptr_t page = (uintptr_t)getpagesize();
    return other->start != other->end && (uintptr_t)one->start / page <= ((uintptr_t)other->end - 1) / page &&
           (uintptr_t)other->start / page <= ((uintptr_t)one->end - 1) / page;
}

void yoke_port_map_memories(void)
{
    const yoke_memory *first = yoke_memory_table.memories, *end = first + yoke_memory_table.count;
    for (const yoke_memory *memory = first; memory < end; memory++) {
        if (memory->start == memory->end)
            continue;
        int access = PROT_READ;
        for (const yoke_memory *other = first; other < end; other++) {
            if (share_page(memory, other))
                access |= (other->holds_data ? PROT_WRITE : 0) | (other->holds_code ? PROT_EXEC : 0);
        }
        map_slice(memory, access);
    }
    for (int id = 0; id < YOKE_REGIONS_MAX; id++) {
        uintptr_t address = yoke_memory_table.regions[id].address;
        if (address &&
            !map_zeros(address, yoke_memory_table.regions[id].size, PROT_NONE, MAP_FIXED_NOREPLACE))
            give_up(yoke_memory_table.regions[id].memory, address);
    }
}

uintptr_t yoke_port_reserved_address(int file, uint32_t offset, uint32_t size)
{
    struct yoke_wire_region regions[YOKE_REGIONS_MAX];
    if (!&yoke_memory_table || pread(file, regions, sizeof regions,
                                     offsetof(struct yoke_wire_header, regions)) != (ssize_t)sizeof regions)
        return 0;
    for (int id = 0; id < YOKE_REGIONS_MAX; id++) {
        if (regions[id].offset == offset && yoke_memory_table.regions[id].size == size)
            return yoke_memory_table.regions[id].address;
    }
    return 0;
}

void yoke_port_unmap(void *address, size_t size)
{
    for (int id = 0; &yoke_memory_table && id < YOKE_REGIONS_MAX; id++) {
        if (yoke_memory_table.regions[id].address == (uintptr_t)address) {
            map_zeros((uintptr_t)address, size, PROT_NONE, MAP_FIXED);
            return;
        }
    }
    munmap(address, size);
}
