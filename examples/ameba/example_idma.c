/* Sums a signal in SRAM block by block. While the DSP works on one block in DTCM, iDMA fetches the next. */
#include "ameba_soc.h"
#include "dsp_heap_types.h"
#include <xtensa/idma.h>

#define BLOCK_SIZE (16 * 1024)
#define BLOCK_COUNT 12

/* In separate banks, so that the engine and the processor do not compete. */
int8_t ping[BLOCK_SIZE] __attribute__((aligned(16), section(".dram0.data")));
int8_t pong[BLOCK_SIZE] __attribute__((aligned(16), section(".dram1.data")));
IDMA_BUFFER_DEFINE(dma_buffer, 2, IDMA_1D_DESC);

static int8_t *buffer_for(int block)
{
    return block % 2 ? ping : pong;
}

static void fetch(const int8_t *signal, int block)
{
    idma_copy_desc(buffer_for(block), signal + (block - 1) * BLOCK_SIZE, BLOCK_SIZE, 0);
}

static u32 energy_of(const int8_t *samples)
{
    u32 energy = 0;
    for (int i = 0; i < BLOCK_SIZE; i++)
        energy += (u32)(samples[i] * samples[i]);
    return energy;
}

static void energy_task(void *param)
{
    UNUSED(param);
    int8_t *signal = rtos_heap_types_malloc(BLOCK_COUNT * BLOCK_SIZE, TYPE_SRAM);
    configASSERT(signal != NULL);
    for (int i = 0; i < BLOCK_COUNT * BLOCK_SIZE; i++)
        signal[i] = (int8_t)(i % 201 - 100);
    /* The engine reads the memory, not the cache. */
    xthal_dcache_region_writeback(signal, BLOCK_COUNT * BLOCK_SIZE);

    idma_init(0, MAX_BLOCK_16, 16, TICK_CYCLES_1, 0, NULL);
    idma_init_loop(dma_buffer, IDMA_1D_DESC, 2, NULL, NULL);

    u32 energy = 0;
    u32 start = xthal_get_ccount();
    fetch(signal, 1);
    for (int block = 1; block <= BLOCK_COUNT; block++) {
        while (idma_buffer_status() > 0) {
        }
        configASSERT(idma_buffer_status() == 0); /* the loop above also ends on an error */
        if (block < BLOCK_COUNT)
            fetch(signal, block + 1);
        energy += energy_of(buffer_for(block));
    }
    DiagPrintf("energy %u in %u cycles\n", energy, xthal_get_ccount() - start);

    rtos_heap_types_free(signal);
    vTaskDelete(NULL);
}

void app_example(void)
{
    if (xTaskCreate(energy_task, "energy", 1024, NULL, tskIDLE_PRIORITY + 1, NULL) != pdPASS)
        DiagPrintf("cannot create the task\n");
}
