/* The least DMA driver that the checker's interface allows. It is compiled as the library is. */
#include "engine.h"

#include "port/check.h"

static struct {
    char *to;
    const char *from;
    size_t size, rows, pitch;
} transfer;

void engine_start(volatile void *to, const volatile void *from, size_t size, size_t rows, size_t pitch)
{
    transfer = (__typeof__(transfer)){(char *)to, (const char *)from, size, rows, pitch};
    yoke_check_dma_claims(&transfer, transfer.from, size, rows, pitch, false);
    yoke_check_dma_claims(&transfer, transfer.to, size, rows, pitch, true);
}

void engine_wait(void)
{
    for (size_t row = 0; row < transfer.rows; row++)
        yoke_check_dma_copies(transfer.to + row * transfer.pitch, transfer.from + row * transfer.pitch,
                              transfer.size);
    yoke_check_dma_releases(&transfer);
}
