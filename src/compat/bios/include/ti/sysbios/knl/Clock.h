/* Time in ticks. */
#ifndef ti_sysbios_knl_Clock__include
#define ti_sysbios_knl_Clock__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

/* Microseconds per tick: `tick` under `bios:` in the system file. */
extern const UInt32 Clock_tickPeriod;

UInt32 Clock_getTicks(Void);

YOKE_XDC_END

#endif
