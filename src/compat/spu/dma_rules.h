/* Which single transfers a Cell's DMA controller accepts, from the SPU and from the host alike. */
#ifndef YOKE_COMPAT_SPU_DMA_RULES_H
#define YOKE_COMPAT_SPU_DMA_RULES_H

#include <yoke/types.h>

enum {
    DMA_QUADWORD = 16,
    DMA_MOST_BYTES = 16384
};

static inline bool dma_is_aligned(uintptr_t local, uint64_t address, uint32_t size)
{
    if (size == 0)
        return true;
    if (size >= DMA_QUADWORD)
        return size <= DMA_MOST_BYTES && (local | address | size) % DMA_QUADWORD == 0;
    return ((size | address) & (size - 1)) == 0 && (local ^ address) % DMA_QUADWORD == 0;
}

#endif
