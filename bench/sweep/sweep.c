/* Picks a shape and times it: by CPU time on Linux, so that other work matters little, and else by the clock.
 */
#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <yoke/core.h>
#include <yoke/wait.h>

#define BATCH_NANOSECONDS 20000000u

static uint64_t long_enough = BATCH_NANOSECONDS;
static uint64_t picoseconds;

#ifdef __linux__
#include <unistd.h>

static clockid_t clocks[YOKE_CORES_MAX + 2] = {CLOCK_PROCESS_CPUTIME_ID};
static unsigned clock_count = 1;
static bool by_the_clock;

void sweep_use_the_clock(void)
{
    by_the_clock = true;
}

void sweep_count_process(pid_t process)
{
    MUST(-clock_getcpuclockid(process, &clocks[clock_count++]));
}

static uint64_t time_spent(void)
{
    if (by_the_clock)
        return yoke_now();
    uint64_t sum = 0;
    for (unsigned index = 0; index < clock_count; index++) {
        struct timespec time;
        MUST(clock_gettime(clocks[index], &time));
        sum += (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
    }
    return sum;
}
#else
#define time_spent yoke_now
#endif

/* Batches double until one is long enough, so the clock is read only between them. */
bool sweep_repeats(uint32_t items)
{
    static uint64_t batch, left = 1, start;
    if (left) {
        left--;
        return true;
    }
    uint64_t spent = time_spent() - start;
    if (batch && spent >= long_enough) {
        picoseconds = spent * 1000 / (batch * items);
        return false;
    }
    batch = batch ? 2 * batch : 1;
    left = batch - 1;
    start = time_spent();
    return true;
}

int sweep_check(int result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "sweep: %s gave %d\n", call, result);
        exit(EXIT_FAILURE);
    }
    return result;
}

void *sweep_check_pointer(void *result, const char *call)
{
    sweep_check(result ? 0 : -1, call);
    return result;
}

void *sweep_array(uint32_t count, uint32_t size)
{
    return MUST_GET(calloc(count, size));
}

char *sweep_name(uint32_t number)
{
    static char name[16];
    snprintf(name, sizeof name, "n%lu", (unsigned long)number);
    return name;
}

int sweep_main(int argc, char **argv)
{
    unsigned long rows = 0;
    for (; shapes[rows].title; rows++) {
        if (argc < 3)
            puts(shapes[rows].title);
    }
    if (argc < 3)
        return EXIT_SUCCESS;
    unsigned long row = strtoul(argv[1], NULL, 10);
    MUST(row < rows ? 0 : -1);
    uint32_t size = strcmp(argv[2], "large") == 0 ? shapes[row].large : shapes[row].small;
    if (strcmp(argv[2], "quick") == 0)
        long_enough = 0;
#ifdef __linux__
    sweep_count_process(getppid());
#endif
    shapes[row].run(size);
    /* Firmware's printf has no 64-bit numbers. */
    printf("%lu %lu.%03lu\n", (unsigned long)size, (unsigned long)(picoseconds / 1000),
           (unsigned long)(picoseconds % 1000));
    return EXIT_SUCCESS;
}
