/* The supervisor's part of `yoke run --timing`: it shows native cores the way to the table, and emulated ones
 * its clock. memory/timing.c is the model. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/directory/internal.h"
#include "memory/timing_wire.h"
#include "port/linux/protocol.h"
#include "port/linux/threads.h"

#define BEAT_MICROSECONDS 2000u

static pthread_t thread;
static bool beating;

static void *beat(void *context)
{
    for (struct yoke_wire_timing *table = context; __atomic_load_n(&beating, __ATOMIC_RELAXED);
         usleep(BEAT_MICROSECONDS)) {
        uint32_t beats = table->beats + 1;
        table->clocks[beats % 2] = yoke_port_now();
        __atomic_store_n(&table->beats, beats, __ATOMIC_RELEASE);
    }
    return NULL;
}

bool timing_open(void)
{
    if (!directory.layout.timing)
        return unsetenv(YOKE_TIMING_VARIABLE) == 0; /* a timed core may run a system of its own */
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), directory_link()->memory);
    for (int core = 0; core < directory.system->core_count; core++)
        beating |= directory.system->cores[core].target != TARGET_NATIVE;
    if (beating &&
        yoke_port_start_thread_with(&thread, "yoke-timing", beat, yoke_area(directory.layout.timing)) < 0)
        return beating = false;
    return setenv(YOKE_TIMING_VARIABLE, path, true) == 0;
}

void timing_close(void)
{
    if (__atomic_exchange_n(&beating, false, __ATOMIC_RELAXED))
        pthread_join(thread, NULL);
}
