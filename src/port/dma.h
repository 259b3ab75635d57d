/* What DMA needs from a platform, beyond port.h. A port with an engine of its own replaces bare/dma.c. */
#ifndef YOKE_PORT_DMA_H
#define YOKE_PORT_DMA_H

#include <yoke/dma.h>

#include "port/port.h"

#ifndef YOKE_PORT_DMA_CHANNELS
#define YOKE_PORT_DMA_CHANNELS (YOKE_PORT_THREADS ? 256u : 4u)
#endif

/* The driver and engine for a channel that names none. NULL has the processor copy. */
const yoke_dma_driver *yoke_port_dma_driver(uint32_t channel, void **engine);

/* Has yoke_dma_interrupt(dma) called at the deadline or before. False if nothing here can do that. */
bool yoke_port_dma_remind(uint32_t channel, yoke_dma *dma, yoke_time deadline);

/* Rings this core's own doorbell, attached or not. */
void yoke_port_ring_self(uint32_t channels);

/* The start of the area, attached or not, for the table of `yoke run --timing`. It may be NULL without that
 * option. Once it has been given, it stays mapped. */
void *yoke_port_timed_area(void);

/* For the port, in a child of fork(): frees the channel's lock, which the lost engine may have held. */
void yoke_dma_lose_engine(yoke_dma *dma);

#endif
