#include "base/alarm.h"

__attribute__((weak)) bool yoke_alarm_hold(void)
{
    return true;
}

__attribute__((weak)) void yoke_alarm_release(bool was_held)
{
    (void)was_held;
}

__attribute__((weak)) void yoke_alarm_set(struct yoke_timer *timer, yoke_time deadline)
{
    (void)timer;
    (void)deadline;
}
