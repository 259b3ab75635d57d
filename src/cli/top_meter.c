#include <math.h>
#include <time.h>

#include <yoke/wait.h>

#include "cli/top_sample.h"

void meter_begin_sample(struct meter *meter)
{
    yoke_time now = yoke_now();
    json_decref(meter->before);
    *meter =
        (struct meter){meter->now, json_object(), now, meter->now ? (double)(now - meter->time) / 1e9 : 0};
}

void meter_free(struct meter *meter)
{
    json_decref(meter->before);
    json_decref(meter->now);
}

uint32_t meter_rise(struct meter *meter, uint32_t counter, uint32_t mask, const char *name, ...)
{
    char key[96];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(key, sizeof key, name, arguments);
    va_end(arguments);
    const json_t *before = json_object_get(meter->now, key) ? NULL : json_object_get(meter->before, key);
    json_object_set_new(meter->now, key, json_integer(counter));
    uint32_t rise = before ? (counter - (uint32_t)json_integer_value(before)) & mask : 0;
    return rise > mask / 2 ? 0 : rise; /* it has begun anew */
}

uint32_t meter_process(struct meter *meter, pid_t process)
{
    clockid_t clock;
    struct timespec used;
    if (process <= 0 || clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &used) != 0)
        return 0;
    return meter_rise(meter, (uint32_t)(used.tv_sec * 1000000 + used.tv_nsec / 1000), UINT32_MAX,
                      "process %d", process);
}

json_t *meter_rate(const struct meter *meter, json_int_t rise)
{
    return meter->seconds > 0 ? json_integer(llround((double)rise / meter->seconds)) : json_null();
}

json_t *meter_load(const struct meter *meter, json_int_t microseconds)
{
    return meter->seconds > 0 ? json_sprintf("%.0f%%", (double)microseconds / 1e4 / meter->seconds)
                              : json_null();
}
