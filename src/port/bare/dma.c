/* The emulated boards have no DMA engine, so the processor copies. */
#include "port/dma.h"

const yoke_dma_driver *yoke_port_dma_driver(uint32_t channel, void **engine)
{
    (void)channel;
    *engine = NULL;
    return NULL;
}

bool yoke_port_dma_remind(uint32_t channel, yoke_dma *dma, yoke_time deadline)
{
    (void)channel;
    (void)dma;
    (void)deadline;
    return false;
}

static struct yoke_port_boot boot;

void *yoke_port_timed_area(void)
{
    return boot.area || yoke_port_attach(&boot) == 0 ? boot.area : NULL;
}

/* Opening a channel has asked for the area. */
void yoke_port_ring_self(uint32_t channels)
{
    if (boot.area)
        yoke_port_ring(boot.member, channels);
}
