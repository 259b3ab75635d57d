/* Heaps in the DSP's fast memories: the tails that static data left in DTCM0, DTCM1 and SRAM.
 *
 * Blocks are aligned to 16 bytes. A request gives NULL, and never another memory, if there is no room, the
 * size is 0 or the type is none of the three. No call may be made from an interrupt, and none does cache
 * upkeep. */
#ifndef YOKE_AMEBA_DSP_HEAP_TYPES_H
#define YOKE_AMEBA_DSP_HEAP_TYPES_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef enum {
    TYPE_DTCM0 = 0,
    TYPE_DTCM1 = 1,
    TYPE_SRAM = 2
} MALLOC_TYPES;

void *rtos_heap_types_malloc(uint32_t size, MALLOC_TYPES type);
void *rtos_heap_types_zmalloc(uint32_t size, MALLOC_TYPES type);
void *rtos_heap_types_calloc(uint32_t num, uint32_t size, MALLOC_TYPES type);

/* The result is in the memory `type`, wherever the block was. After NULL the block is as it was, unless the
 * size was 0, which frees it. */
void *rtos_heap_types_realloc(void *pbuf, uint32_t size, MALLOC_TYPES type);

/* Takes a block of any type, one from malloc(), or NULL. */
void rtos_heap_types_free(void *pbuf);

/* In bytes; 0 for a type that has no pool. */
uint32_t rtos_heap_types_get_free_size(MALLOC_TYPES type);
uint32_t rtos_heap_types_get_largest_free_block(MALLOC_TYPES type);
uint32_t rtos_heap_types_get_min_ever_free_size(MALLOC_TYPES type);

/* Prints each pool to standard output. */
void dsp_heap_types_dump(void);

/* Whether the DSP runs from SRAM, which is then also its default heap. If so, running out of TYPE_SRAM ends
 * the program. */
bool dsp_heap_types_sram_is_alias(void);

YOKE_END_DECLARATIONS

#endif
