/* Clock and Timestamp. Nothing ticks: a tick is only the unit in which the port's clock is read. */
#include <xdc/runtime/Timestamp.h>

#include "compat/bios/module.h"

_Static_assert(sizeof(struct yoke_timer) <= sizeof((Clock_Handle)0)->timer, "a Clock begins with a timer");

static yoke_time program_start;

__attribute__((constructor(103))) static void note_start(void)
{
    program_start = yoke_now();
}

static yoke_time elapsed(void)
{
    yoke_tasks_catch_up(); /* programs spin on the time, which Linux reads in the C library */
    return yoke_now() - program_start;
}

UInt32 Clock_getTicks(Void)
{
    return (UInt32)(elapsed() / yoke_bios_duration(1));
}

Bits32 Timestamp_get32(Void)
{
    return (Bits32)elapsed();
}

Void Timestamp_get64(Types_Timestamp64 *result)
{
    yoke_time now = elapsed();
    if (result)
        *result = (Types_Timestamp64){.hi = (Bits32)(now >> 32), .lo = (Bits32)now};
}

Void Timestamp_getFreq(Types_FreqHz *frequency)
{
    if (frequency)
        *frequency = (Types_FreqHz){.lo = 1000000000};
}

DEFINE_PARAMS(Clock)

static struct yoke_timer *timer_of(Clock_Handle clock)
{
    REQUIRE_HANDLE(clock);
    return (struct yoke_timer *)clock->timer;
}

static void expire(struct yoke_timer *timer)
{
    Clock_Handle clock = (Clock_Handle)timer;
    if (clock->period) {
        clock->due += yoke_bios_duration(clock->period); /* a late call does not delay the next */
        yoke_timer_start(timer, clock->due);
    }
    clock->function(clock->arg);
}

Void Clock_construct(Clock_Struct *object, Clock_FuncPtr function, UInt timeout, const Clock_Params *params)
{
    REQUIRE_HANDLE(object);
    params = params_or_default(params);
    *object = (Clock_Struct){.timeout = timeout, .period = params->period};
    *timer_of(object) = (struct yoke_timer){.expire = expire};
    Clock_setFunc(object, function, params->arg);
    if (params->startFlag)
        Clock_start(object);
}

Clock_Handle Clock_create(Clock_FuncPtr function, UInt timeout, const Clock_Params *params, Error_Block *eb)
{
    Clock_Handle clock = NEW_OBJECT(Clock, eb);
    if (clock)
        Clock_construct(clock, function, timeout, params);
    return clock;
}

Void Clock_destruct(Clock_Struct *object)
{
    Clock_stop(object);
}

DEFINE_DELETE(Clock)

Void Clock_start(Clock_Handle clock)
{
    struct yoke_timer *timer = timer_of(clock);
    if (!clock->function)
        yoke_bios_misuse(__func__, "the clock has no function");
    bool was_held = yoke_tasks_hold();
    clock->due = yoke_now() + yoke_bios_duration(clock->timeout);
    yoke_timer_start(timer, clock->due);
    yoke_tasks_release(was_held);
}

Void Clock_stop(Clock_Handle clock)
{
    bool was_held = yoke_tasks_hold();
    yoke_timer_stop(timer_of(clock));
    yoke_tasks_release(was_held);
}

Bool Clock_isActive(Clock_Handle clock)
{
    bool was_held = yoke_tasks_hold();
    bool active = timer_of(clock)->deadline != 0;
    yoke_tasks_release(was_held);
    return active;
}

Void Clock_setTimeout(Clock_Handle clock, UInt32 timeout)
{
    REQUIRE_HANDLE(clock);
    clock->timeout = timeout;
}

Void Clock_setPeriod(Clock_Handle clock, UInt32 period)
{
    REQUIRE_HANDLE(clock);
    clock->period = period;
}

UInt32 Clock_getPeriod(Clock_Handle clock)
{
    REQUIRE_HANDLE(clock);
    return clock->period;
}

Void Clock_setFunc(Clock_Handle clock, Clock_FuncPtr function, UArg argument)
{
    REQUIRE_HANDLE(clock);
    bool was_held = yoke_tasks_hold();
    clock->function = function;
    clock->arg = argument;
    yoke_tasks_release(was_held);
}
