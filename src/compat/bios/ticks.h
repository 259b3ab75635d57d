#ifndef YOKE_BIOS_TICKS_H
#define YOKE_BIOS_TICKS_H

#include <ti/sysbios/knl/Clock.h>
#include <yoke/wait.h>

static inline yoke_time yoke_bios_duration(UInt ticks)
{
    return (yoke_time)ticks * Clock_tickPeriod * 1000;
}

/* The deadline of a timeout in ticks. */
static inline yoke_time yoke_bios_deadline(UInt ticks)
{
    if (ticks == ~0u)
        return YOKE_FOREVER;
    return ticks ? yoke_now() + yoke_bios_duration(ticks) : YOKE_NO_WAIT;
}

#endif
