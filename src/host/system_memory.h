/* The memories of a system, from its file and its board, with every slice placed. docs/layout.md describes
 * the keys. */
#ifndef YOKE_HOST_SYSTEM_MEMORY_H
#define YOKE_HOST_SYSTEM_MEMORY_H

#include <yoke/core.h>
#include <yoke/memory.h>

#include "host/map/settings.h"

enum {
    MEMORY_NAME_BYTES = 32,
    MEMORY_SLICES_MAX = YOKE_CORES_MAX,
    MEMORY_PAGE = 4096, /* what regions and even shares are aligned to */
    MPU_ENTRIES_MAX = 2 * (YOKE_MEMORIES_MAX + YOKE_REGIONS_MAX + 32) + 1,
    CORE_SEGMENTS_MAX = 16,
};

enum memory_holds {
    HOLDS_CODE = 1,
    HOLDS_DATA = 2,
    HOLDS_BOTH = HOLDS_CODE | HOLDS_DATA
};

enum core_abi {
    ABI_NONE,
    ABI_CALL0,
    ABI_WINDOW
};

struct memory_slice {
    char name[MEMORY_NAME_BYTES];
    char sections[MEMORY_NAME_BYTES]; /* "dram0" takes .dram0.data, .dram0.bss and so on */
    char segment[MEMORY_NAME_BYTES];  /* in the _memmap_seg_ symbols */
    uint64_t cores;                   /* who links into it: none, one, or in a local memory all that see it */
    uint32_t offset;                  /* in the memory */
    uint32_t size;
    uint32_t header; /* bytes in front of the image */
    uint32_t skip;   /* bytes in front of the first section, with the header */
    uint32_t usable; /* `size`, less what an overlay takes from its end */
    uint32_t heap;   /* the free tail starts at this offset in the memory, or above */
    enum core_abi no_code_for;
    bool is_owned; /* by a core, though perhaps by one that the system leaves out */
    bool for_each; /* by each core of a local memory */
    bool default_code, default_data;
    bool rest;    /* it has what the others leave */
    bool overlay; /* it has an address of its own, and lies over other slices */
};

struct system_memory {
    char name[MEMORY_NAME_BYTES];
    char sections[MEMORY_NAME_BYTES]; /* the default for its slices */
    uint32_t address;                 /* on the chip's bus */
    uint32_t size;
    uint64_t cores;                     /* who sees it, a bit per core */
    uint32_t addresses[YOKE_CORES_MAX]; /* where each of them does */
    uint32_t aliases[YOKE_CORES_MAX];   /* where an image may also have it, or 0 */
    bool local;                         /* each of them has one of its own */
    bool cached;
    uint32_t line;
    enum memory_holds holds;
    uint32_t read_bandwidth, write_bandwidth; /* in 1,000,000 bytes a second; 0 if not stated */
    bool has_address;
    bool has_own_attributes; /* the board's MPU tables do not describe it */
    bool is_sliced;          /* by the file, rather than evenly */
    int file_line;           /* 0 if only the board has it */
    int slice_count;
    struct memory_slice slices[MEMORY_SLICES_MAX];
};

/* Applies from its address up to the next entry's. */
struct mpu_entry {
    uint32_t address;
    int type;   /* an index into mpu_types */
    int access; /* an index into mpu_accesses */
};

extern const char *const mpu_types[], *const mpu_accesses[], *const abi_names[];

/* A source file whose code, data or both go into a memory. */
struct placed_file {
    char *path; /* absolute */
    int memory;
    enum memory_holds parts;
};

/* An entry of a core's Xtensa memory map that is not one of its slices. */
struct core_segment {
    char name[MEMORY_NAME_BYTES];
    uint32_t address, size;
};

struct core_memory {
    char role[YOKE_CORE_NAME_MAX + 1]; /* its name on the board */
    enum core_abi abi;
    int code, data;   /* the memories of its ordinary sections on the chip, or -1 */
    uint16_t machine; /* the chip's processor as ELF numbers it, or 0 */
    int mpu_count;
    struct mpu_entry mpu[MPU_ENTRIES_MAX]; /* ascending */
    int segment_count;
    struct core_segment segments[CORE_SEGMENTS_MAX];
    int file_count;
    struct placed_file *files;
};

struct memory_map {
    int count;
    struct system_memory memories[YOKE_MEMORIES_MAX]; /* a position is the `index` of <yoke/memory.h> */
    struct core_memory cores[YOKE_CORES_MAX];
    struct settings settings;
};

static inline bool memory_is_seen(const struct system_memory *memory, int core)
{
    return memory->cores >> core & 1;
}

/* Whether several cores see the same one. */
static inline bool memory_is_shared(const struct system_memory *memory)
{
    return !memory->local && (memory->cores & (memory->cores - 1)) != 0;
}

/* The slice that a core links into, or NULL. */
static inline const struct memory_slice *memory_slice_of(const struct system_memory *memory, int core)
{
    for (int index = 0; index < memory->slice_count; index++) {
        const struct memory_slice *slice = &memory->slices[index];
        if (slice->cores >> core & 1 && slice->usable > slice->skip)
            return slice;
    }
    return NULL;
}

static inline enum memory_holds memory_slice_holds(const struct system_memory *memory,
                                                   const struct memory_slice *slice, enum core_abi abi)
{
    return abi != ABI_NONE && abi == slice->no_code_for ? memory->holds & HOLDS_DATA : memory->holds;
}

/* The cores that see any memory; none if `map` is NULL. */
static inline uint64_t memory_map_cores(const struct memory_map *map)
{
    uint64_t cores = 0;
    for (int index = 0; map && index < map->count; index++)
        cores |= map->memories[index].cores;
    return cores;
}

#endif
