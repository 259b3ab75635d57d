/* Single bits of the interrupt controller. Those that enable or disable return the old state. */
#ifndef YOKE_KEYSTONE_CSL_INTCAUX_H
#define YOKE_KEYSTONE_CSL_INTCAUX_H

#include <ti/csl/src/intc/csl_intc.h>

/* EVTCLR and EVTSET. */
YOKE_KEYSTONE_EXTERN void CSL_intcEventClear(CSL_IntcEventId event);
YOKE_KEYSTONE_EXTERN void CSL_intcEventSet(CSL_IntcEventId event);
/* EVTMASK, which only concerns the combined events 0 to 3. */
YOKE_KEYSTONE_EXTERN CSL_IntcEventEnableState CSL_intcEventEnable(CSL_IntcEventId event);
YOKE_KEYSTONE_EXTERN CSL_IntcEventEnableState CSL_intcEventDisable(CSL_IntcEventId event);
/* IER and ICR. */
YOKE_KEYSTONE_EXTERN CSL_IntcEventEnableState CSL_intcInterruptEnable(CSL_IntcVectId vector);
YOKE_KEYSTONE_EXTERN CSL_IntcEventEnableState CSL_intcInterruptDisable(CSL_IntcVectId vector);
YOKE_KEYSTONE_EXTERN void CSL_intcInterruptClear(CSL_IntcVectId vector);

#endif
