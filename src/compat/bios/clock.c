#include "compat/bios/ticks.h"

UInt32 Clock_getTicks(Void)
{
    return (UInt32)(yoke_now() / 1000 / Clock_tickPeriod);
}
