/* What the counters need from a firmware port, beyond port.h. Without it, cycles are not measured. */
#ifndef YOKE_PORT_CYCLES_H
#define YOKE_PORT_CYCLES_H

#include <stdint.h>

/* The processor's clock cycles since some moment. Called with the lock held. */
uint64_t yoke_port_cycles(void);

#endif
