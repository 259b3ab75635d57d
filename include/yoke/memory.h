/* Memories: the physical tiers, such as DTCM, SRAM and DDR, that the system file or its board describes.
 *
 * A program that was linked with `yoke cc --core NAME` has a constant table of the memories that its core
 * sees. Any other program sees none. Every function here works before main() and without yoke_attach(), is
 * interrupt-safe and never waits.
 *
 * Each core has at most one slice of a memory. Its sections come first there, and the rest is free. A native
 * core has the slice at the board's address, and an emulated core has as many bytes in its private RAM.
 *
 * The bytes of a slice belong to one process or firmware image, and no other core can reach them, even where
 * the chip would allow it. To share bytes of a memory, put a region there with `memory: NAME`. It lies
 * outside all slices, and native cores have it at the board's address from yoke_attach() on. */
#ifndef YOKE_MEMORY_H
#define YOKE_MEMORY_H

#include <yoke/region.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_MEMORIES_MAX 32

typedef struct yoke_memory {
    const char *name;
    int index; /* its position in the system: the same on every core, and below YOKE_MEMORIES_MAX */

    /* This core's slice, from `start` up to but without `end`. All four are NULL if it has none. */
    char *start, *end;
    char *free_start, *free_end; /* the tail that static data left; not aligned, not zeroed, perhaps empty */

    uint32_t board_address;   /* where `start` is on the chip */
    uint32_t read_bandwidth;  /* in 1,000,000 bytes a second; 0 if not stated */
    uint32_t write_bandwidth; /* the same */
    uint32_t line;            /* cache line size */
    bool cached;
    bool shared; /* other cores see this same memory, so they compete for it and its regions are theirs too */
    bool holds_code;
    bool holds_data; /* that can be written */
    bool is_default; /* on the chip it has the ordinary variables, the stack and malloc()'s heap */
} yoke_memory;

/* The memory with this index, or NULL if there is none or this core does not see it. */
const yoke_memory *yoke_memory_at(int index);

/* The memory with this name, or NULL likewise. */
const yoke_memory *yoke_memory_find(const char *name);

/* The memory that holds this address, in this core's slice or in a region. NULL for any other address,
 * which includes ordinary variables, the stack and malloc()'s blocks. */
const yoke_memory *yoke_memory_of(const void *address);

/* The memory whose `is_default` is set, or NULL. */
const yoke_memory *yoke_memory_default(void);

/* What `yoke cc --core` generates. Programs use the functions above. */
struct yoke_memory_table {
    const yoke_memory *memories;
    uint32_t count;
    struct {
        const yoke_memory *memory; /* NULL if the region is in none that this core sees */
        uintptr_t address;         /* where a native core maps it; 0 for anywhere */
        uint32_t size;
    } regions[YOKE_REGIONS_MAX];
};

YOKE_END_DECLARATIONS

#endif
