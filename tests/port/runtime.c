/* Firmware that does what its first argument names, for runtime_test.sh. */
#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "port/bare/bare.h"
#include "port/bare/console.h"
#include "port/bare/device.h"
#include "port/port.h"

#define FLOOD_LINES 3000

static int count;
static char **arguments;
static _Thread_local volatile int thread_value = 7;
static _Thread_local volatile int thread_zero;

static void sleep_until(yoke_time deadline)
{
    while (yoke_port_now() < deadline)
        yoke_port_sleep(yoke_port_ticket(), UINT32_MAX, deadline);
}

static void echo(void)
{
    for (int i = 2; i < count; i++)
        printf("<%s>", arguments[i]);
    printf("%s\n", arguments[count] ? " and more" : "");
}

static void farewell(void)
{
    printf("unfinished line");
}

static void leave(void)
{
    atexit(farewell);
    exit(atoi(arguments[2]));
}

static void streams(void)
{
    printf("out \xff\x01\n");
    fprintf(stderr, "error\n");
    printf("%.3f %g %lld\n", 3.14159, 1e-9, -1234567890123LL);
}

static void library(void)
{
    errno = 0;
    assert(strtol("99999999999", NULL, 10) > 0 && errno == ERANGE);
    assert(thread_value == 7 && thread_zero == 0);
    assert(getchar() == EOF);

    /* Fills the heap, which must end before anything else begins. */
    size_t total = 0;
    for (char *block; (block = malloc(1 << 16)); total += 1 << 16) /* NOLINT(clang-analyzer-unix.Malloc) */
        block[0] = block[(1 << 16) - 1] = 1;
    assert(total > 3 << 20);
    printf("%lld\n", (long long)time(NULL));
}

static void flood(void)
{
    for (int i = 1; i <= FLOOD_LINES; i++)
        printf("%d\n", i);
}

static void flood_in_handler(yoke_time deadline)
{
    (void)deadline;
    flood();
    exit(0);
}

static void flood_from_interrupt(void)
{
    struct yoke_port_boot boot;
    yoke_port_attach(&boot);
    yoke_port_serve(flood_in_handler);
    yoke_port_ring(boot.member, UINT32_MAX);
    sleep_until(YOKE_FOREVER);
}

static void flood_in_lock(void)
{
    yoke_port_key key = yoke_port_lock();
    flood();
    yoke_port_unlock(key);
}

/* Sets the hardware so that the low 32 bits of its count wrap in a moment, for the `lap`th time. */
static yoke_time approach_wrap(uint32_t lap)
{
#ifdef __riscv
    uint64_t ticks = ((uint64_t)lap << 32) - 200000;
    WORD_AT(0x0200BFF8) = 0;
    WORD_AT(0x0200BFFC) = (uint32_t)(ticks >> 32);
    WORD_AT(0x0200BFF8) = (uint32_t)ticks;
    return ticks * 100;
#else
    uint64_t ticks = ((uint64_t)lap << 32) - 400000;
    WORD_AT(0x50302010) = (uint32_t)(ticks / 20000000);
    WORD_AT(0x50000004) = ~(uint32_t)ticks;
    return ticks * 50;
#endif
}

static void wrap(void)
{
    const yoke_time less_than_a_lap = UINT64_C(100000000000);
    for (uint32_t lap = 1; lap < 100000; lap *= 7) {
        yoke_time start = approach_wrap(lap);
        for (yoke_time last = start, now; last < start + 40000000; last = now) {
            now = yoke_port_now();
            assert(now >= last && now - start < less_than_a_lap);
        }
    }
    sleep_until(approach_wrap(100000) + 40000000);
}

static void store_to_null(void)
{
    static volatile uintptr_t field = 8;
    WORD_AT(field) = 1;
}

static void store_to_code(void)
{
    WORD_AT(yoke_code_start) = 1;
}

static void load_from_nowhere(void)
{
    (void)WORD_AT(0x70000000);
}

static void call_null(void)
{
    void (*volatile function)(void) = NULL;
    function(); /* NOLINT(clang-analyzer-core.CallAndMessage) */
    puts("returned");
}

static void bad_instruction(void)
{
#ifdef __riscv
    __asm__ volatile("unimp");
#else
    __asm__ volatile("udf");
#endif
}

static void breakpoint(void)
{
#ifdef __riscv
    __asm__ volatile("ebreak");
#else
    __asm__ volatile("bkpt");
#endif
}

static int recurse(const volatile int *outer)
{
    volatile int depth = *outer + 1;
    return depth < 0 ? 0 : recurse(&depth) + depth;
}

static void overflow(void)
{
    recurse(&count);
}

static void overflow_at_once(void)
{
    volatile char frame[2 << 20];
    frame[0] = 1;
    (void)frame[0];
}

static void fail_assertion(void)
{
    assert(count == 0);
}

static void give_up(void)
{
    abort();
}

static void scribble_on_console(void)
{
    ((struct yoke_wire_console *)yoke_console_open())->written = UINT32_MAX / 2;
    fflush(stdout);
    sleep_until(YOKE_FOREVER);
}

int main(int argument_count, char **argument_values)
{
#define ACTION(name) \
    {                \
#name, name  \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } actions[] = {
        ACTION(give_up),
        ACTION(scribble_on_console),
        ACTION(breakpoint),
        ACTION(echo),
        ACTION(leave),
        ACTION(streams),
        ACTION(library),
        ACTION(flood),
        ACTION(flood_in_lock),
        ACTION(wrap),
        ACTION(flood_from_interrupt),
        ACTION(call_null),
        ACTION(store_to_null),
        ACTION(store_to_code),
        ACTION(load_from_nowhere),
        ACTION(overflow),
        ACTION(bad_instruction),
        ACTION(fail_assertion),
        ACTION(overflow_at_once),
    };
    count = argument_count;
    arguments = argument_values;
    for (size_t i = 0; count > 1 && i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(arguments[1], actions[i].name) == 0) {
            actions[i].run();
            return 0;
        }
    }
    return 2;
}
