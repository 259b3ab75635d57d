#include <yoke/wait.h>

#include "base/wait.h"

yoke_time yoke_now(void)
{
    return yoke_port_now();
}

yoke_time yoke_after_us(uint32_t microseconds)
{
    return yoke_port_now() + microseconds * UINT64_C(1000);
}

yoke_time yoke_after_ms(uint32_t milliseconds)
{
    return yoke_port_now() + milliseconds * UINT64_C(1000000);
}

void yoke_sleep_alone(yoke_time deadline)
{
    while (!yoke_expired(deadline))
        yoke_doze(yoke_port_ticket(), 0, deadline);
}

void yoke_sleep_until(yoke_time deadline) __attribute__((weak, alias("yoke_sleep_alone")));
