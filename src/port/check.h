/* What the library tells the cache checker (src/model/, docs/caches.md). Only the build that
 * `yoke cc --instrument` links has YOKE_CHECKED; in any other, all of this compiles to nothing. */
#ifndef YOKE_PORT_CHECK_H
#define YOKE_PORT_CHECK_H

#include <yoke/types.h>

/* Names the shared object that gives a plain program a cache; see src/model/adopt/. */
#define YOKE_ADOPT_VARIABLE "YOKE_CHECK_ADOPT"

/* The cache's own operations, on whole lines. */
void yoke_check_write_back(const volatile void *address, size_t size);
void yoke_check_invalidate(const volatile void *address, size_t size);
void yoke_check_refresh(const volatile void *address, size_t size);

/* The program itself is about to invalidate these bytes. The library does so to discard them. */
void yoke_check_program_invalidates(const void *address, size_t size);

/* A vendor's cache call, for bytes that lie in no region and no slice. */
void yoke_check_ordinary_upkeep(const void *address, size_t size, bool invalidates);

/* Puts the cache in front of a fresh mapping of the system's memory; the area comes first. */
void yoke_check_map(void *address, size_t size, int file, uint32_t offset, uint32_t member);
void yoke_check_unmap_all(void);

/* The same for a memory of a modelled chip, which lies at `offset` in a file of its own and stays mapped. The
 * checker needs YOKE_CHECK_TABLES_SCALE bytes for each of its bytes, at `tables` in that file. Only while the
 * checker is on. */
#define YOKE_CHECK_TABLES_SCALE 16
void yoke_check_map_device(const char *name, void *address, size_t size, uint32_t line, int file,
                           uint64_t offset, uint64_t tables);

/* This thread tells another core something through a device, so what it has stored should have been written
 * back. */
void yoke_check_hands_over(void);

/* The supervisor tells who has joined, and whose cache is gone. */
void yoke_check_joined(uint32_t core);
void yoke_check_left(uint32_t member);

/* Where the memory behind the cache has this byte. */
void *yoke_check_behind(const volatile void *address);

/* Ownership: this member has sent the bytes; it has them back; anybody may use them; they also begin a new
 * life, with any content. */
void yoke_check_sent(const void *address, size_t size);
void yoke_check_received(const void *address, size_t size);
void yoke_check_released(const void *address, size_t size);
void yoke_check_renewed(const void *address, size_t size);

/* For a DMA driver. While the checker is on, it should copy only when the program waits or asks. At the start
 * of a transfer it claims the source and the destination, as `rows` of `row` bytes that start `pitch` apart.
 * It copies behind the cache, and releases all claims of that `transfer` before the program hears of its end.
 */
bool yoke_check_is_on(void);
void yoke_check_dma_claims(const void *transfer, const void *address, size_t row, size_t rows, size_t pitch,
                           bool writes);
void yoke_check_dma_copies(void *to, const void *from, size_t size);
void yoke_check_dma_releases(const void *transfer);

/* One place in the library that does cache upkeep. */
struct yoke_check_upkeep {
    const char *name;
    int state;
};
bool yoke_check_upkeep_runs(struct yoke_check_upkeep *upkeep);

#ifdef YOKE_CHECKED
#define YOKE_CHECK(call) call
#define YOKE_UNCACHED(pointer) ((__typeof__(pointer))yoke_check_behind(pointer))
#define YOKE_CHECK_QUOTE(text) #text
#define YOKE_CHECK_PLACE(line) "upkeep at " __FILE__ ":" YOKE_CHECK_QUOTE(line)
/* A cache call that the tests can leave out at run time, to show that it is needed. */
#define YOKE_UPKEEP(call)                                                              \
    __extension__({                                                                    \
        static struct yoke_check_upkeep upkeep_here = {YOKE_CHECK_PLACE(__LINE__), 0}; \
        if (yoke_check_upkeep_runs(&upkeep_here))                                      \
            (call);                                                                    \
    })
#else
#define YOKE_CHECK(call) ((void)0)
#define YOKE_UNCACHED(pointer) (pointer)
#define YOKE_UPKEEP(call) (call)
#endif

#endif
